from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plywise import Bits, Game, IllegalMove, PlywiseError, RulesError, load
from plywise.notation.move_lists import parse_moves
from plywise.notation.moves import format_move, parse_move
from plywise.notation.positions import format_position, parse_position
from plywise.pictures.terminal import draw


class Way(Enum):
    UP = "u"
    DOWN = "d"


class Cell(IntEnum):
    EMPTY = 0
    WHITE = 1


class Spot(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True)
class Jump:
    way: Way
    length: int


def offering(*moves):
    """An endless game in which these moves are always legal."""

    class Menu(Game):
        def moves(self):
            return moves

        def play(self, move):
            pass

        def outcome(self):
            return None

    return Menu()


class Everything(Game):
    grid: list[list[Cell]] = [[Cell.EMPTY, Cell.WHITE], [Cell.EMPTY, Cell.EMPTY]]
    spots: set[Spot] = {Spot(0, 1)}
    none: frozenset[int] = frozenset()
    mask: Bits = Bits(6)
    last: Jump | None = None
    queue: deque[float] = deque([-0.5])
    names: dict[str, tuple[int]] = {"a, b=": (1,)}
    mark: str = " "
    done: bool = False


SPELLINGS = [
    (-3, "-3"),
    ((1, -2), "1,-2"),
    (((0, 1), (2, 3)), "(0,1),(2,3)"),
    (Way.UP, "UP"),
    (Jump(Way.DOWN, 2), "DOWN,2"),
    ("take two", "take two"),
    (None, "None"),
    ((), "()"),
]


@pytest.mark.parametrize(("move", "text"), SPELLINGS)
def test_default_spellings_read_back_alone_and_in_a_list(move, text):
    state = offering(*(move for move, _ in SPELLINGS))
    assert format_move(state, move) == text
    assert parse_moves(state, f"{text} {text}") == [move, move]


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("(1, 2)", (1, 2)),
        (" [1,2] ", (1, 2)),
        ("1 2", (1, 2)),
        ("1-2", (1, 2)),
        ("1, \u22122,", (1, -2)),
        ("up", Way.UP),
        ("Way.UP", Way.UP),
        ("u", Way.UP),
        ("'Fold'", "fold"),
        ("pass", None),
    ],
)
def test_a_move_is_read_as_people_type_it(text, move):
    assert parse_move(offering((1, 2), (1, -2), Way.UP, "fold", None), text) == move


def test_the_empty_parts_of_a_move_may_be_left_out():
    assert parse_moves(offering((None, (3, 0)), (None, (1, 2))), "3,0") == [(None, (3, 0))]
    with pytest.raises(IllegalMove, match="ambiguous"):
        parse_move(offering((None, 3), (3, None)), "3")


def test_letter_case_matters_only_where_it_tells_moves_apart():
    state = offering("ab", "Ab")
    assert parse_move(state, "Ab") == "Ab"
    with pytest.raises(IllegalMove, match="ambiguous"):
        parse_move(state, "AB")


@pytest.mark.parametrize(
    "text",
    ["1,2 3,4", "(1, 2), (3, 4)", "[[1, 2], [3, 4]]", "1, 2, 3, 4", "1. 1,2 2. 3,4", "1,2;\n3,4;"],
)
def test_a_list_of_tuples_is_read_as_people_type_it(text):
    assert parse_moves(offering((1, 2), (3, 4), (1, 2, 3)), text)[:1] == [(1, 2)]
    assert parse_moves(offering((1, 2), (3, 4)), text) == [(1, 2), (3, 4)]


@pytest.mark.parametrize("text", ["b2 a1 c3", "1.B2 A1 2.C3", "b2,a1, c3,", "[b2, a1, c3]"])
def test_a_list_of_named_moves_is_read_as_people_type_it(text):
    assert parse_moves(load("tic-tac-toe"), text) == [4, 6, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b2 b2", "Move 2: 'b2' is not a legal move. Legal moves: a3 b3"),
        ("b2,z9", "Move 2: 'z9'"),
        ("4", "'4' is not a legal move"),
        ("a1 b1 a2 b2 a3 c3", "Move 6: .* the game is over"),
    ],
)
def test_an_illegal_move_is_named_with_its_place(text, message):
    with pytest.raises(IllegalMove, match=message):
        parse_moves(load("tic-tac-toe"), text)


def test_a_parse_hook_may_stumble_on_a_typing_mistake():
    class Numbered(type(offering(0, 1))):
        def parse_move(self, text):
            return int(text.removeprefix("#"))

    assert parse_move(Numbered(), "#1") == 1
    with pytest.raises(IllegalMove):
        parse_move(Numbered(), "one")


def test_a_fault_in_the_rules_shows_its_line():
    class Broken(type(offering(0))):
        def play(self, move):
            self.player = 1 // move

    with pytest.raises(RulesError, match=r"test_notation.py:\d+: ZeroDivisionError.*\n.*1 // move"):
        parse_moves(Broken(), "0")


def test_every_kind_of_field_reads_back_with_its_type():
    state = Everything(last=Jump(Way.UP, 1), player=1)
    assert repr(parse_position(Everything, format_position(state))) == repr(state)


def test_a_position_reads_back_from_an_error_message():
    assert "grid=[[Cell.EMPTY, Cell.WHITE]," in repr(Everything())
    assert parse_position(Everything, repr(Everything(player=1))) == Everything(player=1)


def test_fields_are_read_as_people_type_them():
    state = parse_position(Everything, "grid=((1,0),(0,WHITE)) mask = 9, done=true, mark=x,")
    grid = [[Cell.WHITE, Cell.EMPTY], [Cell.EMPTY, Cell.WHITE]]
    assert repr(state) == repr(Everything(grid=grid, mask=Bits(9), done=True, mark="x"))
    assert parse_position(Everything, "Everything(player=1)") == Everything(player=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mask=print(1)", "not plain data"),
        ("mask=().__class__", "not plain data"),
        ("grid=3", "expected a list"),
        ("grid=[[7]]", "7 is not a valid Cell"),
        ("grid=[[", "not a Python literal"),
        ("colour=1", "no field 'colour'"),
        ("player=2", r"one of \[0, 1\]"),
        ("done=1, done=0", "twice"),
        ("1 2 3", "Give its fields"),
    ],
)
def test_a_bad_position_names_the_cause(text, message):
    with pytest.raises(PlywiseError, match=message):
        parse_position(Everything, text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("12 ,.;-=()[]{}'\"\0a\u00b2", max_size=14))
def test_mangled_text_gives_a_value_or_a_message(text):
    with suppress(IllegalMove):
        assert set(parse_moves(offering(1, (1, 2), "a"), text)) <= {1, (1, 2), "a"}
    for game, prefix in (Everything, "grid="), (type(load("kalah")), ""), (type(load("mnk")), ""):
        try:
            assert isinstance(parse_position(game, prefix + text), game)
        except PlywiseError as error:
            assert not isinstance(error, RulesError)


@pytest.mark.parametrize(
    ("empty", "first", "second", "row"),
    [
        (None, 0, 1, "0 1 ."),
        (-1, 0, 1, "0 1 ."),
        (None, False, True, "o # ."),
        (None, *Enum("Side", {"RED": 0, "BLUE": 1}), "R B ."),
        (*Enum("Point", {"EMPTY": 2, "RED": 0, "BLUE": 1}), "R B ."),
    ],
)
def test_a_piece_that_is_zero_is_not_drawn_as_an_empty_cell(empty, first, second, row):
    class Board(Game):
        cells: list = [empty] * 9

        def outcome(self):
            return 0

    state = Board(cells=[first, second] + [empty] * 7)
    assert draw(state).splitlines()[2] == f"  0  {row}"
    assert state.svg() != Board(cells=[empty, second] + [empty] * 7).svg()


def test_a_list_of_squares_is_not_drawn_as_a_grid():
    class Knights(Game):
        at: list[tuple[int, int]] = [(0, 0), (4, 4)]

    assert draw(Knights()) == "at: [(0, 0), (4, 4)]"


def test_grids_are_drawn_with_their_indices():
    class Boards(Game):
        grid: list[list[Cell]] = [[Cell.EMPTY, Cell.WHITE]]
        flat: list[int] = [0, 1, 0, 0, -1, 0, 0, 0, 0]
        heaps: list[int] = [1, 2]

    assert draw(Boards()).splitlines() == [
        "grid:",
        "     0 1",
        "  0  . W",
        "flat:",
        "      0  1  2",
        "  0   .  1  .",
        "  3   . -1  .",
        "  6   .  .  .",
        "heaps: [1, 2]",
    ]


def test_chance_is_written_by_name_and_read_back():
    state = load("pig").after("roll")
    assert "player=CHANCE" in repr(state) and "-1" not in repr(state)
    assert parse_position(type(state), format_position(state)) == state
