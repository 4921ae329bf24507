import random

import pytest

from plywise import load

STARTS = [
    None,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r3k2r/1pp2pp1/8/P2pP2P/p2Pp2p/8/1PP2PP1/R3K2R w KQkq d6 0 20",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "1k6/1pp5/8/4Q2Q/8/2N3N1/8/K1N4Q w - - 0 1",
    "8/8/3bk3/8/8/2B1K3/4N3/8 w - - 80 90",
    "7k/8/6KP/8/8/8/8/8 w - - 0 1",
]


@pytest.fixture(scope="session")
def random_games():
    """Each game's start and its moves. Some players like to go back, so that positions repeat."""
    games = []
    for number, fen in enumerate(STARTS * 3):
        dice, state, moves = random.Random(number), load("chess", fen), []
        start, nostalgia = state.copy(), 0.7 * (number % 3 == 2)
        while state.outcome() is None and len(moves) < 100:
            legal = {state.format_move(move): move for move in state.moves()}
            text = moves[-2][2:4] + moves[-2][:2] if len(moves) > 1 else None
            if text not in legal or dice.random() >= nostalgia:
                text = dice.choice(list(legal))
            state.play(legal[text])
            moves.append(text)
        games.append((start, moves))
    return games


@pytest.fixture(scope="session")
def positions(random_games):
    """Live positions from those games."""
    found = []
    for start, moves in random_games:
        state = start.copy()
        for text in moves:
            found.append(state.copy())
            state.play(state.parse_move(text))
    return found
