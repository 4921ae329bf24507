import pytest

from plywise import Engine, IllegalMove, explain, load, perft, search, solve

chess = pytest.importorskip("chess", reason="python-chess is not installed")
variant = pytest.importorskip("chess.variant")

pytestmark = pytest.mark.filterwarnings("error::plywise.InterpreterWarning")

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


def board_of(moves="", fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board


def interpreted(board, **options):
    return search(board, compiled=False, evaluate="material", **options)


@pytest.mark.slow
def test_a_board_is_searched_by_our_compiled_chess_and_left_alone():
    board = board_of("e4 e5 Nf3")
    result, ours = search(board, depth=4), search(load("chess", board.fen()), depth=4)
    assert result.compiled and (result.values, result.depth) == (ours.values, 4)
    assert board == board_of("e4 e5 Nf3") and len(board.move_stack) == 3
    for move in result.line:
        assert move in board.legal_moves
        board.push(move)


@pytest.mark.parametrize(
    ("fen", "san"),
    [
        ("6nb/5Ppk/7p/8/8/8/8/K7 w - - 0 1", "f8=N#"),
        ("k7/8/8/8/8/8/8/4K2R w K - 0 1", "O-O"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "exd6"),
    ],
)
def test_special_moves_cross_both_ways(fen, san):
    board = chess.Board(fen)
    move = board.parse_san(san)
    assert interpreted(board, depth=1, among=[move]).move == move
    with pytest.raises(IllegalMove):
        interpreted(board, depth=1, among=[chess.Move.null()])


def test_the_move_stack_lets_a_losing_side_repeat():
    board = board_of(SHUFFLE + "Nf3 Nf6 Ng1", chess.STARTING_FEN.replace("q", "1", 1))
    result = interpreted(board, depth=1)
    assert (board.san(result.move), result.value) == ("Ng8", 0)
    assert interpreted(chess.Board(board.fen()), depth=1).value < -5


def test_null_moves_are_part_of_the_past():
    board = board_of("Nf3 -- Ng1 -- Nf3 -- Ng1 Nf6 -- ", chess.STARTING_FEN.replace("q", "1", 1))
    result = interpreted(board, depth=1)
    assert (board.san(result.move), result.value) == ("Ng8", 0)


def test_a_draw_that_nobody_claimed_is_played_on():
    board = board_of(SHUFFLE * 2)
    assert board.is_repetition(3) and interpreted(board, depth=1).move in board.legal_moves
    result = solve(chess.Board("k7/8/2K5/8/8/8/8/7R w - - 120 99"), compiled=False, depth=4)
    assert (result.value, result.plies) == (1, 3)


def test_the_halfmove_clock_counts():
    assert interpreted(chess.Board("k7/8/2K5/8/8/8/8/7R w - - 98 99"), depth=3).value == 0


@pytest.mark.parametrize(
    "board",
    [
        board_of(SHUFFLE * 4),
        chess.Board("k7/8/2K5/8/8/8/8/7R w - - 150 99"),
        chess.Board("k7/8/2K5/8/8/8/8/7B w - - 0 1"),
        board_of("f3 e5 g4 Qh4"),
    ],
)
def test_a_game_that_python_chess_calls_over_has_no_move(board):
    result = interpreted(board, depth=1)
    assert board.is_game_over() and (result.move, result.value) == (None, -board.is_checkmate())


@pytest.mark.slow
def test_chess960_castles_by_its_own_rules():
    board = chess.Board("2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1", chess960=True)
    result = search(board, depth=1)
    assert board.san(result.move) == "O-O-O#" and result.compiled


@pytest.mark.parametrize(
    ("board", "uci"),
    [
        (variant.KingOfTheHillBoard("7k/8/8/8/8/2K5/8/8 w - - 0 1"), "c3d4"),
        (variant.CrazyhouseBoard("6rk/6pp/8/8/8/8/8/K7[N] w - - 0 1"), "N@f7"),
        (variant.ThreeCheckBoard("7k/8/8/8/8/8/P7/KN4N1 w - - 1+3 0 1"), None),
    ],
)
def test_a_variant_runs_its_own_rules(board, uci):
    result = search(board, depth=1)
    assert result.move in board.legal_moves and not result.compiled
    assert (result.move.uci() if result.proven else None) == uci


def test_one_engine_goes_from_a_variant_to_chess_and_back():
    engine, fen = Engine(depth=1, compiled=False), "7k/8/8/8/8/2K5/P7/8 w - - 0 1"
    kinds = variant.KingOfTheHillBoard, chess.Board, variant.KingOfTheHillBoard
    assert [engine.search(kind(fen)).proven for kind in kinds] == [True, False, True]


def test_a_callback_gets_a_board():
    result = search(chess.Board(), depth=1, evaluate=lambda b: b.piece_at(chess.H4) is not None)
    assert result.move == chess.Move.from_uci("h2h4")


def test_explain_and_perft_take_a_board():
    explanation = explain(board_of("f3 e5 g4"), depth=1)
    assert explanation.move == chess.Move.from_uci("d8h4") and "Qh4#" in explanation.text()
    assert perft(chess.Board(), 2, compiled=False) == 400


@pytest.mark.parametrize(
    "board",
    [
        variant.AtomicBoard("7k/8/8/8/8/8/8/rR4K1 w - - 0 1"),
        variant.KingOfTheHillBoard("7k/8/8/8/8/3K4/8/R7 w - - 149 90"),
        chess.Board("7k/8/8/8/8/8/1r6/K7 w - - 0 1"),
        chess.Board("7k/8/8/8/8/8/8/K7 w - - 0 1"),
        chess.Board("7k/8/8/8/8/8/8/KR6 w - - 149 90"),
    ],
)
def test_perft_goes_on_past_a_draw_as_python_chess_does(board):
    def count(depth):
        total = 0
        for move in list(board.legal_moves):
            board.push(move)
            total += 1 if depth == 1 else count(depth - 1)
            board.pop()
        return total

    assert perft(board, 3, compiled=False) == count(3)


def test_a_subclass_that_changes_any_rule_runs_its_own_code():
    class Corner(chess.Board):
        def is_variant_loss(self):
            return self.king(not self.turn) == chess.A1

    result = search(Corner("7k/7p/8/8/8/8/7P/1K6 w - - 0 1"), depth=1)
    assert (result.move.uci(), result.value, result.proven) == ("b1a1", 1, True)
