"""Every reader of text, with a clean sample for it. Each takes text or a path, and gives values."""

import json
from functools import partial
from pathlib import Path

from plywise import Game, PlywiseError, load
from plywise.algorithms.cfr.strategy_file import read_strategy
from plywise.books import open_book
from plywise.evaluators.weights_file import read_weights
from plywise.explanations.reading import read_tree
from plywise.formats import detection, epd, game_lines, pdn, pgn, sgf
from plywise.formats.labelled import read_labelled
from plywise.formats.match_record import MatchRecord
from plywise.formats.positions import read_positions
from plywise.formats.records import BadGame, GameRecord
from plywise.games.loading import load_rules
from plywise.games.registry import BUILT_INS
from plywise.matches.openings import Book
from plywise.matches.players import parse_player
from plywise.notation.move_lists import parse_moves
from plywise.notation.moves import parse_move
from plywise.notation.positions import parse_position
from tests.evaluators.claim import Claim

TESTS = Path(__file__).parents[1]
FOUR, CHESS = load_rules("connect-four"), load_rules("chess")


class Heaps(Game):
    """A user's game, with the default notation."""

    heaps: list[int] = [3, 4, 5]

    def moves(self):
        return [(heap, n + 1) for heap, size in enumerate(self.heaps) for n in range(size)]

    def play(self, move):
        self.heaps[move[0]] -= move[1]
        self.player = 1 - self.player

    def outcome(self):
        return None if any(self.heaps) else 2 * self.player - 1


GAMES = {name: load_rules(name) for name in BUILT_INS} | {"heaps": Heaps}


def strictly(entries):
    """Readers yield their errors and go on. Here the first is raised."""
    for entry in entries:
        if isinstance(entry, BadGame):
            raise PlywiseError(entry.problem)
        if isinstance(entry, PlywiseError):
            raise entry
        yield entry


def games_in(read, *arguments):
    def games(path):
        records = (
            each for each in strictly(read(path, *arguments)) if isinstance(each, GameRecord)
        )
        return [(r.tags, r.start, [ply.move for ply in r.moves], r.score) for r in records]

    return games


def positions_in(game):
    return lambda path: [entry[1:] for entry in strictly(read_positions(path, game))]


def resumed_games(path):
    """Resuming may mend the file, so it is given a copy."""
    copy = path.with_name("resumed")
    copy.write_bytes(path.read_bytes())
    record = MatchRecord(copy, json.loads(MATCH.partition("\n")[0]))
    try:
        return list(record.saved(lambda game: None))
    finally:
        record.close()


FEN = "4k3/P7/8/8/8/8/8/4K2R w K -"
PGN = f'[Event "Réti"]\n[FEN "{FEN} 0 1"]\n\n1. O-O $1 {{c}} (1. a8=Q+) Ke7 1-0\n'
PDN = '[Event "Réti"]\n[FEN "B:W6,7,14,15,K32:B2"]\n1. 2x18 {c} 7-3 (1... 32-27) 2. 18-23 0-1\n'
SGF = "(;GM[1]SZ[5]PB[Réti]KM[-0.5]RE[W+2]AB[aa]\n;B[cc]C[a \\] b]\n(;W[bb];B[])(;W[dd]))\n"
MATCH = "".join((TESTS / "matches/samples/match-v1.jsonl").read_text().splitlines(True)[:3])

FILES = {
    "pgn": (games_in(pgn.read_games), PGN),
    "pdn": (games_in(pdn.read_games), PDN),
    "sgf": (games_in(sgf.read_games), SGF),
    "detected": (games_in(detection.read_any, CHESS), PGN),
    "epd": (
        lambda path: [problem[1:] for problem in strictly(epd.read_epd(path))],
        f'{FEN} bm O-O #3; am Rh2; id "Réti"; hmvc 3;\n{FEN} dm -2;\n',
    ),
    "positions": (positions_in(FOUR), "4453 -2\n44\n1 3\n"),
    "fields": (positions_in(Heaps), "heaps=[1, 2], player=1 -1\nheaps=[3]\n"),
    "fens": (positions_in(CHESS), f"{FEN} 0 1\n{FEN} bm O-O;\n"),
    "openings": (lambda path: Book(FOUR(), path, 0).positions, "4 4 3\n4453\n"),
    "chess openings": (lambda path: Book(CHESS(), path, 0).positions, f"{FEN}\n{FEN} 4 9\n"),
    "move lists": (games_in(game_lines.read_move_lists, FOUR), "1. 4 4 2. 5 0-1\n445\n"),
    "labelled": (lambda path: read_labelled(path, FOUR), "4453 1\n445 -1\n12 ½-½\n"),
    "table": (lambda path: read_labelled(path, FOUR), "game,position,result\n1,44,-1\n2,5,0.5\n"),
    "tree": (read_tree, "[[3, -12],\n chance[1/2: 2, 50%: 4],\n Réti: min[1.5, 2]]\n"),
    "weights": (
        partial(read_weights, game=Claim),
        (TESTS / "evaluators/samples/weights-v1.json").read_text(),
    ),
    "strategy": (
        partial(read_strategy, game=GAMES["kuhn-poker"]),
        (TESTS / "algorithms/hidden/kuhn-v1.json").read_text(),
    ),
    "book": (
        lambda path: open_book(path, FOUR).lookup(FOUR()),
        (TESTS / "books/samples/version-1.book").read_text("utf-8"),
    ),
    "match": (games_in(game_lines.read_match_games, GAMES["tic-tac-toe"]), MATCH),
}
"""What reads a path, and the text of a file for it."""

POSITIONS = {
    "tic-tac-toe": ".xo/.o./xxo",
    "tic-tic-tic": "x../.../..x",
    "mnk": "x.../..../.o../....",
    "connect-four": "4453",
    "kalah": "4,4,0,5,5,5,1/4,4,4,4,4,4,0 north",
    "chess": f"{FEN} 0 1",
    "checkers": "B:W6,7,14-15,K32:B2",
    "othello": f"{'-' * 27}OX{'-' * 6}XO{'-' * 27} X",
    "go": ".x./xo./... w komi=-0.5",
    "pig": "41 30+12 rolling",
    "2048": "2,0,0,0/0,0,0,0/0,0,4,0/0,0,0,0 8 new",
    "backgammon": "bar,13x2,6x5/8x3,4 white 31",
    "centipede": "passes=3, player=1",
    "kuhn-poker": "Q K check bet",
    "leduc-poker": "Qh Ks bet raise",
    "heaps": "heaps=[1, -2], player=1",
}
MOVES = {
    "tic-tac-toe": "b2 a1 c3",
    "connect-four": "4 4 5",
    "kalah": "2 5 8",
    "chess": "e4 e5 Nf3",
    "checkers": "11-15 22-18 15x22",
    "othello": "f5 d6 c3",
    "go": "E5 pass C3",
    "pig": "roll 5 hold",
    "2048": "2@a4 4@b2 left",
    "centipede": "pass pass take",
    "kuhn-poker": "Q K bet",
    "heaps": "0,1 2,5 1,2",
}
TEXTS = (
    {f"{n} position": (partial(parse_position, GAMES[n]), text) for n, text in POSITIONS.items()}
    | {f"{n} moves": (partial(parse_moves, GAMES[n]()), text) for n, text in MOVES.items()}
    | {f"{n} move": (partial(parse_move, GAMES[n]()), text.split()[0]) for n, text in MOVES.items()}
    | {
        "game": (load, "kalah:pits=4,seeds=3"),
        "player": (lambda text: parse_player(text).options, "pvs:depth=3,exact=true,time=0.5"),
        "outside player": (lambda text: parse_player(text).options, 'uci:"a b",Hash=1,time=1'),
        "typed tree": (read_tree, "[[3, 12], (8, -2), a: min[1e3, inf]]"),
    }
)
"""What reads typed text, and a text for it."""

_PIECES = [
    *"{}()[]\"';%$!?*.-+=x/\\#:,| \t\r\n\0_0189abeKO\u00b2\u0663\u2212\u201c\ufeff",
    *("", "1-0", "1.", "9" * 30, "9" * 5000, "1e999", '[A "b"]', "null", "nan", "[]", "\\ud800"),
]


def mangled(text, rng):
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randint(0, len(text)), rng.randint(0, len(text))
        piece = rng.choice(_PIECES) if rng.random() < 0.85 else text[other : other + 12]
        text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 1, 2, 3, 9]) :]
    return text
