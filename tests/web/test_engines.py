import json
import time

import httpx2
import pytest

from plywise.web import engines
from tests.web.tabs import SUBTRACTION, Tab


@pytest.fixture
def remote(site):
    """A client over a real connection, which can read an answer while it is still arriving."""
    with httpx2.Client(base_url=site, timeout=300, trust_env=False) as client:
        yield client


def analysing(tab):
    return tab.client.stream("POST", tab.url("think"), json={"task": "analyse"})


def until(field, lines):
    return next(news for line in lines if field in (news := json.loads(line)))


def test_the_engine_takes_a_win_and_undo_takes_back_both_moves(remote):
    tab = Tab(remote, "connect-four", position="12121", people=[1])
    tab.play("7")
    news = tab.think("move")
    assert [each["stage"] for each in news[:2]] == ["preparing", "thinking"]
    assert tab.log == ["7", "1"] and news[-1]["report"]["proven"]
    assert tab.do("undo")["log"] == []


def test_stop_ends_one_tabs_analysis_with_its_candidates(remote):
    tab, other = Tab(remote, "connect-four"), Tab(remote, "connect-four")
    with analysing(tab) as answer:
        lines = answer.iter_lines()
        until("report", lines)
        other.do("stop")
        other.play("4")
        assert "done" not in until("report", lines)
        tab.do("stop")
        report = until("done", lines)["report"]
    assert len({each["line"][0]["text"] for each in report["candidates"]}) == 4
    assert report["depth"] >= 1 and report["seconds"] < 50 and tab.do("refresh")["log"] == []


def test_a_closed_connection_ends_its_search(remote, served_app):
    with analysing(Tab(remote, "connect-four")) as answer:
        lines = answer.iter_lines()
        until("report", lines)
        assert served_app.state.engines.running == 1
    deadline = time.monotonic() + 30  # An analysis that was left alone would take 60 s.
    while served_app.state.engines.running and time.monotonic() < deadline:
        time.sleep(0.02)
    assert served_app.state.engines.running == 0


def test_searches_are_limited_in_number(site_for, monkeypatch):
    monkeypatch.setattr(engines, "MOST_SEARCHES", 1)
    with httpx2.Client(base_url=site_for(), timeout=300, trust_env=False) as remote:
        first, second = Tab(remote, "connect-four"), Tab(remote, "connect-four")
        with analysing(first) as answer:
            lines = answer.iter_lines()
            until("stage", lines)
            assert "running already" in second.refusal("think", task="hint")
            first.play("4")
            assert until("done", lines)["report"] is None


def test_in_poker_a_hint_is_shown_but_not_the_engines_thoughts(remote):
    tab = Tab(remote, "kuhn-poker", position="K J", people=[0])
    shares = [each["share"] for each in tab.think("hint")[-1]["report"]["candidates"]]
    assert len(shares) == 2 and sum(shares) == pytest.approx(1)
    tab.play("bet")
    assert not any("report" in news for news in tab.think("move", "1s"))
    assert tab.view["ending"] == "Game over: you win."


def test_an_engine_that_dies_is_reported_and_replaced(client_for, tmp_path):
    path = tmp_path / "rules.py"
    dies = "import os, sys\nif sys.argv[0].endswith('thinker.py'): os._exit(3)\n"
    path.write_text(dies + SUBTRACTION)
    tab = Tab(client_for(path), "rules.py", people=[1])
    assert "process ended" in tab.think("move")[-1]["error"]
    path.write_text(f"print('not JSON')\n{SUBTRACTION}")
    tab.do("refresh")
    news = tab.think("move", "level-10")
    assert tab.log == ["1"] and any("interpreter" in each.get("warning", "") for each in news)
