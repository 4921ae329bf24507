"""easyAI's games. Its players 1 and 2 are ours 0 and 1.

`unmake_move` and `ttentry` are never used: a mistake in either would spoil a search silently, and
several of easyAI's own `ttentry`s leave out whose turn it is.
"""

import math
from collections.abc import Iterable
from typing import Any, Final

from plywise.adapters import source
from plywise.adapters.library import Library, Node
from plywise.adapters.objects import (
    Memo,
    attributes_of,
    copied,
    fill,
    is_plain,
    is_record,
    name_of,
    name_of_owners,
    shell,
)
from plywise.adapters.own_code import crossing
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Crossing
from plywise.search.utilities import possible_returns

_VAST: Final = 1e15  # in place of an infinite score, which could not be averaged
_NOT_RULES: Final = frozenset({"play", "show"})
_HAS_NO_MOVE: Final = frozenset(
    form.format("self.possible_moves()")
    for form in ("{} == []", "not {}", "len({}) == 0", "not len({})")
)


def adapt(game: Any) -> Crossing:
    return crossing(EasyAI(game), game)


class EasyAI(Library):
    """A subject is a game object. Keys cover all of it, so games of any size share a library."""

    player_names = ("Player 1", "Player 2")

    def __init__(self, game: Any) -> None:
        super().__init__()
        self.name = type(game).__name__
        self.has_estimate = hasattr(game, "scoring")
        self._kind = type(game)
        self._members = source.class_members(game)
        self._rules_name = name_of(self._members)
        self._given = game
        # Before version 2 it was `nplayer`.
        is_old = hasattr(type(game), "nopponent") or not hasattr(game, "current_player")
        self._turn = "nplayer" if is_old else "current_player"
        if not hasattr(game, self._turn):
            raise PlywiseError(f"{self.name} must set current_player to 1 or 2, as easyAI needs.")

        rules = [m for name, m in self._members.items() if name not in _NOT_RULES]
        steps = source.instructions(getattr(member, "fget", member) for member in rules)
        uses = {step.opname for step in steps if step.argval == "nmove"}
        # easyAI's `play` counts the moves. Were that in every key, little would ever transpose.
        self._ignored = {"ai_move"} if uses else {"ai_move", "nmove"}
        self._counts_moves = bool(uses) and "STORE_ATTR" not in uses

        test = source.sole_expression(self._members.get("is_over"))
        if test in ("self.lose()", "self.win()"):
            test = source.sole_expression(self._members.get(test[5:-2]))
        self._ends_when_stuck = test in _HAS_NO_MOVE
        self.utility_range = getattr(game, "utility_range", None) or self._range(game)

    def adopt(self, given: Any) -> Any:
        # easyAI's own examples set methods on a class after it is made.
        if (
            type(given) is not self._kind
            or name_of(source.class_members(given)) != self._rules_name
        ):
            return None
        self._given = given
        # State that is kept on the class would be changed for the caller too.
        shared = {
            name: value
            for name, value in self._members.items()
            if hasattr(type(value), "__setitem__") and name.islower()
        }
        players = [
            {name: None if _is_brain(name, value) else value for name, value in held.items()}
            for held in map(attributes_of, _players(given))
        ]
        return _copy(given, shared | attributes_of(given), players)

    def key(self, game: Any) -> int:
        return name_of_owners([game, *_players(game)], self._ignored)

    def mover(self, game: Any) -> int:
        if (number := getattr(game, self._turn)) not in (1, 2):
            raise RulesError(f"{self.name}.{self._turn} must be 1 or 2, not {number!r}.")
        return int(number) - 1

    def moves(self, game: Any) -> Iterable[Any]:
        return game.possible_moves()  # type: ignore[no-any-return]

    def after(self, game: Any, move: Any, place: int) -> Any:
        child = self.shown(game)
        # A move that holds a piece must hold the copy's own.
        child.make_move(copied(move, {}) if is_plain(move) else [*child.possible_moves()][place])
        if hasattr(child, "switch_player") and (
            self._turn == "current_player" or hasattr(type(child), "nopponent")
        ):
            child.switch_player()
        else:
            setattr(child, self._turn, 3 - getattr(child, self._turn))
        if self._counts_moves and hasattr(child, "nmove"):
            child.nmove += 1
        return child

    def move(self, code: int) -> Any:
        """A move that holds a piece is of no use to the caller unless the piece is their own."""
        if is_plain(move := super().move(code)):
            return move
        with running_rules():
            theirs = enumerate(self._given.possible_moves())
            return next((own for place, own in theirs if self.code(own, place) == code), move)

    def outcome(self, node: Node) -> float | None:
        game = node.subject
        if node.codes() if self._ends_when_stuck else not game.is_over():
            return None
        verdicts = [name for name in ("lose", "win") if _takes_no_argument(game, name)]
        if not (self.has_estimate or verdicts):
            raise RulesError(f"{self.name} needs scoring(), lose() or win(), to say who has won.")
        if self.has_estimate and (score := self.estimate(game)):
            return score
        verdict = next((name for name in verdicts if getattr(game, name)()), None)
        return 0 if verdict is None else 1 if (verdict == "win") == (node.player == 0) else -1

    def estimate(self, game: Any) -> float:
        score = _bounded(game.scoring())
        return -score if self.mover(game) else score

    def shown(self, game: Any) -> Any:
        return _copy(game, attributes_of(game), [attributes_of(p) for p in _players(game)])

    def describe(self, game: Any) -> str:
        fields = {name: v for name, v in attributes_of(game).items() if name != "players"}
        for number, player in enumerate(_players(game), 1):
            for name, value in attributes_of(player).items():
                if name not in ("AI_algo", "name", "move"):
                    fields[f"{name} {number}"] = value
        texts = {name: str(value) for name, value in fields.items()}
        return "\n".join(n + (":\n" if "\n" in t else ": ") + t for n, t in texts.items())

    def _range(self, game: Any) -> tuple[float, float]:
        """A win is proven only if no greater one is possible, which the source often shows."""
        scores = possible_returns(game, "scoring") if self.has_estimate else []
        if scores is None or "scoring" in attributes_of(game):
            return -math.inf, math.inf
        most = max([1, *(abs(_bounded(score)) for score in scores)])
        return -most, most


def _players(game: Any) -> list[Any]:
    """The player objects, which may hold part of the position. Placeholders hold none."""
    players = getattr(game, "players", None)
    if isinstance(players, list | tuple) and all(is_record(player) for player in players):
        return list(players)
    return []


def _is_brain(name: str, value: object) -> bool:
    """Whether a player's attribute is what chooses its moves, with tables of any size."""
    return name == "AI_algo" or type(value).__module__.startswith(("easyAI.AI", "plywise.search"))


def _copy(game: Any, attributes: dict[str, Any], held: list[dict[str, Any]]) -> Any:
    memo: Memo = {}
    twin = shell(game, memo)
    twins = [memo.get(id(player)) or shell(player, memo) for player in _players(game)]
    for player, its_attributes in zip(twins, held):
        fill(player, its_attributes, memo)
    fill(twin, attributes, memo)
    return twin


def _takes_no_argument(game: Any, name: str) -> bool:
    method = getattr(game, name, None)
    if (code := getattr(method, "__code__", None)) is None:
        return callable(method)
    given = hasattr(method, "__self__") + len(getattr(method, "__defaults__", None) or ())
    return bool(code.co_argcount <= given)


def _bounded(score: Any) -> float:
    if math.isnan(value := float(score)):
        raise ValueError("scoring() gave NaN, which cannot be ranked")
    return math.copysign(_VAST, value) if math.isinf(value) else value
