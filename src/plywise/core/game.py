"""The `Game` contract: a class is a game's rules, and an instance is a position."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self

from plywise.core import constructors
from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.core.hooks import HOOKS, SEARCH_HOOKS, Utility
from plywise.core.services import service
from plywise.core.values import annotations_of, duplicate, freeze

if TYPE_CHECKING:
    from plywise.core.hooks import Hooks
else:
    Hooks = object  # An optional hook exists only in a game that defines it.

CHANCE: Final = -1
"""The value of `player` when a die or a deck moves next."""

SIMULTANEOUS: Final = -2
"""The value of `player` when all the players choose at once."""

_ALWAYS_CONSTANT = frozenset({"players", "weights"})
_CONSTANT_ANNOTATION = re.compile(r"['\"]?(\w+\.)?(ClassVar|Final)\b")
_variants: dict[object, tuple[type[Game], object]] = {}


class Game(Hooks):
    """Subclass this and write `moves`, `play` and `outcome`.

    Annotated attributes are the position's fields, as in a dataclass, and their defaults are the
    start. So are those that `__init__` sets. Other class attributes are constants.
    Every score is from player 0's side.
    """

    player: int = 0
    """Who moves next: 0 to `players - 1`, `CHANCE` or `SIMULTANEOUS`. `play` sets it."""

    players: ClassVar[int] = 2

    _fields: ClassVar[tuple[str, ...]] = ("player",)
    _variant_of: ClassVar[tuple[type[Game], dict[str, Any]] | None] = None
    _prepared_names: ClassVar[frozenset[str]] = frozenset()
    """The attributes that `prepare` set."""
    _standing_options: ClassVar[dict[str, Any]] = {}
    """The options that stand although `prepare` sets them too."""

    def moves(self) -> Iterable[Any]:
        """The legal moves. Their order breaks ties."""
        raise RulesError(f"{type(self).__name__} needs a moves() method.")

    def play(self, move: Any) -> None:
        """Make a legal move by changing `self`, and set `self.player`."""
        raise RulesError(f"{type(self).__name__} needs a play(move) method.")

    def outcome(self) -> Utility | None:
        """None while the game goes on, and then its utility."""
        raise RulesError(f"{type(self).__name__} needs an outcome() method.")

    @classmethod
    def prepare(cls) -> None:
        """Derive tables and field defaults from the constants. Runs for each class and variant."""

    @classmethod
    def variant(cls, **constants: Any) -> type[Self]:
        """These rules with some constants replaced: `ConnectFour.variant(width=6)`."""
        for name in constants:
            is_own = hasattr(cls, name) and (
                name in ("player", "players") or not hasattr(Game, name)
            )
            if not is_own and name not in constructors.parameters_of(cls.__init__):
                raise PlywiseError(f"{cls.__name__} has no option {name!r}.")
        base, earlier = vars(cls).get("_variant_of") or (cls, {})
        merged = earlier | constants
        if not merged:
            return cls
        return _variant(base, merged)  # type: ignore[return-value]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__ == "builtins":  # `exec` had no module's name to give it.
            cls.__module__ = "__main__"
        names = [
            name
            for base in reversed(cls.__mro__)
            for name, annotation in annotations_of(base).items()
            if name not in _ALWAYS_CONSTANT and not _CONSTANT_ANNOTATION.match(annotation)
        ]
        own = [base for base in cls.__mro__ if base not in Game.__mro__]
        names += constructors.constructed_attributes(own)
        cls._fields = (*dict.fromkeys(name for name in names if name != "player"), "player")
        _prepare(cls)
        if "players" in cls._fields:
            with suppress(Exception):  # It may need arguments. Those make a variant.
                cls.players = cls().players

    def __new__(cls, *values: Any, **fields: Any) -> Self:
        # Defaults are copied here so that a game with an __init__ of its own gets them too.
        if "players" in cls._fields and (values or fields):  # The search needs it as a constant.
            cls = cls.variant(**constructors.named_arguments(cls.__init__, values, fields))
        if hasattr(cls, "__dataclass_fields__"):
            constructors.undo_dataclass(cls)  # type: ignore[arg-type]
        position = super().__new__(cls)
        for name in cls._fields:
            if hasattr(cls, name):
                setattr(position, name, _fresh(getattr(cls, name)))
        return position

    def __init__(self, *values: Any, **fields: Any) -> None:
        game, known = type(self).__name__, ", ".join(self._fields)
        if len(values) > len(self._fields) or fields.keys() & self._fields[: len(values)]:
            raise PlywiseError(f"{game} takes one value for each of its fields: {known}.")
        for name, value in (dict(zip(self._fields, values)) | fields).items():
            if name not in self._fields:
                raise PlywiseError(f"{game} has no field {name!r}. Its fields are: {known}.")
            setattr(self, name, duplicate(value))
        if hasattr(self, "__post_init__"):
            self.__post_init__()
        if type(self).__init__ is Game.__init__:
            for name in self._fields:
                if not hasattr(self, name):
                    raise PlywiseError(f"{game}.{name} has no default, so it needs a value.")

    def after(self, move: Any) -> Self:
        """The position after a move, leaving this one as it is."""
        if self.outcome() is not None:
            raise IllegalMove(f"{move!r} is illegal: the game is over in {self!r}.")
        child = self.copy()
        if hasattr(self, "moves_of") and self.player == SIMULTANEOUS:
            if not isinstance(move, (tuple, list)) or len(move) != self.players:
                raise IllegalMove(f"All move at once in {self!r}, so give one move a player.")
            seats = range(self.players)
            move = tuple([self._among(list(self.moves_of(seat)), move[seat]) for seat in seats])
        elif self.player == CHANCE:
            move = self._among([outcome for outcome, _ in self.chances()], move)
        else:
            move = self._among(list(self.moves()), move)
        child.play(move)
        return child

    def _among(self, legal: list[Any], move: Any) -> Any:
        if move not in legal:
            raise IllegalMove(f"{move!r} is illegal in {self!r}. The legal moves are {legal}.")
        return legal[legal.index(move)]

    def copy(self) -> Self:
        """An equal position that shares nothing with this one."""
        twin = object.__new__(type(self))
        fields = twin.__dict__ = self.__dict__.copy()
        for name, value in fields.items():
            if type(value) is not int:
                fields[name] = duplicate(value)
        return twin

    def svg(
        self, *, viewer: int | None = None, last_move: Any = None, flipped: bool = False
    ) -> str:
        """A picture of this position. A game with secrets shows only what `viewer` knows."""
        return str(service("board_svg")(self, viewer=viewer, last_move=last_move, flipped=flipped))

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._frozen_fields() == other._frozen_fields()

    def __hash__(self) -> int:
        return hash(self._frozen_fields())

    def _frozen_fields(self, without: Collection[str] = ()) -> tuple[Hashable, ...]:
        """What tells positions apart. A dict's order counts if the rules can see it."""
        contents = []
        for name in self._fields:
            if name not in without:
                value = getattr(self, name, None)
                frozen: Any = freeze(value, ordered=True)
                is_mapping = isinstance(value, dict) and not self._sees_order_of(name)
                contents.append(frozenset(frozen) if is_mapping else frozen)
        return tuple(contents)

    @classmethod
    @lru_cache(maxsize=1024)
    def _sees_order_of(cls, field: str) -> bool:
        from plywise.reflection.dict_order import may_see_order
        from plywise.reflection.reach import Reach

        reach = Reach(cls, SEARCH_HOOKS)
        escapes = reach.names & {"vars", "__dict__", "_fields", "repr"}
        return bool(escapes) or may_see_order(reach.functions, field)

    def __reduce__(self) -> tuple[Any, ...]:
        base, constants = vars(type(self)).get("_variant_of") or (type(self), {})
        return _blank, (base, constants), self.__dict__

    def __repr__(self) -> str:
        return f"{type(self).__name__}({service('format_fields')(self, self._fields)})"

    def _repr_svg_(self) -> str:
        return str(service("position_svg")(self))


def _variant(base: type[Game], options: dict[str, Any]) -> type[Game]:
    """Equal options give the same class, so that its positions compare and pickle."""
    from plywise.reflection.snapshot import copy_containers

    def settings(game: type[Game]) -> object:
        return _identity({name: getattr(game, name) for name in options})

    key = base, _identity(options)
    if key not in _variants or settings(_variants[key][0]) != _variants[key][1]:
        namespace = {"__module__": base.__module__, "__doc__": base.__doc__}
        namespace |= copy_containers(options) | {"_variant_of": (base, copy_containers(options))}
        if taken := options.keys() & constructors.parameters_of(base.__init__):
            defaults = {name: options[name] for name in taken}
            namespace["__init__"] = constructors.with_defaults(base.__init__, defaults)
        game = type(base.__name__, (base,), namespace)
        _variants[key] = game, settings(game)
    return _variants[key][0]


def _identity(options: dict[str, Any]) -> object:
    """Contents tell large arrays apart, and text tells 1 from 1.0 and a list from a tuple."""
    pairs = sorted(options.items())
    return freeze(pairs, ordered=True), re.sub(r" at 0x\w+", "", repr(pairs))


def _prepare(game: type[Game]) -> None:
    """Run `prepare`, and see that it does not undo an option that a subclass or variant sets."""
    before = dict(vars(game))
    options = {}
    if "prepare" not in before:
        options = game._standing_options | {
            name: value
            for name, value in before.items()
            if not name.startswith("_") and not hasattr(value, "__get__")
        }
    game.prepare()
    derived = {n for n, value in vars(game).items() if n not in before or before[n] is not value}
    game._standing_options = {}
    for name in sorted(derived & options.keys()):
        if name in before and not _ignores(game, name, options):
            continue
        if name not in game._fields and name not in HOOKS:
            raise PlywiseError(
                f"{game.__name__}.prepare() works out {name} from the other constants, so it "
                "cannot be set. Change those, or override prepare() in a subclass."
            )
        game._standing_options[name] = options[name]
        setattr(game, name, options[name])
    game._prepared_names = frozenset(derived - (game._standing_options.keys() & before.keys()))


def _ignores(game: type[Game], option: str, options: dict[str, Any]) -> bool:
    """Whether `prepare` gives the same without the option. If not, it has only tidied it."""
    prepared = freeze(getattr(game, option))
    if prepared == freeze(options[option]):
        return False
    others = {name: value for name, value in options.items() if name != option}
    sibling = type(game.__name__, game.__bases__, others)
    return hasattr(sibling, option) and freeze(getattr(sibling, option)) == prepared


def _fresh(default: Any) -> Any:
    """A field's starting value. `dataclasses.field(...)` works as it does in a dataclass."""
    if type(default).__module__ == "dataclasses" and hasattr(default, "default_factory"):
        factory = default.default_factory
        return duplicate(factory() if callable(factory) else default.default)
    return duplicate(default)


def _blank(base: type[Game], constants: dict[str, Any]) -> Game:
    return object.__new__(base.variant(**constants))
