import subprocess
import sys
from xml.etree import ElementTree

import pytest

from plywise import CHANCE, load
from plywise.compiler.fingerprint import fingerprint
from plywise.games.pictures import kalah
from plywise.games.registry import BUILT_INS
from plywise.notation.move_lists import play_moves
from plywise.notation.moves import parse_move
from plywise.pictures import board_svg, gestures
from tests.pictures.looking import checked_gestures, marked, random_game, spots, texts

BUTTONS = {"pass", "roll", "hold", "check", "bet", "call", "raise", "fold"}
VARIANTS = [
    *("mnk:m=7,n=2,k=3", "mnk:m=1,n=1,k=1", "connect-four:width=12,height=3", "go:size=2"),
    *("go:size=8", "go:size=19,handicap=9", "kalah:pits=1,seeds=50", "pig:players=4,goal=9"),
    "centipede:turns=1,players=5",
]


@pytest.mark.sampled
@pytest.mark.parametrize("name", [*BUILT_INS, *VARIANTS])
def test_every_move_has_a_gesture_whose_spots_exist(name):
    line = random_game(load(name), plies=120)
    for state, last_move in [*line[:: len(line) // 9 + 1], line[-1]]:
        for text, names in checked_gestures(state).items():
            is_button = text in BUTTONS or name == "island-traders"
            assert names or is_button or state.player == CHANCE
        assert ElementTree.fromstring(board_svg(state, viewer=0, last_move=last_move)).get(
            "viewBox"
        )
        small = board_svg(state, viewer=0, last_move=last_move, flipped=True, small=True)
        assert not spots(small) and len(small) < (
            8000 if "19" in name or "island" in name else 5000
        )


def test_only_promotions_share_a_gesture():
    found = gestures(load("chess", "4k3/P7/8/8/8/8/8/4K2R w K"))
    assert found["e1g1"] == ["e1", "g1"]
    assert [text for text in found if found[text] == ["a7", "a8"]] == [t for t in found if t[4:]]
    assert len({tuple(names) for names in found.values()}) == len(found) - 3


def test_a_jump_is_clicked_along_its_path():
    assert gestures(load("checkers", "B:W14,23:B9")) == {"9x27": ["9", "18", "27"]}


@pytest.mark.parametrize(
    ("name", "move", "spot", "label"),
    [
        ("chess", "Nf3", "f3", "f3, white knight, last move"),
        ("checkers", "11-15", "15", "15, black, last move"),
        ("othello", "f5", "f5", "f5, black, last move"),
        ("tic-tac-toe", "a1", "a1", "a1, x, last move"),
        ("go", "J2", "J2", "J2, black"),
        ("connect-four", "4", "4", "column 4, red"),
        ("kalah", "2", "3", "pit 3, South, 5 seeds"),
    ],
)
def test_a_move_shows_where_it_was_made(name, move, spot, label):
    state = load(name)
    move = parse_move(state, move)
    assert spots(board_svg(state.after(move), last_move=move))[spot] == label


def test_flipping_brings_the_other_side_to_the_bottom():
    def place(flipped):
        root = ElementTree.fromstring(board_svg(load("chess"), flipped=flipped))
        square = root.find(".//*[@data-spot='a1']")
        return square.get("x"), square.get("y")

    assert (place(False), place(True)) == (("0", "700"), ("700", "0"))


def test_check_is_shown():
    def kings(rook):
        return board_svg(load("chess", f"4k3/8/8/8/8/8/8/{rook} b")).count('"#pw-king"')

    assert (kings("K2R4"), kings("K3R3")) == (2, 3)  # The king is drawn again, over its burst.


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(
    ("name", "deals", "line", "is_shown"),
    [
        ("kuhn-poker", ("Q J", "Q K"), "", False),
        ("kuhn-poker", ("Q J", "Q K"), "bet fold", False),
        ("kuhn-poker", ("Q J", "Q K"), "bet call", True),
        ("leduc-poker", ("Qh Js", "Qh Kh"), "bet call Ks check", False),
    ],
)
def test_the_other_card_is_absent_until_a_showdown(name, deals, line, is_shown, small):
    states = [play_moves(load(name), f"{deal} {line}") for deal in deals]
    first, second = (board_svg(s, viewer=0, last_move=s.cards[1], small=small) for s in states)
    assert (first != second) == is_shown
    assert "Q" in texts(first) and not marked(first)
    assert "Q" not in texts(board_svg(states[0], small=small))


def test_playing_loads_no_picture_code():
    code = "import plywise, sys; plywise.load('kalah').after(0); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if "pictures" in name] == ["plywise.games.pictures"]


def test_a_picture_is_no_part_of_the_compile_caches_key(monkeypatch):
    game = type(load("kalah"))
    before = fingerprint(game, game.play)
    monkeypatch.setattr(kalah, "sketch_board", lambda game, sketch: sketch.text("?", 0, 0))
    assert texts(board_svg(game())) == ["?"]
    assert fingerprint(game, game.play) == before
