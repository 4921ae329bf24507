import asyncio
import threading

import pytest

from plywise.web import bounds, guards, sessions
from tests.web.tabs import SUBTRACTION, Tab


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:8000", "[::1]:8000", "LOCALHOST"])
def test_it_answers_to_this_machines_own_names(client, host):
    assert client.get("/api/games", headers={"host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.1", "", "a@b"]
)
@pytest.mark.parametrize("path", ["/", "/api/games", "/static/play.js"])
def test_another_host_is_refused(client, host, path):
    assert client.get(path, headers={"host": host}).status_code == 403


def test_a_public_server_answers_to_addresses_but_not_to_other_names(client_for):
    client = client_for(host="0.0.0.0")
    assert client.get("/", headers={"host": "192.0.2.1:8000"}).status_code == 200
    assert client.get("/", headers={"host": "other.test:8000"}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.test"},
        {"origin": "http://localhost:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_cannot_use_the_api(client, headers):
    assert client.post("/api/tables", headers=headers).status_code == 403


def test_another_site_may_link_to_the_page(client):
    assert client.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/games", "/static/play.js", "/nowhere"])
def test_every_answer_has_a_strict_policy(client, path):
    policy = client.get(path).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "*" not in policy


def test_only_static_files_are_served(client):
    assert client.get("/static/%2e%2e/app.py").status_code == 404


def test_a_large_request_is_refused_even_if_it_does_not_say_how_large(client):
    chunks = (b" " * 1024 for _ in range(guards.MOST_BYTES // 1024 + 1))
    assert client.post("/api/tables", content=chunks).status_code == 413


def test_a_request_cannot_name_a_file_or_give_options(client, tmp_path):
    file = tmp_path / "rules.py"
    file.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n{SUBTRACTION}")
    for game in str(file), "rules.py", "mnk:m=9,n=9", "go:size=19":
        answer = client.post("/api/tables", json={"game": game})
        assert answer.status_code == 404 and "plywise serve" in answer.json()["error"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"\xff",
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(b'{"position": "%s"}' % (b"4" * 30_000), id="long"),
        b'{"game": 5}',
        b'{"game": "\\ud800"}',
        b'{"position": "\\ud800"}',
        b'{"position": "4444444"}',
        b'{"game": "chess", "position": "8/8 w"}',
        b'{"people": [2]}',
        b'{"people": [true]}',
        b'{"people": [[0]]}',
        b'{"people": "0"}',
        b'{"resume": {}}',
    ],
)
def test_a_bad_request_gets_a_message(client, body, caplog):
    answer = client.post("/api/tables", content=body)
    assert answer.status_code in (400, 404) and answer.json()["error"]
    assert not caplog.records


@pytest.mark.parametrize(
    ("action", "fields", "words"),
    [
        ("move", {}, "'move' must be text"),
        ("move", {"move": "9"}, "Legal moves: "),
        ("move", {"move": "4" * 300}, "at most 200"),
        ("move", {"move": "4", "revision": 7}, "has changed"),
        ("undo", {}, "no move to take back"),
        ("think", {"task": "dream"}, "one of: move, hint, analyse"),
        ("think", {"task": "move", "strength": "9999s"}, "one of: level-1"),
        ("think", {"task": "move", "strength": "1s"}, "your turn"),
    ],
)
def test_a_bad_action_gets_a_message_and_changes_nothing(client, action, fields, words):
    tab = Tab(client, "connect-four")
    assert words in tab.refusal(action, **fields)
    assert tab.do("refresh", revision=0) == {}


def test_closed_tabs_make_room_before_open_ones(client_for, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_SESSIONS", 2)
    client = client_for()
    oldest, closed = Tab(client, "tic-tac-toe"), Tab(client, "tic-tac-toe")
    closed.do("leave")
    Tab(client, "tic-tac-toe")
    assert "no longer has this game" in closed.refusal("undo")
    oldest.play("b2")


def test_work_that_never_ends_is_broken_into():
    ended = threading.Event()

    def endless():
        try:
            while True:
                pass
        finally:
            ended.set()

    with pytest.raises(bounds.Refusal, match="endless loop"):
        asyncio.run(bounds.bounded(endless, seconds=0.2))
    assert ended.wait(30)
