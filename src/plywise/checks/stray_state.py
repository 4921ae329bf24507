"""State kept outside the fields, where copying a position misses it."""

from collections.abc import Iterable

from plywise.checks.report import Mistake
from plywise.core.errors import RulesError
from plywise.core.game import Game
from plywise.core.hooks import HOOKS
from plywise.core.playing import legal_moves
from plywise.core.values import freeze
from plywise.reflection.reach import Reach
from plywise.reflection.snapshot import Snapshot
from plywise.runtime.profile import profile_of


class ClassAttributes:
    """Remembers a game's class attributes, to see if play changes them."""

    def __init__(self, game: type[Game]) -> None:
        self._game = game
        self._snapshot = Snapshot(Reach(game, HOOKS))

    def check(self) -> None:
        for name, variable in self._snapshot.changes().items():
            if variable.owner in self._game.__mro__:
                kind = type(variable.value).__name__
                raise Mistake(
                    "stray-state",
                    f"`{name}` changes during play, but it belongs to the class, so every position "
                    f"shares it. To make it a field, annotate it: `{name}: {kind}`.",
                )

    def restore(self) -> None:
        """Undo what a faulty game did, so that checking it changes nothing."""
        self._snapshot.restore()


def check_purity(start: Game) -> None:
    """Put the game to the trial that a search does."""
    try:
        profile_of(type(start)).survey_from(start)
    except RulesError as error:
        raise Mistake("stray-state", str(error)) from None


def check_attributes(parent: Game, child: Game) -> None:
    """Refuse an attribute that a move changes, but that is no field."""
    for name in sorted(vars(child).keys() - set(child._fields)):
        if not hasattr(parent, name) or freeze(getattr(parent, name)) != freeze(vars(child)[name]):
            kind = type(vars(child)[name]).__name__
            raise Mistake(
                "stray-state",
                f"play() changes `{name}`, which is not a field, so positions that differ in it "
                f"look alike. Annotate it in the class, as in `{name}: {kind} = ...`.",
            )


def check_set_order(states: Iterable[Game]) -> None:
    """Refuse rules that rest on the order of a set, which Python does not promise."""
    seen: dict[Game, Game] = {}
    for state in states:
        twin = seen.setdefault(state, state)
        if _is_shuffled(twin, state) and _prospects(twin) != _prospects(state):
            raise Mistake(
                "set-order",
                "Two equal positions differ in their moves or their outcome. Python promises no "
                "order for a set, so sort it, or use a list.\n"
                f"The positions are {twin!r} and {state!r}.",
            )


def _is_shuffled(one: Game, other: Game) -> bool:
    if one is other:
        return False
    first, second = repr(vars(one)), repr(vars(other))
    return first != second and "{" in first[1:] and sorted(first) == sorted(second)


def _prospects(state: Game) -> object:
    return frozenset(map(freeze, legal_moves(state))), freeze(state.outcome())
