import random

import chess
import pytest

from plywise import load, perft
from plywise.formats.pgn import format_game, read_games
from plywise.games.chess import Chess


def test_random_games_agree_with_python_chess():
    castles = 0
    for seed in range(12):
        dice = random.Random(seed)
        board = chess.Board.from_chess960_pos(dice.randrange(960))
        for square in board.pieces(chess.QUEEN, seed % 2) | board.pieces(chess.KNIGHT, seed % 2):
            board.remove_piece_at(square)
        state = Chess.parse_position(board.shredder_fen())
        while board.castling_rights and board.ply() < 50 and not board.is_game_over():
            moves = list(board.legal_moves)
            assert sorted(map(state.format_move, state.moves())) == sorted(map(board.uci, moves))
            keeping = [m for m in moves if board.piece_type_at(m.from_square) not in (4, 6)]
            move = dice.choice([*filter(board.is_castling, moves)] or keeping or moves)
            castles += board.is_castling(move)
            ours = state.parse_move(board.san(move))
            assert ours == state.parse_move(move.uci())
            assert state.display_move(ours) == board.san(move)
            state = state.after(ours)
            board.push(move)
            assert state.format_position() == board.shredder_fen()
            assert state.key == Chess.parse_position(board.shredder_fen()).key
    assert castles > 10


@pytest.mark.parametrize(
    ("fen", "leaves"),
    [
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 326_672),
        ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", 273_318),
    ],
)
def test_published_counts(fen, leaves):
    assert perft(Chess.parse_position(fen), 4) == leaves


def test_a_rook_that_castles_no_longer_shields_its_king():
    state = Chess.parse_position("4k3/8/8/8/8/8/8/qRK5 w B - 0 1")
    assert "c1b1" not in map(state.format_move, state.moves())


def test_pgn_is_read_and_written(tmp_path):
    path = tmp_path / "g.pgn"
    fen = "1rk1r3/pppppppp/8/8/8/8/PPPPPPPP/1RK1R3 w KQkq - 0 1"
    path.write_text(f'[Variant "Chess960"]\n[FEN "{fen}"]\n\n1. O-O-O O-O *\n')
    (record,) = read_games(path)
    moves = [ply.move for ply in record.moves]
    assert moves == ["c1b1", "c8e8"]
    end = load("chess", record.start, moves=" ".join(moves))
    assert end.format_position().startswith("1r3rk1/pppppppp/8/8/8/8/PPPPPPPP/2KRR3 w -")
    assert "1. O-O-O O-O *" in format_game(record)
