"""Who plays in a match: an algorithm with options, `random`, a function, or a program."""

import inspect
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
from plywise.core.limits import Limits, amount
from plywise.core.simultaneous import Sequenced
from plywise.engine.engine import Engine
from plywise.engine.options import ALGORITHM_NAMES, OPTIONS, Options
from plywise.engine.plan import plan_search
from plywise.evaluators.choice import evaluator_for
from plywise.evaluators.naming import OWN
from plywise.evaluators.network.file import check_fits
from plywise.evaluators.weights import flatten, unflatten
from plywise.evaluators.weights_file import read_weights
from plywise.games.files import function_in_file
from plywise.games.registry import is_go
from plywise.notation.literals import (
    check_size,
    parse_assignments,
    plain,
    split_outside_brackets,
    unquoted,
)
from plywise.notation.positions import format_position
from plywise.parallel.sources import code_digest
from plywise.runtime.profile import profile_of
from plywise.system.extras import require

RANDOM, FUNCTION, UCI, GTP = "random", "function", "uci", "gtp"
USUAL_SECONDS = 0.1
"""For each move of an engine that has no limit."""
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

_LIMITS = ("time", "depth", "nodes", "clock", "level", "cutoff")
_TYPES_IN_TEXT = {
    name: option.typed_as
    for name, option in OPTIONS.items()
    if option.typed_as and name != "algorithm"
} | {"clock": str, "name": str}
_OUTSIDE_NUMBERS = ("time", "depth", "nodes", "timeout")
_OUTSIDE_TEXTS = ("cmd", "clock", "name")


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
    """An algorithm with `Engine`'s options, `random`, a function, or a protocol and a command."""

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

    def engine_options(self) -> dict[str, Any]:
        options = {name: value for name, value in self.options.items() if name != "clock"}
        return options | {"algorithm": self.name}

    def samples(self, game: type[Game]) -> bool:
        """Whether an engine draws random numbers as it searches, and so needs a seed to repeat."""
        return plan_search(profile_of(game), Options.of(self.engine_options())).samples

    def threads(self) -> int:
        """How many cores it keeps busy."""
        settings = {name.lower(): text for name, text in self.options.get("settings", {}).items()}
        count = str(self.options.get("threads") or settings.get("threads"))
        return max(1, int(float(count))) if re.fullmatch(r"[0-9]{1,9}(\.0)?", count) else 1

    def description(self) -> dict[str, Any]:
        """All that decides how a prepared player plays, as JSON."""
        return {"kind": self.name} | {
            name: _describe(value)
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
            rules = game.rules if issubclass(game, Sequenced) else game
            if hasattr(game, "observe") and not takes_a_view(options[FUNCTION]):
                problem = f"would see what {game.__name__} hides"
                problem = problem if hasattr(rules, "observe") else "cannot tell whose move it is"
                raise PlywiseError(
                    f"A function of the position {problem}. Give it two parameters: the player's "
                    "observation and the legal moves."
                )
            return {name: options[name] for name in (FUNCTION, "time", "clock") if name in options}
        if self.name == GTP:
            return _checked_gtp(game, given, options)
        if options.get("evaluate") == OWN:
            del options["evaluate"]
        if not any(name in options for name in _LIMITS):
            options["time"] = USUAL_SECONDS
        if self.name == UCI:
            return _checked_uci(game, options)
        if options.get("ponder") or "among" in options:
            raise PlywiseError("ponder and among are for one search, not for a whole game.")
        checked = Options.of(replace(self, options=options).engine_options())
        if isinstance(options.get("weights"), str | os.PathLike):
            options["weights"] = read_weights(options["weights"], game)
        if checked.network:
            check_fits(checked.network, game)
            options["network"] = checked.network
        if checked.endgames:
            checked.endgames.check_fits(game)
        evaluator_for(game, checked.evaluate)
        if "weights" in options:
            options["weights"] = unflatten(game, flatten(game, options["weights"]))
        return options


def takes_a_view(function: Callable[..., Any]) -> bool:
    """Whether it needs an observation and the legal moves, and not just a position."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A built-in need not say.
        return False
    placed = (p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD))
    return sum(parameter.default is parameter.empty for parameter in placed) == 2


def _checked_uci(game: type[Game], options: dict[str, Any]) -> dict[str, Any]:
    try:
        require("chess", "chess").Board(format_position(game()))
    except ValueError:
        raise PlywiseError(f"A UCI engine plays chess, not {game.__name__}.") from None
    return _checked_outside(options)


def _checked_gtp(
    game: type[Game], given: dict[str, Any], options: dict[str, Any]
) -> dict[str, Any]:
    """With no time of its own or the match's, it thinks for as long as its level takes."""
    if not is_go(game):
        raise PlywiseError(f"A GTP engine plays Go, not {game.__name__}.")
    if "depth" in given or "nodes" in given:
        raise PlywiseError("GTP cannot limit depth or nodes. Use the engine's own arguments.")
    return _checked_outside({key: options[key] for key in options if key not in ("depth", "nodes")})


def _checked_outside(options: dict[str, Any]) -> dict[str, Any]:
    Limits(options.get("time"), options.get("depth"), options.get("nodes"))
    for name in "time", "timeout":
        if name in options and not amount(name, options[name], "seconds") < math.inf:
            raise PlywiseError(f"{name} must be finite.")
    return {name: value for name, value in options.items() if name != "compiled"}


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
    """The player that text such as `pvs:depth=3,weights=w.json` or `uci:stockfish` names."""
    check_size(text)
    text = unquoted(plain(text))
    if found := re.fullmatch(r"(.+\.py)::(\w+)", text):
        return Player(FUNCTION, {FUNCTION: function_in_file(found[1], found[2])}, text)
    name, _, rest = text.partition(":")
    name, kinds = re.sub(r"[-_\s]", "", name.lower()), [*ALGORITHM_NAMES, RANDOM, UCI, GTP]
    if name not in kinds:
        raise PlywiseError(
            f"There is no player {text!r}.{_suggestion(name, kinds)} Give one of "
            f"{', '.join(kinds)}, and then any options, as in pvs:depth=3. "
            "An outside engine is uci:COMMAND or gtp:COMMAND, and a function FILE.py::NAME."
        )
    try:
        options = _outside_options(rest) if name in (UCI, GTP) else _engine_options(rest)
    except PlywiseError as error:
        raise PlywiseError(f"Player {text}: {error}") from None
    label = options.pop("name", text)
    return Player(name, options, label)


def _outside_options(text: str) -> dict[str, Any]:
    """`COMMAND,name=value,...`. Names that are not ours go in `settings`, for the engine itself."""
    parts = split_outside_brackets(text, r",(?=[^,=]+=|\s*$)")
    if parts and not any(re.match(r"cmd\s*=", part, re.IGNORECASE) for part in parts):
        parts[0] = f"cmd={parts[0]}"
    options: dict[str, Any] = {}
    settings: dict[str, str] = {}
    for part in parts:
        name, equals, value = (piece.strip() for piece in part.partition("="))
        key = name.lower()
        if not equals:
            raise PlywiseError(f"Expected name=value, but found {part!r}.")
        if key in options or key in map(str.lower, settings):
            raise PlywiseError(f"{name} is given twice.")
        if key in _OUTSIDE_NUMBERS:
            options[key] = _number(key, value)
        elif key in _OUTSIDE_TEXTS:
            options[key] = unquoted(value)
        else:
            settings[name.removeprefix("option.")] = unquoted(value)
    if not options.get("cmd"):
        raise PlywiseError("It needs a command, as in uci:stockfish or gtp:gnugo --mode gtp.")
    return options | {"settings": settings}


def _engine_options(text: str) -> dict[str, Any]:
    options = {}
    for name, value in parse_assignments(text).items():
        if name.lower() in options:
            raise PlywiseError(f"{name} is given twice.")
        options[name.lower()] = _option(name.lower(), value)
    return options


def _option(name: str, text: str) -> Any:
    known = list(_TYPES_IN_TEXT)
    if name not in known:
        raise PlywiseError(
            f"There is no option {name!r}.{_suggestion(name, known)} "
            f"The options are: {', '.join(known)}."
        )
    if _TYPES_IN_TEXT[name] is str:
        return unquoted(text)
    if _TYPES_IN_TEXT[name] is bool:
        if text.lower() not in TRUTHS:
            raise PlywiseError(f"{name} must be true or false, not {text!r}.")
        return TRUTHS[text.lower()]
    return _number(name, text)


def _number(name: str, text: str) -> float:
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            continue
    raise PlywiseError(f"{name} must be a number, not {text!r}.")


def _suggestion(text: str, choices: list[str]) -> str:
    return "".join(f" Did you mean {close}?" for close in get_close_matches(text, choices, n=1))


def _describe(value: Any) -> Any:
    """An option's value as JSON."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    if not callable(value):
        return value if isinstance(value, str | Real | list | tuple | dict) else repr(value)
    definition = value if hasattr(value, "__qualname__") else type(value)
    return f"{definition.__qualname__}, digest {code_digest([definition])}"
