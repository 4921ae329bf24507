import pytest

from plywise import Game, PlywiseError, load
from plywise.formats.labelled import read_labelled

ConnectFour, Kalah = type(load("connect-four")), type(load("kalah"))
EXPECTED = [("4453", 1), ("445", -1), ("12", 0)]


@pytest.fixture
def read(tmp_path):
    def read(text, game=ConnectFour, encoding="utf-8", **options):
        (path := tmp_path / "data.txt").write_bytes(text.encode(encoding))
        return read_labelled(path, game, **options)

    return read


def labels(file):
    return [(labelled.position, labelled.utility) for labelled in file.positions]


@pytest.mark.parametrize(
    "text",
    [
        "4453 1\n445 -1\n12 0\n",
        "# by hand\r\n\r\n4453,+1.0,\r\n 445\t\N{MINUS SIGN}1  # a blunder\r\n12;0,0",
        "4453 1-0\n445 0-1\n12 1/2-1/2\n",
        '4453 [1.0]\n445 [0.0]\n"12","0.5";\n',
        "4453;1\n445;0\n12;0,5\n",
        "4453 Win\n445 LOSS\n12 draw\n",
        "position,result\n4453,1\n,\n445,-1\nposition,result\n12,0\n",
        'My games\n\n"Result";Note;" Position"\n1;a;4453\n-1,0;"b;c";445\n0;;12;\n',
        "position\tresult\n4453\t1 - 0\n445\t0\N{EN DASH}1\n12\t½-½\n",
        "position  result\n4453      1\n445      -1\n12        0\n",
    ],
)
def test_every_spelling_reads_as_the_clean_file(read, text):
    assert labels(read(text)) == [(load("connect-four", moves), u) for moves, u in EXPECTED]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_encodings(read, encoding):
    file = read("position,result\n44,½-½\n", encoding=encoding)
    assert labels(file) == [(load("connect-four", "44"), 0)]


def test_a_position_may_hold_commas_and_a_result_may_be_a_margin(read):
    position = "4,4,4,4,4,0,1/5,5,5,4,4,4,0 north"
    for text in (f"{position},-6", f"{position} -6", f'position,result\n"{position}",-6'):
        assert labels(read(text, Kalah)) == [(load("kalah", position), -6)]


def test_results_for_the_mover_are_turned_to_player_0(read):
    file = read("44 1\n444 1\n", for_mover=True)
    assert [labelled.utility for labelled in file.positions] == [1, -1]
    with pytest.raises(PlywiseError, match="first player's side"):
        read("444 1-0\n", for_mover=True)


def test_only_zeros_and_ones_are_losses_and_wins_with_a_warning(read):
    with pytest.warns(UserWarning, match="0 is read as a loss"):
        assert [utility for _, utility in labels(read("4 1\n5 0\n"))] == [1, -1]
    assert [utility for _, utility in labels(read("4 1\n5 1/2-1/2\n"))] == [1, 0]


def test_a_one_player_game_keeps_its_scores(read):
    class Solo(Game):
        players = 1
        total: int = 0

    assert labels(read("total=2 0\ntotal=3 1\n", Solo)) == [(Solo(2), 0), (Solo(3), 1)]


def test_games_are_named_by_a_column_or_else_are_runs_of_one_result(read):
    named = read("game,position,result\na,4,1\nb,3,1\na,44,1\n")
    assert named.names_games and [labelled.game for labelled in named.positions] == [0, 1, 0]
    unnamed = read("4 1\n44 1\n3 -1\n33 -1\n2 1\n")
    assert not unnamed.names_games
    assert [labelled.game for labelled in unnamed.positions] == [0, 0, 1, 1, 2]


def test_reading_ends_at_the_deadline_and_says_so(read):
    with pytest.warns(UserWarning, match="only 1 lines"):
        assert len(read("4 1\n5 -1\n", deadline=0).positions) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 1\n4453\n", r"data.txt:2: '4453' is not a position followed by a result"),
        ("4 1\n\n49 1\n", r"data.txt:3: Move 2 of '49'"),
        ("4 nan\n", r"data.txt:1: 'nan' is not a result"),
        ("4 1e999\n", "is not a result"),
        ("4;1,000\n", "may mark thousands"),
        ("position,result\n4,\n", r"data.txt:2: '' is not a result"),
        ("position,result\n4,4,1\n", "data.txt:2: The header has 2 columns, and this line has 3"),
        ("position,result\n4\n", "this line has 1"),
        ("position,result,result\n4,1,0\n", "more than one result column"),
        ("position,score\n4,1\n", "data.txt:1: A header must name the columns position and result"),
        ("# nothing\n", "has no positions"),
        ("\0\1\2", "not a text file"),
    ],
)
def test_bad_input_names_the_file_and_the_line(read, text, message):
    with pytest.raises(PlywiseError, match=message):
        read(text)


@pytest.mark.parametrize(("word", "utility"), [("draw", 0), ("1-0", 1), ("loss", -1)])
def test_a_result_in_words_changes_no_number(read, word, utility):
    assert [u for _, u in labels(read(f"4 1\n5 0\n6 0.5\n7 {word}\n"))] == [1, -1, 0, utility]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 1\n5 0\n6 0.5\n7 5\n", ":4: The result 5 is outside the game's range, -1 to 1"),
        ("4 1\n5 0\n6 0.5\n7 -1\n", ":4: The result -1 is unlike the rest"),
        ("4 1\n5 0\n7 0.05\n", ":3: The result 0.05 is unlike the rest"),
        ("4 1\n5 0\n" * 20 + "7 -1\n", ":41: The result -1 is unlike the rest"),
    ],
)
def test_an_odd_number_is_refused_with_its_line(read, text, message):
    with pytest.raises(PlywiseError, match=message):
        read(text)


def test_a_later_position_that_lacks_its_result_is_refused(read):
    fen = "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"
    with pytest.raises(PlywiseError, match=r":2: .* not a position followed by a result"):
        read(f"{fen} 0.5\n{fen}\n", type(load("chess")))
