"""Games that set their attributes in `__init__`, or that are dataclasses."""

import pickle
from dataclasses import dataclass, field

import pytest

from plywise import Game, check, load, solve
from plywise.compiler.layout.shapes import ConstantShape
from plywise.notation.positions import format_position, parse_position
from plywise.runtime.profile import profile_of


class Heaps(Game):
    def __init__(self, count=2, most=2):
        self.most = most
        self.squares = [number * number for number in range(99)]
        self.reset(count)

    def reset(self, count):
        self.heaps = [3] * count
        self.taken = 0

    def moves(self):
        return [
            (h, n) for h, left in enumerate(self.heaps) for n in range(1, min(left, self.most) + 1)
        ]

    def play(self, move):
        self.heaps[move[0]] -= move[1]
        self.taken += self.squares[move[1]]
        self.player = (self.player + 1) % self.players

    def outcome(self):
        return None if any(self.heaps) else 2 * self.player - 1


class Table(Heaps):
    def __init__(self, players=3):
        super().__init__()
        self.players = players

    def outcome(self):
        return None if any(self.heaps) else [p == self.player for p in range(self.players)]


@dataclass(slots=True)
class Pile(Game):
    left: int = 7
    takes: list[int] = field(default_factory=lambda: [1, 2])

    def moves(self):
        return [take for take in self.takes if take <= self.left]

    def play(self, move):
        self.left, self.player = self.left - move, 1 - self.player

    def outcome(self):
        return None if self.left else 2 * self.player - 1


def test_what_the_constructor_sets_are_fields():
    assert Heaps._fields == ("most", "squares", "heaps", "taken", "player")
    child = Heaps().after((0, 1))
    assert child != Heaps() and parse_position(Heaps, format_position(child)) == child
    assert not check(Heaps, games=5).findings


def test_settings_take_no_room():
    layout, _ = profile_of(Heaps).layouts_for(Heaps())
    constants = {
        n for n, shape in zip(layout.names, layout.fields) if isinstance(shape, ConstantShape)
    }
    assert constants == {"most", "squares"}


@pytest.mark.sampled
@pytest.mark.parametrize("state", [Heaps(1, most=3), Heaps.variant(count=1, most=3)()])
def test_its_arguments_are_options(state):
    result = solve(pickle.loads(pickle.dumps(state)))
    assert result.compiled and (result.value, result.move) == (1, (0, 3))
    assert solve(Heaps(1)).value == -1


def test_options_may_be_typed():
    assert load(f"{__file__}::Heaps:count=4").heaps == [3] * 4
    assert load(f"{__file__}::Pile:left=5,takes=[1,3]").moves() == [1, 3]


@pytest.mark.slow
def test_the_number_of_players_may_be_an_argument():
    assert (Table.players, type(Table(4)).players) == (3, 4)
    assert len(solve(Table(players=4)).values) == 4


def test_a_dataclass_compares_and_hashes_as_any_game_does():
    one, other = Pile().after(1).after(1), Pile().after(2)
    assert one != other and len({one, other, one.copy()}) == 2
    result = solve(Pile())
    assert result.compiled and (result.value, result.move) == (1, 1)
    assert not check(Pile, games=5).findings
