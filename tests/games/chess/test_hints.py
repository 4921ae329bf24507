import pytest

from plywise import load
from plywise.notation.move_lists import play_moves

chess = pytest.importorskip("chess")

VALUES = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 0)))


def lead(board, side):
    men = board.piece_map().values()
    return sum(VALUES[man.piece_type] * (1 if man.color == side else -1) for man in men)


def exchange(board, move):
    """By playing out each recapture with the least piece, pinned or not."""
    side, square, after = board.turn, move.to_square, board.copy(stack=False)
    after.push(move)
    gain = lead(after, side) - lead(board, side)
    takers = after.attackers(not side, square)
    if not takers:
        return gain
    origin = min(takers, key=after.piece_type_at)
    promotes = after.piece_type_at(origin) == chess.PAWN and square // 8 in (0, 7)
    if board.king(side) == move.from_square:
        return -1000
    reply = chess.Move(origin, square, chess.QUEEN if promotes else None)
    return gain - max(0, exchange(after, reply))


def test_move_gain_equals_the_exchange_played_out(positions):
    gains = set()
    for state in positions[::8]:
        board = chess.Board(state.format_position())
        for move in state.moves():
            text = state.format_move(move)
            assert state.move_gain(move) == exchange(board, board.parse_uci(text)), (state, text)
            gains.add(state.move_gain(move))
    assert gains >= {-9, -2, 0, 1, 2, 8}


def test_noisy_moves_are_captures_and_queenings_and_rank_above_quiet_checks(positions):
    for state in positions[::4]:
        board = chess.Board(state.format_position())
        noisy = list(state.noisy_moves())
        assert sorted(map(state.format_move, noisy)) == sorted(
            move.uci()
            for move in board.legal_moves
            if board.is_capture(move) or move.promotion == chess.QUEEN
        )
        for move in state.moves():
            priority, twin = state.move_priority(move), board.parse_uci(state.format_move(move))
            if move in noisy:
                assert priority > 1
            elif priority:
                assert priority == 1
                assert board.gives_check(twin)


def test_the_greatest_victim_comes_first_and_then_the_least_attacker():
    state = load("chess", "7k/8/8/2q1r3/3P4/3N4/8/K7 w")
    ranked = sorted(state.noisy_moves(), key=state.move_priority, reverse=True)
    assert list(map(state.display_move, ranked)) == ["dxc5", "Nxc5", "dxe5", "Nxe5"]


def test_a_pass_forgets_en_passant_and_the_history():
    state = play_moves(load("chess"), "e4 a6 e5 d5")
    assert state.pass_turn()
    assert state == load("chess", state.format_position())
    assert state.format_position().split()[1:4] == ["b", "KQkq", "-"]
    state = play_moves(load("chess"), "Nf3")
    assert state.pass_turn()
    state = play_moves(state, "Ng1")
    assert state.pass_turn()
    assert not state.repeats()


@pytest.mark.parametrize("fen", ["4k3/r7/8/8/8/8/4P3/4K3 w", "4k3/4r3/8/8/8/8/Q7/4K3 w"])
def test_there_is_no_pass_in_check_or_with_only_pawns(fen):
    state = load("chess", fen)
    assert not state.pass_turn()
    assert state == load("chess", fen)
