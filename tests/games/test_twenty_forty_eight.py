import random

import pytest

from plywise import CHANCE, PlywiseError, load, perft, search
from plywise.core.playing import legal_moves
from plywise.games.twenty_forty_eight import DOWN, LEFT, RIGHT, UP
from plywise.notation.moves import format_move, parse_move


def slid(rows, move):
    """The rows after a slide and the points scored, worked out tile by tile."""
    lines, points = [], 0
    step = -1 if move in (RIGHT, DOWN) else 1
    for line in zip(*rows) if move in (UP, DOWN) else rows:
        waiting, merged = [tile for tile in line[::step] if tile], []
        while waiting:
            merged.append(waiting.pop(0))
            if waiting and waiting[0] == merged[-1] < 32768:
                merged[-1] += waiting.pop(0)
                points += merged[-1]
        lines.append([*merged, 0, 0, 0, 0][:4][::step])
    return [list(row) for row in (zip(*lines) if move in (UP, DOWN) else lines)], points


def test_slides_agree_with_a_plain_version():
    dice, endings = random.Random(0), 0
    for _ in range(600):
        tiles = dice.sample([0, 0, 0, *(2 << rank for rank in range(15))], dice.randint(4, 18))
        state = load("2048", " ".join(str(dice.choice(tiles)) for _ in range(16)))
        results = {move: slid(state.tiles(), move) for move in (LEFT, RIGHT, UP, DOWN)}
        legal = [move for move, (rows, _) in results.items() if rows != state.tiles()]
        assert list(state.moves()) == legal
        assert (state.outcome() is None) == bool(legal)
        endings += not legal
        for move in legal:
            assert (state.after(move).tiles(), state.after(move).points) == results[move]
    assert endings


def test_it_starts_with_two_new_tiles():
    state = load("2048")
    assert sum(chance for move, chance in state.chances() if "4@" in format_move(state, move)) == (
        pytest.approx(0.1)
    )
    for text in ("2@a4", "4@c1"):
        assert state.player == CHANCE
        state = state.after(parse_move(state, text))
    assert state.format_position() == "2,0,0,0/0,0,0,0/0,0,0,0/0,0,4,0 0"
    assert parse_move(state, "L") == parse_move(state, "left") == LEFT
    assert perft(load("2048"), 2, compiled=False) == 32 * 30


def test_moves_and_positions_are_read_as_they_are_written():
    state, dice = load("2048"), random.Random(1)
    while moves := legal_moves(state):
        move = dice.choice(moves)
        assert parse_move(state, format_move(state, move)) == move
        state = state.after(move)
        assert load("2048", state.format_position()) == state
    assert state.outcome() == state.points > 0


@pytest.mark.parametrize("text", ["2 2", "3 " * 16, "65536 " * 16, "2 " * 16 + "new", "x " * 16])
def test_a_bad_position_is_refused(text):
    with pytest.raises(PlywiseError):
        load("2048", text)


def test_compiled_search_agrees_with_the_interpreter():
    state = load("2048", "1024,512,64,4/8,16,32,2/4,2,0,2/0,4,8,0 13000")
    fast, slow = search(state, depth=4), search(state, depth=4, compiled=False)
    assert (fast.move, fast.value, fast.compiled) == (slow.move, slow.value, True)
