import struct

import chess
import chess.polyglot
import pytest

from plywise import PlywiseError, load
from plywise.analysis.book_building import BookBuilder
from plywise.books import BookMove, Library, open_book, save_book
from plywise.core.playing import after
from plywise.formats.records import GameRecord, Ply
from plywise.notation.moves import format_move

CHESS = type(load("chess"))
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R {} KQkq - 0 1"


@pytest.mark.parametrize(
    ("fen", "moves", "stored"),
    [
        (CASTLES.format("w"), "e1g1", 0o00407),
        (CASTLES.format("w"), "e1c1", 0o00400),
        (CASTLES.format("b"), "e8g8", 0o07477),
        (CASTLES.format("b"), "e8c8", 0o07470),
        ("k7/8/8/8/8/8/K7/4R3 w - - 0 1", "e1g1", 0o00406),
        ("8/P6k/8/8/8/8/7P/K7 w - - 0 1", "a7a8q", 0o46070),
        ("8/P6k/8/8/8/8/7P/K7 w - - 0 1", "a7a8n", 0o16070),
        ("k7/3p4/8/4P3/8/8/8/K7 b - - 0 1", "d7d5 e5d6", 0o04453),
        # The hash has the en passant file even though the pawn that could capture is pinned.
        ("k3r3/3p4/8/4P3/8/8/8/4K3 b - - 0 1", "d7d5 e5e6", 0o04454),
    ],
)
def test_a_move_is_stored_as_the_format_says(tmp_path, fen, moves, stored):
    *earlier, last = moves.split()
    builder = BookBuilder(CHESS, 20)
    builder.add(GameRecord({}, fen, [Ply(move) for move in moves.split()]))
    save_book(tmp_path / "b.bin", builder.library())
    board, state = chess.Board(fen), load("chess", fen)
    for move in earlier:
        board.push_uci(move)
        state = after(state, state.parse_move(move))
    rows = struct.iter_unpack(">QHHI", (tmp_path / "b.bin").read_bytes())
    assert (chess.polyglot.zobrist_hash(board), stored, 1, 0) in rows
    move, value = open_book(tmp_path / "b.bin", CHESS).choose(state)
    assert (format_move(state, move), value) == (last, 0)


def test_weights_are_scaled_to_sixteen_bits(tmp_path):
    moves = [BookMove("e2e4", 1_000_000), BookMove("d2d4", 1), BookMove("f2f3", 0)]
    save_book(tmp_path / "b.bin", Library(CHESS, 1, {CHESS().book_key(): moves}))
    found = open_book(tmp_path / "b.bin", CHESS).lookup(CHESS())
    assert [entry[:2] for _, entry in found] == [("e2e4", 65535), ("d2d4", 1), ("f2f3", 0)]


@pytest.mark.parametrize(("name", "least_plies"), [("lasker-trap", 6), ("performance", 15)])
def test_published_books_read_as_python_chess_reads_them(shared, name, least_plies):
    path = shared / "data" / "chess" / f"{name}.bin"
    book, state, board = open_book(path, CHESS), CHESS(), chess.Board()
    if name == "lasker-trap":
        opening = "d4 d5 c4 e5 dxe5 d4 e3 Bb4+ Bd2 dxe3 Bxb4 exf2+ Ke2 fxg1=N+".split()  # noqa: SIM905
    else:
        opening = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O".split()  # noqa: SIM905
    known = 0
    with chess.polyglot.open_reader(path) as reader:
        for text in opening:
            theirs = {entry.move.uci(): entry.weight for entry in reader.find_all(board)}
            assert {entry.move: entry.weight for _, entry in book.lookup(state)} == theirs
            known += board.push_san(text).uci() in theirs
            state = after(state, state.parse_move(text))
    assert known >= least_plies


@pytest.mark.parametrize(
    ("content", "game", "message"),
    [
        (bytes(17), "chess", "not a multiple of 16"),
        (b"z" * 16 + b"a" * 16, "chess", "not in order"),
        (bytes(16), "kalah", "holds only chess"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, content, game, message):
    (tmp_path / "b.bin").write_bytes(content)
    with pytest.raises(PlywiseError, match=message):
        open_book(tmp_path / "b.bin", type(load(game)))
