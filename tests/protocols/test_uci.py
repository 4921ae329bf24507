import io
import random
import re
import struct
import subprocess
import sys
import tomllib
from pathlib import Path

import chess
import chess.engine
import chess.polyglot
import pytest

from plywise.protocols.uci import serve
from plywise.protocols.uci.commands import Go
from plywise.protocols.uci.positions import Positions

MATE_IN_1 = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
MATE_IN_2 = "7k/8/8/8/8/8/R7/1R2K3 w - - 0 1"
MATED_IN_1 = "7k/R7/8/8/8/8/8/1R2K3 b - - 0 1"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8"
INFO = re.compile(
    r"info depth \d+ multipv \d+ score (cp|mate) -?\d+ nodes \d+ nps \d+ time \d+ pv( \w{4,5})+"
)


def think(client, go, fen=chess.STARTING_FEN, moves=""):
    client.send(f"position fen {fen} moves {moves}", go)
    return checked(client.until("bestmove"), fen, moves)


def checked(lines, fen=chess.STARTING_FEN, moves=""):
    """The best move and the last main line's `info`, once every line has proved legal."""
    *infos, answer = lines
    assert infos and all(map(INFO.fullmatch, infos)), lines
    for info in infos:
        board = chess.Board(fen)
        for move in moves.split():
            board.push_uci(move)
        for ply, move in enumerate(info.split(" pv ")[1].split()):
            assert ply == 0 or not (board.is_game_over() or board.is_repetition())
            board.push_uci(move)
    main = [info for info in infos if " multipv 1 " in info][-1]
    line = main.split(" pv ")[1].split()
    assert answer == "bestmove " + " ponder ".join(line[:2])
    return line[0], main


def test_the_executable_answers_uci_before_it_needs_chess_or_the_compiler():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    module, function = project["scripts"]["plywise-uci"].split(":")
    code = f"""
import sys
sys.modules["plywise.games"] = sys.modules["plywise.compiler"] = None
from {module} import {function}
{function}()"""
    run = subprocess.run(
        [sys.executable, "-c", code], input=b"uci", capture_output=True, timeout=60
    )
    lines = run.stdout.decode().splitlines()
    assert (run.returncode, lines[0][:15], lines[-1]) == (0, "id name Plywise", "uciok")


def test_while_it_compiles_it_obeys_stop_its_clock_and_the_end_of_input(cold_client):
    cold_client.send("go infinite", "stop")
    checked(cold_client.until("bestmove"))
    assert think(cold_client, "go wtime 100", MATE_IN_1)
    cold_client.send("go infinite")
    cold_client.process.stdin.close()
    checked(cold_client.until("bestmove"), MATE_IN_1)
    assert cold_client.process.wait(60) == 0


@pytest.mark.slow
def test_it_serves_streams_that_are_handed_in_and_reads_nothing_after_quit(shared_client):
    sink = io.BytesIO()
    serve(io.BytesIO(b"isready\nquit\nuci\n"), sink)
    assert sink.getvalue() == b"readyok\n"


def test_isready_is_answered_during_a_search_which_goes_on_until_stop(client):
    client.send("go infinite")
    lines = client.until("info depth 3") + client.sync()
    client.send("stop")
    checked(lines + client.until("bestmove"))


@pytest.mark.parametrize(
    "text", [b"joho isready\n", b"\t isready \x0b\r\n", b"isready\r", b"\xef\xbb\xbfisready now\n"]
)
def test_unknown_words_and_any_spacing_will_do(client, text):
    client.send("stop", "ponderhit", "", "debug on", "register name quit", text)
    assert client.until("readyok") == ["readyok"]


@pytest.mark.parametrize(
    "go",
    [
        "go wtime 100",
        "go btime 100",
        "go wtime 0 btime 0",
        "go wtime -50 winc -1 movestogo 0",
        "go binc 10 movestogo 1 btime 200 winc 10 wtime 200",
        "go movetime 0",
        "go  fast\tmovetime 20 please",
        "go nodes 1",
        "go depth 0",
        f"go depth {'9' * 5000} nodes 500 movetime 1e999 wtime inf winc nan",
        "go mate 1",
    ],
)
def test_any_limits_get_one_move_after_a_score(client, go):
    assert think(client, go)


@pytest.mark.parametrize("go", ["go wtime 25 winc 1000", "go wtime -5", "go movetime 0"])
def test_with_no_time_to_spare_it_still_looks_one_ply_ahead(client, go):
    assert think(client, go, MATE_IN_1)[0] == "a1a8"


def test_go_takes_its_words_in_any_order():
    words = ["wtime 1500", "binc 20", "btime 9", "depth 3", "searchmoves e2e4 d2d4", "ponder"]
    expected = Go(
        0, {"wtime": 1.5, "btime": 0.009, "binc": 0.02}, {"depth": 3}, ["e2e4", "d2d4"], True
    )
    for seed in range(20):
        random.Random(seed).shuffle(words)
        assert Go.parse(" ".join(words), 0) == expected
    assert (expected.clock(0), expected.clock(1)) == ((1.5, 0), (0.009, 0.02))


def test_depth_nodes_and_searchmoves_limit_the_search(client):
    assert think(client, "go depth 4")[1].startswith("info depth 4 ")
    assert 1000 < int(think(client, "go nodes 2000")[1].split(" nodes ")[1].split()[0]) < 2100
    assert think(client, "go searchmoves a1a2 e7e5 depth 3", MATE_IN_1)[0] == "a1a2"


def test_each_of_several_gos_gets_its_own_answer(client):
    client.send("go infinite", "go depth 2", f"position fen {MATE_IN_1}", "go depth 2")
    checked(client.until("bestmove"))
    assert checked(client.until("bestmove"))[1].startswith("info depth 2 ")
    assert checked(client.until("bestmove"), MATE_IN_1)[0] == "a1a8"


@pytest.mark.parametrize(
    ("go", "word"), [("infinite", "stop"), ("ponder", "stop"), ("ponder wtime 900", "ponderhit")]
)
def test_a_mate_is_held_until_the_client_asks(client, go, word):
    client.send(f"position fen {MATE_IN_1}", f"go {go}")
    lines = client.until("mate 1") + [line for _ in range(20) for line in client.sync()]
    assert not any("bestmove" in line for line in lines)
    client.send(word)
    assert checked(lines + client.until("bestmove"), MATE_IN_1)[0] == "a1a8"


def test_a_stop_or_ponderhit_straight_after_go_is_not_lost(client):
    for go, word in [("go infinite", "stop"), ("go ponder movetime 1", "ponderhit")] * 10:
        client.send(go, word)
        checked(client.until("bestmove"))


@pytest.mark.parametrize(
    ("fen", "go", "score"),
    [
        (MATE_IN_1, "depth 4", "mate 1 "),
        (MATE_IN_2, "mate 2", "mate 2 "),
        (MATED_IN_1, "depth 6", "mate -1 "),
        ("3qk3/pppppppp/8/8/8/8/PPPPPPPP/4K3 b - - 0 1", "depth 2", r"cp \d{3,4} "),
        ("3qk3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1", "depth 2", r"cp -\d{3,4} "),
    ],
)
def test_scores_are_the_movers_and_mates_count_moves(client, fen, go, score):
    assert re.search(f"score {score}", think(client, f"go {go}", fen)[1])


@pytest.mark.parametrize(
    ("position", "score"),
    [("startpos moves f2f3 e7e5 g2g4 d8h4", "mate"), ("fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp")],
)
def test_a_finished_game_gets_the_null_move(client, position, score):
    client.send(f"position {position}", "go depth 3")
    assert client.until("bestmove") == [f"info depth 0 score {score} 0", "bestmove 0000"]


def test_it_plays_on_where_a_draw_was_not_claimed(client):
    rook_shuffle = "a1b1 g8h8 b1a1 h8g8 "
    for moves in rook_shuffle * 2, rook_shuffle * 75:
        assert think(client, "go depth 3", MATE_IN_1, moves)[0] == "a1a8"
    fen = MATE_IN_1.replace("0 1", "120 5000")
    assert think(client, "go depth 3", fen)[0] == "a1a8"
    client.send("position fen 7k/8/8/8/8/8/8/K7 w - - 0 1 moves a1a2", "go depth 3")
    assert client.until("bestmove")[-1] in ("bestmove h8g8", "bestmove h8g7", "bestmove h8h7")


def test_repetitions_come_from_each_position_with_no_new_game(client):
    fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 0 1"
    moves = "g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8"
    move, info = think(client, "go depth 4", fen, moves)
    assert move == "f3g1" and "score cp 0 " in info
    same_board = "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNB1KB1R w KQkq - 7 5"
    assert "score cp -" in think(client, "go depth 4", same_board)[1]


def test_a_longer_list_of_moves_builds_on_the_last():
    positions, moves = Positions(), SHUFFLE.split() * 75
    reached = positions.reach(None, moves)
    assert positions.reach(None, [*moves, "e2e4", "e7e5"]).player == 0
    other = positions.reach(None, [*moves, "d2d4"])
    assert other.format_position() == Positions().reach(None, [*moves, "d2d4"]).format_position()
    assert positions.reach(None, moves) is reached


@pytest.mark.parametrize(
    "position",
    [
        "",
        "fen",
        "fen 8/8/8/8/8/8/8/8 w - - 0 1",
        "fen banana",
        "startpos e2e4",
        "startpos moves e2e4 e2e4",
        "startpos moves e2e4 \u00e9",
    ],
)
def test_a_malformed_position_is_reported_and_never_answered_for(client, position):
    [complaint] = client.sync(f"position {position}")
    assert complaint.startswith("info string The position is refused. ")
    client.send("go depth 1")
    assert client.until("bestmove")[-2:] == ["info depth 0 score cp 0", "bestmove 0000"]
    assert think(client, "go depth 1", moves="e2e4")


def test_multipv_gives_that_many_different_lines(client):
    client.send("setoption name  mULTIpv value 3", "go depth 3", "setoption name MultiPV value 1")
    lines = client.until("bestmove")
    checked(lines)
    assert [line.split()[4] for line in lines[-4:-1]] == ["1", "2", "3"]
    assert len({line.split(" pv ")[1][:4] for line in lines[-4:-1]}) == 3


def test_clear_hash_makes_a_search_repeat_itself(client):
    def nodes():
        return think(client, "go depth 5")[1].split(" nodes ")[1].split()[0]

    first, second = nodes(), nodes()
    client.send("setoption name clear hash")
    assert nodes() == first != second


@pytest.mark.slow
def test_the_material_evaluation_counts_only_material(client):
    fen = "3qk3/pppppppp/8/8/8/8/PPPPPPPP/4K3 b - - 0 1"
    client.send("setoption name Evaluation value Material")
    assert "score cp 900 " in think(client, "go depth 2", fen)[1]
    client.send("setoption name Evaluation value positional")


def test_a_level_limits_the_search(client):
    client.send("setoption name Level value 1")
    assert int(think(client, "go depth 9")[1].split()[2]) < 9
    client.send("setoption name Level value 0")


def test_a_book_is_played_from_only_when_it_is_switched_on(client, tmp_path):
    book, a2a3 = tmp_path / "my  book.bin", 8 << 6 | 16
    book.write_bytes(struct.pack(">QHHI", chess.polyglot.zobrist_hash(chess.Board()), a2a3, 1, 0))
    client.send(f"setoption name BookFile value {book}", "setoption name OwnBook value true")
    assert think(client, "go depth 3")[0] == "a2a3"
    client.send("setoption name OwnBook value false")
    assert think(client, "go depth 3")[0] != "a2a3"
    client.send("setoption name BookFile value <empty>")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Expected"),
        ("name Contempt value 1", "There is no option 'Contempt'"),
        ("name move   OVERHEAD value nan", "Move Overhead must be from 0"),
        ("name Hash value 1e99", "Hash must be"),
        ("name Threads", "Threads must be"),
        ("name Ponder value 2", "true or false"),
        ("name BookFile value absent.bin", "absent.bin"),
    ],
)
def test_a_bad_option_is_reported(client, text, message):
    [complaint] = client.sync(f"setoption {text}")
    assert complaint.startswith("info string ") and message in complaint


def test_no_line_ends_the_engine_or_loses_an_answer(client):
    words = b"position fen startpos moves setoption name value BookFile depth nodes mate wtime \
        ponder searchmoves ponderhit ucinewgame e2e4 0000 -1 nan 1e999 \xff\xfe \x00 8/8 w".split()
    rng = random.Random(0)
    for _ in range(60):
        for start in b"", b"position ", b"go ":
            client.send(start + b" ".join(rng.choices(words, k=rng.randrange(6))) + b"\n")
        client.send("stop")
        assert sum(line.startswith("bestmove") for line in client.until("bestmove")) == 1
    client.sync(b"x" * 1_000_000 + b"\n", "setoption name BookFile value <empty>")
    assert think(client, "go depth 2")


def test_python_chess_plays_ponders_and_analyses(shared_client):
    command = [sys.executable, "-m", "plywise", "uci"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=120) as engine:
        engine.configure({"Move Overhead": 5, "Threads": 2, "Hash": 16})
        board, limit = chess.Board(), chess.engine.Limit(white_clock=0.5, black_clock=0.5)
        infos = engine.analyse(board, chess.engine.Limit(depth=4), multipv=2)
        assert [(info["depth"], info["multipv"]) for info in infos] == [(4, 1), (4, 2)]
        for _ in range(4):
            result = engine.play(board, limit, ponder=True)
            board.push(result.move)
            board.push(result.ponder or next(iter(board.legal_moves)))
        score = engine.analyse(chess.Board(MATE_IN_2), chess.engine.Limit(mate=2))["score"]
        assert score.white() == chess.engine.Mate(2)
        engine.quit()
        assert engine.returncode.result(60) == 0


def test_chess960_castles_onto_the_rook(client):
    client.send("setoption name UCI_Chess960 value true")
    client.send("position fen 2rkr3/2p1p3/8/8/8/8/8/RK6 w Q - 0 1", "go depth 2")
    assert client.until("bestmove")[-1] == "bestmove b1a1"
    assert client.sync("position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1") == []
    client.send("setoption name UCI_Chess960 value false")


def test_lichess_bots_default_options_are_taken(client):
    said = client.sync(
        "setoption name SyzygyPath value ./no/syzygy/", "setoption name UCI_ShowWDL value true"
    )
    assert len(said) == 1 and said[0].startswith("info string SyzygyPath is not used")
    for fen, least_wins in (MATE_IN_1, 1000), (chess.STARTING_FEN, 200):
        client.send(f"position fen {fen}", "go depth 2")
        odds = [*map(int, client.until("bestmove")[-2].split(" wdl ")[1].split()[:3])]
        assert sum(odds) == 1000 and odds[0] >= least_wins
    client.send("setoption name UCI_ShowWDL value false")


def test_syzygy_wins_with_bishop_and_knight_at_any_depth(client, shared):
    client.send(f"setoption name SyzygyPath value {shared / 'data/syzygy'}")
    board = chess.Board(fen := "8/8/8/4k3/8/8/8/KBN5 w - - 0 1")
    while not board.is_game_over(claim_draw=True):
        move, info = think(client, "go depth 1", fen, " ".join(map(str, board.move_stack)))
        assert re.search(r"score (cp 20000|mate \d)" if board.turn else "score \\w+ -", info)
        board.push_uci(move)
    assert board.result() == "1-0"
    client.send("setoption name SyzygyPath value <empty>")
