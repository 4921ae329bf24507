"""What samples show of a game's slices: which leads to which, and whether the hooks are sound."""

import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from plywise.algorithms.retrograde import graph
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.playing import after, broken, legal_moves, utilities_of
from plywise.core.values import freeze
from plywise.reflection.reach import Reach
from plywise.runtime.profile import profile_of

Slice = int | tuple[int, ...]

_SAMPLES = 24
_TRIES = 400


@dataclass
class Chart:
    """Of one slice."""

    size: int
    leads_to: set[Slice] = field(default_factory=set)
    moves: dict[Slice, float] = field(default_factory=dict)
    """About how many go to each slice."""
    examples: list[Game] = field(default_factory=list)


class Atlas:
    def __init__(self, start: Game, megabytes: float, done: Collection[Slice]) -> None:
        self.start, self.megabytes, self.done = start, megabytes, done
        self.charts: dict[Slice, Chart] = {}
        self._set_up: set[str] = set()
        """The fields that `set_endgame` has been seen to change."""
        self._played: dict[str, Game] = {}
        """Those that moves have, each with an example."""

    def name(self, slice: Slice) -> str:
        game = type(self.start)
        with running_rules(self.start):
            return str(game.format_slice(slice) if hasattr(game, "format_slice") else slice)

    def slice_of(self, state: Game) -> Slice | None:
        with running_rules(state):
            slice = state.endgame_slice()
        return None if slice is None else self._checked(slice, state)

    def include(self, slices: Iterable[Any]) -> None:
        """Add these, and all that they are seen to lead to. It stops at one that is too large."""
        with running_rules(self.start):
            waiting = [s for each in slices if self._admit(s := self._checked(each, self.start))]
        for slice in waiting:
            self._sample(slice)
            waiting += filter(self._admit, sorted(self.charts[slice].leads_to))
        self._check_fields()

    def add_move(self, parent: Game, child: Game) -> None:
        """A rare one, which the samples missed."""
        origin, target = self.slice_of(parent), self._destination(parent, child)
        assert origin is not None
        if target in self.charts[origin].leads_to:
            raise broken(_NO_SUCH_POSITION, child)
        self.charts[origin].leads_to.add(target)
        self.include([target])

    def below(self, slices: Iterable[Slice]) -> set[Slice]:
        """These and all that they lead to."""
        found = set(waiting := list(slices))
        for slice in waiting:
            waiting += (new := self.charts[slice].leads_to - found)
            found |= new
        return found

    def groups(self) -> list[list[Slice]]:
        """The slices still to build. Those that lead to each other are built together."""
        below = {slice: self.below([slice]) for slice in self.charts if slice not in self.done}
        groups: dict[frozenset[Slice], list[Slice]] = {}
        for slice in sorted(below, key=lambda slice: (len(below[slice]), slice)):
            groups.setdefault(frozenset(below[slice]), []).append(slice)
        return list(groups.values())

    def positions(self, group: Iterable[Slice]) -> int:
        return sum(self.charts[slice].size for slice in group)

    def moves(self, group: list[Slice]) -> int:
        return round(sum(self.charts[a].moves.get(b, 0) for a in group for b in group))

    def megabytes_for(self, group: list[Slice]) -> float:
        """With the tables that it reads, at about a byte a position."""
        needed = self.positions(group) * graph.BYTES_A_POSITION + self.positions(self.below(group))
        return (needed + self.moves(group) * graph.BYTES_A_MOVE) / 2**20

    def check_room(self, group: list[Slice], megabytes: float) -> None:
        size = f"The slice {self.name(group[0])} has {self.charts[group[0]].size:,} positions"
        if self.positions(group) > graph.MOST_POSITIONS or self.moves(group) > graph.MOST_MOVES:
            raise PlywiseError(f"{size}, which is too many. Build smaller endings.")
        if megabytes > self.megabytes:
            raise PlywiseError(
                f"{size}, and needs at least {megabytes:,.1f} MB of memory, but --memory is "
                f"{self.megabytes:,g} MB. Give more, or build smaller endings."
            )

    def _checked(self, slice: Any, state: Game) -> Slice:
        parts = slice if isinstance(slice, tuple) else (slice,)
        if not all(isinstance(part, int) for part in parts):
            raise broken(f"A slice is an integer or a tuple of integers, not {slice!r}", state)
        checked = tuple(map(int, slice)) if isinstance(slice, tuple) else int(slice)
        for other in list(self.charts)[:1]:
            if type(other) is not type(checked) or (
                isinstance(other, tuple) and len(other) != len(parts)
            ):
                raise broken(f"Slices must be of one length, unlike {other} and {checked}", state)
        return checked

    def _admit(self, slice: Slice) -> bool:
        if slice in self.charts:
            return False
        with running_rules(self.start):
            size = type(self.start).endgame_size(slice)
        if not isinstance(size, int) or size < 0:
            raise broken(f"endgame_size({slice}) gave {size!r}, which is no count", self.start)
        self.charts[slice] = Chart(size)
        if slice not in self.done:
            self.check_room([slice], size * graph.BYTES_A_POSITION / 2**20)
        return True

    def _sample(self, slice: Slice) -> None:
        chart, tries, found, moves = self.charts[slice], 0, 0, dict[Slice, int]()
        for index in random.Random(0).sample(range(chart.size), min(chart.size, _TRIES)):
            tries += 1
            if (state := self._position(slice, index)) is None:
                continue
            self._set_up.update(self._changed(state))
            chart.examples.append(state)
            for number, move in enumerate(legal_moves(state)):
                if utilities_of(child := after(state, move)) is None:
                    target = self._destination(state, child)
                    moves[target] = moves.get(target, 0) + 1
                    if number == 0 or moves[target] == 1:
                        self._check_round_trip(child, target)
            if (found := found + 1) == _SAMPLES:
                break
        chart.leads_to |= moves.keys()
        chart.moves = {target: count * chart.size / tries for target, count in moves.items()}

    def _position(self, slice: Slice, index: int) -> Game | None:
        state = self.start.copy()
        with running_rules(state):
            exists = state.set_endgame(slice, index)
            if exists is not None and not exists:
                return None
            is_own = self.slice_of(state) == slice and state.endgame_index() == index
        return state if is_own else None

    def _destination(self, parent: Game, child: Game) -> Slice:
        if (target := self.slice_of(child)) is None:
            raise broken(f"A move from {parent!r} leads to a position that is in no slice", child)
        return target

    def _check_round_trip(self, child: Game, slice: Slice) -> None:
        with running_rules(child):
            index, size = child.endgame_index(), type(child).endgame_size(slice)
            if "cash_in" in profile_of(type(child)).hooks:
                child.cash_in()
        if not 0 <= index < size:
            raise broken(f"endgame_index() gave {index}, but endgame_size() is {size}", child)
        if (twin := self._position(slice, index)) is None:
            raise broken(_NO_SUCH_POSITION, child)
        if len(legal_moves(twin)) != len(legal_moves(child)):
            raise broken(f"{twin!r} has the same endgame_index(), but other moves", child)
        self._played |= dict.fromkeys(self._changed(child), child)

    def _changed(self, state: Game) -> Iterator[str]:
        for name in state._fields:
            if freeze(getattr(state, name)) != freeze(getattr(self.start, name)):
                yield name

    def _check_fields(self) -> None:
        """A counter that the numbers leave out could end a line that the database calls won."""
        game = type(self.start)
        declared = {*self._set_up, *getattr(game, "history_fields", ()), "player"}
        for name in sorted(self._played.keys() & read_by_rules(game) - declared):
            raise broken(
                f"The rules read {name}, which set_endgame() leaves as it is. If it counts towards "
                "a draw, list it in history_fields, and define plies_to_draw()",
                self._played[name],
            )


_NO_SUCH_POSITION = (
    "Play reaches this position, but set_endgame() does not make one with its slice and index"
)


def read_by_rules(game: type[Game]) -> set[str]:
    return Reach(game, ["moves", "outcome", "stuck"]).names
