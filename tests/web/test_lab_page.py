"""The laboratory, and the stepper in its file, in a real browser."""

import json
import re
from urllib.parse import urlencode

import pytest

from plywise import explain
from plywise.explanations.random_trees import random_tree

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=120_000)  # The setting is global, so it matches the other pages.

CLASSIC = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"
HOSTILE = "</script><img src=x onerror=alert(1)><!--"


def node(page, id):
    return page.locator(f'[data-node="{id}"]')


def choose(page, id):
    node(page, id).locator(".pw-shape").click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def marked(name):
    return re.compile(rf"\bpw-{name}\b")


def open_file(page, folder, explanation):
    path = folder / "search.html"
    path.write_text(explanation.html(), encoding="utf-8")
    page.goto(path.as_uri())
    expect(page.locator(".pw-stage")).to_be_focused()
    return path


@pytest.mark.slow
def test_the_file_steps_forwards_and_back_with_no_request(page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    explanation = explain(CLASSIC)
    path = open_file(page, tmp_path, explanation)
    steps = explanation.to_json()["steps"]
    cut = next(number for number, step in enumerate(steps) if step["kind"] == "cut")

    page.get_by_role("slider").fill(str(cut))
    expect(node(page, 7)).to_have_class(marked("waiting"))
    before = page.locator(".pw-scene").text_content()
    press(page, "Step forward")
    expect(page.locator("[aria-live]")).to_have_text(steps[cut]["sentence"])
    expect(node(page, 7)).to_have_class(marked("pruned"))
    expect(node(page, 5).locator(".pw-value")).to_have_text("≤2")
    expect(node(page, 5).locator(".pw-window").first).to_contain_text(" 3")

    page.locator(".pw-stage").press("End")
    expect(page.locator(".pw-chosen")).to_have_count(3)
    page.get_by_role("slider").fill(str(cut))
    expect(page.locator(".pw-scene")).to_have_text(before)
    expect(page.locator(".pw-chosen, .pw-pruned")).to_have_count(0)

    page.get_by_label("Speed").select_option("64")
    page.locator(".pw-stage").press("Space")
    expect(page.locator(".pw-counter")).to_have_text(f"{len(steps)} / {len(steps)}")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert requests == [path.as_uri()]


def test_a_large_tree_draws_only_what_is_in_view_and_follows_the_search(page, tmp_path):
    explanation = explain(random_tree(4, 5, seed=1), algorithm="minimax")
    open_file(page, tmp_path, explanation)
    page.get_by_role("slider").fill("2000")
    current = node(page, explanation.to_json()["steps"][1999]["node"])
    expect(current).to_have_class(marked("current"))
    expect(current).to_be_in_viewport()
    assert page.locator("[data-node]").count() < 100

    layer = page.locator(".pw-scene > svg")
    place = layer.get_attribute("style")
    page.mouse.move(600, 200)
    page.mouse.down()
    page.mouse.move(500, 200)
    page.mouse.up()
    expect(layer).not_to_have_attribute("style", place)
    press(page, "Fit the whole tree")
    expect(node(page, 0)).to_be_in_viewport()


def test_two_fingers_zoom(page, tmp_path):
    open_file(page, tmp_path, explain(CLASSIC))
    width = node(page, 5).bounding_box()["width"]
    devtools = page.context.new_cdp_session(page)
    for kind, spread in (("touchStart", 50), ("touchMove", 80), ("touchEnd", 80)):
        fingers = [{"x": 640 + side * spread, "y": 250} for side in (-1, 1)]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.evaluate("new Promise(requestAnimationFrame)")
    assert node(page, 5).bounding_box()["width"] == pytest.approx(1.6 * width, rel=0.05)


@pytest.mark.slow
def test_labels_stay_text_in_the_file_and_the_page(page, site, tmp_path):
    tree = f"[{json.dumps(HOSTILE)}: [1, 2], 0]"

    def check():
        choose(page, 1)
        expect(page.locator(".pw-sentence")).to_contain_text(HOSTILE[:14])
        expect(node(page, 1)).to_contain_text(HOSTILE[:9])
        expect(page.locator("main img")).to_have_count(0)

    open_file(page, tmp_path, explain(tree))
    check()
    page.goto(f"{site}/lab#{urlencode({'tree': tree})}")
    check()


@pytest.mark.slow
def test_a_tree_is_typed_edited_reordered_and_shared(page, site):
    page.goto(f"{site}/lab")
    text = page.get_by_role("textbox", name="Tree")
    expect(text).to_have_value(CLASSIC)
    text.fill("# \N{GAME DIE}\n[[5, 6], [?, 9]]")
    expect(page.locator("#problem mark")).to_have_text("?")
    expect(page.locator("#problem")).to_contain_text("Line 2, column 11")

    text.fill("[[5, 6], [7, 9]]")
    expect(page.locator("[data-node]")).to_have_count(7)
    choose(page, 5)
    page.get_by_label("Leaf value").fill("[")
    page.keyboard.press("Enter")
    expect(page.locator(".editor .error")).to_be_visible()
    page.get_by_label("Leaf value").fill("4")
    page.keyboard.press("Enter")
    expect(text).to_have_value("[[5, 6], [4, 9]]")
    expect(node(page, 6)).to_have_class(marked("pruned"))

    # From the keyboard alone: up to the leaf's parent, open it, and take its first button.
    for key in ("Shift+ArrowUp", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(text).to_have_value("[[4, 9], [5, 6]]")
    expect(node(page, 2)).to_contain_text("4")
    expect(page.locator(".pw-pruned")).to_have_count(0)
    page.go_back()
    expect(node(page, 6)).to_have_class(marked("pruned"))

    page.get_by_label("Who starts").select_option("min")
    expect(node(page, 0)).to_have_class(marked("min"))
    page.get_by_role("slider").fill("4")
    sentence = page.locator(".pw-sentence").text_content()
    press(page, "Copy a link to this step")
    link = page.get_by_label("Link", exact=True).input_value()
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator(".pw-sentence")).to_have_text(sentence)
    with page.expect_download() as download:
        press(page, "Download JSON")
    assert json.loads(download.value.path().read_text())["leaves_read"] == [5, 6, 4, 9]


@pytest.mark.slow
def test_a_student_marks_a_tree_and_mends_a_mistake(page, site):
    page.goto(f"{site}/lab#{urlencode({'tree': '[[3, 5], [2, 9]]', 'mode': 'practise'})}")
    for id, value in {1: "3", 4: "<=2", 0: "3"}.items():
        choose(page, id)
        page.get_by_label("Your value").fill(value)
        page.keyboard.press("Enter")
    expect(page.locator(".pw-summary")).to_have_count(0)
    press(page, "Check")
    expect(node(page, 6)).to_contain_text("✗")
    expect(node(page, 4)).to_contain_text("✓")
    page.get_by_role("button", name="never reaches").click()
    press(page, "Mark as pruned")
    press(page, "Check")
    expect(page.locator("#score")).to_contain_text("All correct")


@pytest.mark.slow
def test_a_position_opens_and_so_do_generated_trees_and_each_example(page, site):
    page.goto(
        f"{site}/lab?{urlencode({'game': 'tic-tac-toe', 'position': 'xox/xo./o..', 'depth': 1})}"
    )
    expect(page.locator("[data-node] image")).to_have_count(4)
    page.get_by_role("radio", name="Generate").check()
    page.get_by_label("Branching").fill("2")
    press(page, "Generate")
    expect(page.locator("[data-node]")).to_have_count(15)

    page.get_by_role("radio", name="Type").check()
    examples = page.get_by_label("Example")
    for index in range(1, examples.locator("option").count()):
        examples.select_option(index=index)
        summary = explain(examples.input_value()).to_json()["summary"]
        expect(page.locator(".pw-summary p")).to_have_text(summary)


@pytest.mark.slow
def test_marks_outlast_a_reload_and_a_stray_click_and_an_exercise_is_blank(page, site):
    page.goto(f"{site}/lab#{urlencode({'tree': '[[3, 5], [2, 9]]', 'mode': 'practise'})}")
    choose(page, 1)
    page.get_by_label("Your value").fill("3")
    choose(page, 6)
    press(page, "Mark as pruned")
    page.reload()
    press(page, "Clear marks")
    expect(node(page, 6)).not_to_have_class(marked("pruned"))
    press(page, "Bring marks back")
    expect(node(page, 6)).to_have_class(marked("pruned"))
    expect(node(page, 1).locator(".pw-value")).to_have_text("3")
    for kind in "SVG", "HTML", "DOT", "JSON":
        with page.expect_download() as download:
            press(page, f"Download {kind}")
        text = json.dumps(download.value.path().read_text("utf-8"))
        assert "Give each node" in text and "2264" not in text and "dash" not in text


@pytest.mark.slow
def test_an_edit_keeps_fractions_and_a_link_is_never_stale(page, site):
    page.goto(f"{site}/lab#{urlencode({'tree': '[[1/3, 5], [2, 9]]'})}")
    expect(page.locator("[data-node]")).to_have_count(7)
    expect(page.locator(".pw-summary")).to_be_hidden()
    choose(page, 2)
    expect(page.get_by_label("Leaf value")).to_have_value("1/3")
    page.keyboard.press("Escape")
    choose(page, 6)
    page.get_by_label("Leaf value").fill("2/7")
    choose(page, 3)
    text = page.get_by_role("textbox", name="Tree")
    expect(text).to_have_value("[[1/3, 5], [2, 2/7]]")

    text.fill("[7, 8]")
    press(page, "Copy a link to this step")
    expect(page.locator("#link")).to_have_value(re.compile(r"7%2C\+8"))
    press(page, "First step")
    expect(page.locator("#shared")).to_have_text("")
    press(page, "Step forward")
    with page.expect_download() as download:
        press(page, "Download SVG")
    assert "Step 1 of" in download.value.path().read_text("utf-8")
    press(page, "Last step")
    expect(page.locator(".pw-summary")).to_be_visible()
