import random

import pytest

from plywise import PlywiseError, load
from plywise.core.move_lists import play_moves
from plywise.lab.openings import Book, random_opening, usual_plies
from tests.lab.match.toys import Ring, Sticks


def test_a_random_opening_never_ends_the_game():
    for seed in range(20):
        assert sum(random_opening(Sticks(5), 9, random.Random(seed))) < 5
    assert random_opening(Sticks(1), 3, random.Random(0)) == []
    assert len(random_opening(Ring(), 7, random.Random(0))) == 7


def test_the_usual_opening_leaves_most_of_the_game():
    games = load("connect-four"), load("tic-tac-toe"), Sticks(2)
    assert [usual_plies(game) for game in games] == [6, 2, 1]


def test_a_file_may_hold_moves_or_positions(tmp_path):
    text = "# Openings\r\n4 4 5\r\n\r\n1. 3 2. 2\r\n4453 -2\r\n7,1;\r\n"
    (tmp_path / "book").write_text(text, "utf-16", newline="")
    start = load("connect-four")
    wanted = {play_moves(start, moves) for moves in ("4 4 5", "3 2", "4 4 5 3", "7 1")}
    book = Book(start, tmp_path / "book", seed=0)
    assert {book.position(turn) for turn in range(4)} == wanted
    assert book.position(4) == book.position(0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 4\n4 9\n5 x\n", "book:[23]: This is neither moves nor a position"),
        ("4\n1212121\n", "book:2: The game is already over"),
        ("# Nothing.\n", "book has no openings"),
    ],
)
def test_a_bad_file_is_named_with_its_line(text, message, tmp_path):
    (tmp_path / "book").write_text(text)
    with pytest.raises(PlywiseError, match=message):
        Book(load("connect-four"), tmp_path / "book", seed=0)
