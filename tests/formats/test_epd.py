import pytest

from plywise import PlywiseError
from plywise.formats.epd import Problem, read_epd

BOARD = "4k3/8/8/8/8/2p5/3B4/1N2KN2 w - -"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "suite.epd").write_text(text, encoding="utf-8")
        return list(read_epd(tmp_path / "suite.epd"))

    return read


@pytest.mark.parametrize(
    "rest",
    [
        ' bm Bxc3 Nxc3; am Ke2; id "a; b";',
        ' 0 1 ; bm Bxc3+, Nc3; am Ke2; id "a; b"\0',
        '0 1; BM Bcx3 + b1c3 am Ke2 id "a; b"',
        '\tc0 "wrapped\nline; bm Kd1"; bm Bxc3! Nxc3; am Ke2; id \u201ca; b\u201d;;',
    ],
)
def test_a_line_is_read_however_it_was_typed(read, rest):
    expected = Problem(3, f"{BOARD} 0 1", "a; b", ["d2c3", "b1c3"], ["e1e2"], None)
    assert read(f"# title\n\n{BOARD}{rest}\n") == [expected]


@pytest.mark.parametrize(
    ("text", "mate"), [("dm 3", 3), ("bm #3; 00:01", 3), ("bm #\u22122", -2), ("bm Ke2; dm 1", 1)]
)
def test_mates_are_counted_in_moves(read, text, mate):
    assert read(f"{BOARD} {text};")[0].mate == mate


def test_an_ambiguous_move_to_avoid_is_avoided_by_both_pieces(read):
    (problem,) = read("4k3/8/8/8/8/8/8/1N2KN2 w - - am Nd2;")
    assert sorted(problem.avoid) == ["b1d2", "f1d2"]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (f"{BOARD} bm Qh5;", "bm Qh5: It is illegal"),
        ("4k3/8/8/8/8/8/8/1N2KN2 w - - bm Nd2;", "bm Nd2: It is ambiguous"),
        (f"{BOARD} bm;", "Nothing follows bm"),
        (f"{BOARD} dm soon;", "'soon' is not a number"),
        ("8/8/8/8/8/8/8/8 w - - bm e4;", "impossible"),
        ('hello "there', "does not begin with a position"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_are_read(read, bad, message):
    error, problem = read(f"{bad}\n{BOARD} bm Ke2;")
    assert isinstance(error, PlywiseError)
    assert "suite.epd:1: " in str(error)
    assert message in str(error)
    assert problem.best == ["e1e2"]


@pytest.mark.parametrize(
    ("name", "size"),
    [("kaufman", 25), ("zugzwang", 37), ("bratko-kopec", 24), ("wac", 300), ("matetrack_le5", 298)],
)
def test_published_suites_are_read_whole(shared, name, size):
    problems = list(read_epd(shared / "data" / "chess" / f"{name}.epd"))
    assert [bool(each.best or each.avoid or each.mate) for each in problems] == [True] * size
