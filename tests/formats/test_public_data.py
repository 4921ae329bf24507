"""Each public data file is read by the reader that fits it, and counted by some other means."""

import os
import re
from itertools import islice

import chess.pgn
import chess.polyglot
from sgfmill import sgf, sgf_grammar

from plywise.formats.detection import read_any
from plywise.formats.epd import read_epd
from plywise.formats.positions import read_positions
from plywise.formats.records import BadGame, GameRecord
from plywise.formats.sgf import read_games
from plywise.games.loading import load_rules
from tests.formats.readers import CHESS, strictly

WHOLE = bool(os.environ.get("PLYWISE_TEST_WHOLE"))
"""Otherwise only the start of a long file is replayed."""
GAMES, LINES = (None, None) if WHOLE else (8, 100)


def files(shared, pattern):
    found = sorted((shared / "data").glob(pattern))
    assert found
    return found


def rows(path):
    lines = (line.strip() for line in path.read_text("latin-1").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def records(path, game):
    return (entry for entry in read_any(path, game) if isinstance(entry, GameRecord | BadGame))


def test_pgn_has_the_moves_that_python_chess_finds(shared):
    for path in files(shared, "chess/*.pgn"):
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            theirs = islice(iter(lambda: chess.pgn.read_game(file), None), GAMES)
            ours = islice(strictly(records(path, CHESS)), GAMES)
            for record, game in zip(ours, theirs, strict=True):
                moves = [move.uci() for move in game.mainline_moves()]
                assert [ply.move for ply in record.moves] == moves, (path.name, record.number)


def test_pdn_has_a_game_for_each_event_and_a_move_for_each_pair_of_squares(shared):
    faults = []
    for path in files(shared, "checkers/*.pdn"):
        texts = path.read_text("latin-1").split("[Event ")[1:][:GAMES]
        ours = islice(records(path, load_rules("checkers")), GAMES)
        for record, text in zip(ours, texts, strict=True):
            if isinstance(record, BadGame):
                faults.append((path.stem, record.number))
                continue
            bare = re.sub(r'\{[^}]*\}|^.*"\].*$', " ", text, flags=re.MULTILINE)
            moves = re.findall(r"(?<![\d/x-])[1-9]\d?(?:[-x][1-9]\d?)+(?![\d/])", bare)
            assert len(record.moves) == len(moves), (path.name, record.number)
    assert faults == [("tinsley", 541)] * WHOLE


def test_sgf_has_the_moves_that_sgfmill_finds(shared):
    for path in files(shared, "go/*.sgf"):
        trees = sgf_grammar.parse_sgf_collection(path.read_bytes())
        lines = [sgf.Sgf_game.from_coarse_game_tree(tree).get_main_sequence() for tree in trees]
        counts = [sum(node.get_move()[0] is not None for node in line) for line in lines]
        assert [len(game.moves) for game in strictly(read_games(path))] == counts, path.name


def test_epd_has_a_position_for_each_board_to_analyse_or_to_solve(shared):
    for path in files(shared, "chess/*.epd"):
        boards = re.findall(r"^\w+(?:/\w+){7}", path.read_text("latin-1"), re.MULTILINE)[:LINES]
        problems = islice(strictly(read_epd(path)), LINES)
        assert [problem.fen.split()[0] for problem in problems] == boards, path.name
        entries = islice(strictly(read_positions(path, CHESS)), LINES)
        assert [entry.state.format_position().split()[0] for entry in entries] == boards, path.name


def test_scored_positions_are_read_as_they_are(shared):
    for path in files(shared, "connect-four/Test_*"):
        entries = islice(strictly(read_positions(path, load_rules("connect-four"))), LINES)
        assert [f"{entry.text} {entry.score}" for entry in entries] == rows(path)[:LINES]
    for path in files(shared, "othello/*.obf"):
        entries = strictly(read_positions(path, load_rules("othello")))
        best = [(row[:66], int(re.search(r":([-+]\d+)", row)[1])) for row in rows(path)]
        assert [(entry.state.format_position(), entry.score) for entry in entries] == best
