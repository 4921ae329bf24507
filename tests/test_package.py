import re
import subprocess
import sys
from pathlib import Path

import pytest

import plywise

ROOT = Path(__file__).resolve().parents[1]


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True).strip()


def test_importing_the_package_loads_only_the_contract():
    loaded = python("-c", "import plywise, sys; print(*sys.modules)").split()
    assert not {"llvmlite", "typer", "rich", "plywise.engine", "plywise.compiler"} & set(loaded)


@pytest.mark.parametrize("first", ["import plywise.checks.probe", "from plywise import Engine"])
def test_search_is_the_function_whatever_was_imported_first(first):
    assert python("-c", f"{first}; from plywise import search; print(callable(search))") == "True"


def test_every_public_name_exists_and_no_other():
    assert [name for name in plywise.__all__ if not hasattr(plywise, name)] == []
    assert not hasattr(plywise, "serch")


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^.*-m pytest.*$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text().splitlines()
