import json
import threading
from http.client import HTTPConnection
from xml.etree import ElementTree

import pytest

from plywise import PlywiseError
from plywise.explanations import explain
from plywise.web import lab

CLASSIC = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"


@pytest.fixture
def ask(client):
    def ask(action, status=200, **fields):
        response = client.post(f"/api/lab/{action}", json=fields)
        assert response.status_code == status, response.text
        return response.json()

    return ask


def test_a_typed_tree_is_traced_with_the_chosen_algorithm_and_starter(ask):
    assert ask("trace", tree=CLASSIC)["leaves_read"] == [3, 12, 8, 2, 14, 5, 2]
    assert len(ask("trace", tree=CLASSIC, algorithm="minimax")["leaves_read"]) == 9
    assert ask("trace", tree=CLASSIC, first="min")["move"] == 1


def test_a_mistyped_tree_is_refused_with_the_place(ask):
    assert ask("trace", 400, tree="[[3, 12], [2, ?]]")["offset"] == 14


def test_a_position_is_traced_with_boards(ask):
    trace = ask("trace", game="tic-tac-toe", position="xx./oo./...", depth=1)
    assert (trace["move"], len(trace["nodes"]), len(trace["boards"])) == ("c3", 6, 6)


def test_only_served_games_open(ask, tmp_path):
    game = tmp_path / "game.py"
    game.write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    ask("trace", 404, game=str(game), depth=1)
    assert not (tmp_path / "ran").exists()


def test_a_game_with_hidden_cards_is_refused(ask):
    assert "hid" in ask("trace", 400, game="kuhn-poker", depth=3)["error"]


def test_a_long_search_ends_with_advice(ask, monkeypatch):
    monkeypatch.setattr(lab, "SECONDS_A_SEARCH", 0.01)
    assert "depth" in ask("trace", 400, game="connect-four", depth=12)["error"]


def test_a_search_stops_when_the_browser_hangs_up(site, monkeypatch):
    started, ended, endings = threading.Event(), threading.Event(), []

    def watched(*arguments, **options):
        started.set()
        try:
            explain(*arguments, **options)
        except PlywiseError as error:
            endings.append(str(error))
        ended.set()
        raise PlywiseError("Nobody is listening.")

    monkeypatch.setattr(lab, "explain", watched)
    connection = HTTPConnection(site.removeprefix("http://"))
    connection.request("POST", "/api/lab/trace", json.dumps({"game": "connect-four", "depth": 12}))
    assert started.wait(30)
    connection.close()
    assert ended.wait(30)
    assert "stopped" in endings[0]


@pytest.mark.parametrize(
    ("action", "fields", "words"),
    [
        ("trace", {}, "'tree'"),
        ("trace", {"tree": "[" + "1," * 60_000 + "1]"}, "100,000 characters"),
        ("trace", {"tree": CLASSIC, "algorithm": "mcts"}, "alphabeta"),
        ("trace", {"game": "tic-tac-toe", "depth": 10**9}, "from 1 to 30"),
        ("trace", {"game": "tic-tac-toe", "depth": True}, "whole number"),
        ("generate", {"branching": 50, "depth": 30, "seed": 1}, "Lower the branching"),
        ("generate", {"branching": 2, "depth": 2, "seed": 1, "order": "up"}, "worst"),
        ("edit", {"tree": CLASSIC, "path": [0, -1], "value": "1"}, "no such branch"),
        ("edit", {"tree": CLASSIC, "path": [0, 0, 0], "value": "1"}, "no such branch"),
        ("edit", {"tree": CLASSIC, "path": [0], "value": "1"}, "Only a leaf"),
        ("edit", {"tree": "p0[(1, 2), (3, 4)]", "path": [0], "value": "(1, 2, 3)"}, "2"),
        ("edit", {"tree": CLASSIC, "path": [0], "to": 3}, "no such branch"),
        ("edit", {"tree": CLASSIC, "path": [], "to": 0}, "root"),
        ("check", {"tree": CLASSIC, "cuts": [13]}, "do not fit"),
        ("check", {"tree": CLASSIC, "values": {"0": 3}}, "do not fit"),
        ("download", {"tree": CLASSIC, "format": "png"}, "svg, html, dot, json"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(ask, action, fields, words):
    assert words in ask(action, 400, **fields)["error"]


def test_the_order_of_a_generated_tree_decides_how_much_is_read(ask):
    def leaves_read(order):
        tree = ask("generate", branching=3, depth=4, seed=7, order=order)["tree"]
        return len(ask("trace", tree=tree)["leaves_read"])

    assert leaves_read("best") == 9 + 9 - 1
    assert leaves_read("best") < leaves_read("random") < leaves_read("worst")


def test_edits_keep_names_and_probabilities(ask):
    tree = "[sure: 2, bet: chance[0.9: 1, 0.1: 20]]"
    tree = ask("edit", tree=tree, path=[1, 1], value="[40, 50]")["tree"]
    tree = ask("edit", tree=tree, path=[0], value="-7")["tree"]
    tree = ask("edit", tree=tree, path=[1], to=0)["tree"]
    trace = ask("trace", tree=tree)
    assert trace["leaves_read"] == [1, 40, 50, -7]
    assert trace["value"] == pytest.approx(4.9)
    assert tree.index("bet") < tree.index("sure")


def test_a_tuple_is_edited_as_one_leaf(ask):
    edit = {"tree": "[(1, 2), (3, 4)]", "algorithm": "maxn", "path": [0], "value": "(5, 0)"}
    assert ask("trace", **ask("edit", **edit))["leaves_read"] == [[5, 0], [3, 4]]


def test_each_format_downloads(client):
    def download(suffix):
        response = client.post("/api/lab/download", json={"tree": CLASSIC, "format": suffix})
        assert response.headers["content-disposition"].endswith(f'.{suffix}"')
        return response.text

    assert ElementTree.fromstring(download("svg")).tag.endswith("svg")
    assert download("html").startswith("<!doctype html>")
    assert download("dot").startswith("digraph")
    assert json.loads(download("json"))["value"] == 3
