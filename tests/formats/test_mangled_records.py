"""Valid text is read back as it was written. Any other gives a value or our own error."""

import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plywise import PlywiseError, load
from plywise.books import open_book
from plywise.core.notation import after, format_move, legal_moves
from plywise.formats import epd, game_lines, pdn, pgn, portable_reading, portable_tokens
from plywise.formats.records import GameRecord, Ply

FOUR = type(load("connect-four"))
PIECES = [
    *'{}()[]";%$!?*.-x/\\#:, \n0189abKO\u00b2\u0663\u2212',
    "1-0",
    "9" * 5000,
    '[A "b"]',
    "null",
]
PGN = '[Event "a"]\n[FEN "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"]\n\n1. O-O $1 {c} (1. a8=Q+) Ke7 1-0\n'
PDN = '[Event "a"]\n[FEN "B:W6,7,14,15,K32:B2"]\n1. 2x18 {c} 7-3 (1... 32-27) 2. 18-23 0-1\n'
EPD = '4k3/8/8/8/8/8/8/4K2R w K - 0 1 bm O-O #3; am Rh2; id "a"; hmvc 3;\n'
BOOK = (Path(__file__).parents[1] / "books" / "samples" / "version-1.book").read_text()
MATCH = (
    '{"format": "plywise-match", "version": 1, "game": "ConnectFour", "options": {}, "start": "", '
    '"names": ["a", "b"]}\n{"game": 0, "players": [0, 1], "score": 1.0, "ending": "rules", '
    '"reason": null, "utilities": [], "position": null, "opening": [], "moves": ["4"], "work": []}'
)
quickly = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@st.composite
def mangled(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        cut, piece = draw(st.integers(0, 3)), draw(st.sampled_from(["", *PIECES]))
        text = text[:start] + piece + text[start + cut :]
    return text


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "file"

    def saved(text):
        path.write_text(text, encoding="utf-8")
        return path

    return saved


def random_line(state, rng, plies, comments):
    line = []
    while len(line) < plies and (moves := legal_moves(state)):
        move = rng.choice(moves)
        ply = Ply(format_move(state, move), rng.sample(comments, rng.randrange(2)))
        ply.nags = rng.sample(range(1, 140), rng.randrange(2))
        if plies > 2 and rng.random() < 0.2:
            ply.variations.append(random_line(state, rng, plies // 4 + 1, comments))
        line.append(ply)
        state = after(state, move)
    return line


@pytest.mark.parametrize(("form", "game"), [(pgn, "chess"), (pdn, "checkers")])
@settings(quickly, max_examples=20)
@given(
    seed=st.integers(0, 1000),
    texts=st.lists(st.text('ab {}()";%\\é', max_size=9).map(str.strip), min_size=1),
)
def test_a_written_game_is_read_back(saved, form, game, seed, texts):
    rng = random.Random(seed)
    moves, score = random_line(load(game), rng, 20, texts), rng.choice([0, 0.5, 1, None])
    text = form.format_game(GameRecord({"Event": texts[0]}, None, moves, score))
    games = list(form.read_games(saved(text * 2)))
    assert [(each.tags["Event"], each.moves, each.score) for each in games] == [
        (texts[0], moves, score)
    ] * 2


@pytest.mark.parametrize(("form", "text"), [(pgn, PGN), (pdn, PDN)], ids=["pgn", "pdn"])
@quickly
@given(data=st.data())
def test_mangled_games_lose_no_text_and_what_is_read_can_be_written(saved, form, text, data):
    text = data.draw(mangled(text * 2))
    games = portable_tokens.split_games(saved(text), portable_reading.SCORES)
    assert "".join(token.source for game in games for token in game).strip() == text.strip()
    for entry in list(form.read_games(saved(text))):
        if isinstance(entry, GameRecord):
            (again,) = form.read_games(saved(form.format_game(entry)))
            assert [ply.move for ply in again.moves] == [ply.move for ply in entry.moves]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (EPD, epd.read_epd),
        ("1. 4 4 2. 5 0-1\n445\n", lambda path: game_lines.read_move_lists(path, FOUR)),
        (MATCH, lambda path: game_lines.read_match_games(path, FOUR)),
        (BOOK, lambda path: open_book(path, FOUR).lookup(FOUR())),
    ],
    ids=["epd", "move lists", "match", "book"],
)
@quickly
@given(data=st.data())
def test_other_mangled_files_raise_only_our_errors(saved, text, read, data):
    assert list(read(saved(text)))
    with suppress(PlywiseError):
        list(read(saved(data.draw(mangled(text)))))
