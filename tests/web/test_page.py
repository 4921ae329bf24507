"""The play page, in Chromium."""

import re
from urllib.parse import urlencode

import pytest

from tests.web.tabs import SUBTRACTION

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
expect.set_options(timeout=120_000)  # The first search waits for the compiler.


def visit(page, site, game, position="", side=None):
    page.goto(f"{site}/?{urlencode({'game': game, 'position': position})}")
    expect(page.locator("#status")).to_contain_text("Your move")
    if side:
        page.select_option("#side", label=side)
        expect(page.locator("#status")).to_contain_text("to move")


def test_a_whole_game_by_clicking_with_hint_undo_and_save(page, site):
    visit(page, site, "connect-four")
    page.select_option("#strength", "level-8")
    status, position = page.locator("#status"), page.locator("#position")
    while "Game over" not in status.inner_text():
        before = position.input_value()
        page.locator(".usable").first.click()
        expect(position).not_to_have_value(before)
        expect(status).not_to_contain_text("thinking")
    expect(status).to_contain_text("wins")
    expect(page.locator("#meaning")).to_contain_text("proven")
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.path().read_text().split()[2] == "1"

    page.click("#undo")
    expect(position).to_have_value(before)
    page.reload()
    expect(position).to_have_value(before)
    page.click("#hint")
    expect(page.locator("#notice")).to_contain_text("Hint: ")
    expect(page.locator(".board .hinted")).to_have_count(1)


def test_analysis_is_live_until_it_is_stopped(page, site):
    visit(page, site, "connect-four", "44")
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#candidates li")).to_have_count(4)
    expect(page.locator("#terms tr").first).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#activity")).to_have_text("For the position on the board.")
    link = page.locator("#laboratory")
    expect(link).to_have_attribute("href", "/lab?game=connect-four&position=44")


@pytest.mark.slow
def test_a_promotion_from_the_keyboard_alone(page, site):
    visit(page, site, "chess", "8/P7/8/8/8/8/8/k6K w - - 0 1", "Both sides")
    page.focus("#strength")
    page.keyboard.press("Tab")
    here = page.locator("[data-spot]:focus")
    for key in ["ArrowLeft"] * 7 + ["ArrowUp"] * 7 + ["ArrowDown"]:
        page.keyboard.press(key)
    expect(here).to_have_attribute("data-spot", "a7")
    for key in "Enter", "ArrowUp", "Enter":
        page.keyboard.press(key)
    choices = page.locator("#choices button")
    expect(choices).to_have_count(4)
    for _ in range(choices.all_inner_texts().index("a8=R+")):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#log")).to_contain_text("a8=R+")
    expect(here).to_have_attribute("data-spot", "a8")

    for _ in range(4):  # Past New game, Undo and Hint.
        page.keyboard.press("Tab")
    page.keyboard.type("Ka2\n")
    expect(page.locator("#error")).to_contain_text("Legal moves")
    page.keyboard.press("Control+A")
    page.keyboard.type("Kb2\n")
    expect(page.locator("#position")).to_have_value(re.compile("^R7/8/8/8/8/8/1k6/7K w"))


@pytest.mark.slow
def test_a_users_game_is_reloaded_and_survives_a_broken_edit(page, site_for, tmp_path):
    rules = tmp_path / "rules.py"
    rules.write_text(SUBTRACTION)
    visit(page, site_for(rules), "rules.py", side="Both sides")
    expect(page.locator("#status")).to_have_text("<i>Ann</i> to move")
    expect(page.locator("#summary")).to_have_text("Take the <b>last</b> stone.")
    page.get_by_role("button", name="2", exact=True).click()
    expect(page.locator("#position")).to_have_value("stones=5, player=1")

    rules.write_text(SUBTRACTION + "def broken(:")
    expect(page.locator("#file-error")).to_contain_text("SyntaxError")
    rules.write_text(SUBTRACTION.replace("MOST = 2", "MOST = 5"))
    page.get_by_role("button", name="5", exact=True).click()
    expect(page.locator("#status")).to_have_text("Game over: Bob wins.")
    expect(page.locator("#file-error")).to_be_hidden()
