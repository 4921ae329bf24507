"""An estimate as a weighted sum of features.

A game's `weights` maps each name to a number or to a table, which is a list of numbers. Its
`features()` gives one entry a name, in that order: a number, or for a table the `(index, amount)`
pairs that are present. Laid end to end, the weights make one flat vector.

The sum is player 0's estimate. With more than two players that does not tell all, so there each
has the sum of `features(player)`, with the same weights.
"""

import inspect
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from numbers import Real
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.inheritance import own_estimate

Weights = Mapping[str, Any]
"""Each name's number, or its list of numbers."""

_MOST_PAIRS = 1_000_000


def is_weighted(game: type[Game]) -> bool:
    """Whether a game's own estimate is its features."""
    return own_estimate(game) == "features"


def layout(game: type[Game]) -> dict[str, int | None]:
    """The length of each table, and None for each plain number, in the order of the features."""
    own = getattr(game, "weights", None)
    if not hasattr(game, "features"):
        raise PlywiseError(f"{game.__name__} takes no weights: it needs `weights` and features().")
    if not isinstance(own, Mapping) or not all(isinstance(name, str) for name in own):
        raise RulesError(
            f"{game.__name__} has features(), so it needs a dict `weights` of name to weight."
        )
    return {name: len(weight) if _is_table(weight) else None for name, weight in own.items()}


def flatten(game: type[Game], weights: Weights | None = None) -> tuple[float, ...]:
    """Checked weights as one vector, in the game's order. None stands for the game's own."""
    sizes = layout(game)
    if weights is None:
        try:
            return flatten(game, game.weights)
        except PlywiseError as error:
            raise RulesError(f"{game.__name__}.weights: {error}") from None
    if not isinstance(weights, Mapping):
        raise PlywiseError(f"weights must be a dict of name to weight, not {_brief(weights)}.")
    for name in weights:
        if name not in sizes:
            raise PlywiseError(
                f"{game.__name__} has no feature {name!r}. It has: {', '.join(sizes)}."
            )
    vector: list[float] = []
    for name, size in sizes.items():
        if name not in weights:
            raise PlywiseError(f"The weight of {name!r} is missing.")
        if size is None:
            vector.append(_finite(weights[name], name))
        else:
            vector += _table(weights[name], name, size)
    return tuple(vector)


def unflatten(game: type[Game], vector: Iterable[float]) -> dict[str, Any]:
    """The weights that a vector stands for."""
    numbers, sizes = [float(number) for number in vector], layout(game)
    wanted = sum(1 if size is None else size for size in sizes.values())
    if len(numbers) != wanted:
        raise PlywiseError(f"{game.__name__} has {wanted} weights, not {len(numbers)}.")
    rest = iter(numbers)
    return {
        name: next(rest) if size is None else list(islice(rest, size))
        for name, size in sizes.items()
    }


def feature_pairs(state: Game, player: int = 0) -> list[tuple[int, float]]:
    """A position's features as `(place in the vector, amount)`. A place may come up twice."""
    return [(place, amount) for _, place, amount in _read_features(state, player)]


def terms(state: Game, weights: Weights | None = None) -> dict[str, float]:
    """What each name adds to the estimate for player 0."""
    vector = flatten(type(state), weights)
    shares = dict.fromkeys(state.weights, 0.0)
    for name, place, amount in _read_features(state, 0):
        shares[name] += vector[place] * amount
    return shares


def _read_features(state: Game, player: int) -> list[tuple[str, int, float]]:
    sizes, found, start = layout(type(state)), [], 0
    arguments = (player,) * (state.players > 2)
    _check_signature(state, arguments)
    with running_rules(state):
        answer = state.features(*arguments)
        if isinstance(answer, Mapping) or not isinstance(answer, Iterable):
            raise _breach(f"{_brief(answer)}. It must give one entry a weight, in their order")
        entries = iter(answer)
        # A table is read before the next entry is made: it may be a generator that shares state.
        count = 0
        for (name, size), entry in zip(sizes.items(), entries):
            if size is None:
                found.append((name, start, _amount(entry, name)))
            else:
                found += [(name, start + i, amount) for i, amount in _pairs(entry, name, size)]
            start += 1 if size is None else size
            count += 1
        count += sum(1 for _ in islice(entries, _MOST_PAIRS))
    if count != len(sizes):
        raise _breach(f"{count} numbers for {len(sizes)} weights ({', '.join(sizes)})")
    return found


def _check_signature(state: Game, arguments: tuple[int, ...]) -> None:
    try:
        inspect.signature(state.features).bind(*arguments)
    except TypeError:
        raise RulesError(
            f"With {state.players} players each needs an estimate, so write "
            "`def features(self, player)`, and count from that player's side."
            if arguments
            else "With one or two players, write `def features(self)`, from player 0's side."
        ) from None


def _pairs(entry: Any, name: str, size: int) -> Iterator[tuple[int, float]]:
    if not isinstance(entry, Iterable):
        raise _breach(f"{_brief(entry)} for the table {name!r}, which needs (index, amount) pairs")
    for count, pair in enumerate(entry):
        if count == _MOST_PAIRS:
            raise _breach(f"pairs without end for the table {name!r}")
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise _breach(f"{_brief(pair)} in the table {name!r}, not an (index, amount) pair")
        index, amount = pair
        if not hasattr(index, "__index__") or not 0 <= index < size:
            raise _breach(
                f"the index {index!r} for the table {name!r}, which runs from 0 to {size - 1}"
            )
        yield int(index), _amount(amount, name)


def _amount(value: Any, name: str) -> float:
    if not hasattr(value, "__float__") or _is_table(value) or not math.isfinite(value):
        shown = "NaN" if isinstance(value, float) and math.isnan(value) else _brief(value)
        raise _breach(f"{shown} for {name!r}, where a finite number is needed")
    return float(value)


def _breach(answer: str) -> RulesError:
    return RulesError(f"features() gave {answer}.")


def _is_table(weight: Any) -> bool:
    return isinstance(weight, list | tuple) or getattr(weight, "ndim", 0) > 0


def _table(table: Any, name: str, size: int) -> Iterable[float]:
    if not _is_table(table) or len(table) != size:
        given = f"a list of {len(table)}" if _is_table(table) else _brief(table)
        raise PlywiseError(f"The table {name!r} must be a list of {size} numbers, not {given}.")
    # Every search checks its weights, so a large table of plain floats is passed whole.
    if set(map(type, table)) == {float} and math.isfinite(sum(table)):
        return list(table)
    return [_finite(weight, name, index) for index, weight in enumerate(table)]


def _finite(weight: Any, name: str, index: int | None = None) -> float:
    if isinstance(weight, float | Real) and not isinstance(weight, bool):
        try:
            if math.isfinite(weight):
                return float(weight)
        except OverflowError:
            weight = math.inf
    entry = repr(name) if index is None else f"{name!r}[{index}]"
    raise PlywiseError(f"The weight of {entry} must be a finite number, not {_brief(weight)}.")


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:56]} ..."
