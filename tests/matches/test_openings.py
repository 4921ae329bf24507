import random

import pytest

from plywise import PlywiseError, load
from plywise.matches.openings import Book, random_opening, usual_plies, was_read_whole
from plywise.notation.move_lists import play_moves
from tests.matches.toys import Ring, Sticks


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


FILES = {
    "book.pgn": ("chess", '[Event "?"]\n[Result "*"]\n\n1. {} *\n\n', ["e4 e5", "d4 d5"]),
    "book.pdn": ("checkers", "1. {} *\n", ["11-15 22-18", "9-13"]),
    "book.sgf": ("go:size=5", "(;SZ[5]\n;B[{}])\n", ["cc", "bb"]),
    "book.csv": ("connect-four", "7,{},x\n", ["4453", "445"]),
}


def write_book(tmp_path, name, times, extra=""):
    game, form, openings = FILES[name]
    text = "".join(form.format(opening) * times for opening in openings) + extra
    (tmp_path / name).write_text("id,moves,note\n" * name.endswith("csv") + text)
    lines = ["C3", "B4"] if name.endswith("sgf") else openings
    return load(game), {load(game, moves=moves).format_position() for moves in lines}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("times", [1, 600])
def test_openings_may_be_recorded_games_or_a_table(tmp_path, name, times):
    start, wanted = write_book(tmp_path, name, times)
    book = Book(start, tmp_path / name, seed=0)
    assert len(book.positions) == min(2 * times, 20), "A large file is read only as it is needed."
    assert {book.position(turn).format_position() for turn in range(30)} == wanted


def test_a_bad_opening_deep_in_a_large_file_is_named_and_left_out(tmp_path):
    start, _ = write_book(tmp_path, "book.pdn", 600, extra="1. 11-14 22-18 *\n")
    book = Book(start, tmp_path / "book.pdn", seed=0)
    with pytest.warns(UserWarning, match=r"book\.pdn:1201: move 1\. 11-14"):
        assert book.position(1200) == book.position(0)


def test_a_match_that_read_a_large_file_whole_can_be_resumed(tmp_path):
    start, _ = write_book(tmp_path, "book.csv", 600)
    for whole in True, False:
        description = Book(start, tmp_path / "book.csv", 0, whole=whole).description()
        (tmp_path / "record").write_text(f'{{"openings": "{description}"}}\n')
        assert was_read_whole(tmp_path / "record") == whole
