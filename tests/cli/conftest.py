import io
import json
from typing import NamedTuple

import pytest

from plywise.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command in this process, with `typed` as its standard input."""

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def noisy_nim(tmp_path):
    """A user's game with tuples for moves, which prints and so cannot compile."""
    path = tmp_path / "nim.py"
    path.write_text(
        """from plywise import Game
print("loading")

class Nim(Game):
    heaps: list[int] = [1, 2]

    def moves(self):
        return [(i, n + 1) for i, size in enumerate(self.heaps) for n in range(size)]

    def play(self, move):
        self.heaps[move[0]] -= move[1]
        self.player = 1 - self.player

    def outcome(self):
        if not any(self.heaps):
            print("over")
            return 1 if self.player == 1 else -1
"""
    )
    return path
