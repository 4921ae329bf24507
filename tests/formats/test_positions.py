import pytest

from plywise import Game, PlywiseError, load
from plywise.formats.positions import read_positions
from plywise.storage.text import read_lines


@pytest.fixture
def read(tmp_path):
    def read(game, text):
        (tmp_path / "file").write_text(text, encoding="utf-8")
        return list(read_positions(tmp_path / "file", game))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "file").write_bytes(f"R\u00e9ti{newline}{newline}end".encode(encoding))
    assert list(read_lines(tmp_path / "file")) == ["R\u00e9ti", "", "end"]


def test_what_is_not_a_text_file_is_refused(tmp_path):
    (tmp_path / "binary").write_bytes(b"PK\3\4\0\0")
    for name, cause in (
        ("binary", "not a text file"),
        ("absent", "Cannot read"),
        ("", "Cannot read"),
    ):
        with pytest.raises(PlywiseError, match=cause):
            list(read_lines(tmp_path / name))


@pytest.mark.parametrize(
    ("line", "score"),
    [
        ("4453", None),
        ("4453 2", 2),
        ("  4453\t\u22122  # a loss", -2),
        ("4453,+2,", 2),
        ('"4453";"2"', 2),
    ],
)
def test_a_score_is_not_taken_for_a_move(read, line, score):
    state = load("connect-four", "4453")
    assert read(type(state), f"# Openings\n\n#2\n{line}\n") == [("4453", state, score)]


def test_a_number_that_ends_a_position_is_not_taken_for_a_score(read):
    class Pile(Game):
        stones: int = 5

    piles = read(Pile, "stones=3, player=1\nstones = 3\nstones=3 -1")
    assert [entry[1:] for entry in piles] == [(Pile(3, 1), None), (Pile(3), None), (Pile(3), -1)]
    kalah = read(type(load("kalah:pits=1")), "1 2 3 1\n1,2/3,1 7")
    assert [(entry.state.board, entry.score) for entry in kalah] == [
        ([1, 2, 3, 1], None),
        ([1, 2, 3, 1], 7),
    ]


def test_a_bad_line_is_reported_and_the_rest_are_read(read):
    bad, good = read(type(load("tic-tac-toe")), "\nxx./.../... 1\nx../.../... 0")
    assert "file:2: The board has 2 x and 0 o" in str(bad)
    assert good.text == "x../.../..."


def test_a_score_beside_an_empty_cell_is_not_taken_for_a_position(read):
    [error] = read(type(load("connect-four")), ",11")
    assert "no position before" in str(error)


def test_the_best_of_a_list_of_scored_moves_is_the_score(read):
    position = "OX" + "-" * 62 + " O"
    text = f"{position}; A2:-2; C1:+64;\n{position};\n{position} -4\n{position[1:]}; C1:+64;"
    *good, bad = read(type(load("othello")), text)
    assert [(entry.text, entry.score) for entry in good] == [(position, n) for n in (64, None, -4)]
    assert "file:4:" in str(bad)


@pytest.mark.parametrize(
    "text",
    [
        "score,position\n-2,4453\n,44",
        'id,Position,best,score,note\n1,4453,4,-2,"a, b"\n2,44',
        'My suite\nscore;position\n"-2,0";4453\n;44',
        "\tscore\tposition\n0\t-2\t4453\n\t\t44",
        "| id | position | value |\n|---|---|--:|\n| 1 | 4453 | -2 |\n| 2 | 44 | |",
        "# score position\n-2 4453\n? 44",
        "# position and score\n4453 -2\n44",
    ],
)
def test_a_header_says_which_column_is_which(read, text):
    entries = read(type(load("connect-four")), text)
    assert [(entry.text, entry.score) for entry in entries] == [("4453", -2), ("44", None)]


@pytest.mark.parametrize(
    ("game", "text", "position"),
    [
        ("checkers", '[FEN "B:W18,27:B14,K1"]\n1. 14x32 *', "B:W18,27:B14,K1"),
        ("chess", '[Event "?"]\n1. e4 -- 2. Ke2 *', None),
        ("go:size=3", "(;SZ[3]KM[0.5]AB[aa]PL[W];W[bb])", "x../.../... w komi=0.5"),
    ],
)
def test_a_record_gives_its_set_up_position_or_else_its_last(read, game, text, position):
    [entry] = read(type(load(game)), text)
    position = position or "rnbqkbnr/pppppppp/8/8/4P3/8/PPPPKPPP/RNBQ1BNR b kq - 1 2"
    assert entry.text == load(game, position).format_position()
