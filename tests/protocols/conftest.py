import os
import subprocess
import sys
import threading
from queue import SimpleQueue

import pytest

HANG_SECONDS = 120


class Client:
    """A real engine process, and the lines that it sends."""

    def __init__(self, **environment):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "plywise", "uci"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment,
        )
        self._lines = SimpleQueue()
        threading.Thread(target=self._relay, daemon=True).start()

    def send(self, *lines):
        for line in lines:
            self.process.stdin.write(line if isinstance(line, bytes) else f"{line}\n".encode())
        self.process.stdin.flush()

    def until(self, text):
        """The lines up to the first that has this text in it."""
        lines = []
        while not lines or text not in lines[-1]:
            lines.append(self._lines.get(timeout=HANG_SECONDS))
            assert lines[-1] is not None, f"the engine ended after {lines}"
        return lines

    def sync(self, *lines):
        """Send lines, and give all that is said before the next `readyok`."""
        self.send(*lines, "isready")
        return self.until("readyok")[:-1]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def _relay(self):
        with self.process.stdout as pipe:
            for line in pipe:
                self._lines.put(line.decode("ascii").removesuffix("\n"))
        self._lines.put(None)


@pytest.fixture(scope="module")
def shared_client():
    client = Client()
    client.send("go depth 1")  # With no clock, it waits for the compile.
    client.until("bestmove")
    yield client
    client.close()


@pytest.fixture
def client(shared_client):
    """Options that a test changes, it must change back."""
    shared_client.send("ucinewgame", "position startpos")
    yield shared_client
    assert shared_client.sync("stop") == []


@pytest.fixture
def cold_client(tmp_path):
    client = Client(PLYWISE_CACHE=str(tmp_path))
    yield client
    client.close()
