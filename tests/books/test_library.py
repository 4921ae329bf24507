import pickle
import random
from collections import Counter
from pathlib import Path

import pytest

from plywise import IllegalMove, PlywiseError, load
from plywise.analysis.book_building import BookBuilder
from plywise.books import BookMove, Example, open_book, save_book
from plywise.formats.records import GameRecord, Ply
from plywise.notation.move_lists import play_moves

SAMPLE = Path(__file__).parent / "samples" / "version-1.book"
FOUR = load("connect-four")
TAGS = {"Player0": "Zoë", "Player1": "Max", "Event": "Club", "Date": "1988.10.01"}


def record(moves, score=None, **tags):
    return GameRecord(tags, None, [Ply(move) for move in moves.split()], score)


def built(start, records, plies=20, least_games=1):
    builder = BookBuilder(type(start), plies)
    for each in records:
        builder.add(each)
    return builder.library(least_games)


def played(book, start, moves):
    return {entry.move: entry[2:6] for _, entry in book.lookup(play_moves(start, moves))}


def sample_library():
    return built(FOUR, [record("4 3 5 4", 1, **TAGS), record("5 3 4 4", 0.5), record("4 4")])


def test_results_are_counted_from_the_movers_side():
    book = sample_library()
    assert played(book, FOUR, "") == {"4": (2, 1, 0, 0), "5": (1, 0, 1, 0)}
    assert played(book, FOUR, "4") == {"3": (1, 0, 0, 1), "4": (1, 0, 0, 0)}


def test_an_extra_turn_is_scored_for_the_player_who_takes_it():
    start = load("kalah")
    assert play_moves(start, "2").player == 0
    assert played(built(start, [record("2 1", 1)]), start, "2") == {"1": (1, 1, 0, 0)}


@pytest.mark.parametrize(
    ("game", "one", "other", "then"),
    [
        ("connect-four", "4 3 5", "5 3 4", "4"),
        ("tic-tac-toe", "a1 b2 c3", "c3 b2 a1", "a2"),
        ("checkers", "9-13 24-20 10-14", "10-14 24-20 9-13", "22-18"),
        ("chess", "e2e4 e7e5 g1f3", "g1f3 e7e5 e2e4", "b8c6"),
        ("chess", "d2d4", "g1f3 g8f6 f3g1 f6g8 d2d4", "d7d5"),
    ],
)
def test_transpositions_merge_whatever_the_clocks(game, one, other, then):
    book = built(load(game), [record(f"{one} {then}", 0), record(f"{other} {then}", 0.5)])
    assert played(book, load(game), one) == {then: (2, 1, 1, 0)}


def test_a_game_that_repeats_past_a_draw_counts_once():
    book = built(load("chess"), [record("g1f3 g8f6 f3g1 f6g8 " * 3 + "e2e4", 1)])
    assert played(book, load("chess"), "") == {"g1f3": (1, 1, 0, 0), "e2e4": (1, 1, 0, 0)}


def test_limits_on_plies_and_games():
    games = [record("4 4 4"), record("4 4 4"), record("3")]
    book = built(FOUR, games, plies=2, least_games=2)
    assert [list(played(book, FOUR, moves)) for moves in ("", "4", "4 4")] == [["4"], ["4"], []]


def test_a_game_with_an_illegal_move_counts_for_nothing():
    builder = BookBuilder(type(FOUR), 20)
    with pytest.raises(IllegalMove, match="ply 2"):
        builder.add(record("4 9"))
    assert (builder.games, builder.library().positions) == (0, {})


def test_the_highest_rated_games_are_the_examples():
    games = [record("e2e4", 1, White=f"{elo}", WhiteElo=f"{elo}") for elo in (5, 9, 1, 7)]
    ((_, entry),) = built(load("chess"), games).lookup(load("chess"))
    assert [example.players[0] for example in entry.examples] == ["9", "7", "5"]


def test_moves_are_chosen_by_weight_and_never_if_they_only_lost():
    book = built(FOUR, [record("4", 1), record("4", 0.5), record("3", 0.5), record("1", 0)])
    rng = random.Random(0)
    choices = Counter(book.choose(FOUR, rng) for _ in range(400))
    assert choices.keys() == {(4, 0.5), (3, 0.0)}
    assert 270 < choices[4, 0.5] < 330
    assert pickle.loads(pickle.dumps(book)).choose(FOUR) == (4, 0.5)
    assert book.choose(FOUR.after(7), rng) is None


def test_version_1_is_still_read_and_its_keys_still_match():
    book = open_book(SAMPLE, type(FOUR))
    example = Example(["Zoë", "Max"], "Club", 1988, 1)
    assert book.lookup(play_moves(FOUR, "5 3 4")) == [(4, BookMove("4", 1, 2, 0, 1, 1, (example,)))]


def test_a_library_is_saved_as_the_sample(tmp_path):
    save_book(tmp_path / "new.book", sample_library())
    assert (tmp_path / "new.book").read_text("utf-8") == SAMPLE.read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "game", "message"),
    [
        (lambda text: text, "kalah", "a book for ConnectFour, not Kalah"),
        (lambda text: text, "connect-four:width=6", "not ConnectFour:width=6"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "connect-four", "version 2"),
        (
            lambda text: text[:-9],
            "connect-four",
            r"bad\.book:\d+: This line of the book is damaged",
        ),
        (lambda text: text[: text.rindex("{")], "connect-four", "cut short"),
        (lambda text: "", "connect-four", "is not a book"),
    ],
)
def test_a_wrong_or_damaged_book_is_refused(tmp_path, change, game, message):
    (tmp_path / "bad.book").write_text(change(SAMPLE.read_text("utf-8")), "utf-8")
    with pytest.raises(PlywiseError, match=message):
        open_book(tmp_path / "bad.book", type(load(game)))


def test_a_book_serves_every_evaluation_of_its_game(tmp_path):
    save_book(tmp_path / "b", built(load("chess"), [record("e2e4")]))
    start = load("chess:evaluation=material")
    assert list(played(open_book(tmp_path / "b", type(start)), start, "")) == ["e2e4"]
