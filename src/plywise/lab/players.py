"""Who plays in a match: an algorithm with options, `random`, or a function."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from numbers import Real
from typing import Any, NamedTuple, Self

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.literals import parse_assignments, plain
from plywise.core.weights import flatten, unflatten
from plywise.core.weights_file import read_weights
from plywise.lab.evaluations import OWN, estimator
from plywise.lab.sources import code_digest
from plywise.search import Engine
from plywise.search.options import ALGORITHMS, Keywords, Options

RANDOM, FUNCTION = "random", "function"
USUAL_SECONDS = 0.1
"""For each move of an engine that has no limit."""

_LIMITS = ("time", "depth", "nodes", "clock", "level", "cutoff")
_TEXT_OPTIONS = ("weights", "evaluate", "clock", "name")
_NOT_IN_TEXT = ("algorithm", "progress", "cutoff")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class TimeControl(NamedTuple):
    """Seconds for the game, and seconds added after each move."""

    base: float
    increment: float = 0.0

    @classmethod
    def of(cls, given: object) -> Self:
        """From `"5+0.05"`, `(5, 0.05)` or `5`."""
        parts: Any = given.split("+") if isinstance(given, str) else given
        try:
            control = cls(*map(float, [parts] if isinstance(parts, Real) else parts))
            if 0 < control.base < math.inf and 0 <= control.increment < math.inf:
                return control
        except (TypeError, ValueError):
            pass
        raise PlywiseError(
            f"clock is seconds for the game plus seconds a move, such as 5+0.05, not {given!r}."
        )


@dataclass(frozen=True)
class Player:
    """An algorithm or `random`, with `Engine`'s options and `clock`."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    label: str = ""
    """What reports call it."""

    def __str__(self) -> str:
        shown = [
            f"{name}={'...' if isinstance(value, Mapping) else getattr(value, '__name__', value)}"
            for name, value in self.options.items()
        ]
        return self.label or f"{self.name}:{','.join(shown)}".removesuffix(":")

    def prepared(self, game: type[Game], defaults: Mapping[str, Any]) -> "Player":
        """Checked against a game, with the match's defaults filled in and any weights file read."""
        try:
            given = {name: value for name, value in self.options.items() if value is not None}
            return replace(self, options=self._checked(game, given, defaults), label=str(self))
        except PlywiseError as error:
            raise PlywiseError(f"Player {self}: {error}") from None

    def engine_options(self, game: type[Game]) -> dict[str, Any]:
        options = {name: value for name, value in self.options.items() if name != "clock"}
        if isinstance(options.get("evaluate"), str):
            options["evaluate"] = estimator(game, options["evaluate"])
        return options | {"algorithm": self.name}

    def description(self) -> dict[str, Any]:
        """All that decides how a prepared player plays, as JSON."""
        return {"kind": self.name} | {
            name: _describe_function(value) if callable(value) else value
            for name, value in sorted(self.options.items())
            if name != "progress"
        }

    def _checked(
        self, game: type[Game], given: dict[str, Any], defaults: Mapping[str, Any]
    ) -> dict[str, Any]:
        if self.name == RANDOM:
            if given:
                raise PlywiseError("It takes no options.")
            return {}
        options = {**defaults, **given}
        if "clock" in options:
            options["clock"] = TimeControl.of(options["clock"])
        if self.name == FUNCTION:
            if hasattr(game, "observe"):
                raise PlywiseError(f"A function would see what {game.__name__} hides.")
            return {name: options[name] for name in (FUNCTION, "time", "clock") if name in options}
        if options.get("evaluate") == OWN:
            del options["evaluate"]
        if not any(name in options for name in _LIMITS):
            options["time"] = USUAL_SECONDS
        Options.of(replace(self, options=options).engine_options(game))
        if isinstance(options.get("weights"), str | os.PathLike):
            options["weights"] = read_weights(options["weights"], game)
        if "weights" in options:
            options["weights"] = unflatten(game, flatten(game, options["weights"]))
        return options


PlayerLike = Player | str | Callable[[Any], Any]


def as_player(given: PlayerLike) -> Player:
    """An `Engine` stands for its options. A function takes a position and gives a move."""
    if isinstance(given, Player):
        return given
    if isinstance(given, str):
        return parse_player(given)
    if type(given) is Engine:
        options: dict[str, Any] = dict(given._keywords)
        return Player(options.pop("algorithm", None) or "auto", options)
    if callable(given):
        return Player(FUNCTION, {FUNCTION: given}, getattr(given, "__name__", type(given).__name__))
    raise PlywiseError(
        f"A player is text such as 'pvs:depth=3', an Engine or a function, not {given!r}."
    )


def parse_player(text: str) -> Player:
    """The player that text such as `pvs:depth=3,weights=w.json` or `random` names."""
    text = plain(text)
    name, _, rest = text.partition(":")
    name, kinds = name.strip().lower(), [*ALGORITHMS, RANDOM]
    if name not in kinds:
        raise PlywiseError(
            f"There is no player {text!r}.{_suggestion(name, kinds)} Give one of "
            f"{', '.join(kinds)}, and then any options, as in pvs:depth=3."
        )
    try:
        assignments = parse_assignments(rest).items()
        options = {key.lower(): _option(key.lower(), value) for key, value in assignments}
    except PlywiseError as error:
        raise PlywiseError(f"Player {text}: {error}") from None
    label = options.pop("name", text)
    return Player(name, options, label)


def _option(name: str, text: str) -> Any:
    known = [key for key in Keywords.__annotations__ if key not in _NOT_IN_TEXT] + ["clock", "name"]
    if name not in known:
        raise PlywiseError(
            f"There is no option {name!r}.{_suggestion(name, known)} "
            f"The options are: {', '.join(known)}."
        )
    if name in _TEXT_OPTIONS:
        return text[1:-1] if re.fullmatch(r"""(["']).*\1""", text) else text
    if Keywords.__annotations__[name] is bool:
        if text.lower() not in _TRUTHS:
            raise PlywiseError(f"{name} must be true or false, not {text!r}.")
        return _TRUTHS[text.lower()]
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            continue
    raise PlywiseError(f"{name} must be a number, not {text!r}.")


def _suggestion(text: str, choices: list[str]) -> str:
    return "".join(f" Did you mean {close}?" for close in get_close_matches(text, choices, n=1))


def _describe_function(function: Any) -> str:
    definition = function if hasattr(function, "__qualname__") else type(function)
    return f"{definition.__qualname__}, digest {code_digest([definition])}"
