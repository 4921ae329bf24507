import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from plywise import Engine, load
from plywise.cli import main
from plywise.evaluators.weights_file import write_weights
from tests.web.tabs import SUBTRACTION, Tab


def failure(capsys, *arguments):
    with pytest.raises(SystemExit) as exit:
        main(["serve", "--no-browser", *arguments])
    assert exit.value.code == 2
    return capsys.readouterr().err


def test_a_busy_port_is_a_clear_error(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in failure(capsys, "--port", str(port))


def test_a_game_that_cannot_be_loaded_is_a_clear_error(capsys):
    assert "Cannot read missing.py" in failure(capsys, "--port", "0", "missing.py")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is not a signal there")
def test_it_prints_its_address_and_ctrl_c_ends_it_during_a_search():
    command = [sys.executable, "-m", "plywise", "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job inherits an ignored Ctrl-C.
    usual = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, **pipes, **usual) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with httpx2.Client(base_url=url, timeout=300, trust_env=False) as client:
                think = Tab(client, "connect-four").url("think")
                with client.stream("POST", think, json={"task": "analyse"}) as answer:
                    lines = answer.iter_lines()
                    next(line for line in lines if "report" in line)
                    server.send_signal(signal.SIGINT)
                    assert "shutting down" in list(lines)[-1]
            # The engine's process shares this pipe, so its end shows that both have gone.
            assert server.communicate(timeout=30)[1] == "" and server.returncode == 130
        finally:
            server.kill()


WEIGHTED = """
    weights = {"stones": 1.0}

    def features(self):
        return [self.stones if self.player else 0]
"""


def test_weights_serve_the_first_game_in_the_estimate_the_engine_and_the_laboratory(
    client_for, tmp_path
):
    rules, weights = tmp_path / "rules.py", tmp_path / "w.json"
    rules.write_text(SUBTRACTION + WEIGHTED)
    write_weights(weights, type(load(str(rules))), {"stones": -3})
    client = client_for(rules, weights=str(weights))
    tab = Tab(client, "rules.py", position="stones=100000, player=1", people=[0])
    assert tab.view["estimate"] == {"total": -300_000, "terms": [["stones", -300_000]]}
    fields = {"game": "rules.py", "position": "stones=50", "depth": 1}
    assert client.post("/api/lab/trace", json=fields).json()["leaves_read"] == [-147, -144]
    tab = Tab(client, "rules.py", position="stones=50", people=[1])
    assert tab.think("move", "level-1")[-1]["report"]["values"][0] in (-147, -144)
    assert "stones" not in str(Tab(client, "connect-four").view["estimate"])


def test_a_network_serves_the_first_game(client_for, capsys):
    network = str(Path(__file__).parents[1] / "evaluators" / "samples" / "network-v1.net")
    engine, state = Engine(network=network), load("tic-tac-toe", "xo./.../...")
    tab = Tab(client_for("tic-tac-toe", network=network), "tic-tac-toe", position="xo./.../...")
    assert tab.view["estimate"]["total"] == engine.estimate(state) != state.evaluate()
    assert tab.think("analyse", "level-1")[-1]["report"]["values"][0] > 0
    assert "learned for TicTacToe" in failure(capsys, "othello", "--network", network)


def test_weights_need_the_game_that_they_are_for(capsys, tmp_path):
    weights = tmp_path / "w.json"
    write_weights(weights, kalah := type(load("kalah")), kalah.weights)
    assert "Name the game" in failure(capsys, "--weights", str(weights))
    assert "w.json" in failure(capsys, "othello", "--weights", str(weights))
