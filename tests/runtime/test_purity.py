import functools
import random
import secrets

import pytest

from plywise import Engine, Game, InterpreterWarning, RulesError, check, load, search, solve


class Pile(Game):
    stones: int = 7

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def play(self, move):
        self.stones, self.player = self.stones - move, 1 - self.player

    def outcome(self):
        if self.stones == 0:
            return 1 if self.player else -1


LAST, TAKEN, MEMO, CALLS, DICE = 0, [0], {}, 0, random.Random(0)


class InClass(Pile):
    last = 0

    def play(self, move):
        super().play(move)
        type(self).last = move

    def outcome(self):
        return None if self.stones else self.last


class InGlobal(Pile):
    def play(self, move):
        global LAST
        super().play(move)
        LAST = move

    def outcome(self):
        return None if self.stones else LAST


class InList(Pile):
    def play(self, move):
        super().play(move)
        TAKEN[0] = move

    def outcome(self):
        return None if self.stones else TAKEN[0]


@pytest.mark.parametrize(
    ("game", "line"),
    [(InClass, "type(self).last = move"), (InGlobal, "LAST = move"), (InList, "TAKEN[0] = move")],
)
def test_state_outside_the_fields_is_refused_at_its_line(game, line, compiled):
    with pytest.raises(RulesError, match="not a field") as refusal:
        solve(game(), compiled=compiled)
    assert line in str(refusal.value)


@pytest.mark.parametrize("source", [random, DICE, secrets])
def test_a_random_number_in_play_is_refused(source):
    class Dicey(Pile):
        def play(self, move):
            super().play(source.choice(self.moves()))

    with pytest.raises(RulesError, match=r"(?s)chances\(\).*source.choice"):
        search(Dicey())


def test_a_random_number_on_a_rare_line_is_refused():
    class Rare(Game):
        players = 1
        found: int = 0
        lost: bool = False

        def moves(self):
            return range(30)

        def play(self, move):
            self.found, self.lost = self.found + 1, move != 29

        def outcome(self):
            return 0 if self.lost else random.random() if self.found == 4 else None

    with pytest.raises(RulesError, match=r"chances\(\)"):
        solve(Rare(), compiled=False)


def test_a_memo_a_counter_and_shuffled_moves_are_harmless():
    class Busy(Pile):
        def moves(self):
            if self.stones not in MEMO:
                MEMO[self.stones] = super().moves()
            return random.sample(MEMO[self.stones], len(MEMO[self.stones]))

        def play(self, move):
            global CALLS
            CALLS += 1
            super().play(move)

    engine = Engine(compiled=False)
    first, calls = engine.solve(Busy()), CALLS
    second = engine.solve(Busy())
    assert (first.move, first.value, first.proven) == (3, 1, True)
    assert second.nodes < first.nodes and calls < CALLS


class Seat:
    def __init__(self):
        self.points = 0


class Race(Game):
    seats: list[Seat] = [Seat(), Seat()]
    current: Seat = Seat()
    turns: int = 0

    def moves(self):
        return [1, 3]

    def play(self, move):
        self.current.points += move
        self.turns, self.player = self.turns + 1, 1 - self.player
        self.current = self.seats[self.player]

    def outcome(self):
        if self.turns == 4:
            return self.seats[0].points - self.seats[1].points


def test_one_object_in_two_fields_is_refused_by_their_names():
    with pytest.raises(RulesError, match="`seats` and `current`"):
        solve(Race())
    assert [error.kind for error in check(Race, compiled=False).errors] == ["stray-state"]


def test_sharing_what_never_changes_is_harmless():
    class Marked(Race):
        def play(self, move):
            self.turns, self.player = self.turns + 1, 1 - self.player
            self.current = self.seats[self.player]

    assert solve(Marked(), compiled=False).value == 0


def picking(prize):
    class Pick(Game):
        pick: int = 0

        def moves(self):
            return 1, 2

        def play(self, move):
            self.pick, self.player = move, 1

        def outcome(self):
            if self.pick:
                return prize(self.pick)

    return Pick


def test_an_engine_follows_changes_to_a_table_a_constant_and_a_method(compiled):
    table = {1: 1, 2: 5}
    game, engine = picking(lambda pick: table[pick]), Engine(compiled=compiled)
    assert engine.solve(game()).value == 5
    table[1] = 9
    assert engine.solve(game()).value == 9
    if not compiled:
        table = {1: 2, 2: 3}
        assert engine.solve(game()).value == 3
        game.moves = lambda self: [1]
        assert engine.solve(game()).value == 2


@pytest.mark.slow
def test_an_engine_follows_changes_behind_a_computed_name():
    prizes = {"left": 1, "right": 5}

    class Doors(Game):
        players = 1
        won: int = 0

        def moves(self):
            return ["left", "right"]

        def play(self, door):
            self.won = getattr(self, f"open_{door}")()

        def open_left(self):
            return prizes["left"]

        def open_right(self):
            return prizes["right"]

        def outcome(self):
            return self.won or None

    engine = Engine(depth=1)
    assert (first := engine.search(Doors())).compiled and first.value == 5
    prizes["left"] = 9
    assert engine.search(Doors()).value == 9


def test_an_engine_follows_changes_to_what_its_estimate_reads():
    bonus = [1]
    engine = Engine(depth=3, compiled=False, evaluate=lambda state: bonus[0] * state.stones)
    before = engine.search(Pile(stones=30)).value
    bonus[0] = 2
    assert engine.search(Pile(stones=30)).value == 2 * before


def test_a_stale_cache_gives_pythons_answer():
    table = {1: 1, 2: 5}
    game = picking(prize := functools.cache(lambda pick: table[pick]))
    prize(1)
    table[1] = 9
    with pytest.warns(InterpreterWarning, match="cache_clear"):
        assert solve(game()).value == 5


def test_a_cache_that_takes_5_for_5_point_0_gives_pythons_answer():
    half = functools.cache(lambda x, bonus: bonus + (x / 2 if isinstance(x, float) else x // 2))
    game = picking(lambda pick: half(pick + 3, 0) + half(pick + 3.0, 0))
    with pytest.warns(InterpreterWarning, match="typed=True"):
        assert solve(game()).value == 4


RULES = """import pathlib
from plywise import Game
PRIZE = int(pathlib.Path(__file__).with_name("prize.txt").read_text())
class Pick(Game):
    pick: int = 0
    def moves(self): return 1, 2
    def play(self, move): self.pick, self.player = move, 1
    def outcome(self):
        if self.pick == 1: return PRIZE
        if self.pick == 2: return %s
"""


def test_a_file_runs_again_only_when_its_data_has_changed(tmp_path):
    rules, data = tmp_path / "rules.py", tmp_path / "prize.txt"
    rules.write_text(RULES % 5)
    data.write_text("1")
    assert load(rules) == load(rules)
    data.write_text("9")
    assert solve(load(rules), compiled=False).value == 9


def test_the_range_is_not_read_from_a_file_that_has_been_edited(tmp_path):
    rules = tmp_path / "rules.py"
    rules.write_text(RULES % 5)
    (tmp_path / "prize.txt").write_text("1")
    state = load(rules)
    rules.write_text(RULES % -1)
    assert solve(state, compiled=False).value == 5
