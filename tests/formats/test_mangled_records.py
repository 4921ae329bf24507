"""Games are read back as they were written, and mangled ones lose no text."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plywise import load
from plywise.core.playing import after, legal_moves
from plywise.formats import pdn, pgn, portable_tokens
from plywise.formats.records import GameRecord, Ply
from plywise.notation.move_lists import RESULTS
from plywise.notation.moves import format_move
from tests.formats.readers import PDN, PGN, mangled

quickly = settings(derandomize=True, deadline=None, database=None, max_examples=50)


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
@given(rng=st.randoms(use_true_random=True))
def test_mangled_games_lose_no_text_and_what_is_read_can_be_written(saved, form, text, rng):
    text = mangled(text * 2, rng).translate(dict.fromkeys(map(ord, "\0\ufeff\r")))
    games = portable_tokens.split_games(saved(text), RESULTS)
    assert "".join(token.source for game in games for token in game).strip() == text.strip()
    for entry in list(form.read_games(saved(text))):
        if isinstance(entry, GameRecord):
            (again,) = form.read_games(saved(form.format_game(entry)))
            assert [ply.move for ply in again.moves] == [ply.move for ply in entry.moves]
