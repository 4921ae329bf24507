"""Compiled code is reused exactly as long as nothing that it depends on has changed."""

import json
import os
import subprocess
import sys

import pytest

from plywise import Game, search
from plywise.compiler import cache, compile_methods
from tests.compiler.generator import load

HELPERS = """\
OFFSET = 4

def bonus(index):
    return index * 2
"""

RULES = """\
from enum import Enum

import helpers
from helpers import bonus

SCALE = 100
TABLE = [[1, 2], [3, 4, 5]]
WORTH = {"x": 20, "o": 30}
VOWELS = {"a", "e", "i", "o", "u"}

class Side(Enum):
    LEFT = 1000
    RIGHT = 2000

class Base:
    MARGIN = 7

    def margin(self, extra=0):
        return self.MARGIN + extra

class Scorer(Base):
    def score(self, index: int):
        mark = "xo"[index]
        side = Side.RIGHT if index else Side.LEFT
        looked_up = TABLE[index][-1] + WORTH[mark] + (mark in VOWELS) + side.value
        return SCALE * index + looked_up + bonus(index) + helpers.OFFSET + self.margin()
"""

MAIN = """\
import json, sys
from plywise.compiler import compile_methods
from rules import Scorer

scorer = Scorer()
answer = compile_methods(scorer, "score").call(scorer, "score", 1)
assert answer == scorer.score(1), (answer, scorer.score(1))
print(json.dumps([answer, "plywise.compiler.frontend" in sys.modules]))
"""

ANSWER = 2149
BUILT, LOADED = [ANSWER, True], [ANSWER, False]


class Project:
    """A user's files and cache folder. A run gives the answer, and whether it had to compile."""

    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / "cache"
        for name, text in {"helpers.py": HELPERS, "rules.py": RULES, "main.py": MAIN}.items():
            (folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert text.count(old) == 1
        (self.folder / name).write_text(text.replace(old, new))

    def start(self, **variables):
        # Python's own cache of bytecode would miss an edit of the same size in the same second.
        return subprocess.Popen(
            [sys.executable, "-B", "main.py"],
            cwd=self.folder,
            env={**os.environ, "PLYWISE_CACHE": str(self.cache), **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, **variables):
        return finish(self.start(**variables))

    def entries(self):
        return sorted(self.cache.iterdir())


def finish(process):
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, errors) == (0, "")
    return json.loads(output)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_an_unchanged_program_is_loaded_without_the_front_end_whatever_the_hash_seed(project):
    assert project.run(PYTHONHASHSEED="1") == BUILT
    assert project.run(PYTHONHASHSEED="2") == LOADED
    assert project.run(PYTHONHASHSEED="3") == LOADED
    assert len(project.entries()) == 1


def test_each_edit_that_the_code_reaches_rebuilds(project):
    assert project.run() == BUILT
    answer = ANSWER
    for name, old, new, gain in [
        ("helpers.py", "index * 2", "index * 3", 1),
        ("helpers.py", "OFFSET = 4", "OFFSET = 6", 2),
        ("rules.py", "SCALE = 100", "SCALE = 200", 100),
        ("rules.py", "[3, 4, 5]", "[3, 4, 9]", 4),
        ("rules.py", "RIGHT = 2000", "RIGHT = 3000", 1000),
    ]:
        project.edit(name, old, new)
        answer += gain
        assert project.run() == [answer, True], new


def test_an_edit_that_the_code_does_not_reach_does_not_rebuild(project):
    assert project.run() == BUILT
    project.edit("helpers.py", "index * 2\n", "index * 2\n\nUNUSED = 1  # A remark.\n")
    assert project.run() == LOADED


@pytest.mark.parametrize(
    "change",
    [
        "SCALE = 200",
        "SCALE = 100.0",
        "TABLE[1][2] = 9",
        "TABLE[1].append(6)",
        "WORTH['o'] = 31",
        "VOWELS.remove('o')",
        "Base.MARGIN = 8",
        "Scorer.MARGIN = 8",
        "Base.margin.__defaults__ = (1,)",
        "helpers.OFFSET = 5",
        "bonus = abs",
    ],
)
def test_a_change_in_a_live_process_rebuilds(project, monkeypatch, change):
    monkeypatch.setitem(sys.modules, "helpers", load(project.folder / "helpers.py", HELPERS))
    rules = load(project.folder / "rules.py", RULES)
    scorer = rules.Scorer()
    assert compile_methods(scorer, "score").call(scorer, "score", 1) == ANSWER
    exec(change, vars(rules))
    answer = compile_methods(scorer, "score").call(scorer, "score", 1)
    assert repr(answer) == repr(scorer.score(1)) != repr(ANSWER)


@pytest.mark.slow
def test_a_damaged_file_is_rebuilt_and_replaced(project):
    assert project.run() == BUILT
    (entry,) = project.entries()
    whole = entry.read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (b"", whole[:middle], flipped):
        entry.write_bytes(damaged)
        assert project.run() == BUILT
    assert project.run() == LOADED


def test_no_truncated_file_and_no_other_programs_file_is_loaded(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYWISE_CACHE", str(tmp_path))
    artifact = b"object\ncode"
    cache.save("one", artifact)
    assert cache.load("one") == artifact
    (entry,) = tmp_path.iterdir()
    whole = entry.read_bytes()
    entry.with_stem("other").write_bytes(whole)
    assert cache.load("other") is None
    for length in range(len(whole)):
        entry.write_bytes(whole[:length])
        assert cache.load("one") is None


def test_a_cache_folder_that_cannot_be_made_only_costs_time(project):
    project.cache.write_text("A file is in the way, which stops even the superuser.")
    assert project.run() == BUILT
    assert project.cache.read_text().startswith("A file")


def test_a_read_only_cache_folder_is_read_and_left_alone(project):
    assert project.run() == BUILT
    entries = project.entries()
    # The superuser ignores permissions, so the process also refuses such writes itself.
    refusal = (
        "def refuse(event, details):\n"
        "    if event == 'open' and 'w' in str(details[1]):\n"
        "        raise PermissionError(details[0])\n"
        "sys.addaudithook(refuse)\n"
    )
    project.edit("main.py", "scorer = Scorer()\n", refusal + "scorer = Scorer()\n")
    project.cache.chmod(0o555)
    try:
        assert project.run() == LOADED
        project.edit("rules.py", "SCALE = 100", "SCALE = 200")
        assert project.run() == [ANSWER + 100, True]
        assert project.entries() == entries
    finally:
        project.cache.chmod(0o755)


def test_eight_processes_can_start_on_an_empty_cache(project):
    processes = [project.start() for _ in range(8)]
    assert [finish(process)[0] for process in processes] == [ANSWER] * 8
    assert len(project.entries()) == 1
    assert project.run() == LOADED


class Weighed(Game):
    total: int = 0
    weights = {"total": 1.0, "odd": 0.5}

    def moves(self):
        return [1, 2]

    def play(self, move):
        self.total += move
        self.player = 1 - self.player

    def outcome(self):
        return 0 if self.total >= 9 else None

    def features(self):
        return self.total, self.total % 2


def test_new_weights_take_effect_without_a_rebuild(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYWISE_CACHE", str(tmp_path))

    def best():
        result = search(Weighed(), depth=1, algorithm="minimax")
        assert result.compiled
        return result.move, result.value

    assert best() == (2, 2.0)
    entries = sorted(tmp_path.iterdir())
    assert entries
    monkeypatch.setitem(Weighed.weights, "odd", 3.0)
    assert best() == (1, 4.0)
    monkeypatch.setattr(Weighed, "weights", {"total": -1, "odd": -5})
    assert best() == (2, -2.0)
    assert sorted(tmp_path.iterdir()) == entries
