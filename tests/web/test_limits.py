"""The limits on an engine's process, made small, against rules that hog or hang there."""

import json
import os
import re
import subprocess
import sys
import time

import httpx2
import pytest

from plywise.web import engines
from tests.web.tabs import SUBTRACTION, Tab

# In the engine's process, `moves` first runs whatever is in the file `mischief`.
MISCHIEVOUS = """
import os, pathlib, sys

class Mischievous(Subtraction):
    def moves(self):
        here = pathlib.Path(__file__)
        if sys.argv[0].endswith("thinker.py"):
            exec(here.with_name("mischief").read_text())
        return super().moves()
"""
HANG = "here.with_name('pid').write_text(str(os.getpid()))\nwhile True: pass"


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "rules.py").write_text(SUBTRACTION + MISCHIEVOUS)
    (tmp_path / "mischief").write_text("")
    return f"{tmp_path / 'rules.py'}::Mischievous"


def client_of(url):
    return httpx2.Client(base_url=url, timeout=60, trust_env=False)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_alive(pid_file):
    try:
        os.kill(int(pid_file.read_text()), 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds a process to the limit")
def test_an_engine_cannot_take_more_memory_than_the_server_allows(spec, tmp_path):
    program = "from plywise import cli; from plywise.web import bounds; "
    program += "bounds.MOST_MEMORY = 1 << 30; cli.main()"
    command = [sys.executable, "-c", program, "serve", spec, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with client_of(re.search(r"http://[\d.:]+", server.stdout.readline())[0]) as client:
                tab = Tab(client, "rules.py::Mischievous", people=[1])
                (tmp_path / "mischief").write_text("bytes(1 << 30)")
                assert "MemoryError" in tab.think("move", "1s")[-1]["error"]
                (tmp_path / "mischief").write_text("")
                tab.think("move", "1s")
                assert tab.log == ["1"]
        finally:
            server.kill()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Signal 0 does not ask after a process there")
def test_an_engine_that_hangs_is_killed_and_replaced(site_for, spec, tmp_path, monkeypatch):
    mischief, pid = tmp_path / "mischief", tmp_path / "pid"
    monkeypatch.setattr(engines, "SECONDS_TO_OBEY", 0.1)
    with client_of(site_for(spec)) as client:
        tab = Tab(client, "rules.py::Mischievous")
        assert tab.think("hint")[-1]["report"]["move"] == "1"

        mischief.write_text(HANG)  # In a search that is then stopped.
        with client.stream("POST", tab.url("think"), json={"task": "analyse"}) as answer:
            lines = answer.iter_lines()
            next(line for line in lines if "thinking" in line)
            eventually(lambda: pid.exists() and pid.read_text())
            tab.do("stop")
            assert json.loads(list(lines)[-1]) == {"report": None, "done": True}
        eventually(lambda: not is_alive(pid))

        mischief.write_text("")
        assert tab.think("hint")[-1]["report"]["move"] == "1"

        monkeypatch.setattr(engines, "SECONDS_TO_COMPILE", 0.3)
        mischief.write_text(HANG)  # In a search that nobody stops, and then before a search.
        for _ in range(2):
            assert "endless loop" in tab.think("hint")[-1]["error"]
            eventually(lambda: not is_alive(pid))
