"""All that is known of one game's rules, for as long as they stay as they are."""

import contextlib
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from plywise.compiler import OVERFLOW, Fault, NotCompilable, Shape, shape_of, with_long_integers
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Wrapper
from plywise.core.game import Game
from plywise.core.inheritance import hooks_of, is_built_in, own_estimate
from plywise.core.simultaneous import Sequenced
from plywise.runtime.examples import examples_for
from plywise.runtime.faults import warn_caller
from plywise.runtime.hint_oracle import SOLVED_HINTS, test_endings
from plywise.runtime.kept import Kept
from plywise.runtime.purity import Purity
from plywise.runtime.survey import Survey
from plywise.runtime.traits import Traits

if TYPE_CHECKING:
    from plywise.evaluators.network.model import Network

Layouts = tuple[Shape, Shape]
"""How a game's positions and its moves lie in memory."""

_profiles: "WeakKeyDictionary[type[Game], GameProfile]" = WeakKeyDictionary()


def profile_of(game: type[Game]) -> "GameProfile":
    """The game's profile, which is a new one if its code or its constants have changed."""
    profile = _profiles.get(game)
    if profile is None or not profile.is_current():
        if profile is not None:
            Game._sees_order_of.cache_clear()
        profile = _profiles[game] = GameProfile(game)
    return profile


def traits_of(game: type[Game]) -> Traits:
    return profile_of(game).traits


class GameProfile:
    """It learns from the game's own start, so that no answer depends on earlier searches."""

    def __init__(self, game: type[Game]) -> None:
        if not isinstance(game.players, int) or game.players < 1:
            raise RulesError(f"{game.__name__}.players must be 1 or more, not {game.players!r}.")
        self.game = game
        self.hooks = hooks_of(game)
        self.has_estimate = bool(own_estimate(game))
        self.purity = None if issubclass(game, Wrapper) else Purity(game)
        self.declined: set[object] = set()
        """What the compiler has been asked for in vain."""
        self.rehearsed: dict[object, bool] = {}
        """Whether compiled loops over sets gave Python's results."""
        self.facts = Kept()
        """What algorithms have worked out from the rules alone."""
        self._warnings: set[str] = set()
        self._layouts: Layouts | None = None
        self._survey: Survey | None = None
        self._network: tuple[float | None, Network | None] | None = None
        """With the time at which its file was last changed."""
        self._promises_tested = 0

    def is_current(self) -> bool:
        return self.purity is None or self.purity.is_current()

    def is_first(self, warning: str) -> bool:
        """Whether a kind of warning has yet to be given. Asking counts as giving it."""
        is_new = warning not in self._warnings
        self._warnings.add(warning)
        return is_new

    @cached_property
    def start(self) -> Game | None:
        try:
            return self.game()
        except Exception:  # Not every game has a default start.
            return None

    def network(self) -> "Network | None":
        """The game's own. A missing or outdated one is passed over, so that `learn` can run."""
        if "network_file" not in self.hooks:
            return None
        from plywise.evaluators.network.file import check_fits, read_network

        path = self.game.network_file
        edition = os.path.getmtime(path) if os.path.exists(path) else None
        if self._network is None or self._network[0] != edition:
            self._network = edition, None
            try:
                check_fits(network := read_network(path), self.game)
                self._network = edition, network
            except PlywiseError as error:
                if "network_file" in vars(self.game):  # Its variants expect no network.
                    warn_caller(f"{error} Meanwhile the game plays without its network_file.")
        return self._network[1]

    @cached_property
    def traits(self) -> Traits:
        """Two players' utilities are taken to cancel, unless the game says or shows otherwise."""
        game = self.game
        cancel = game.players == 2 and getattr(game, "zero_sum", True)
        if cancel and "zero_sum" not in self.hooks and self.start is not None:
            cancel = all(map(cancels, self.survey_from(self.start).utilities))
        at_once = "moves_of" in self.hooks or issubclass(game, Sequenced)
        chance, hidden = "chances" in self.hooks, "observe" in self.hooks or at_once
        return Traits(game.players, chance, hidden, game.players == 1 or bool(cancel), at_once)

    def survey_from(self, state: Game) -> Survey:
        """Random games from the start, or from this position if there is none."""
        if self._survey is None:
            self._survey = self._examined(state if self.start is None else self.start)
        return self._survey

    def sample_positions(self) -> list[Game]:
        return self._survey.positions if self._survey else []

    def has_hints_to_test(self, positions: int) -> bool:
        return positions > self._promises_tested and self._has_users_hints

    def test_promises(self, state: Game, positions: int) -> None:
        """Hold the hints to endings that brute force solves within so many positions."""
        test_endings(self.survey_from(state).positions, self.hooks, positions)
        self._promises_tested = positions

    @cached_property
    def _has_users_hints(self) -> bool:
        hints = self.hooks.intersection(SOLVED_HINTS) if self.traits.is_plain() else ()
        return bool(self.purity) and not all(is_built_in(self.game, hint) for hint in hints)

    def layouts_for(self, state: Game) -> Layouts | None:
        """Layouts that hold this position and what is likely to follow; None if no move was seen.

        They come from the game's own start where they can, so that all positions share one program.
        """
        if self._layouts is None and (found := self.survey_from(state)).moves:
            shape_of([state])  # This names the field that no layout can hold.
            with contextlib.suppress(NotCompilable):  # This position may still have a layout.
                self.widen(None, *examples_for(found))
        if self._layouts and self._layouts[0].fits(state):
            return self._layouts
        found = self._examined(state)
        if self._layouts:
            with contextlib.suppress(NotCompilable):
                return self.widen(self._layouts, found.positions, found.moves)
        return self.widen(None, found.positions, found.moves) if found.moves else None

    def widen(
        self,
        layouts: Layouts | None,
        states: list[Game],
        moves: list[Any],
        fault: Fault | None = None,
    ) -> Layouts:
        """Layouts that hold these positions and moves as well, and avoid the fault if they can."""

        def holding(values: list[Any], shape: Shape | None) -> Shape:
            if shape is not None and all(map(shape.fits, values)):
                return shape
            return shape_of(values, at_least=shape, roomy=True, maker=self.game)

        position_shape, move_shape = layouts or (None, None)
        if position_shape and fault and fault.reason == OVERFLOW:
            position_shape = with_long_integers(position_shape)
        self._layouts = holding(states, position_shape), holding(moves, move_shape)
        return self._layouts

    def _examined(self, state: Game) -> Survey:
        return self.purity.survey(state) if self.purity else Survey([state])


def cancels(utility: object) -> bool:
    return not isinstance(utility, tuple | list) or len(utility) != 2 or utility[0] == -utility[1]
