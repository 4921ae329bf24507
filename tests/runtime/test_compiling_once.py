"""Whole games fit the first layout, and a move comes on time if they do not."""

import threading

import pytest

from plywise import Engine, Game, InterpreterWarning, check, search
from plywise.compiler import program
from plywise.runtime import examples, runner
from plywise.runtime.profile import GameProfile, profile_of


class Diary(Game):
    """Its list and its numbers grow for longer than a short survey lasts."""

    entries: list[int] = []
    mood: str = "calm"

    def moves(self):
        return [1, 2] if self.entries[-20:] != [2] * 20 else ["pass"]

    def play(self, move):
        if move == "pass":
            self.mood = "tired"
        self.entries.append(move if move != "pass" else len(self.entries))
        self.player = 1 - self.player

    def outcome(self):
        return 0 if len(self.entries) == 150 else None

    def evaluate(self):
        return self.entries[-1] if self.entries else 0


class Counter(Game):
    cells: list[int] = [0]

    def moves(self):
        return [1, 2]

    def play(self, move):
        self.cells[0] += move
        self.player = 1 - self.player

    def outcome(self):
        return 1 if self.cells[0] in (9, 10) or self.cells[0] > 400 else None

    def evaluate(self):
        return self.cells[0]


def test_a_layout_holds_whole_games_and_the_constants_in_the_rules():
    positions, moves = profile_of(Diary).layouts_for(Diary())
    assert positions.fits(Diary(entries=[1] * 150, mood="tired")) and moves.fits("pass")


def test_whole_games_are_played_only_once(monkeypatch):
    first = GameProfile(Diary).layouts_for(Diary())
    monkeypatch.setattr(examples, "survey", None)
    assert GameProfile(Diary).layouts_for(Diary()) == first


@pytest.mark.slow
@pytest.mark.parametrize("start", [120, 300])
def test_a_timed_search_does_not_wait_for_a_second_compile(start, monkeypatch):
    engine, game = Engine(time=0.01), type("C", (Counter,), {})
    engine.prepare(game())
    go, compile_together = threading.Event(), runner.compile_together

    def held_up(*arguments):
        assert go.wait(60)
        return compile_together(*arguments)

    monkeypatch.setattr(runner, "compile_together", held_up)
    state = game(cells=[start])
    meanwhile = [engine.search(state, depth=6, time=60) for _ in range(2)]
    go.set()
    later = engine.search(state, depth=6, time=None)
    assert [result.compiled for result in (*meanwhile, later)] == [False, False, True]
    assert meanwhile[0].value == later.value


@pytest.mark.slow
def test_the_stages_of_a_long_game_are_compiled_together(monkeypatch):
    class Blind(Diary):
        evaluate = None

    calls, compile_together = [], program.compile_together
    monkeypatch.setattr(
        runner, "compile_together", lambda *a: calls.append(a) or compile_together(*a)
    )
    assert search(Blind(), nodes=200).compiled
    assert [len(owners) for owners, _ in calls] == [2]


def test_every_line_that_does_not_compile_is_reported():
    class Messy(Counter):
        def moves(self):
            steps = eval("[1, 2]")
            for step in steps:
                id(step)
                print(end="")
            return steps

        def evaluate(self):
            return complex(self.cells[0]).real

    with pytest.warns(InterpreterWarning) as caught:
        search(Messy(), depth=1)
    for text in str(caught[0].message), check(Messy, games=1).findings[-1].message:
        assert all(f"{name}() cannot" in text for name in ("eval", "print", "complex")), text
