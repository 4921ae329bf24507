"""Chess beside Debian's engines. Each part takes minutes, so name those that you want.

python benchmarks/chess_strength.py gnuchess glaurung ethereal speed threads tactics mates ending
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

import chess
import chess.engine
from common import shared

from plywise import Engine, load, match
from plywise.analysis.suites import score
from plywise.formats.epd import read_epd

PEERS = {
    "gnuchess": "uci:gnuchess --uci,OwnBook=false,Hash=128,name=gnuchess",
    "glaurung": "uci:glaurung,Threads=1,OwnBook=false,Hash=128,name=glaurung",
    "ethereal": "uci:ethereal-chess,Threads=1,Hash=128,name=ethereal",
}
HEURISTICS = "quiescence exchanges history extensions null-move reductions futility"
MIDDLE_GAMES = [
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 0 8",
    "r2q1rk1/1b2bppp/p2ppn2/1p6/3QPP2/2N1B3/PPP1B1PP/R4RK1 w - - 0 13",
    "r1bq1rk1/ppp1npbp/3p1np1/3Pp3/2P1P3/2N2N2/PP2BPPP/R1BQ1RK1 w - - 1 9",
    "2rq1rk1/pb2bppp/1pn1pn2/8/2BP4/P1N1BN2/1P2QPPP/R2R2K1 w - - 3 15",
]
ROOK_ENDINGS = [
    "8/8/8/4k3/8/8/8/KR6 w - - 0 1",
    "8/8/3k4/8/8/8/8/R3K3 w - - 0 1",
    "7K/8/8/8/3k4/8/8/7R w - - 0 1",
    "8/8/8/8/8/2k5/1R6/K7 w - - 0 1",
    "K7/8/8/5k2/8/8/8/4R3 w - - 0 1",
]


def stockfish():
    path = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    return chess.engine.SimpleEngine.popen_uci(path or "stockfish")


def play(first, second, **terms):
    """A match from the first of the two-move openings. Reading them all would take seconds."""
    openings = shared("data/chess/noob_2moves.epd").read_text().splitlines()[:1000]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "openings.epd")).write_text("\n".join(openings))
        result = match("chess", first, second, openings=file, adjudicate=True, workers=1, **terms)
    print(
        f"{first} against {second}: +{result.wins} ={result.draws} -{result.losses}, "
        f"{result.score:.1%}, Elo {result.elo:+.0f} ({result.elo_low:+.0f} to "
        f"{result.elo_high:+.0f}), forfeits {result.forfeits} {result.verdict or ''}",
        flush=True,
    )


def speed():
    engine, ratios = Engine(time=1), []
    with stockfish() as peer:
        for fen in MIDDLE_GAMES * 3:
            engine.clear()
            ours = engine.search(load("chess", fen))
            theirs = peer.analyse(chess.Board(fen), chess.engine.Limit(time=1), game=object())
            ratios.append(ours.nodes / ours.seconds / theirs["nps"])
            print(f"{ours.nodes / ours.seconds:>11,.0f} {theirs['nps']:>11,} {ratios[-1]:.2f}x")
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.2f}x")


def suite(name):
    engine, scores = Engine(time=1), []
    for problem in read_epd(shared(f"data/chess/{name}")):
        state = load("chess", problem.fen)
        engine.clear()
        scores.append(score(problem, state, engine.search(state)))
    print(
        f"{name}: {sum(bool(each.solved) for each in scores)} of {len(scores)}; mates: "
        f"{sum(each.slow_mate for each in scores)} slower than the known one, "
        f"{sum(bool(each.false_mate) for each in scores)} false"
    )


def ending():
    engine = Engine(time=0.1)
    with stockfish() as peer:
        for fen in ROOK_ENDINGS:
            state, board = load("chess", fen), chess.Board(fen)
            while state.outcome() is None:
                if board.turn == chess.WHITE:
                    text = state.format_move(engine(state))
                else:
                    text = peer.play(board, chess.engine.Limit(time=0.1)).move.uci()
                state = state.after(state.parse_move(text))
                board.push_uci(text)
            print(f"{fen}: {board.result(claim_draw=True)} in {board.fullmove_number} moves")


def heuristics(games):
    for name in HEURISTICS.split():
        play("pvs", f"pvs:without={name}", time=0.005, games=games or 600, sprt=(0, 30))


def main():
    parts = {
        **{
            name: lambda peer=peer: play("pvs", peer, clock="5+0.05", games=games or 100)
            for name, peer in PEERS.items()
        },
        "speed": speed,
        "threads": lambda: play("pvs:threads=2", "pvs", time=0.02, games=games or 80),
        "tactics": lambda: suite("wac.epd"),
        "mates": lambda: suite("matetrack_le5.epd"),
        "ending": ending,
        "heuristics": lambda: heuristics(games),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--games", type=int)
    arguments = parser.parse_args()
    games = arguments.games
    for part in arguments.parts:
        parts[part]()


if __name__ == "__main__":
    main()
