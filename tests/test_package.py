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
    assert not {"llvmlite", "typer", "rich", "plywise.search", "plywise.compiler"} & set(loaded)


@pytest.mark.parametrize("first", ["import plywise.search.native", "from plywise import Engine"])
def test_search_is_the_function_whatever_was_imported_first(first):
    assert python("-c", f"{first}; from plywise import search; print(callable(search))") == "True"


def test_every_public_name_exists_and_no_other():
    assert [name for name in plywise.__all__ if not hasattr(plywise, name)] == []
    assert not hasattr(plywise, "serch")


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/games.md", "docs/search.md", "docs/evaluation.md", "docs/matches.md"],
)
def test_a_pages_examples_print_what_their_comments_say(page, tmp_path):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S))
    (tmp_path / "example.py").write_text(code, "utf-8")
    expected = re.findall(r"^ *print\(.*\)  # (.*)", code, re.M)
    assert expected and python(tmp_path / "example.py").splitlines() == expected


def test_the_readmes_example_is_the_file_that_its_command_runs():
    assert f"```python\n{(ROOT / 'examples/nim.py').read_text()}```" in (
        ROOT / "README.md"
    ).read_text("utf-8")


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^.*-m pytest.*$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text().splitlines()
