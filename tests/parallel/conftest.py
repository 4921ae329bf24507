import pytest

RULES = """
from enum import Enum
from plywise import Game
from shapes.sizes import PILE

class Take(Enum):
    ONE = 1
    TWO = 2

class Pile(Game):
    stones: int = PILE

    def moves(self):
        return [take for take in Take if take.value <= self.stones]

    def play(self, move):
        self.stones -= move.value
        self.player = 1 - self.player

    def outcome(self):
        if not self.stones:
            return 1 if self.player == 1 else -1

    def format_move(self, move):
        import spelling
        return spelling.WORDS[move.value]
"""


@pytest.fixture
def game_file(tmp_path):
    """A user's game, with a package that it imports at once and a module that it imports late."""
    folder = tmp_path / "game"
    (folder / "shapes").mkdir(parents=True)
    (folder / "shapes" / "__init__.py").write_text("")
    (folder / "shapes" / "sizes.py").write_text("PILE = 20\n")
    (folder / "spelling.py").write_text("WORDS = {1: 'one', 2: 'two'}\n")
    (folder / "unrelated.py").write_text("")
    (folder / "pile.py").write_text(RULES)
    return folder / "pile.py"
