"""Games in many programmers' styles compile unchanged and behave as they do in Python."""

import random
from pathlib import Path

import pytest

from plywise import CHANCE, load, perft
from plywise.checks.probe import CompiledRules

FOLDER = Path(__file__).parent / "styles"
STYLES = sorted(path.stem for path in FOLDER.glob("*.py"))
POSITIONS = 100
LEAVES = 300

# Perft compiles a game again, so it takes only those whose moves or fields vary most in shape.
COUNTED = ["checkers", "crazy_eights", "morris", "shut_the_box", "toads_and_frogs", "whist"]

pytestmark = pytest.mark.filterwarnings("error")


def start_of(style):
    return load(f"{FOLDER / style}.py::{style.title().replace('_', '')}")


def as_floats(answer):
    """A hook's answer in the form that `CompiledRules` gives."""
    if isinstance(answer, (tuple, list)):
        return tuple(map(float, answer))
    return None if answer is None else float(answer)


def compare_hooks(compiled, state):
    """Asserts that every hook that applies to a position agrees, and returns the legal moves."""
    outcome = state.outcome()
    assert compiled.ask("outcome", state) == as_floats(outcome), state
    if outcome is not None:
        return []
    for hook in ("evaluate", "features"):
        if hasattr(state, hook):
            assert compiled.ask(hook, state) == as_floats(getattr(state, hook)()), state
    if hasattr(state, "table_key"):
        assert compiled.ask("table_key", state) == state.table_key(), state
    if state.player == CHANCE:
        chances = list(state.chances())
        assert compiled.ask("chances", state) == chances, state
        return [move for move, _ in chances]
    moves = list(state.moves())
    # By repr, since == would take a plain tuple for a named one, or 1 for True.
    assert repr(compiled.ask("moves", state)) == repr(moves), state
    if not moves:
        assert compiled.ask("stuck", state) == as_floats(state.stuck()), state
    return moves


@pytest.mark.sampled
@pytest.mark.parametrize("style", STYLES)
def test_compiled_hooks_agree_with_python_along_random_games(style):
    start = state = start_of(style)
    compiled, chooser = CompiledRules(start), random.Random(0)
    for _ in range(POSITIONS):
        moves = compare_hooks(compiled, state)
        if not moves:
            state = start
            continue
        move = chooser.choice(moves)
        if hasattr(state, "move_priority"):
            assert compiled.ask("move_priority", state, move) == state.move_priority(move), (
                state,
                move,
            )
        child = state.after(move)
        assert compiled.ask("play", state, move) == child, (state, move)
        state = child


@pytest.mark.sampled
@pytest.mark.parametrize("style", COUNTED)
def test_compiled_perft_agrees_with_python(style):
    start = start_of(style)
    for depth in range(1, 7):
        expected = perft(start, depth, compiled=False)
        assert perft(start, depth) == expected
        if expected > LEAVES:
            break
