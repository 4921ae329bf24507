"""easyAI's games. Its players 1 and 2 are ours 0 and 1.

`unmake_move` and `ttentry` are never used: a mistake in either would spoil a search silently, and
several of easyAI's own `ttentry`s leave out whose turn it is.
"""

import copy
import math
from collections.abc import Iterable
from numbers import Number
from typing import Any, ClassVar, Final

from plywise.adapters import source
from plywise.adapters.compiled import fastest_crossing
from plywise.adapters.library import Library, Native, Node
from plywise.adapters.objects import (
    Contents,
    Memo,
    attributes_of,
    copied,
    fill,
    is_plain,
    is_record,
    name_of_owners,
    shell,
)
from plywise.adapters.surroundings import Surroundings, names_assigned, reach_of
from plywise.compiler import inline
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Crossing
from plywise.runtime.utility_range import possible_returns

_VAST: Final = 1e15  # in place of an infinite score, which could not be averaged
_HOOKS: Final = (
    *("possible_moves", "make_move", "switch_player", "is_over", "scoring", "lose", "win"),
    "utility_range",
)
_HAS_NO_MOVE: Final = frozenset(
    form.format("self.possible_moves()")
    for form in ("{} == []", "not {}", "len({}) == 0", "not len({})")
)


def adapt(game: Any, may_compile: bool) -> Crossing:
    return fastest_crossing(EasyAI(game), game, may_compile)


class NativeEasyAI(Native):
    rules: ClassVar[type]
    turn: ClassVar[str]
    counts_moves: ClassVar[bool]
    switches: ClassVar[bool]
    verdicts: ClassVar[tuple[bool, bool, bool]]

    def moves(self) -> Any:
        return self.subject.possible_moves()

    def play(self, move: Any) -> None:
        self.subject.make_move(move)
        _end_turn(self.subject, self.turn, self.switches, self.counts_moves)
        self.player = getattr(self.subject, self.turn) - 1

    def outcome(self) -> float | None:
        if not self.subject.is_over():
            return None
        utility = _utility(self.subject, *self.verdicts)
        return -utility if self.player and utility else utility

    def score(self) -> float:
        score = _bounded(self.subject.scoring())
        return -score if self.player else score


@inline
def _end_turn(game: Any, turn: str, switches: bool, counts_moves: bool) -> None:
    if switches:
        game.switch_player()
    else:
        setattr(game, turn, 3 - getattr(game, turn))
    if counts_moves and hasattr(game, "nmove"):
        game.nmove += 1


@inline
def _utility(game: Any, has_scoring: bool, has_lose: bool, has_win: bool) -> float:
    """For the player to move in a finished game."""
    if has_scoring and (score := _bounded(game.scoring())):
        return score
    return -1.0 if has_lose and game.lose() else 1.0 if has_win and game.win() else 0.0


class EasyAI(Library):
    """A subject is a game object. Keys cover all of it, so games of any size share a library."""

    player_names = ("Player 1", "Player 2")

    def __init__(self, game: Any) -> None:
        super().__init__()
        self.name = type(game).__name__
        self.has_estimate = hasattr(game, "scoring")
        self._kind = type(game)
        self._given = game
        # Before version 2 it was `nplayer`.
        is_old = hasattr(type(game), "nopponent") or not hasattr(game, "current_player")
        self._turn = "nplayer" if is_old else "current_player"
        if not hasattr(game, self._turn):
            raise PlywiseError(f"{self.name} must set current_player to 1 or 2, as easyAI needs.")

        with running_rules():
            self._constants = self._tables(game)
            rules = reach_of(game, _HOOKS, self._private(game))
        reads_count = "nmove" in rules.names
        # easyAI's `play` counts the moves. Were that in every key, little would ever transpose.
        self._ignored = {"ai_move"} if reads_count else {"ai_move", "nmove"}
        self._counts_moves = reads_count and "nmove" not in names_assigned(rules)

        self._switches = hasattr(game, "switch_player") and (
            self._turn == "current_player" or hasattr(type(game), "nopponent")
        )
        self._verdicts = self.has_estimate, *(_takes_no_argument(game, n) for n in ("lose", "win"))
        self._names_used = rules.names
        members = source.class_members(game)
        test = source.sole_expression(members.get("is_over"))
        if test in ("self.lose()", "self.win()"):
            verdict = test.removeprefix("self.").removesuffix("()")
            test = source.sole_expression(members.get(verdict))
        self._ends_when_stuck = test in _HAS_NO_MOVE
        self._declared = source.promise(game, "utility_range")
        self.utility_range = self._declared or self._range(game)

    def adopt(self, given: Any) -> Any:
        declared = source.promise(given, "utility_range")
        if type(given) is not self._kind or declared != self._declared:
            return None
        if any(getattr(given, name, None) is not table for name, table in self._constants.items()):
            return None
        self._given = given
        return self._private(given)

    def surroundings_of(self, game: Any) -> Surroundings:
        return Surroundings(game, game, _HOOKS, self._constants)

    def key(self, game: Any) -> int:
        return name_of_owners([game, *_players(game)], self._ignored, self._constants.values())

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
        _end_turn(child, self._turn, self._switches, self._counts_moves)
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
        is_over = not node.codes() if self._ends_when_stuck else game.is_over()
        if not is_over:
            return None
        if not any(self._verdicts):
            raise RulesError(f"{self.name} needs scoring(), lose() or win(), to say who has won.")
        utility = _utility(game, *self._verdicts)
        return -utility if node.player and utility else utility

    def native_form(self) -> tuple[type[Native], dict[str, Any]] | None:
        constants = {
            "rules": self._kind,
            "turn": self._turn,
            "counts_moves": self._counts_moves,
            "switches": self._switches,
            "verdicts": self._verdicts,
            "player_names": self.player_names,
            "utility_range": self.utility_range,
        }
        return (NativeEasyAI, constants) if any(self._verdicts) else None

    def tables(self) -> tuple[Any, ...]:
        return tuple(self._constants.values())

    def pared(self, game: Any) -> Any:
        for owner in [game, *_players(game)]:
            for name in self._ignored | {"players", "name", "move"} - self._names_used:
                getattr(owner, "__dict__", {}).pop(name, None)
        for player in _players(game):
            player.AI_algo = None  # With nothing else, it would have no layout.
        return game

    def estimate(self, game: Any) -> float:
        score = _bounded(game.scoring())
        return -score if self.mover(game) else score

    def shown(self, game: Any) -> Any:
        players = [attributes_of(player) for player in _players(game)]
        return _copy(game, attributes_of(game), players, self._shared())

    def describe(self, game: Any) -> str:
        left_out = {"players", *self._constants}
        fields = {name: v for name, v in attributes_of(game).items() if name not in left_out}
        for number, player in enumerate(_players(game), 1):
            for name, value in attributes_of(player).items():
                if name not in ("AI_algo", "name", "move"):
                    fields[f"{name} {number}"] = value
        texts = {name: str(value) for name, value in fields.items()}
        return "\n".join(n + (":\n" if "\n" in t else ": ") + t for n, t in texts.items())

    def _private(self, game: Any) -> Any:
        return _copy(game, _attributes(game), _brainless(game), self._shared())

    def _shared(self) -> Memo:
        return {id(table): table for table in self._constants.values()}

    def _tables(self, game: Any) -> dict[str, Any]:
        """The attributes that all positions can share, since copying a table for each is slow.

        Like any other surroundings they are watched, in case the rules change one after all.
        """
        attributes, own, twin = _attributes(game), attributes_of(game), _own_copy(game)
        contents = {
            name: Contents(value)
            for name, value in attributes.items()
            if name != "players" and not isinstance(value, Number | str | None)
        }
        objects = [seen.value for seen in contents.values() if not seen.is_plain]
        moved = reach_of(game, ["make_move"], _brainless(game), objects).names
        tables = {}
        for name, seen in contents.items():
            is_shared = name not in own or getattr(twin, name, None) is own[name]
            is_idle_data = name not in moved and seen.is_plain
            if (is_shared and seen.is_large) or (is_idle_data and (is_shared or seen.is_large)):
                tables[name] = attributes[name]
        # A table may still change through a part of it that another attribute holds.
        memo = {id(table): table for table in tables.values()}
        _copy(game, attributes, _brainless(game), memo)
        parts = memo.keys() - map(id, tables.values())
        return {n: v for n, v in tables.items() if parts.isdisjoint(contents[n].memo.copy())}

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
    return name == "AI_algo" or type(value).__module__.startswith(("easyAI.AI", "plywise.engine"))


def _brainless(game: Any) -> list[dict[str, Any]]:
    """What each player holds of the position."""
    return [
        {name: None if _is_brain(name, value) else value for name, value in held.items()}
        for held in map(attributes_of, _players(game))
    ]


def _attributes(game: Any) -> dict[str, Any]:
    """With the containers on its class, in which state would be changed for the caller too."""
    members = source.class_members(game).items()
    shared = {n: v for n, v in members if hasattr(type(v), "__setitem__") and n.islower()}
    return shared | attributes_of(game)


def _own_copy(game: Any) -> Any:
    """A copy made the game's own way, if it has one. That shows what its author means to share."""
    method = getattr(type(game), "copy", None)
    if method is not None and not method.__module__.startswith("easyAI"):
        return game.copy()
    return copy.deepcopy(game) if hasattr(game, "__deepcopy__") else None


def _copy(game: Any, attributes: dict[str, Any], held: list[dict[str, Any]], memo: Memo) -> Any:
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
