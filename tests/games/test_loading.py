import os
import pickle
import subprocess
import sys

import pytest

from plywise import PlywiseError, RulesError, load

PILE = """
from plywise import Game

class Pile(Game):
    most = 2
    label = "pile"
    stones: int = 5
    seen: list[int] = []

    def moves(self):
        return range(1, min(self.most, self.stones) + 1)

    def play(self, take):
        self.stones -= take
        self.player = 1 - self.player

    def outcome(self):
        return None if self.stones else 2 * self.player - 1
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="pile.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        os.utime(path, (1e9, 1e9))  # Every edit looks the same to Python's own cache.
        return str(path)

    return write


def test_built_in_names_and_options_are_read_as_people_type_them():
    assert load(" TicTacToe ") == load("tic_tac_toe") == load("tic-tac-toe:m=3")
    assert load("kalah: pits = 2, seeds=3,").board == [3, 3, 0, 3, 3, 0]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("kalha", "Unknown game 'kalha'. Did you mean kalah"),
        ("", "Unknown game"),
        ("kalah:pit=3", "no option 'pit'. Did you mean pits"),
        ("kalah:board=3", "Its options are: pits, seeds"),
        ("kalah:pits=2.5", "whole number"),
        ("kalah:pits", "Expected name=value"),
        ("nowhere.py", "Cannot read nowhere.py"),
        (7, "named by text"),
    ],
)
def test_a_bad_name_or_option_names_the_cause(spec, message):
    with pytest.raises(PlywiseError, match=message):
        load(spec)


def test_options_set_a_users_constants_and_field_defaults(write):
    state = load(f"{write(PILE)}::Pile:most=3,stones=9,seen=[1, 2],label=big", "player=1")
    assert (state.most, state.label) == (3, "big")
    assert repr(state) == "Pile(stones=9, seen=[1, 2], player=1)"


def test_an_unchanged_file_gives_equal_positions(write):
    assert load(write(PILE)) == load(write(PILE))


def test_an_edit_to_the_file_or_its_helper_is_seen(write):
    path = write("from sizes import SIZE\n" + PILE.replace("= 5", "= SIZE"))
    sizes = []
    for size in 6, 7:
        write(f"SIZE = {size}", "sizes.py")
        sizes.append(load(path).stones)
    write("from sizes import SIZE\n" + PILE.replace("= 5", "=-SIZE"))
    assert [*sizes, load(path).stones] == [6, 7, -7]


def test_games_in_two_folders_keep_their_own_helpers(write):
    for folder, size in ("a", 6), ("b", 7):
        write(f"SIZE = {size}", f"{folder}/sizes.py")
        path = write(
            "from sizes import SIZE\n" + PILE.replace("= 5", "= SIZE"), f"{folder}/pile.py"
        )
        assert load(path).stones == size


def test_a_file_named_like_a_library_does_not_replace_it(write):
    assert load(write(PILE, "pickle.py")).stones == 5
    assert sys.modules["pickle"] is pickle


def test_positions_unpickle_in_any_process_that_loads_the_file(write):
    path = write(PILE)
    program = (
        "import pickle, plywise, sys; plywise.load(sys.argv[1]);"
        "state = pickle.load(sys.stdin.buffer); print(state.most, state)"
    )
    sent = pickle.dumps(load(f"{path}:most=4").after(4))
    printed = subprocess.check_output([sys.executable, "-c", program, path], input=sent)
    assert printed.decode().strip() == "4 Pile(stones=1, seen=[], player=1)"


def test_one_of_several_games_must_be_named(write):
    path = write(PILE + "class Big(Pile):\n    most = 9\nclass Small(Pile):\n    most = 1\n")
    assert load(f"{path}::Big").most == 9
    with pytest.raises(PlywiseError, match="several games: Big, Small"):
        load(path)
    with pytest.raises(PlywiseError, match=r"no game called Huge. It has: Pile, Big"):
        load(f"{path}::Huge")


def test_a_game_that_another_extends_is_passed_over(write):
    assert load(write(PILE + "class Big(Pile):\n    most = 9\n")).most == 9


def test_imported_games_and_unfinished_bases_are_passed_over(write):
    extras = "from plywise.games.kalah import Kalah\nclass Base(Game): pass\n"
    assert load(write(PILE + extras + "if __name__ == '__main__': 1 / 0")).stones == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\ndef f(:\n", r"pile.py:2: SyntaxError.*\n    def f\(:"),
        ("\nimport no_such_module", "pile.py:2: ModuleNotFoundError"),
        ("import json\njson.loads('{')", "pile.py:2: JSONDecodeError"),
        ("raise SystemExit(3)", "pile.py:1: SystemExit"),
    ],
)
def test_a_file_that_fails_shows_its_line(write, text, message):
    with pytest.raises(RulesError, match=message):
        load(write(text))


def test_a_file_without_a_game_says_so(write):
    with pytest.raises(PlywiseError, match="no game in it"):
        load(write("class Pile: pass"))
