import pytest

RULES = '''
from plywise import Game

class Coins(Game):
    """Take one of six coins, which also decides the next six. The richer player wins."""

    deal: int = 1
    turns: int = 12
    lead: int = 0
    margin = False
    weights = {"lead": 0, "deal": [0] * 3}

    def features(self):
        yield self.lead
        yield [(self.deal % 3, 1 - 2 * self.player)]

    def moves(self):
        return range(6)

    def play(self, move):
        self.deal = (self.deal * 31 + move * 97 + 5) % 1009
        self.lead += self.deal % 10 * (1 - 2 * self.player)
        self.turns -= 1
        self.player = (self.player + 1) % self.players

    def outcome(self):
        if not self.turns:
            return self.lead if self.margin else (self.lead > 0) - (self.lead < 0)
'''


@pytest.fixture
def coins(tmp_path, monkeypatch):
    """The name of a small game's file, in a folder that is the current one."""
    pytest.importorskip("scipy")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coins.py").write_text(RULES)
    return "coins.py"
