"""The promises that every game makes, checked one position at a time."""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from numbers import Integral, Real
from typing import Any

from plywise.checks.report import Mistake
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.core.values import duplicate, freeze
from plywise.evaluators.weights import feature_pairs, flatten

MOST_MOVES = 100_000


def ask(state: Game, hook: str, *arguments: Any, read: Callable[[Any], Any] = lambda x: x) -> Any:
    """Call a hook twice: it must answer the same both times, and leave the position alone."""
    subject = state.copy()
    first, second = (duplicate(read(getattr(subject, hook)(*arguments))) for _ in range(2))
    if subject != state:
        changed = _differing_field(state, subject)
        raise Mistake("impure", f"{hook}() changed the field `{changed}`; only play() may do that.")
    if freeze(first) != freeze(second) and repr(first) != repr(second):  # NaN differs from itself.
        raise Mistake(
            "unstable",
            f"{hook}() gave {_brief(first)} and then {_brief(second)} for one position. "
            "It must depend on the fields alone.",
        )
    return first


def ask_for_list(state: Game, hook: str) -> list[Any]:
    """As `ask`, for a hook that yields or returns several things."""

    def read(answer: Any) -> list[Any]:
        if not isinstance(answer, Iterable):
            raise Mistake("moves", f"{hook}() gave {answer!r}. It must yield or return a list.")
        items = list(islice(answer, MOST_MOVES + 1))
        if len(items) > MOST_MOVES:
            raise Mistake("moves", f"{hook}() gave more than {MOST_MOVES:,} moves.")
        return items

    items: list[Any] = ask(state, hook, read=read)
    return items


def inspect_position(state: Game) -> tuple[list[Any], Any]:
    """The legal moves, and the utility if there are none, after checking every answer."""
    utility = ask(state, "outcome")
    if utility is not None:
        _check_scores(state, "outcome", utility)
        return [], utility
    _check_player(state)
    legal = _chance_moves(state) if state.player == CHANCE else ask_for_list(state, "moves")
    if not legal:
        if not hasattr(state, "stuck"):
            raise Mistake(
                "no-moves",
                "There are no legal moves, yet outcome() is None. "
                "Offer a pass, end the game in outcome(), or define stuck().",
            )
        utility = ask(state, "stuck")
        _check_scores(state, "stuck", utility)
        return [], utility
    _check_distinct(legal)
    if offers(type(state), "evaluate"):
        _check_scores(state, "evaluate", ask(state, "evaluate"))
    if offers(type(state), "features"):
        _check_features(state)
    return legal, None


def check_weights(game: type[Game]) -> None:
    if hasattr(game, "features"):
        try:
            flatten(game)
        except RulesError as error:
            raise Mistake("weights", str(error)) from None


def feature_calls(state: Game) -> list[tuple[int, ...]]:
    """The arguments of each call to `features` that an estimate takes."""
    return [(player,) for player in range(state.players)] if state.players > 2 else [()]


def listed_features(answer: Any) -> tuple[Any, ...]:
    """The answer of `features`, with each table as a list of pairs."""
    return tuple(list(map(tuple, item)) if isinstance(item, Iterable) else item for item in answer)


def checked_play(state: Game, move: Any) -> Game:
    """The position after a move, which must be the same each time."""
    child, twin = state.copy(), state.copy()
    returned: Any = child.play(duplicate(move))  # type: ignore[func-returns-value]
    if isinstance(returned, Game) and returned is not child:
        raise Mistake("play", "play() returned a new position. It must change `self` instead.")
    if hasattr(returned, "__next__"):
        raise Mistake("play", "play() has a `yield` in it, so calling it does nothing.")
    twin.play(duplicate(move))
    if child != twin:
        raise Mistake(
            "unstable",
            f"play({move!r}) left `{_differing_field(child, twin)}` different on a second try. "
            "For dice, set player to CHANCE and define chances().",
        )
    return child


def score_for_first(utility: Any) -> float:
    """Player 0's part of a utility or an estimate."""
    return float(utility[0] if isinstance(utility, tuple | list) else utility)


def _check_features(state: Game) -> None:
    for arguments in feature_calls(state):
        try:
            feature_pairs(state.copy(), *arguments)
        except RulesError as error:
            if error.__cause__:
                raise
            raise Mistake("features", str(error)) from None
        ask(state, "features", *arguments, read=listed_features)


def _check_player(state: Game) -> None:
    player: Any = state.player
    if player == CHANCE and not hasattr(state, "chances"):
        raise Mistake(
            "player",
            "player is -1, which means CHANCE, but there is no chances(). "
            f"Players are numbered 0 to {state.players - 1}.",
        )
    if not isinstance(player, Integral) or not CHANCE <= int(player) < state.players:
        raise Mistake(
            "player", f"player is {player!r}, but players are numbered 0 to {state.players - 1}."
        )


def _check_scores(state: Game, hook: str, scores: Any) -> None:
    several = isinstance(scores, tuple | list)
    numbers = list(scores) if several else [scores]
    if scores is False and hook == "outcome" and state.players == 2:
        advice = "Give None while the game goes on, and then a number: +1, 0 or -1 for player 0."
    elif not all(isinstance(number, Real) and math.isfinite(number) for number in numbers):
        advice = "A score must be a finite number."
    elif len(numbers) != state.players and (several or state.players > 2):
        advice = f"It must give one number for each of the {state.players} players."
    elif len(numbers) == 2 and sum(numbers) and offers(type(state), "zero_sum"):
        advice = "The game declares zero_sum, so the two numbers must cancel."
    else:
        return
    raise Mistake(hook, f"{hook}() gave {_brief(scores)}. {advice}")


def _chance_moves(state: Game) -> list[Any]:
    pairs = ask_for_list(state, "chances")
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[1], Real)):
            raise Mistake("chances", f"chances() gave {pair!r}, not a (move, probability) pair.")
    odds = [probability for _, probability in pairs]
    if not math.isclose(sum(odds), 1, abs_tol=1e-6) or min(odds) < 0:
        raise Mistake(
            "chances",
            f"chances() gave the probabilities {_brief(odds)}. "
            "They must add up to 1, and none may be negative.",
        )
    # One outcome may be listed twice, as the sum of two dice is.
    return list({freeze(move): move for move, chance in pairs if chance}.values())


def _check_distinct(legal: list[Any]) -> None:
    seen = set()
    for move in legal:
        if freeze(move) in seen:
            raise Mistake("duplicate-move", f"moves() gave {move!r} twice.")
        seen.add(freeze(move))


def _differing_field(one: Game, other: Game) -> str:
    return next(
        name for name in one._fields if freeze(getattr(one, name)) != freeze(getattr(other, name))
    )


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:76]} ..."
