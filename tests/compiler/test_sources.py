"""Where a game's source may be, and what happens when it is missing or out of date."""

import ast
import linecache
import subprocess
import sys
import warnings
from types import SimpleNamespace

import pytest

from plywise import Game, perft
from plywise.compiler import NotCompilable, compile_methods
from tests.compiler.generator import load

GAME = """\
import math
from plywise import Game

class Pile(Game):
    stones: int = 6

    def moves(self):
        return [take for take in (1, 2) if take <= self.stones]

    def play(self, move):
        self.stones -= math.floor(move)
        self.player = 1 - self.player

    def outcome(self):
        return None if self.stones else 2 * self.player - 1
"""
SEQUENCES_OF_FOUR = 11  # Four ones and twos that add up to at most six: 1 + 4 + 6.


def count(game):
    """The count of move sequences, and the text of each warning. No warning means compiled."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        first, second = perft(game(), 4), perft(game(), 4)
    assert first == second
    return first, [str(warning.message) for warning in caught]


def run_cell(text, name, namespace, monkeypatch):
    """As IPython does: the text is in `linecache` only, and each statement is compiled alone."""
    monkeypatch.setitem(linecache.cache, name, (len(text), None, text.splitlines(True), name))
    for statement in ast.parse(text).body:
        exec(compile(ast.Module([statement], []), name, "exec"), namespace)


def test_a_class_inside_a_function_compiles_with_the_values_that_it_captured():
    def pile(most):
        class Pile(Game):
            stones: int = 6

            def moves(self):
                return range(1, min(most, self.stones) + 1)

            def play(self, move):
                self.stones -= move

            def outcome(self):
                return None if self.stones else 0

        return Pile

    assert count(pile(2)) == (SEQUENCES_OF_FOUR, [])
    assert count(pile(1)) == (1, [])


def test_a_class_in_a_notebook_compiles_and_follows_a_cell_that_is_run_again(monkeypatch):
    namespace = {"__name__": "__main__"}
    run_cell("def takes():\n    return 1, 2\n", "<ipython-input-1-5d>", namespace, monkeypatch)
    run_cell(GAME.replace("(1, 2)", "takes()"), "<ipython-input-2-c7>", namespace, monkeypatch)
    assert count(namespace["Pile"]) == (SEQUENCES_OF_FOUR, [])
    run_cell("def takes():\n    return 1, 7\n", "<ipython-input-3-9a>", namespace, monkeypatch)
    assert count(namespace["Pile"]) == (1, [])


def test_a_class_in_a_timed_cell_compiles_from_the_cell_that_made_it():
    cells = [f"\n%%time\n{text}" for text in (GAME, GAME.replace("(1, 2)", "(1, 7)"))]
    history = SimpleNamespace(input_hist_raw=["", *cells, "%%bash\nls -l ."])
    shell = SimpleNamespace(history_manager=history, transform_cell=str)
    namespace = {"__name__": "__main__", "get_ipython": lambda: shell}
    exec(compile(GAME, "<timed exec>", "exec"), namespace)
    assert count(namespace["Pile"]) == (SEQUENCES_OF_FOUR, [])


def test_a_class_typed_at_the_prompt_compiles_or_the_advice_is_to_save_it():
    typed = GAME.replace("\n\n    ", "\n    ") + "\nimport plywise\nplywise.perft(Pile(), 4)\n"
    run = subprocess.run([sys.executable, "-i"], input=typed, capture_output=True, text=True)
    assert run.stdout.split() == [str(SEQUENCES_OF_FOUR)]
    is_interpreted = sys.version_info < (3, 13)
    assert ("InterpreterWarning" in run.stderr) == is_interpreted
    assert ("Save Pile in a file" in run.stderr) == is_interpreted


def test_the_advice_never_names_the_prompts_own_file(monkeypatch):
    monkeypatch.setitem(sys.modules, "prompt", SimpleNamespace(__file__="_pyrepl/__main__.py"))
    namespace = {"__name__": "prompt"}
    run_cell(GAME.replace("math.floor(move)", "int(repr(move))"), "<1>", namespace, monkeypatch)
    _, (warning,) = count(namespace["Pile"])
    assert warning.endswith("Save Pile in a file, and run `plywise check` on that for details.")


@pytest.mark.parametrize("namespace", [{"__name__": "typed_in"}, {}])
def test_a_class_with_no_source_file_runs_interpreted_after_one_warning(namespace):
    exec(compile(GAME, "<typed in>", "exec"), namespace)
    sequences, (warning,) = count(namespace["Pile"])
    assert sequences == SEQUENCES_OF_FOUR
    assert "has no source file" in warning
    assert "Pile runs in the interpreter" in warning


def test_the_warning_shows_the_line_and_the_reason(tmp_path):
    source = GAME.replace("math.floor(move)", "len(repr(10**move)) - 1")
    sequences, (warning,) = count(load(tmp_path / "pile.py", source).Pile)
    assert sequences == SEQUENCES_OF_FOUR
    assert warning.splitlines() == [
        "pile.py:11: repr() cannot be compiled, so Pile runs in the interpreter (much slower).",
        "    self.stones -= len(repr(10**move)) - 1",
        "                       ^^^^^^^^^^^^^^",
        "Run `plywise check pile.py` for details.",
    ]


def test_a_game_edited_after_it_was_imported_keeps_the_rules_that_python_runs(tmp_path):
    game = load(tmp_path / "pile.py", GAME).Pile
    (tmp_path / "pile.py").write_text(GAME.replace("(1, 2)", "(1, 7)"))
    sequences, (warning,) = count(game)
    assert sequences == SEQUENCES_OF_FOUR
    assert "has been edited since it was loaded" in warning


SCORER = """\
class Scorer:
    def score(self, number: int, /):
        assert number > 0
        scale = lambda value, by=2: value * by
        return scale(number) + min(1, 5) + 0.0 * self.shift()

    def shift(self, by=3):
        return by
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("min(1, 5)", "min(2, 5)"),
        ("min(1, 5)", "max(1, 5)"),
        ("value * by", "value + by"),
        ("by=2", "by=4"),
        ("by=3", "by=x"),
        ("number > 0", "number < 0"),
        ("class Scorer", "\n\nclass Scorer"),
        ("class Scorer", "class (Scorer"),
        (SCORER, ""),
    ],
    ids=range(9),
)
def test_text_that_python_has_not_loaded_is_never_compiled(tmp_path, old, new):
    scorer = load(tmp_path / "scorer.py", SCORER).Scorer()
    (tmp_path / "scorer.py").write_text(SCORER.replace(old, new))
    try:
        program = compile_methods(scorer, "score")
    except NotCompilable as refusal:
        assert "edited" in refusal.reason or "no source" in refusal.reason
    else:
        assert program.call(scorer, "score", 10) == 21.0


def test_a_file_that_is_edited_and_imported_again_compiles_from_the_new_text(tmp_path):
    for text, answer in [(SCORER, 21.0), (SCORER.replace("by=2", "by=10"), 101.0)]:
        scorer = load(tmp_path / "scorer.py", text).Scorer()
        assert compile_methods(scorer, "score").call(scorer, "score", 10) == answer
