import copy
import pickle
import sys
from dataclasses import field
from typing import ClassVar, Final

import pytest

from plywise import CHANCE, Game, IllegalMove, PlywiseError, RulesError


class Nim(Game):
    most = 3
    heaps: list[int] = [3, 4, 5]

    def moves(self):
        for heap, size in enumerate(self.heaps):
            for take in range(1, min(size, self.most) + 1):
                yield heap, take

    def play(self, move):
        self.heaps[move[0]] -= move[1]
        self.player = 1 - self.player

    def outcome(self):
        if not any(self.heaps):
            return 1 if self.player == 1 else -1


def test_defaults_and_arguments_are_copied():
    heaps = [1, 2]
    Nim().heaps.clear()
    Nim(heaps).heaps.clear()
    assert (Nim().heaps, heaps) == ([3, 4, 5], [1, 2])


def test_only_annotated_attributes_are_fields():
    class Mixed(Nim):
        players: int = 2
        table: ClassVar[list[int]] = [1]
        limit: Final = 3
        quoted: "ClassVar[int]" = 4
        seen: list[int] = field(default_factory=list)

    assert repr(Mixed()) == "Mixed(heaps=[3, 4, 5], seen=[], player=0)"


def test_rows_of_a_multiplied_grid_are_separate():
    class Grid(Game):
        rows: list[list[int]] = [[0] * 2] * 2

    grid = Grid()
    grid.rows[0][0] = 1
    assert grid.rows == [[1, 0], [0, 0]]


def test_after_leaves_the_parent_alone():
    start = Nim()
    assert start.after((0, 2)) == Nim([1, 4, 5], player=1)
    assert start == Nim()


def test_after_refuses_illegal_moves_and_finished_games():
    with pytest.raises(IllegalMove, match="legal moves are"):
        Nim().after((0, 9))
    with pytest.raises(IllegalMove, match="game is over"):
        Nim([0]).after((0, 1))


def test_after_takes_the_outcomes_of_a_chance_node():
    class Coin(Game):
        player: int = CHANCE
        face: str = "?"

        def chances(self):
            return [("h", 0.5), ("t", 0.5)]

        def play(self, move):
            self.face, self.player = move, 0

        def outcome(self):
            return None

    assert Coin().after("t") == Coin("t", 0)


def test_positions_compare_and_hash_by_their_fields():
    assert len({Nim(), Nim([3, 4, 5]), Nim(player=1), Nim([3, 4])}) == 3
    assert Nim() != Nim.variant(most=2)()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_and_pickles_keep_the_variant_and_share_nothing(clone):
    position = Nim.variant(most=2)([1, 2], 1)
    twin = clone(position)
    assert twin == position and twin.most == 2
    assert twin.heaps is not position.heaps


def test_equal_options_give_one_class():
    assert Nim.variant(most=1).variant(most=2) is Nim.variant(most=2)


def test_prepare_derives_defaults_for_each_variant():
    class Row(Game):
        size = 2
        cells: list[int]

        @classmethod
        def prepare(cls):
            cls.cells = [0] * cls.size

    assert (Row.variant(size=3)().cells, Row().cells) == ([0, 0, 0], [0, 0])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Nim(piles=[1]), "no field 'piles'"),
        (lambda: Nim([1], 0, 3), "one value for each"),
        (lambda: Nim([1], heaps=[2]), "one value for each"),
        (lambda: Nim.variant(least=1), "no option 'least'"),
        (lambda: Nim.variant(moves=1), "no option 'moves'"),
        (lambda: type("Bare", (Game,), {"__annotations__": {"size": int}})(), "needs a value"),
    ],
)
def test_bad_arguments_name_the_cause(make, message):
    with pytest.raises(PlywiseError, match=message):
        make()


def test_a_missing_rule_is_named():
    with pytest.raises(RulesError, match=r"needs an outcome\(\)"):
        Game().after(0)


def test_a_game_with_its_own_init_still_gets_defaults():
    class Sized(Nim):
        def __init__(self, extra=7):
            self.heaps.append(extra)

    assert Sized().after((3, 1)).heaps == [3, 4, 5, 6]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_annotations_may_name_what_is_defined_later_or_never():
    class Early(Game):
        board: list[Later] = []  # noqa: F821
        last: Later | None = None  # noqa: F821
        table: ClassVar[dict[Later, int]] = {}  # noqa: F821
        size: unimported.Final[int] = 3  # noqa: F821

    assert Early._fields == ("board", "last", "player")
