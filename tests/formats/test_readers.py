"""Every reader, given text as people type and save it, mangled, and past the limits."""

import io
import os
import random
import re
import threading
from pathlib import Path

import pytest

from plywise import Game, IllegalMove, PlywiseError, RulesError, load
from plywise.core.playing import after, legal_moves
from plywise.formats.labelled import read_labelled
from plywise.formats.openings import parse_opening
from plywise.formats.positions import read_positions
from plywise.games.registry import BUILT_INS
from plywise.notation.move_lists import parse_moves
from plywise.notation.moves import display_moves, format_moves, parse_move
from plywise.notation.positions import format_position, parse_position
from plywise.storage import text as files
from tests.formats.readers import (
    CHESS,
    FEN,
    FILES,
    GAMES,
    MOVES,
    POSITIONS,
    TEXTS,
    mangled,
    resumed_games,
)

EXAMPLES = int(os.environ.get("PLYWISE_TEST_EXAMPLES", 40))
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
NAMES_WITH_SIGNS = ("book", "match", "strategy")

pytestmark = pytest.mark.filterwarnings("ignore:Every result")


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return saved


@pytest.mark.parametrize("name", FILES)
def test_a_file_reads_alike_however_it_was_saved(saved, name):
    read, text = FILES[name]
    clean = read(saved(text))
    assert clean
    for encoding in ENCODINGS:
        assert read(saved(text, encoding)) == clean, encoding
    assert read(saved(f"\ufeff{text}", "utf-16-be")) == clean
    forms = [
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.rstrip("\n"),
        f"{text}\x1a",
        f"```text\n{text}```\n",
        "\n \n" + text.replace("\n", " \t\n\n  "),
        "# Saved on Monday\n#notes\n// more\n" + text.replace("\n", "\n# a remark\n", 1),
    ]
    if name not in NAMES_WITH_SIGNS:
        forms.append(re.sub(r"(?<=[\s,\[])-(?=\d)", "\u2212", text))
    for form in forms:
        assert read(saved(form)) == clean, form


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
@pytest.mark.parametrize("name", FILES)
def test_a_file_may_come_down_a_pipe(saved, tmp_path, name):
    read, text = FILES[name]
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[text.encode("utf-16")], daemon=True).start()
    assert read(pipe) == read(saved(text))


def test_a_dash_is_standard_input(saved):
    read, text = FILES["detected"]
    own = os.dup(0)
    try:
        with saved(text).open("rb") as file:
            os.dup2(file.fileno(), 0)
        assert read("-") == read(saved(text))
    finally:
        os.dup2(own, 0)
        os.close(own)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("weights", "1e-05]", "1e-05,]"),
        ("weights", "-0.5", "\u2013.5, /* last */"),
        ("weights", "1.5", "\u00a0+1.5"),
        ("weights", "3.0", "3."),
        ("weights", "[0.25, -2.0, 3.0, 0.0, 1e-05]", "(0.25, -2, 3, 0, 1e-05,)"),
        ("weights", '"lead"', "\u201cLead\u201d"),
        ("weights", '"weights"', "'WEIGHTS'"),
        ("pgn", "O-O", "0\u20110"),
        ("pgn", '"Réti"', "\u201cRéti\u201d"),
        ("pgn", "Ke7 1-0", "1\u2026\u00a0ke7, 1\u20130"),
        ("pdn", "2x18 {c} 7-3", "2X18 {c} 1...7 - 3"),
        ("epd", "bm O-O", "BM 1. 0-0,"),
        ("epd", "am Rh2", "am (1.rh2)"),
        ("epd", "dm -2;", "dm -2 # bm is unknown"),
        ("positions", "4453 -2", "position;score\n4453;-2,0"),
        ("positions", "4453 -2", '"4453",-2.0 #lost'),
        ("positions", "\n44\n", "\n(1. 4 4)\n"),
        ("fields", "heaps=[1, 2]", "HEAPS = (1,\u00a02,)"),
        ("fens", f"{FEN} 0 1", f'[FEN "{FEN} 0 1"]'),
        ("openings", "4 4 3", "1) 4, 4 2) 3 *"),
        ("chess openings", "w K -\n", 'w KQkq - opening "x"; eval 3;\n'),
        ("move lists", "1. 4 4 2. 5 0-1", "1.4 4 {a wall} 2.5, 0\u22121"),
        ("labelled", "445 -1", "(4, 4, 5)\u00a0(0\u22121),"),
        ("positions", "4453 -2", "4453,-2E+00"),
    ],
)
def test_a_file_may_be_typed_loosely(saved, name, old, new):
    read, text = FILES[name]
    assert old in text
    assert read(saved(text.replace(old, new))) == read(saved(text))


@pytest.mark.parametrize("name", POSITIONS)
def test_a_position_may_be_typed_loosely(name):
    game, text = GAMES[name], POSITIONS[name]
    forms = [f"\ufeff {text}\r\n", f"({text})", f"{text},", f"\u201c{text}\u201d", f"{text} # mine"]
    forms += [text.replace(" ", " \u00a0\t").replace("-", "\u2212"), f"# Monday\n{text}"]
    forms += [text.swapcase()] * (name != "chess")
    for form in forms:
        assert parse_position(game, form) == parse_position(game, text), form


@pytest.mark.parametrize("name", MOVES)
def test_moves_may_be_typed_loosely(name):
    start, (a, b, c) = GAMES[name](), MOVES[name].split()
    clean = parse_moves(start, MOVES[name])
    forms = [
        f"1. {a} {b} 2. {c}",
        f"1.{a} 1...{b} 2.{c}",
        f"1) {a} 2) {b} 3) {c}",
        f"1. {a} 1\u2026 {b} 2. {c} 2...",
        f"\ufeff{a}\u00a0\t{b}\r\n# Monday\r\n{c} # mine",
        f"({a}, {b}, {c},)",
        f"\u201c{a}; {b}; {c};\u201d",
        MOVES[name].swapcase().replace("-", "\u2013"),
    ]
    if name != "heaps":
        forms += [
            f"{a} {{it's best}} {b} $1 {c} {{or it's not}} {end}" for end in ("1-0", "*", "½-½")
        ]
    for form in forms:
        assert parse_moves(start, form) == clean, form
    for form in f"1. {a}", f"({a})", f"{a},", f"\u201c{a}\u201d":
        assert parse_move(start, form) == clean[0], form


@pytest.mark.parametrize(
    ("loose", "clean"),
    [
        (("\ufeffMNK: M = 3, N=04,",), ("mnk:m=3",)),
        (("\u201cconnect\u2013four\u201d", "1. 4 4 2. 5"), ("connect-four", "445")),
        (("chess:evaluation=Material",), ("chess:evaluation=material",)),
        (("chess", f'{FEN} hmvc 7; id "a";'), ("chess", f"{FEN} 7 1")),
        (("tic-tac-toe", "\u2026/.x./\u2026/"), ("tic-tac-toe", "....x....")),
        (("tic-tac-toe", ".|x|o\n.|o|.\nx|x|o\n"), ("tic-tac-toe", ".xo,.o.,xxo")),
        (("go", "x..\r\n...\r\n..."), ("go", "x../.../...")),
    ],
)
def test_games_and_boards_may_be_typed_loosely(loose, clean):
    assert load(*loose) == load(*clean)


def test_an_en_passant_square_is_not_taken_for_an_operation_of_epd():
    fen = "4k3/8/8/8/1pP5/8/8/4K3 b - c3"
    assert load("chess", f'{fen} c3 "a comment";').format_position() == f"{fen} 0 1"
    assert load("chess", f"{fen} 0 9").format_position() == f"{fen} 0 9"


def test_moves_may_be_run_together_or_numbered_without_dots():
    assert load("connect-four", moves="4453") == load("connect-four", "4453")
    assert load("connect-four", "44", moves="5 3") == load("connect-four", "4453")
    assert load("othello", moves="F5d6c3") == load("othello", moves="f5 d6 c3")
    assert load("chess", moves="1 e4 e5 2 Nf3") == load("chess", moves="e4 e5 Nf3")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("connect-four", "4. 4. 5.", "neither a move nor the next move number"),
        ("connect-four", "4 4 5.", "neither a move nor the next move number"),
        ("connect-four", "4.5", "neither a move nor the next move number"),
        ("connect-four", "4 (3) 4", "may be a variation"),
        ("connect-four", "4 123", "'123' is not a legal move"),
        ("connect-four", "12", "'12' is not a legal move"),
        ("connect-four", "4 1-0 4", "'1-0' is not a legal move"),
        ("pig", "roll 5 1 hold", "'1' is not a legal move"),
        ("heaps", "0,3 0-1", "'0-1' is not a legal move"),
    ],
)
def test_what_might_be_misread_as_moves_is_refused(name, text, message):
    with pytest.raises(IllegalMove, match=message):
        parse_moves(GAMES[name](), text)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        *((name, "#N/A,1", "spreadsheet") for name in ("positions", "labelled", "move lists")),
        ("table", "position,result\n4,1\n#REF!,1", "file:3: .*spreadsheet"),
        ("positions", "4453 #DIV/0!", "file:1"),
        ("positions", "position,score\n4453,#DIV/0!", "file:2: The score"),
        ("positions", "score,position\n(2),4453", "file:2: The score"),
        ("epd", "#N/A", "does not begin with a position"),
        ("positions", "4453 2 3", "one and several numbers"),
        ("positions", "4453.0", "file:1"),
        ("positions", "1.234", "file:1"),
        ("positions", "4453,(2)", "file:1"),
        ("labelled", "4453 (1)", "is not a result"),
        ("fens", f"{FEN} 0 1 moves a7a8q", "8 fields"),
        ("chess openings", f"{FEN} 0 1 moves a7a8q", "8 fields"),
    ],
)
def test_no_line_is_passed_over_or_misread_in_silence(saved, name, text, message):
    with pytest.raises(PlywiseError, match=message):
        FILES[name][0](saved(text))


def test_the_last_number_of_a_position_is_not_its_label(saved):
    with pytest.raises(PlywiseError, match="not a position followed by a result"):
        read_labelled(saved(f"{FEN} 0 1\n"), CHESS)


class Maze(Game):
    row: str = "# . \u2014"

    def format_position(self):
        return self.row

    @classmethod
    def parse_position(cls, text):
        if not re.fullmatch("[#.\u2014]( [#.\u2014]){2}|[0-9]{3}", text):
            raise PlywiseError("It needs three cells.")
        return cls(text)

    def moves(self):
        return [1, 2]

    def play(self, move):
        pass

    def outcome(self):
        return None


def test_a_games_own_signs_come_before_our_habits(saved):
    good, bad = read_positions(saved("# Two mazes\n# . # # first one\n# #\n"), Maze)
    assert (good.state, str(bad)[-24:]) == (Maze("# . #"), "3: It needs three cells.")
    assert parse_position(Maze, Maze.row) == Maze()
    assert parse_opening(Maze(), "121") == Maze("121")


@pytest.mark.parametrize("name", GAMES)
def test_random_games_and_their_positions_read_back(name):
    rng, game = random.Random(0), GAMES[name]
    for _ in range(EXAMPLES // 20):
        state, moves, length = game(), [], rng.randrange(40)
        while len(moves) < length and (legal := legal_moves(state)):
            moves.append(rng.choice(legal))
            state = after(state, moves[-1])
        for write in format_moves, display_moves:
            words = write(game(), moves)
            assert parse_moves(game(), " ".join(words)) == moves
            numbered = " ".join(f"{n}. {word}" for n, word in enumerate(words, start=1))
            assert parse_moves(game(), numbered) == moves
        text = format_position(state)
        assert format_position(parse_position(game, text)) == text


@pytest.mark.parametrize("name", [*FILES, *TEXTS, "resumed"])
def test_mangled_text_gives_a_value_or_our_own_error(saved, name):
    read, clean = (FILES | TEXTS | {"resumed": (resumed_games, FILES["match"][1])})[name]
    rng, given = random.Random(name), str if name in TEXTS else saved
    read(given(clean))
    for _ in range(EXAMPLES):
        text = mangled(clean, rng)
        try:
            read(given(text))
        except Exception as error:
            assert isinstance(error, PlywiseError) and not isinstance(error, RulesError), text


@pytest.mark.parametrize("name", TEXTS)
def test_typed_text_past_the_limits_is_refused(name):
    read, clean = TEXTS[name]
    for text in clean + "9" * 4_000_001, "(" * 5000 + clean + ")" * 5000:
        with pytest.raises(PlywiseError, match=r"characters|deep|plies"):
            read(text)


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_zeros_is_refused(saved, name):
    with pytest.raises(PlywiseError, match="is not a text file"):
        FILES[name][0](saved("\0" * 4000))


@pytest.mark.parametrize("name", FILES)
def test_endless_input_is_refused(monkeypatch, name):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"4" * len(buffer)
            return len(buffer)

    monkeypatch.setattr(files, "LONGEST_LINE", 1000)
    monkeypatch.setattr(files, "LARGEST_HELD", 1000)
    monkeypatch.setattr(files, "_open_bytes", lambda path: io.BufferedReader(Endless()))
    with pytest.raises(PlywiseError, match=r"over [\d,]+ (bytes|characters)"):
        FILES[name][0](Path("-"))


@pytest.mark.parametrize(
    ("name", "limit"), [("pgn", "portable_tokens.MOST_TOKENS"), ("sgf", "sgf.splitting.MOST_LINES")]
)
def test_a_game_of_endless_blank_lines_is_refused(saved, monkeypatch, name, limit):
    monkeypatch.setattr(f"plywise.formats.{limit}", 100)
    with pytest.raises(PlywiseError, match=r" 100 (words and )?lines"):
        FILES[name][0](saved("\n" * 101))


@pytest.mark.parametrize("name", ["labelled", "openings", "book"])
def test_a_file_too_large_to_hold_is_refused_unread(saved, name):
    os.truncate(path := saved(FILES[name][1]), files.LARGEST_HELD + 1)
    with pytest.raises(PlywiseError, match="over 256,000,000 bytes"):
        FILES[name][0](path)


@pytest.mark.parametrize("name", BUILT_INS)
def test_every_option_has_a_limit(name):
    for option in set(BUILT_INS[name].options) - {"komi"}:
        with pytest.raises(PlywiseError, match=option):
            load(f"{name}:{option}={10**12}")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_games_source_must_be_in_an_encoding_that_python_runs(tmp_path, encoding):
    (tmp_path / "rules.py").write_bytes("import plywise\n\n# Réti\n".encode(encoding))
    with pytest.raises(PlywiseError, match="Save it as UTF-8"):
        load(tmp_path / "rules.py")
