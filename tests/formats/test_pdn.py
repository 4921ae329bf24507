import pytest

from plywise.formats import pdn
from plywise.formats.records import BadGame, GameRecord, Ply

CLEAN = '[Event "E"]\n[Black "A"]\n[White "B"]\n[Result "0-1"]\n1. 11-15 22-18 2. 15x22 25x18 0-1\n'
# Black's man on 2 reaches 18 by taking 6 and 14, or by taking 7 and 15.
FORK = '[FEN "B:W6,7,14,15,32:B2"]\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "games.pdn").write_text(text, encoding="utf-8")
        return list(pdn.read_games(tmp_path / "games.pdn"))

    return read


def line_of(record):
    return [ply.move for ply in record.moves]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("x", "-"),
        CLEAN.replace("11-15", "11x15").replace("15x22", "15X22!"),
        CLEAN.replace("11-15", "11 - 15").replace("22-18", "22\u201318"),
        CLEAN.replace(". ", "."),
        CLEAN.replace("0-1", "0-2"),
        CLEAN.replace("25x18", "25x18Blacklostontime."),
        '[GameType "21,B,8,8,N1,0"]\n' + CLEAN,
        "11-15, 22-18, 15x22, 25x18 0-1",
    ],
)
def test_games_as_people_write_them_keep_all_their_moves(read, text):
    games = read(f"{text}\n{text}")
    assert [(line_of(game), game.score) for game in games] == [
        (["11-15", "22-18", "15x22", "25x18"], 0)
    ] * 2
    assert read(pdn.format_game(games[0]))[0].moves == games[0].moves


@pytest.mark.parametrize(("reply", "path"), [("7-3", "2x9x18"), ("6-1", "2x11x18")])
def test_the_moves_that_follow_settle_an_ambiguous_capture(read, reply, path):
    (game,) = read(f"{FORK}1. 2x18 32-28 2. 18-23 {reply} *")
    assert line_of(game) == [path, "32-28", "18-23", reply]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (f"{FORK}1. 2x18 32-28 *", "move 1. 2x18: '2x18' is ambiguous: it may be"),
        (CLEAN.replace("15x22", "9-13"), "move 2. 9-13: '9-13' is illegal: a capture is"),
        (CLEAN.replace("22-18", "22-18 (1... 22-19)"), "move 1... 22-19 in a variation"),
        ('[GameType "20"]\n1. 32-28 *', "GameType is 20"),
        ('[Event "?"]\n1. 33-29 *', "from 1 to 32"),
        ('[FEN "B:W5:B5"]\n*', "both sides have a piece on square 5"),
    ],
)
def test_a_bad_game_is_named_and_kept_and_the_rest_are_read(read, bad, message):
    first, second = read(f"{bad}\n\n{CLEAN}")
    assert isinstance(first, BadGame)
    assert "games.pdn:1: game 1" in first.problem
    assert message in first.problem
    assert (first.text, len(second.moves)) == (bad.strip(), 4)


def test_a_game_from_a_position_is_written_with_it():
    record = GameRecord(start="W:W32:B1", moves=[Ply("32-28", ["c"]), Ply("1-5")], score=0.5)
    assert pdn.format_game(record) == (
        '[Event "?"]\n[Result "1/2-1/2"]\n[FEN "W:W32:B1"]\n\n1... 32-28 {c} 2. 1-5 1/2-1/2\n\n'
    )


def test_published_games_replay(shared):
    games = list(pdn.read_games(shared / "data" / "checkers" / "oca_sample.pdn"))
    assert [type(game) for game in games] == [GameRecord] * 43


def test_tinsleys_game_541_has_one_move_backwards(shared, read):
    games = (shared / "data" / "checkers" / "tinsley.pdn").read_text("latin-1").split("[Event")
    (game,) = read("[Event" + games[541])
    assert "move 62. 32-28: '32-28' is illegal" in game.problem
    (mended,) = read(game.text.replace("62. 32-28", "62. 28-32"))
    assert len(mended.moves) == 126
