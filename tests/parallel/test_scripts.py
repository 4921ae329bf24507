"""Workers for users' scripts, whatever way those have `multiprocessing` start processes."""

import multiprocessing
import subprocess
import sys

import pytest

SCRIPT = """
import multiprocessing, sys
from plywise import Game, match

class Flip(Game):
    flips: int = 0
    last = 4
    def moves(self): return [0, 1]
    def play(self, move): self.flips += 1; self.player = 1 - self.player
    def outcome(self): return 0 if self.flips == self.last else None

def play(start):
    own = match(start, lambda state: 1, "random", games=4, workers=2)
    return own.draws, match(start, "random", "random", games=4, workers=2).draws
"""


@pytest.fixture
def printed_by(tmp_path):
    def printed_by(ending, *arguments):
        (tmp_path / "script.py").write_text(SCRIPT + ending)
        command = [sys.executable, "-Wignore", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True, timeout=300).split()

    return printed_by


@pytest.mark.parametrize("how", [["script.py"], ["-c", "import script"]])
def test_a_script_needs_no_main_guard_even_under_spawn(printed_by, how):
    ending = """
multiprocessing.set_start_method("spawn")
print(*play(Flip()), match("tic-tac-toe", "random", "random", games=4, workers=2).games)
"""
    assert printed_by(ending, *how) == ["4", "4", "4"]


@pytest.mark.parametrize("method", sorted({*multiprocessing.get_all_start_methods()} - {"fork"}))
def test_a_variant_goes_to_a_scripts_own_process_which_may_hold_a_match(printed_by, method):
    ending = """
if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(*pool.apply(play, [Flip.variant(last=6)()]))
"""
    assert printed_by(ending, "script.py", method) == ["4", "4"]
