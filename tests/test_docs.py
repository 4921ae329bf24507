"""Every page of the manual is true: its examples run, and its links lead somewhere.

A page's `python` blocks run in order as one script, and a comment after a `print` is what it must
print. A fragment that cannot run by itself is fenced as `py`.
"""

import ast
import io
import re
import runpy
import shlex
import shutil
import sys
from collections import defaultdict
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
import typer.main
from markdown_it import MarkdownIt

from plywise import Game, PlywiseError, cli, explain

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL, *sorted(ROOT.glob("examples/**/*.md"))]

# The commands that are run as well as parsed, with the arguments that make each one quick.
BRIEFLY = ["--interpret", "--nodes", "2"]
QUICK = {
    "games": [],
    "explain": [],
    "best": BRIEFLY,
    "solve": BRIEFLY,
    "play": BRIEFLY,
    "bench": ["--interpret", "--depth", "1"],
    "check": ["--interpret", "--games", "1"],
    "match": [*BRIEFLY, "--games", "1", "--max-plies", "2", "--workers", "1"],
}
FILE_NAME = re.compile(r"[\w/-]+\.[a-z]{2,8}\b")
NEEDS_ANOTHER_PROGRAM = re.compile(r"uci:|gtp:|--scheduler|--pgn|--sgf")


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(page, language):
    return [token for token in tokens(page) if token.type == "fence" and token.info == language]


def script_of(page):
    """The page's Python, with each line at its number in the page."""
    script = ""
    for block in blocks(page, "python"):
        script += "\n" * (block.map[0] + 1 - script.count("\n")) + block.content
    return script


def commands_of(page):
    """The arguments of each `plywise` command in the page's shell blocks."""
    text = "".join(block.content for block in blocks(page, "sh")).replace("\\\n", " ")
    found = re.findall(r"(?:^|&& |\| |-m )plywise (.*)", text, re.M)
    lines = [shlex.split(line, comments=True) for line in found]
    ends = {"&&", "|", ">", "<"}
    return [line[: min(map(line.index, ends & {*line}), default=None)] for line in lines]


def links_of(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [token.attrGet("href") or token.attrGet("src") for token in inline]
    for token in [*tokens(page), *inline]:
        if token.type.startswith("html"):
            targets += re.findall(r'(?:href|src)="(.*?)"', token.content)
    return [target for target in targets if target and not re.match(r"\w+:", target)]


def anchors_of(page):
    """As GitHub makes them: a heading that comes up again gets -1, -2 and so on."""
    seen = defaultdict(int)
    for opening, heading in zip(tokens(page), tokens(page)[1:]):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def broken_links(page):
    for link in links_of(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (
            anchor and target.suffix == ".md" and anchor not in anchors_of(target)
        ):
            yield link


def misprints(page):
    """Run the page's Python here, and give each line that does not print what its comment says."""
    script, printed = script_of(page), defaultdict(io.StringIO)

    def record(*values, **options):
        print(*values, **{"file": printed[sys._getframe(1).f_lineno]} | options)

    file = Path(f"{page.stem}_page.py").resolve()  # The compiler reads a game from its file.
    file.write_text(script, "utf-8")
    runpy.run_path(str(file), {"print": record}, "__main__")
    for number, line in enumerate(script.splitlines(), 1):
        stated = re.fullmatch(r" *print\(.*?\)  # (.*)", line)
        if stated and printed[number].getvalue() != stated[1] + "\n":
            yield f"line {number} printed {printed[number].getvalue()!r}, not {stated[1]!r}"


def internal_imports(page):
    for node in ast.walk(ast.parse(script_of(page))):
        if isinstance(node, ast.ImportFrom) and re.match(r"plywise\b", node.module):
            names = [alias.name for alias in node.names]
            yield from (name for name in names if not is_public(node.module, name))


def is_public(module, name):
    if module.startswith("plywise.games"):
        value = getattr(import_module(module), name)
        return isinstance(value, type) and issubclass(value, Game)
    return module in ("plywise", "plywise.adapters") and name in import_module(module).__all__


@cache
def parser():
    """The real command line, with nothing behind its commands."""

    def disarm(command):
        command.callback = None
        for subcommand in getattr(command, "commands", {}).values():
            disarm(subcommand)
        return command

    return disarm(typer.main.get_command(cli.application()))


def parses(arguments):
    with pytest.raises(SystemExit) as end:
        parser().main(arguments, prog_name="plywise")
    return not end.value.code


def can_run(arguments):
    """Whether it is quick, and needs no file or program that only the reader has."""
    line = " ".join(arguments)
    inputs = FILE_NAME.findall(re.sub(r"--(out|record) \S+", "", line))
    is_ours = all(Path(name).exists() or name.startswith("examples/") for name in inputs)
    return arguments[0] in QUICK and is_ours and not NEEDS_ANOTHER_PROGRAM.search(line)


def each_page(having):
    pages = [page for page in PAGES if having(page)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A folder to work in, which holds the examples as the root of a clone does."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.sampled
@each_page(having=script_of)
def test_examples_use_public_names_and_print_what_their_comments_say(page, scratch):
    assert list(internal_imports(page)) == []
    assert list(misprints(page)) == []
    if page.stem == "tutorial":
        shown = {Path(link).name for link in links_of(page) if link.endswith(".svg")}
        assert shown == {file.name for file in scratch.glob("*.svg")}


@each_page(having=commands_of)
def test_commands_parse_and_the_quick_ones_run(page, scratch, monkeypatch):
    for arguments in commands_of(page):
        assert parses(arguments), shlex.join(arguments)
        if can_run(arguments):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"quit\n")))
            with pytest.raises(SystemExit) as end:
                cli.main([*arguments, *QUICK[arguments[0]]])
            assert not end.value.code, shlex.join(arguments)


@each_page(having=links_of)
def test_links_lead_to_a_file_and_a_heading(page):
    assert list(broken_links(page)) == []


def test_the_readme_lists_every_page():
    assert set(MANUAL) <= {ROOT / link for link in links_of(README)}


def test_the_readmes_example_is_the_file_that_its_command_runs():
    assert blocks(README, "python")[0].content == (ROOT / "examples/nim.py").read_text("utf-8")


def test_the_command_line_page_lists_every_command():
    listed = re.findall(r"^\| \[?`(\w+)", (ROOT / "docs/cli.md").read_text("utf-8"), re.M)
    assert set(parser().commands) <= set(listed)


def test_the_tree_that_the_manual_shows_is_the_one_that_is_printed():
    tree = blocks(ROOT / "docs/explain.md", "text")[0].content
    assert tree in explain([[3, 12, 8], [2, 4, 6], [14, 5, 2]]).text()


def test_the_refusal_that_the_manual_shows_is_the_one_that_is_printed():
    with pytest.raises(PlywiseError) as refusal:
        explain("[[3,12],[2,4)]")
    shown = [block.content for page in MANUAL for block in blocks(page, "text")]
    assert f"Error: {refusal.value}\n" in shown


FAULTY_PAGE = """\
# A page

[Here](#a-page), [no heading](#b-page) and <img src="gone.svg">.

```python
from plywise.core.game import Game
from plywise import Bits

print(1 + 1)  # 2
print(2 + 2)  # 5
```

```sh
plywise best kalah \\
    --depth 2  # Right.
plywise best kalah --deep 2 > out.txt
```
"""


def test_each_kind_of_fault_in_a_page_is_found(scratch):
    page = scratch / "faulty.md"
    page.write_text(FAULTY_PAGE, "utf-8")
    assert list(broken_links(page)) == ["#b-page", "gone.svg"]
    assert list(internal_imports(page)) == ["Game"]
    assert list(misprints(page)) == ["line 10 printed '4\\n', not '5'"]
    assert [parses(arguments) for arguments in commands_of(page)] == [True, False]
