import json
import re
from collections import defaultdict
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest

from plywise import PlywiseError, explain, load
from plywise.explanations.random_trees import random_tree

BOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
HOSTILE = ["</script><img src=x>", '"]; a -> b [x="\\', "&lt;<!--\\N", "\x1b[2J\0\ud800\n\u202e"]
SVG = "{http://www.w3.org/2000/svg}"


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def named(names):
    return explain({name: {f"{name}!": 2 - n, "z": 9} for n, name in enumerate(names)})


def test_the_terminal_tree_shows_bounds_cuts_and_the_line():
    lines = explain(BOOK).text(ascii=True).splitlines()
    assert lines[2:4] + lines[7:11] == [
        "^ MAX A = 3  [alpha 3, beta inf]",
        "|-- v MIN B = 3  [alpha -inf, beta 3]  <- chosen",
        "|-- v MIN C <= 2  [alpha 3, beta 2]",
        "|   |-- 2",
        "|   |   cut: C is worth at most 2, and MAX can already get 3 at A (alpha = 3 >= beta = 2),"
        " so its other 2 branches cannot matter and are pruned.",
        "|   |-- 4  pruned",
    ]


def test_colour_adds_nothing_but_colour():
    found = explain(BOOK)
    coloured = found.text(colour=True)
    assert coloured != found.text() == re.sub(r"\x1b\[[\d;]+m", "", coloured)


def test_version_1_of_the_json_form_is_kept():
    sample = json.loads((Path(__file__).parent / "explanation-1.json").read_text("utf-8"))
    data = explain("[1, [-inf, 2]]").to_json()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    for document in sample, data:
        for item in document, *document["nodes"], *document["steps"]:
            for wording in "title", "summary", "sentence", "reason", "x", "y", "width", "height":
                item[wording] = wording in item
    assert data == sample


def test_hostile_names_stay_text_in_svg():
    picture, tame = (ElementTree.fromstring(named(n).svg().encode()) for n in (HOSTILE, "abcd"))
    assert {item.tag for item in picture.iter()} == {item.tag for item in tame.iter()}
    assert set(HOSTILE[:3]) <= {item.text for item in picture.iter(f"{SVG}text")}


def test_hostile_names_stay_text_in_html():
    found = named(HOSTILE)
    assert [tag for tag, _ in tags(found.html())] == [tag for tag, _ in tags(named("abcd").html())]
    [(tag, attributes)] = tags(found._repr_html_())
    assert (tag, attributes["srcdoc"]) == ("iframe", found.html())


def test_hostile_names_stay_text_in_dot_and_the_terminal():
    found = named(HOSTILE)
    bare = re.sub(r'"(?:\\.|[^"\\\n])*"', "", found.dot())
    assert '"' not in bare and bare.count("->") == 12
    assert r'" &amp;lt;<!--\\N"' in found.dot()
    assert all(line.isprintable() for line in found.text(steps=True).split("\n"))


def test_each_node_of_a_game_has_a_board():
    found = explain(load("tic-tac-toe", "xox/.o./.x."), depth=2)
    data, picture = found.to_json(), ElementTree.fromstring(found._repr_svg_())
    assert len(data["boards"]) == len(data["nodes"]) == 17
    assert sum("viewBox" in item.attrib for item in picture.iter(f"{SVG}svg")) == 1 + 17


def test_the_layout_centres_parents_and_keeps_neighbours_apart():
    data = explain([[1, [2, [3, 4, 5, 6, 7]]], 8, [[[9, 10, 11, 12]], 13], [14]]).to_json()
    nodes, rows = data["nodes"], defaultdict(list)
    for node in nodes:
        rows[node["y"]].append(node["x"])
        assert 20 < node["x"] < data["width"] - 20 and node["y"] < data["height"]
        if below := [nodes[child]["x"] for child in node["children"]]:
            assert node["x"] == pytest.approx((below[0] + below[-1]) / 2, abs=0.2)
    assert all(right - left > 30 for row in rows.values() for left, right in pairwise(row))


def test_two_thousand_nodes_are_shown_whole_and_one_more_is_folded():
    tree = [[1] * 36] * 54
    assert len(explain([*tree, 0]).to_json()["nodes"]) == 2000
    assert any(node["folded"] for node in explain([*tree, 0, 0]).to_json()["nodes"])


def test_folding_changes_no_value_and_no_count():
    tree = random_tree(3, 5, seed=4)
    whole, folded = explain(tree), explain(tree, show=60)
    assert whole.to_json(picture=False) == folded.to_json(picture=False)
    data = folded.to_json()
    assert len(data["nodes"]) <= 60 and "fold" in {step["kind"] for step in data["steps"]}


def test_the_suffix_chooses_what_is_saved(tmp_path):
    found = explain(BOOK)
    starts = {"svg": "<svg", "HTML": "<!doc", "dot": "digraph", "json": "{", "txt": "alpha-beta"}
    for suffix, start in starts.items():
        found.save(path := tmp_path / f"tree.{suffix}")
        assert path.read_text("utf-8").lower().startswith(start)
    with pytest.raises(PlywiseError, match="End its name with"):
        found.save(tmp_path / "tree.png")
    assert len(list(tmp_path.iterdir())) == len(starts)
