import pytest

RULES = '''
from plywise import Game

class Coins(Game):
    """Take a coin from either end of a row. The richer player wins."""

    row: list[int] = [5, 1, 9, 2, 7, 3, 8, 8, 1, 6, 4, 9, 2, 5, 7, 1, 3, 9, 6, 2, 8, 4, 1, 7]
    low: int = 0
    high: int = 23
    lead: int = 0
    margin = False
    weights = {"lead": 0, "ends": [0] * 10}

    def features(self):
        yield self.lead
        yield [(self.row[end], 1 - 2 * self.player) for end in (self.low, self.high)]

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.lead += self.row[self.high if move else self.low] * (1 - 2 * self.player)
        self.low, self.high = self.low + 1 - move, self.high - move
        self.player = (self.player + 1) % self.players

    def outcome(self):
        if self.high - self.low < 8:
            return self.lead if self.margin else (self.lead > 0) - (self.lead < 0)
'''


@pytest.fixture
def coins(tmp_path, monkeypatch):
    """The name of a small game's file, in a folder that is the current one."""
    pytest.importorskip("scipy")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coins.py").write_text(RULES)
    return "coins.py"
