import pytest

from plywise import PlywiseError, load, match
from plywise.formats.detection import detect, read_any
from plywise.formats.records import BadGame


@pytest.fixture
def read(tmp_path):
    def read(game, text):
        (tmp_path / "games.txt").write_text(text, encoding="utf-8")
        return list(read_any(tmp_path / "games.txt", type(load(game))))

    return read


def summary(record):
    return " ".join(ply.move for ply in record.moves), record.score


@pytest.mark.parametrize(
    "line", ["4 4 5 0-1", "1. 4 4 2. 5 0\u20131 # lost", "445,0-1", '"4,4,5";"0-1"', "  445\t0-1;"]
)
def test_a_line_is_moves_and_a_result(read, line):
    assert list(map(summary, read("connect-four", f"# games\n\n{line}\n"))) == [("4 4 5", 0)]


def test_the_rules_give_a_result_that_is_left_out(read):
    assert [game.score for game in read("connect-four", "1212121\n12121232\n12")] == [1, 0, None]


def test_a_transcript_may_leave_out_forced_passes(read):
    (game,) = read("othello", "D3C3B3B2F5A3A1C1E3")
    assert summary(game)[0] == "d3 c3 b3 b2 f5 a3 a1 c1 pass e3"


def test_a_bad_line_is_named_and_the_rest_are_read(read):
    illegal, wrong, good = read("connect-four", "4 9 1-0\n1212121 0-1\n4 draw")
    assert "games.txt:1: game 1: Move 2:" in illegal.problem
    assert "games.txt:2: game 2: By the rules the result is 1-0" in wrong.problem
    assert summary(good) == ("4", 0.5)


def test_a_match_record_gives_its_games(tmp_path, read):
    path = tmp_path / "match.jsonl"
    result = match(load("tic-tac-toe"), "random", "random", games=4, record=path, workers=1)
    *games, torn = read("tic-tac-toe", path.read_text() + '{"game": 4, "pla')
    assert sum(game.score == 0.5 for game in games) == result.draws
    assert [len(game.moves) >= 5 for game in games] == [True] * 4
    assert isinstance(torn, BadGame)
    for other in "kalah", "tic-tac-toe:m=4":
        with pytest.raises(PlywiseError, match="is a match of TicTacToe"):
            read(other, path.read_text())


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('[Event "?"]\n1. e4 *', "pgn"),
        ('[Event "?"]\n1. 11-15 *', "pdn"),
        ("# suite\n8/8/8/8/8/8/8/K1k5 w - - bm Ka2;", "epd"),
        ("e4 e5 1-0", "move lists"),
    ],
)
def test_a_file_without_a_known_suffix_is_known_by_its_text(tmp_path, text, kind):
    (tmp_path / "file").write_text(text)
    assert detect(tmp_path / "file") == kind


def test_another_games_format_is_refused(read):
    with pytest.raises(PlywiseError, match="is PGN, for chess, not Kalah"):
        read("kalah", '[Event "?"]\n1. e4 *')
