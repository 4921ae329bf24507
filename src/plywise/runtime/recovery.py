"""Finding out in the interpreter why a guard tripped."""

from typing import Any

from plywise.compiler import digest
from plywise.core.game import CHANCE, Game
from plywise.runtime.purity import check_fields
from plywise.runtime.rules import Rules
from plywise.runtime.traits import Traits

_ROLLS = 200


def replay(rules: Rules, state: Game, traits: Traits, scored: bool) -> tuple[list[Game], list[Any]]:
    """Call every hook on a position, so that a mistake in one raises its error.

    If none does, a value may have outgrown its layout. So this gives the positions and the moves
    that the hooks made. Unless the search is `scored`, it only plays moves.
    """
    rules.states[0] = state
    if _is_over(rules, state, traits) if scored else rules.is_over(state):
        return [], []
    children, moves = [], []
    for index in range((rules.expand_outcomes if scored else rules.expand)(state, 0)):
        rules.make(0, index, 1)
        check_fields(rules.states[1])
        children.append(rules.states[1])
        moves.append(rules.moves[index])
    if not scored:
        return children, moves
    rules.estimate(state) if traits.zero_sum else rules.estimate_all(state)
    if traits.zero_sum and traits.chance:
        rules.expectation(state)
    rules.key(state)
    if "cash_in" in rules.hooks:
        children.append(state.copy())
        rules.cash_in(children[-1])
    for roll in range(_ROLLS if "redeal" in rules.hooks else 0):
        children.append(state.copy())
        rules.redeal(state, children[-1], max(state.player, 0), digest(roll))
    if state.player != CHANCE:
        _ask_for_advice(rules, state, children, moves)
    return children, moves


def _is_over(rules: Rules, state: Game, traits: Traits) -> bool:
    if not traits.zero_sum:
        return rules.judge_all(state)
    return rules.judge_zero_sum(state) if traits.chance else rules.judge(state)[0]


def _ask_for_advice(rules: Rules, state: Game, children: list[Game], moves: list[Any]) -> None:
    """The hooks that are called only where a player is to move."""
    rules.weigh_moves(state, 0, len(moves))
    rules.value_bounds(state)
    rules.repeats(state)
    rules.plies_to_draw(state)
    rules.look_up(state)
    if "observe" in rules.hooks:
        rules.view_key(state)
        rules.bucket_key(state)
    for index in range(rules.expand_for_proof(state, 0)):
        rules.priority(state, rules.moves[index])
        if "move_gain" in rules.hooks:
            rules.gain(state, rules.moves[index])
    for roll in range(_ROLLS if "playout_move" in rules.hooks else 0):
        rules.plies_to_check = 0
        rules.suggest(state, digest(roll), 0)
    if not rules.must_respond(state):
        moves += [rules.moves[index] for index in range(rules.expand_noisy(state, 0))]
        if "pass_turn" in rules.hooks and rules.make_pass(0, 1):
            children.append(rules.states[1])
