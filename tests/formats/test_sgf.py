import random

import pytest
from sgfmill import sgf_grammar

from plywise import PlywiseError, load
from plywise.formats.detection import detect, read_any
from plywise.formats.records import BadGame, Remark
from plywise.formats.sgf import SgfGame, format_game, new_game, read_games, splitting

GAME = """(;GM[1]FF[4]SZ[9]KM[-6.5]PB[Zoë]PW[Max]RE[W+R]AB[aa:ab]C[One \\] (two
three]
;B[cc];W[gg]XY[kept]
(;B[tt];W[];B[ee])
(;B[dd]C[Or this]))
"""
MOVES = ["C7", "G3", "pass", "pass", "E5"]


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "games.sgf"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_games(path))

    return read


def moves_of(game):
    return [ply.move for ply in game.moves]


def content(tree):
    """All that a tree says, but for its encoding and the form of its line ends."""
    nodes = [
        {name: list(map(sgf_grammar.text_value, values)) for name, values in node.items()}
        for node in tree.sequence
    ]
    nodes[0].pop("CA", None)
    return nodes, [content(child) for child in tree.children]


def test_a_game_is_read_and_written_whole(read):
    [game] = read(GAME)
    assert (moves_of(game), game.score, game.tags["Black"]) == (MOVES, 0, "Zoë")
    assert game.positions(before=1) == [
        load("go", "x......../x......../" + "/".join(["." * 9] * 7) + " b komi=-6.5")
    ]
    before, after = (sgf_grammar.parse_sgf_game(t.encode()) for t in (GAME, format_game(game)))
    assert content(before) == content(after)


def test_every_public_file_is_read_and_written_whole(shared):
    lengths = {}
    for path in (shared / "data" / "go").glob("*.sgf"):
        games = list(read_games(path))
        assert all(isinstance(game, SgfGame) for game in games), path
        texts = path.read_bytes(), "".join(map(format_game, games)).encode()
        before, after = ([*map(content, sgf_grammar.parse_sgf_collection(t))] for t in texts)
        assert before == after, path
        lengths[path.stem] = [len(game.moves) for game in games]
    assert (lengths["ff4_ex"], lengths["leesedol-alphago-g4"]) == ([13, 2], [180])


@pytest.mark.parametrize(
    "data",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        GAME.encode("latin-1"),
        GAME.replace("GM[1]", "CA[ISO-8859-1]"),
        GAME.replace("GM[1]", "CA[UTF-8]").encode("latin-1"),
        GAME.replace("GM[1]", "CA[nonsense]").encode("latin-1"),
        GAME.replace("\n", "\r\n"),
        GAME.replace("\n", "\r"),
        GAME.replace("(;GM", "(\n\n GM"),
        GAME.replace(";B[cc];W[gg]", "# Opening (quiet)\n; b [ CC ] ;White[gg]"),
        GAME.replace("-6.5", " \u22126,5 ").replace("SZ[9]", "sz[9:9]"),
        GAME.replace("[tt]", "[pass]"),
    ],
)
def test_files_as_people_save_them_give_the_same_game(read, data):
    [clean], [game] = read(GAME), read(data)
    assert game.positions() == clean.positions()
    assert game.tags["Black"] == "Zoë"
    assert game.tree.get_root().get("C").removesuffix("\n# Opening (quiet)") == "One ] (two\nthree"


@pytest.mark.parametrize(("name", "encoding"), [("表", "Shift_JIS"), ("古力", "gb2312")])
def test_a_declared_encoding_is_honoured(read, name, encoding):
    [game] = read(f"(;CA[{encoding}]PB[{name}];B[aa])".encode(encoding))
    assert game.tags["Black"] == name and f"PB[{name}]" in format_game(game)


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ("(;SZ[9]PB[A]PW[B];B[aa];W[aa])", "(A - B): move 2, W[aa]: A9 is occupied"),
        ("(;SZ[9];B[kk])", "move 1, B[kk]: That is not a point"),
        ("(;SZ[9];B[aa]W[bb])", "second move"),
        ("(;SZ[9];B[aa];AB[zz])", "setup before move 2"),
        ("(;SZ[5]AB[ad][bc][be]AW[bd][cc][ce][dd];B[cd];W[bd])", "move 2, W[bd]: B2 breaks the ko"),
        ("(;SZ[25];B[aa])", "SZ is 25"),
        ("(;GM[3];B[aa])", "GM is 3"),
        ("(;KM[many];B[aa])", "KM[MANY]"),
        ("(;SZ[9];B[aa]?;W[bb])", "'?' is out of place"),
        ("(;SZ[9] 1. ;B[aa])", "'1' is out of place"),
        ("(;SZ[9];B[aa];W[bb]", "cut short"),
        ("(;SZ[9];B[aa];W[b", "not well-formed"),
    ],
)
def test_a_bad_game_is_named_and_spoils_no_other(read, bad, problem):
    entries = read(f"A title (1998)\n(;SZ[9];B[aa])\n{bad}\n(;SZ[9];B[bb])")
    assert [type(entry) for entry in entries] == [Remark, SgfGame, BadGame, SgfGame]
    assert "games.sgf:3: game 2" in entries[2].problem and problem in entries[2].problem
    assert entries[2].text.strip() == bad and moves_of(entries[3]) == ["B8"]


def test_moves_outside_the_brackets_are_not_lost_silently(read):
    assert "outside its brackets" in read("(;SZ[9];B[aa]);W[bb])")[1].problem


def test_looser_rules_and_servers_habits_are_followed(read):
    [repeats] = read("(;SZ[2];B[aa];W[bb];B[ba];W[ab];B[aa];W[ba];B[aa];W[bb];B[ba];W[ab])")
    assert len(repeats.moves) == 10
    [game] = read("(;AP[foxwq]SZ[9]KM[375]HA[2];W[ee];W[ef];AE[ee]PL[W])")
    end = game.positions()[-1]
    stones = [sorted(map(end.format_move, end.stones(side))) for side in (0, 1)]
    assert (stones, end.player, end.komi) == ([["C3", "G7"], ["E4"]], 1, 7.5)


def test_a_new_game_reads_back(read):
    states, moves, rng = [load("go:handicap=3,komi=0.5")], [], random.Random(1)
    while states[-1].outcome() is None and len(moves) < 90:
        moves.append(rng.choice(list(states[-1].moves())))
        states.append(states[-1].after(moves[-1]))
    [game] = read(format_game(new_game(states[0], moves, {"PB": "a]b\\"})))
    assert list(map(repr, game.positions()))[1:] == list(map(repr, states))[1:]
    assert (game.tags["Black"], game.tags["HA"]) == ("a]b\\", "3")


def test_a_book_takes_the_moves_up_to_the_first_irregular_one(tmp_path):
    path = tmp_path / "games"
    path.write_text("(;SZ[9]KM[0];B[aa];W[bb];W[cc];B[dd])(;B[aa])")
    assert detect(path) == "sgf"
    game, other = read_any(path, type(load("go")))
    assert (moves_of(game), load("go", game.start)) == (["A9", "B8"], load("go"))
    assert "go:size=19" in other.problem


def test_limits(read, monkeypatch):
    [game] = read("(;SZ[9]" + "(;C[x]" * 5000 + ")" * 5001)
    assert format_game(game).count("C[x]") == 5000
    with pytest.raises(PlywiseError, match="nest"):
        read("(;" * 20_000)
    monkeypatch.setattr(splitting, "LONGEST_GAME", 1000)
    assert len(read("(;SZ[2]C[Many games are no long game.])" * 100)) == 100
    for text in "(;C[" + "x\n" * 1000, "(;C[" + "x" * 2000 + "])":
        with pytest.raises(PlywiseError, match="1,000 characters"):
            read(text)


def test_mangled_text_gives_games_or_our_own_errors(read):
    rng, kinds = random.Random(7), set()
    pieces = [*"()[];:\\\n é", "", "AB[]", "B[]", "AE[ii:aa]", "PL[]", "HA[9]", "AW[ba][bb][ac]"]
    for _ in range(200):
        text = GAME * 2
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 5]) :]
        for entry in read(text):
            kinds.add(type(entry))
            if isinstance(entry, SgfGame):
                assert moves_of(read(format_game(entry))[0]) == moves_of(entry)
    assert kinds == {SgfGame, BadGame, Remark}
