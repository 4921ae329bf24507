"""The play page as an analysis board, in Chromium, and its main paths in Firefox."""

import re

import pytest

from tests.browsers import running_firefox
from tests.web.tabs import SUBTRACTION
from tests.web.test_page import expect, visit
from tests.web.test_record import PGN

MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
PROMOTION = "8/P7/8/8/8/8/8/k6K w - - 0 1"
LEFT_ARROW = "\ue012"

TILES = """
from dataclasses import dataclass
from plywise import Game

@dataclass(frozen=True)
class Draft:
    source: int
    line: int

class Tiles(Game):
    taken: list[Draft] = []

    def moves(self):
        return [Draft(source, line) for source in range(5) for line in range(5)]

    def play(self, move):
        self.taken.append(move)
        self.player = 1 - self.player

    def outcome(self):
        return 0 if len(self.taken) == 4 else None
"""


def at(name):
    return f'[data-spot="{name}"]'


def drag(page, origin, target):
    page.locator(at(origin)).drag_to(page.locator(at(target)), force=True)


def type_moves(page, moves):
    for move in moves.split():
        page.fill("#move", move)
        page.keyboard.press("Enter")
        expect(page.locator("#move")).to_have_value("")


def current(page):
    return page.locator("#log [aria-current]")


@pytest.mark.slow
def test_moves_are_dragged_stepped_through_and_varied(page, site):
    visit(page, site, "chess", side="Both sides")
    drag(page, "e2", "e5")
    expect(page.locator(".selected")).to_have_count(0)
    drag(page, "e2", "e4")
    expect(current(page)).to_have_text("e4")
    page.evaluate("""() => {
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (frames) {
            window.animated = frames;
            return animate.apply(this, arguments);
        };
    }""")
    page.click(at("e7"))
    page.click(at("e5"))
    expect(current(page)).to_have_text("e5")
    assert page.evaluate("animated.transform[0]") == "translate(0px, -200px)"

    page.keyboard.press("ArrowLeft")
    expect(current(page)).to_have_text("e4")
    drag(page, "c7", "c5")
    expect(page.locator("#log .variation [aria-current]")).to_have_text("c5")
    page.click("#promote")
    expect(page.locator("#log .variation")).to_have_text("e5")
    page.click("#undo")
    expect(page.locator("#log .taken-back")).to_be_visible()
    page.click("#next")
    expect(page.locator("#log .taken-back")).to_have_count(0)
    page.locator("#log").get_by_text("e4").click()
    expect(page.locator("#status")).to_have_text("Black to move")

    left = page.locator(at("a1")).bounding_box()["x"]
    page.click("#flip")
    page.wait_for_function(
        f"() => document.querySelector('{at('a1')}').getBoundingClientRect().x > {left}"
    )
    page.click("#resign")
    expect(page.locator("#reason")).to_contain_text("resigned")
    page.click("#new")
    page.get_by_role("button", name="Back to Chess").click()
    expect(page.locator("#reason")).to_contain_text("resigned")


def test_promotion_is_chosen_on_the_square(page, site):
    visit(page, site, "chess", PROMOTION, "Both sides")
    drag(page, "a7", "a8")
    expect(page.locator("#choices svg")).to_have_count(4)
    square, menu = (page.locator(each).bounding_box() for each in (at("a8"), "#choices"))
    assert abs(square["x"] - menu["x"]) + abs(square["y"] - menu["y"]) < 10
    page.get_by_role("button", name="a8=N").click()
    expect(current(page)).to_have_text("a8=N")


@pytest.mark.slow
def test_analysis_stays_on_and_its_lines_can_be_clicked(page, site):
    visit(page, site, "chess", MATE_IN_TWO, "Both sides")
    page.click("#analyse")
    expect(page.locator("#value")).to_have_text("win in 2")
    expect(page.locator("#candidates li").first).to_contain_text(re.compile("Ra6.*win in 2"))
    expect(page.locator("#gauge")).to_have_attribute("aria-valuenow", "100")
    expect(page.locator(".board .best")).to_have_count(1)
    page.locator("#candidates li").first.get_by_role("button").nth(1).click()
    expect(page.locator("#value")).to_have_text("win in 1")
    page.keyboard.press("Home")
    expect(page.locator("#value")).to_have_text("win in 2")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#analyse")).to_have_text("Analyse")


@pytest.mark.slow
def test_a_review_draws_the_game_and_finds_its_blunder(page, site):
    visit(page, site, "chess", side="Both sides")
    type_moves(page, "f3 e5 g4 Qh4")
    expect(page.locator("#reason")).to_have_text("Checkmate.")
    page.click("#review")
    page.locator("#mistakes").get_by_text("g4??").click()
    expect(current(page)).to_have_text("g4??")
    page.locator("#graph .column").first.click()
    expect(current(page)).to_contain_text("f3")


@pytest.mark.slow
def test_a_loaded_position_waits_and_typed_text_is_kept(page, site):
    visit(page, site, "connect-four")
    page.select_option("#strength", "level-1")
    page.fill("#position", "444")
    page.get_by_role("button", name="Load").click()
    expect(page.locator("#status")).to_contain_text("the engine is paused")
    page.fill("#position", "4455")
    page.click("#resume")
    expect(page.locator("#status")).to_contain_text("Your move")
    page.reload()
    expect(current(page)).to_be_visible()
    expect(page.locator("#position")).to_have_value("4455")
    page.click("#discard")
    expect(page.locator("#position")).to_have_value(re.compile(r"^444\d$"))


@pytest.mark.slow
def test_quick_arrow_keys_all_play_2048_straight_from_the_menu(page, site):
    visit(page, site, "pig")
    page.focus("#game")
    page.select_option("#game", "2048")
    expect(page.locator(at("left"))).to_be_attached()
    page.evaluate("""() => {
        for (const key of "Left Down Right Up Left Down Right Up".split(" ")) {
            const press = new KeyboardEvent("keydown", { key: `Arrow${key}`, bubbles: true });
            document.activeElement.dispatchEvent(press);
        }
    }""")
    # At most two of these can be slides that change nothing.
    expect(page.locator("#log .move:not(.chance)").nth(5)).to_be_attached()
    page.keyboard.press("ArrowUp")
    expect(page.locator("#game")).to_have_value("2048")


def test_pigs_buttons_keep_their_places_and_a_die_has_its_own_cell(page, site):
    visit(page, site, "pig", side="Both sides")
    roll, hold = (page.locator("#choices").get_by_text(name) for name in ("roll", "hold"))
    places = roll.bounding_box(), hold.bounding_box()
    while hold.get_attribute("aria-disabled") == "true":
        rolls = page.locator("#log tr.chance").count()
        roll.click()
        expect(page.locator("#log tr.chance")).to_have_count(rolls + 1)
    assert (roll.bounding_box(), hold.bounding_box()) == places
    expect(page.locator("#log tr.chance td").last).to_have_text(re.compile(r"^ ?[2-6]$"))


@pytest.mark.slow
def test_a_file_opens_as_text_and_the_theme_is_remembered(page, site):
    visit(page, site, "kuhn-poker", "J K check bet")
    page.get_by_role("button", name="fold").click()
    expect(page.locator("#winnings")).to_have_text("Your score: \N{MINUS SIGN}1 in 1 hand")
    page.set_input_files(
        "#file", {"name": "a.pgn", "mimeType": "text/plain", "buffer": PGN.encode()}
    )
    expect(page.locator("#seats")).to_contain_text("White <b>Ann</b>")
    expect(page.locator("#log .comment")).to_have_text("Best by test")
    expect(page.locator("#rules")).to_contain_text("Checkmate the king")
    page.select_option("#titles", "2")
    expect(page.locator("#log")).to_contain_text("d5")
    page.click("#theme")
    page.goto(f"{site}/lab")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 28)")


def test_one_of_many_moves_is_chosen_a_part_at_a_time(page, site_for, tmp_path):
    (tmp_path / "tiles.py").write_text(TILES)
    visit(page, site_for(tmp_path / "tiles.py"), "tiles.py", side="Both sides")
    page.get_by_role("button", name="source 3").click()
    page.get_by_role("button", name="line 1").click()
    expect(current(page)).to_have_text("source 3, line 1")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "place"),
    [
        (SUBTRACTION + "def broken(:", "#file-error"),
        (SUBTRACTION.replace("= 2", "= 1"), "#set-aside"),
    ],
    ids=["broken", "stricter"],
)
def test_a_bad_edit_and_a_reload_lose_no_move(page, site_for, tmp_path, edit, place):
    (rules := tmp_path / "rules.py").write_text(SUBTRACTION)
    visit(page, site_for(rules), "rules.py", side="Both sides")
    type_moves(page, "1 2 2")
    rules.write_text(edit)
    page.reload()
    expect(page.locator(place)).to_be_visible()
    rules.write_text(SUBTRACTION)
    expect(page.locator(place)).to_be_hidden()
    expect(page.locator("#position")).to_have_value("stones=2, player=1")


@pytest.mark.slow
def test_the_main_paths_in_firefox(site, tmp_path):
    with running_firefox(tmp_path) as firefox:
        firefox.visit(f"{site}/?game=chess&position={PROMOTION}")
        firefox.drag(at("a7"), at("a8"))
        firefox.drag("#choices button")
        firefox.until("#log tbody td:last-child", "K")
        firefox.drag("#analyse")
        firefox.until(".board .best")
        firefox.press(LEFT_ARROW)
        firefox.until("#log [aria-current]", "a8=")
        firefox.drag("#review")
        firefox.until("#graph .curve")

        firefox.visit(f"{site}/lab#tree=[[3,5],[2,9]]&mode=practise")
        firefox.drag('[data-node="0"] .pw-shape')
        firefox.press("3")
        firefox.drag("#check")
        firefox.until("#score", "1 right")
