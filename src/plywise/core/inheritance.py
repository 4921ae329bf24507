"""Which of its hooks a game offers to a search: a subclass may have made its base's untrue.

A hook that is not offered is still an ordinary attribute, which the game's own code may use.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from types import FunctionType

from plywise.core.foreign import Wrapper
from plywise.core.game import Game
from plywise.core.hooks import HOOKS, Part, hooks_defining
from plywise.reflection.reach import Reach, names_in


def offers(subject: Game | type[Game], name: str) -> bool:
    """Whether a game, or a position's game, has a hook that may be used."""
    game = subject if isinstance(subject, type) else type(subject)
    if not (HOOKS[name].rests_on or HOOKS[name].defines is Part.ESTIMATE):
        return getattr(game, name, None) is not None
    return hasattr(game, name) and _Lineage(game).offers(name)


def hooks_of(game: type[Game]) -> frozenset[str]:
    lineage = _Lineage(game)
    return frozenset(hook for hook in HOOKS if hasattr(game, hook) and lineage.offers(hook))


def own_estimate(game: type[Game]) -> str | None:
    """The hook that gives a game's estimate, if one does. The class that speaks last decides."""
    lineage = _Lineage(game)
    hooks = [hook for hook in hooks_defining(Part.ESTIMATE) if hasattr(game, hook)]
    return min(filter(lineage.offers, hooks), key=lineage.author, default=None)


def is_built_in(game: type[Game], hook: str) -> bool:
    """Whether the game has this hook from one of Plywise's own games."""
    lineage = _Lineage(game)
    return _is_ours(lineage.classes[lineage.author(hook)])


class _Lineage:
    """A class is known by its place in the method resolution order, so the newest is 0."""

    def __init__(self, game: type[Game]) -> None:
        self.game = game
        self.classes = [base for base in game.__mro__ if base not in Game.__mro__]
        self._reaches: dict[tuple[str, ...], set[str]] = {}

    def offers(self, name: str) -> bool:
        hook = HOOKS[name]
        setting = getattr(self.game, name)
        if setting is None or setting is False:
            return False
        if issubclass(self.game, Wrapper):
            return True
        author, rests_on = self.author(name), hook.rests_on
        if name == "features" and hasattr(self.game, "weights"):
            author = min(author, self.author("weights"))  # Giving them weights adopts them.
        if name in ("evaluate", "features", "expected_utility") and _is_ours(self.classes[author]):
            rests_on |= Part.RULES  # A user's own estimate is theirs to keep or to replace.
        # A base class that lacks some of the rules was written for the subclass that has them.
        newer = range(min(author, self._completer) if rests_on else 0)
        return not any(self._breaks(place, name, rests_on) for place in newer)

    def author(self, name: str) -> int:
        """The newest class that sets an attribute, in its body or in a `prepare` of its own."""
        for place, base in enumerate(self.classes):
            if name in _written(base) or (name in _prepare_names(base) and name in vars(base)):
                return place
        return 0

    def _breaks(self, place: int, hook: str, rests_on: Part) -> bool:
        base, older = self.classes[place], self.classes[place + 1 :]
        fields = set(self.game._fields)
        inherited = {name for other in older for name in vars(other)} | {"players"}
        inherited_fields = {name for other in older for name in getattr(other, "_fields", ())}
        minds_fields = rests_on & (Part.RULES | Part.OBSERVATION) and not HOOKS[hook].is_for_people
        if minds_fields and set(getattr(base, "_fields", ())) - inherited_fields:
            return True
        written = _written(base) - fields
        if written & set(hooks_defining(rests_on)):
            return True
        methods = {name for name in written & inherited if hasattr(vars(base)[name], "__get__")}
        constants = (written & inherited) - methods - HOOKS.keys()
        tables = _prepare_names(base) & set(self._derived(older)) - fields - HOOKS.keys()
        if not (methods or constants or tables):
            return False
        used = self._names(hooks_defining(rests_on)) | {"players"}
        if used & (methods | tables):
            return True
        # A promise holds for other constants only if it, or what it is derived from, reads them.
        surprises = used & constants if HOOKS[hook].is_promise else set()
        return bool(surprises and surprises - self._names([hook, "prepare"]))

    @cached_property
    def _completer(self) -> int:
        """The newest class that was needed to have all of `moves`, `play` and `outcome`."""
        places = range(len(self.classes))
        return min(
            max((place for place in places if _has_body(self.classes[place], rule)), default=0)
            for rule in ("moves", "play", "outcome")
        )

    def _names(self, members: Iterable[str]) -> set[str]:
        if (key := tuple(members)) not in self._reaches:
            self._reaches[key] = Reach(self.game, key).names
        return self._reaches[key]

    @staticmethod
    def _derived(classes: list[type]) -> Iterator[str]:
        for base in classes:
            yield from vars(base).get("_prepared_names", ())


def _written(base: type) -> set[str]:
    """What a class sets itself, as against what `prepare` or Python sets for it."""
    names = vars(base).keys() - vars(base).get("_prepared_names", ())
    return {name for name in names if not name.startswith("__")} - _BOOKKEEPING


_BOOKKEEPING = {
    "_fields",
    "_prepared_names",
    "_standing_options",
    "_variant_of",
    "_abc_impl",
    "prepare",
}


def _prepare_names(base: type) -> set[str]:
    function = getattr(vars(base).get("prepare"), "__func__", None)
    return names_in(function.__code__) if isinstance(function, FunctionType) else set()


def _has_body(base: type, rule: str) -> bool:
    if rule == "moves" and "moves_of" in vars(base):
        return True
    return rule in vars(base) and not getattr(vars(base)[rule], "__isabstractmethod__", False)


def _is_ours(base: type) -> bool:
    return base.__module__.startswith("plywise.games.")
