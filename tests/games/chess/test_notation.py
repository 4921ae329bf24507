import re

import pytest

from plywise import IllegalMove, PlywiseError, load
from plywise.games.chess import Chess
from plywise.notation.move_lists import parse_moves
from plywise.notation.moves import display_moves, format_moves, parse_move

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
BUSY = "r3k2r/1P6/8/3pP3/8/2n5/1P1B4/RN2K2R w KQkq d6 0 9"
LONG = "r3k3/8/8/8/8/8/8/4K3 b q -"


@pytest.mark.parametrize(
    "text",
    [
        "startpos",
        f"  {START}\n",
        START.replace(" ", " \t ").replace("/", " / "),
        START.removesuffix(" 0 1"),
        START.removesuffix(" 1"),
        START.replace("0 1", "0 0"),
        START.replace("- 0", "-0"),
        START.replace("KQkq", "qkQK"),
    ],
)
def test_a_fen_may_be_written_loosely(text):
    assert load("chess", text).format_position() == START


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("hello", "8 ranks"),
        ("4k3/8/8/8/8/8/4K3 w", "has 7"),
        ("4k4/8/8/8/8/8/8/4K3 w", "rank 8 needs 8 squares, and has 9"),
        ("4k3/8/8/8/8/8/8/4K2X w", "'X' on rank 1"),
        ("8/8/8/8/8/8/8/4K3 w", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3 w", "White has 2 kings"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w", "White has 9 pawns"),
        ("4k3/8/8/8/8/NNNNNNNN/PPPPPPPP/4K3 w", "White has 17 pieces"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "pawn cannot stand on a8"),
        ("4k3/8/8/8/8/8/8/K3R3 w", "Black is in check"),
        ("8/8/8/8/8/8/8/Kk6 w", "Black is in check"),
        ("4k3/8/3N4/7B/8/8/8/K3R3 b", "3 pieces give check"),
        ("4k3/8/8/8/8/8/8/4K3 x", "w or b"),
        ("4k3/8/8/8/8/8/8/4K3 w K", "rook on h1"),
        ("4k3/8/8/8/8/8/8/4K2R w Z", "some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K3 w - e3", "on rank 6"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn can just have passed"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 " + "9" * 30, "move number"),
        (START + " extra", "7 fields"),
    ],
)
def test_an_impossible_fen_is_refused_with_the_reason(fen, reason):
    with pytest.raises(PlywiseError, match=reason):
        load("chess", fen)


def test_every_position_of_the_test_suites_loads(shared):
    fen = re.compile(r"^\w+(?:/\w+){7} +[wb] +\S+ +\S+", re.MULTILINE)
    for path in (shared / "data" / "chess").glob("*.epd"):
        found = fen.findall(path.read_text(errors="replace"))[:300]
        assert found, path
        for text in found:
            assert load("chess", text).format_position().split()[:3] == text.split()[:3]


@pytest.mark.parametrize(
    ("fen", "uci", "spellings"),
    [
        (START, "e2e4", "e4 E4 E2E4 e2-e4 Pe4 e4!?"),
        (START, "b2b4", "b4 B4 B2B4"),
        (START, "g1f3", "Nf3 nf3 NF3 Nxf3+ Ngf3 N1f3 Ng1-f3 ♘f3"),
        (BUSY, "e1g1", "O-O 0-0 o-o OO e1h1 Ke1-g1"),
        (LONG, "e8c8", "O-O-O 0-0-0 e8a8"),
        (BUSY, "e5d6", "exd6 ed6 exd6e.p. e5:d6 xd6"),
        (BUSY, "b7a8n", "bxa8=N ba8N bxa8n bxa8(N) B7A8N"),
        (BUSY, "b2c3", "bxc3 bc3"),
        (BUSY, "d2c3", "Bxc3 Bc3"),
        (BUSY, "d2g5", "bg5 BG5"),
    ],
)
def test_a_move_may_be_spelled_in_many_ways(fen, uci, spellings):
    state = load("chess", fen)
    for text in spellings.split():
        assert state.format_move(parse_move(state, text)) == uci, text


@pytest.mark.parametrize(
    ("fen", "text", "message"),
    [
        (START, "", "invalid"),
        (START, "Nf9", "invalid"),
        (START, "0000", "invalid"),
        (START, "e5", "illegal.*Legal moves: Na3 "),
        (START, "O-O", "illegal"),
        (START, "e2e4q", "illegal"),
        (BUSY, "d6", "illegal"),
        (BUSY, "Kg1", "illegal"),
        (BUSY, "BXC3", "ambiguous"),
        (BUSY, "b8=K", "illegal"),
        (BUSY, "b7b8", r"ambiguous: it may be b8=Q\+ or b8=R\+ or b8=B or b8=N"),
        ("4k3/8/8/8/8/2n5/1P6/4K3 w", "Bxc3", "illegal"),
        ("4k3/8/8/8/8/8/3B3P/4K3 w", "b2b4", "illegal"),
        ("4k3/8/8/8/8/5N2/8/1N2K3 w", "Nd2", "ambiguous: it may be Nbd2 or Nfd2"),
        ("4k3/4r3/8/8/8/8/P7/4K3 w", "a3", "the king is in check"),
    ],
)
def test_a_bad_move_is_invalid_illegal_or_ambiguous(fen, text, message):
    with pytest.raises(IllegalMove, match=message):
        parse_move(load("chess", fen), text)


def test_san_names_as_much_of_the_origin_as_it_must():
    state = load("chess", "1k6/1pp5/8/8/4Q2Q/8/8/K6Q w")
    moves = [state.parse_move(text) for text in ("e4e1", "h1e1", "h4e1")]
    assert list(map(state.display_move, moves)) == ["Qee1", "Q1e1", "Qh4e1"]
    pinned = load("chess", "4k3/4r3/8/8/8/8/4N3/1N2K3 w")
    assert pinned.display_move(pinned.parse_move("b1c3")) == "Nc3"


def test_people_read_san_and_programs_uci():
    line = parse_moves(Chess(), "1. f3 e5 2.g4 d8h4")
    assert display_moves(Chess(), line) == ["f3", "e5", "g4", "Qh4#"]
    assert format_moves(Chess(), line) == ["f2f3", "e7e5", "g2g4", "d8h4"]


def test_a_position_prints_as_a_diagram_and_its_repr_can_be_pasted():
    state = load("chess", BUSY)
    assert eval(repr(state)) == state
    assert "1 | R  N  .  .  K  .  .  R |  White to move" in str(state).splitlines()
    assert "Black is checkmated" in str(load("chess", "R5k1/8/6K1/8/8/8/8/8 b"))
