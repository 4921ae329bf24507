"""Importing a library that only one of the package's extras installs."""

import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from plywise.core.errors import PlywiseError


def require(module: str, extra: str) -> ModuleType:
    """The module, or else a `PlywiseError` with the command that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        library = module.partition(".")[0]
        is_absent = isinstance(error, ModuleNotFoundError) and error.name in (library, module)
        trouble = "" if is_absent else f" Importing it failed: {error}."
        raise PlywiseError(
            f"This needs {library}, from the `{extra}` extra.{trouble} Install it with:\n"
            f"    {_command(extra)}"
        ) from error


def _command(extra: str) -> str:
    import json
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        package = distribution("plywise")
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        installer = (package.read_text("INSTALLER") or "").strip()
    except (PackageNotFoundError, ValueError):
        origin, installer = {}, ""
    if installer == "uv":  # Its environments have no pip.
        return f"uv pip install --python {_python()} {_requirement(origin, extra)}"
    return f"{_python()} -m pip install {_requirement(origin, extra)}"


def _python() -> str:
    """This Python, which is not the shell's under pipx or in an environment that is not active."""
    import shutil

    if os.path.dirname(shutil.which("python") or "") == os.path.dirname(sys.executable):
        return "python"
    return f'"{sys.executable}"' if " " in sys.executable else sys.executable


def _requirement(origin: dict[str, Any], extra: str) -> str:
    """Plywise by where it came from, since its bare name may be another project's on an index."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    url: str = origin.get("url", "")
    if vcs := origin.get("vcs_info"):  # The same commit, or adding an extra would be an upgrade.
        return f'"plywise[{extra}] @ {vcs["vcs"]}+{url}@{vcs["commit_id"]}"'
    if url and not url.startswith("file:"):
        return f'"plywise[{extra}] @ {url}"'
    if url and os.path.exists(path := url2pathname(urlsplit(url).path)):
        flag = "--editable " if origin.get("dir_info", {}).get("editable") else ""
        return f'{flag}"{Path(path)}[{extra}]"'
    return f'".[{extra}]"  # in a clone of Plywise'
