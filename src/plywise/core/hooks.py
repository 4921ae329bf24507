"""The table of hooks: all that a game may define, and what each one rests on."""

from enum import Flag, auto
from typing import NamedTuple


class Part(Flag):
    """The parts of a game that a subclass may change."""

    NONE = 0
    RULES = auto()
    ESTIMATE = auto()
    OBSERVATION = auto()


class Hook(NamedTuple):
    defines: Part = Part.NONE
    rests_on: Part = Part.NONE
    """A subclass that changes any of these parts does not inherit the hook."""
    is_promise: bool = False
    """Whether a false one makes a proof false."""
    is_for_people: bool = False
    """Whether it is notation or a picture, which no search calls."""


_RULE = Hook(defines=Part.RULES)
_ESTIMATE = Hook(defines=Part.ESTIMATE)
_PROMISE = Hook(rests_on=Part.RULES, is_promise=True)
_ADVICE = Hook(rests_on=Part.RULES)
_ADVICE_ON_ESTIMATE = Hook(rests_on=Part.RULES | Part.ESTIMATE)
_TEXT = Hook(is_for_people=True)
_VIEW = Hook(rests_on=Part.OBSERVATION, is_for_people=True)

HOOKS = {
    "moves": _RULE,
    "play": _RULE,
    "outcome": _RULE,
    "stuck": _RULE,
    "chances": _RULE,
    "observe": Hook(defines=Part.OBSERVATION),
    "redeal": Hook(rests_on=Part.OBSERVATION),
    "repeats": Hook(),
    "plies_to_draw": Hook(),
    "evaluate": _ESTIMATE,
    "features": _ESTIMATE,
    "weights": Hook(),
    "expected_utility": Hook(rests_on=Part.ESTIMATE),
    "zero_sum": _PROMISE,
    "utility_range": _PROMISE,
    "estimate_range": Hook(rests_on=Part.RULES | Part.ESTIMATE, is_promise=True),
    "table_key": Hook(rests_on=Part.RULES | Part.ESTIMATE, is_promise=True),
    "proof_moves": _PROMISE,
    "value_bounds": _PROMISE,
    "plies_to_win": _PROMISE,
    "move_priority": _ADVICE,
    "noisy_moves": _ADVICE,
    "must_respond": _ADVICE,
    "pass_turn": _ADVICE,
    "reduce_late_moves": _ADVICE,
    "move_gain": _ADVICE_ON_ESTIMATE,
    "quiet_margin": _ADVICE_ON_ESTIMATE,
    "move_prior": _ADVICE,
    "playout_move": _ADVICE,
    "rave": _ADVICE,
    "player_names": _TEXT,
    "format_move": _TEXT,
    "display_move": _TEXT,
    "parse_move": _TEXT,
    "format_position": _TEXT,
    "parse_position": _TEXT,
    "book_key": _TEXT,
    "format_view": _VIEW,
    "sketch_board": _VIEW,
}

SEARCH_HOOKS = [name for name, hook in HOOKS.items() if not hook.is_for_people]


def hooks_defining(parts: Part) -> list[str]:
    return [name for name, hook in HOOKS.items() if hook.defines & parts]
