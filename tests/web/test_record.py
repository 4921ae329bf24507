"""Stepping, variations, endings, earlier games and files, through the API."""

import pytest

from plywise.games.go import Go
from tests.web.tabs import Tab

FOOLS_MATE = "f3 e5 g4 Qh4#"
PGN = """[White "<b>Ann</b>"]
[Black "Zoë"]
[Result "1-0"]

1. e4 {Best by test} e5 (1... c5 2. Nf3 (2. c3) d6) 2. Nf3?! 1-0

[White "Cy"]
[Black "Di"]

1. d4 d5 *
"""


def step(tab, name):
    return tab.do("go", node=tab.view["steps"][name])


def variations(tab):
    return [[turn["shown"] for turn in each["log"]] for each in tab.view["variations"]]


def upload(tab, content, name, number=1):
    answer = tab.client.post(
        tab.url("open"), params={"name": name, "number": number}, content=content
    )
    if answer.is_success:
        tab.view = answer.json()
    return answer.json()


def test_a_move_from_an_earlier_position_is_a_variation_until_it_is_promoted(client):
    tab = Tab(client, "chess", people=[0, 1])
    tab.play("e4 e5 Nf3")
    step(tab, "previous")
    tab.play("f4 exf4")
    assert tab.log == ["e4", "e5", "Nf3"] and variations(tab) == [["f4", "exf4"]]
    assert "2. Nf3 (2. f4 exf4)" in tab.do("save")["text"].replace("( ", "(").replace(" )", ")")
    tab.do("promote")
    assert tab.log == ["e4", "e5", "f4", "exf4"] and variations(tab) == [["Nf3"]]


def test_a_step_forward_redoes_a_move_with_the_same_dice(client):
    tab = Tab(client, "pig", people=[0, 1])
    tab.play("roll")
    played, position = tab.log, tab.view["position"]
    assert tab.do("undo")["log"] == [] and len(tab.view["taken_back"]) == 2
    assert step(tab, "next")["position"] == position and tab.log == played
    assert "no such move" in tab.refusal("go", node=2)


def test_changing_sides_changes_neither_the_ending_nor_the_credit(client):
    tab = Tab(client, "chess", people=[0])
    session = client.app.state.sessions.find(tab.view["table"])
    session.replace(session.table.played(*FOOLS_MATE.split()))
    assert tab.do("seat", people=[1])["ending"] == "Game over: Black wins."
    text = tab.do("save")["text"]
    assert '[White "Person"]' in text and '[Black "Plywise"]' in text


def test_resigning_ends_a_game_and_can_be_taken_back(client):
    tab = Tab(client, "chess", people=[0, 1])
    tab.play("e4")
    view = tab.do("resign")
    assert (view["ending"], view["reason"]) == ("Game over: White wins.", "Black resigned.")
    assert "1. e4 1-0" in tab.do("save")["text"] and "over" in tab.refusal("move", move="e5")
    assert tab.do("undo")["ending"] is None and tab.log == ["e4"]


@pytest.mark.parametrize(
    ("game", "position", "moves", "reason"),
    [
        ("chess", "", FOOLS_MATE, "Checkmate."),
        ("chess", "k7/8/1K6/2Q5/8/8/8/8 w - - 0 1", "Qc7", "Stalemate."),
        ("chess", "k7/8/1K6/2Q5/8/8/8/8 w - - 99 80", "Qc4", "Fifty moves each"),
        ("chess", "", "Nf3 Nf6 Ng1 Ng8 " * 2, "three times"),
        ("chess", "kq6/8/8/8/8/8/8/K7 b - - 0 1", "Qb2 Kxb2", "pieces to mate"),
        ("connect-four", "121212", "1", "Four in a line."),
        ("kalah", "0,0,0,0,0,1,20/1,2,3,0,0,0,21 south", "5", "21 seeds in all, and North 27"),
        ("othello", "", "e6 f4 e3 f6 g5 d6 e7 f5 c5", "13 discs, and White 0. The winner also"),
    ],
)
def test_an_ending_has_its_reason(client, game, position, moves, reason):
    tab = Tab(client, game, position=position, people=[0, 1])
    tab.play(moves)
    assert reason in tab.view["reason"]


def test_kalahs_stores_hold_all_the_seeds_at_the_end(client):
    tab = Tab(client, "kalah", position="0,0,0,0,0,1,20/1,2,3,0,0,0,21 south")
    tab.play("5")
    assert tab.view["ending"] == "Game over: North wins by 6." and ">27<" in tab.view["board"]


def test_go_is_counted_without_its_dead_stones(client_for):
    game = Go.variant(size=5, komi=0.5)
    black, white = ([game.point(column, row) for row in range(5)] for column in (2, 3))
    state = game.with_stones(black, [*white, game.point(0, 2)])
    assert state.score() < 0
    tab = Tab(
        client_for("go:size=5,komi=0.5"),
        "go:size=5,komi=0.5",
        position=state.format_position(),
        people=[0, 1],
    )
    tab.play("pass pass")
    assert tab.view["ending"] == "Game over: Black wins." and "RE[B+4.5]" in tab.do("save")["text"]
    assert "15 points, and White 10" in tab.view["reason"] and "off: 1." in tab.view["reason"]
    assert tab.view["board"].count('width="36"') == 15


@pytest.mark.parametrize("start", [{"game": "chess"}, {"game": "pig"}, {"game": "mnk"}])
def test_a_game_that_another_replaces_can_be_reopened_after_a_reload(client, start):
    tab = Tab(client, "chess", people=[0, 1])
    tab.play("e4 e5")
    tab.do("start", **start)
    tab = Tab(client, "go", resume=tab.view["table"])
    [earlier] = tab.view["earlier"]
    tab.do("reopen", serial=earlier["serial"])
    assert tab.log == ["e4", "e5"] and tab.view["earlier"] == []


def test_poker_keeps_a_running_score(client):
    tab = Tab(client, "kuhn-poker", position="J K check bet", people=[0])
    for move in "fold", "call":
        tab.play(move)
        step(tab, "first")
        step(tab, "last")
        tab.do("start", game="kuhn-poker", position="J K check bet", people=[0])
    assert tab.view["winnings"] == {"hands": 2, "total": -3}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_pgn_file_opens_with_its_variations_and_is_saved_whole(client, encoding):
    tab = Tab(client, "pig")
    view = upload(tab, PGN.replace("\n", "\r\n").encode(encoding), "games.PGN")
    assert view["titles"] == ["1. <b>Ann</b> - Zoë 1-0", "2. Cy - Di"]
    assert tab.log == ["e4", "e5", "Nf3"] and view["node"] == -1
    assert variations(tab) == [["c5", "Nf3", "d6"], ["c3"]]
    saved = tab.do("save")["text"]
    assert all(part in saved for part in ("Zoë", "Best by test", "2. c3", '"1-0"', "$6"))
    upload(tab, PGN.encode(encoding), "games.pgn", 2)
    assert tab.log == ["d4", "d5"]


def test_an_sgf_file_brings_its_own_board(client_for):
    tab = Tab(client_for(), "chess")
    sgf = "(;GM[1]SZ[13]KM[0.5]AB[dd][jj]PB[Ann];W[dj]C[a < b](;B[jd];W[])(;B[gg];W[gh]))"
    view = upload(tab, sgf.encode(), "game.sgf")
    assert view["game"] == "go:size=13" and view["credits"] == ["Ann", None]
    assert tab.log == ["D4", "K10", "pass"] and variations(tab) == [["G7", "G6"]]
    saved = tab.do("save")["text"]
    assert all(part in saved for part in ("KM[0.5]", "PB[Ann]", "C[a < b]", "(;B[gg]", "AB[dd]"))


@pytest.mark.parametrize(
    ("game", "position", "moves"),
    [("checkers", "", "11-15 23-19"), ("mnk", "", "a1 b2"), ("tic-tac-toe", "x../.o./...", "c1")],
)
def test_what_is_saved_opens_again(client, game, position, moves):
    tab = Tab(client, game, position=position, people=[0, 1])
    tab.play(moves)
    saved, reached, other = tab.do("save"), tab.view["position"], Tab(client, "pig")
    upload(other, saved["text"].encode(), saved["name"])
    assert step(other, "last")["position"] == reached


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (b"1. e4 e5 2. Ke3 *", "../../bad.pgn", "bad.pgn:1: game 1"),
        (b"", "empty.pgn", "empty.pgn has no games"),
        (b"(;SZ[99];B[aa])", "huge.sgf", "huge.sgf"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "photo.png", "photo.png"),
        (b" " * 300_000, "long.pgn", "256 KB"),
    ],
    ids=["illegal", "empty", "size", "binary", "long"],
)
def test_a_bad_file_is_named_and_the_game_goes_on(client, content, name, words):
    tab = Tab(client, "chess")
    tab.play("e4")
    error = upload(tab, content, name)["error"]
    assert words in error and "upload" not in error and tab.do("refresh")["log"]
