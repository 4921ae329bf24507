"""Importing a library that only one of the package's extras installs."""

import os
from importlib import import_module
from pathlib import Path
from types import ModuleType

from plywise.core.errors import PlywiseError


def require(module: str, extra: str) -> ModuleType:
    """The module, or else a `PlywiseError` with the command that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise PlywiseError(
            f"This needs {module.partition('.')[0]}, from the `{extra}` extra. Install it with:\n"
            f"    python -m pip install {_requirement(extra)}"
        ) from error


def _requirement(extra: str) -> str:
    """Plywise by where it came from, since its bare name may be another project's on an index."""
    import json
    from importlib.metadata import PackageNotFoundError, distribution
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    try:
        origin = json.loads(distribution("plywise").read_text("direct_url.json") or "{}")
    except (PackageNotFoundError, ValueError):
        origin = {}
    url: str = origin.get("url", "")
    if "vcs_info" in origin:
        return f'"plywise[{extra}] @ {origin["vcs_info"]["vcs"]}+{url}"'
    if url and not url.startswith("file:"):
        return f'"plywise[{extra}] @ {url}"'
    if url and os.path.exists(path := url2pathname(urlsplit(url).path)):
        editable = bool(origin.get("dir_info", {}).get("editable"))
        return "--editable " * editable + f'"{Path(path)}[{extra}]"'
    return f'".[{extra}]"  # in a clone of Plywise'
