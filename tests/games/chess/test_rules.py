import pickle
import re
import subprocess
import sys

import pytest

from plywise import load, perft
from plywise.notation.move_lists import play_moves

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def ending_of(board):
    for ending in "checkmate", "stalemate", "insufficient_material", "fifty_moves", "repetition":
        if getattr(board, f"is_{ending}")():
            return ending
    return None


def test_random_games_keep_step_with_python_chess(random_games):
    chess = pytest.importorskip("chess")
    endings = set()
    mate = load("chess"), ["f2f3", "e7e5", "g2g4", "d8h4"]
    stalemate = load("chess", "k7/P7/2K5/8/8/8/8/8 w"), ["c6b6"]
    for start, moves in [*random_games, mate, stalemate]:
        state, board = start.copy(), chess.Board(start.format_position())
        for text in [*moves, None]:
            assert state.format_position() == board.fen()
            assert sorted(map(state.format_move, state.moves())) == sorted(
                move.uci() for move in board.legal_moves
            )
            assert state.must_respond() == board.is_check()
            assert state.repeats() == board.is_repetition(2)
            endings.add(ending := ending_of(board))
            utility = {None: None, "checkmate": -1 if board.turn else 1}.get(ending, 0)
            assert state.outcome() == utility
            if text:
                san, move = board.san(board.parse_uci(text)), state.parse_move(text)
                assert state.display_move(move) == san
                assert state.parse_move(san) == move
                state.play(move)
                board.push_uci(text)
    assert endings >= {"checkmate", "stalemate", "insufficient_material", "fifty_moves"}
    assert "repetition" in endings


def test_what_play_keeps_up_to_date_equals_what_a_fen_gives(positions):
    for state in positions:
        assert load("chess", state.format_position()) == state


def test_positions_share_a_key_only_if_they_are_the_same(positions):
    pairs = {(state.key, state.book_key()) for state in positions}
    assert len(pairs) == len({key for key, _ in pairs}) == len({text for _, text in pairs})


@pytest.mark.parametrize(
    ("fen", "depth", "nodes"),
    [
        (None, 4, 197_281),
        (KIWIPETE, 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
    ],
)
def test_perft_gives_the_well_known_counts(fen, depth, nodes):
    assert perft(load("chess", fen), depth) == nodes


@pytest.mark.slow
@pytest.mark.parametrize(("table", "most"), [("standard", 100_000), ("traps", 1_000_000)])
def test_perft_matches_the_published_tables(shared, table, most):
    rows = (shared / "data" / "chess" / f"perft-{table}.epd").read_text().splitlines()
    deepest = {
        row.split(";")[0]: (int(depth), int(nodes))
        for row in rows
        for depth, nodes in re.findall(r";D(\d+) (\d+)", row.split("#")[0])
        if int(nodes) <= most
    }
    assert len(deepest) > 10
    for fen, (depth, nodes) in deepest.items():
        assert perft(load("chess", fen), depth) == nodes, fen


@pytest.mark.parametrize(
    ("fen", "moves", "outcome"),
    [
        (None, "f3 e5 g4 Qh4", -1),
        (None, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", None),
        (None, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", 0),
        # No pawn can take on e3, so the position after e4 counts as the first of three.
        (None, "e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1", 0),
        ("4k3/8/8/8/3p4/8/4P3/4K3 w - -", "e4 Kd8 Kd1 Ke8 Ke1 Kd8 Kd1 Ke8 Ke1", None),
        ("3k4/8/8/8/3p4/8/4P3/3RK3 w - -", "e4 Kd7 Kf1 Kd8 Ke1 Kd7 Kf1 Kd8 Ke1", 0),
        ("4k3/8/8/8/8/8/8/4K2R w K -", "Rh2 Kd8 Rh1 Ke8 Rh2 Kd8 Rh1 Ke8", None),
        ("6k1/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra7", 0),
        ("6k1/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", 1),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "", 0),
        ("8/8/2b1k3/8/8/3BK3/8/8 w - -", "", 0),
        ("8/8/3bk3/8/8/3BK3/8/8 w - -", "", None),
        ("8/8/4k3/8/8/3NK3/8/8 w - -", "", 0),
        ("8/8/4k3/8/8/2NNK3/8/8 w - -", "", None),
    ],
)
def test_games_end_by_the_rules(fen, moves, outcome):
    assert play_moves(load("chess", fen), moves).outcome() == outcome


def test_a_position_survives_pickling_with_its_history():
    state = play_moves(load("chess"), "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert play_moves(pickle.loads(pickle.dumps(state)), "Ng8").outcome() == 0


def test_the_rules_need_no_python_chess():
    script = (
        "import sys; sys.modules['chess'] = None; from plywise import load; s = load('chess'); "
        "print(s.display_move(s.parse_move('g1f3')))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "Nf3\n"
