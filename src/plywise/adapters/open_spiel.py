"""OpenSpiel's states. Players keep its numbers, so in its chess White is player 1."""

import random
from collections.abc import Iterable
from typing import Any, Final

import pyspiel  # type: ignore[import-not-found, unused-ignore]

from plywise.adapters.library import Library, Node
from plywise.adapters.objects import attributes_of, hashed, name_of
from plywise.adapters.own_code import crossing
from plywise.adapters.surroundings import Surroundings
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Crossing
from plywise.core.game import CHANCE
from plywise.core.hooks import Utility

_HOOKS: Final = (
    *("current_player", "_legal_actions", "_apply_action", "chance_outcomes"),
    *("is_terminal", "returns"),
)
_STARTS: Final = 32  # So many must agree, or else the game deals as it starts.
_PLIES_RESAMPLED: Final = 200
_ROUNDING: Final = 1e-6
_TEXT_TELLS_ALL: Final = frozenset({"connect_four", "mnk", "nim", "tic_tac_toe"})
"""In general a state's text leaves things out, and only its history is a safe key."""


def adapt(given: Any, _may_compile: bool) -> Crossing:
    return crossing(OpenSpiel(_state(given).get_game()), given)


class OpenSpiel(Library):
    """A subject is a state. Its code is quick and its histories never meet, so none is kept."""

    transposes = False

    def __init__(self, game: Any) -> None:
        super().__init__()
        kind, kinds = game.get_type(), pyspiel.GameType
        self._game, self._identity = game, _identity(game)
        self.name, self.players = kind.short_name, game.num_players()
        self.zero_sum = kind.utility == kinds.Utility.ZERO_SUM or self.players == 1
        self.utility_range = game.min_utility(), game.max_utility()
        self.has_chance = kind.chance_mode != kinds.ChanceMode.DETERMINISTIC
        self.has_secrets = kind.information != kinds.Information.PERFECT_INFORMATION
        has_rewards = kind.reward_model == kinds.RewardModel.REWARDS
        self.has_estimate = has_rewards and not self.has_secrets
        self._is_named_by_text = _is_built_in(game) and self.name in _TEXT_TELLS_ALL
        if kind.dynamics == kinds.Dynamics.SIMULTANEOUS:
            raise PlywiseError(
                f"In {self.name} the players move at once. Search the game that "
                "pyspiel.convert_to_turn_based(game) makes of it."
            )
        if kind.dynamics != kinds.Dynamics.SEQUENTIAL:
            raise PlywiseError(f"{self.name} is a mean-field game, which has no tree to search.")
        if kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
            raise PlywiseError(
                f"{self.name} draws its own random numbers and does not list their odds, so a "
                "search would take one draw for certain."
            )
        if self.has_secrets and not kind.provides_information_state_string:
            raise PlywiseError(
                f"{self.name} hides information, and has no information_state_string to say what "
                "each player knows."
            )
        self.has_redeal = self.has_secrets and self._resamples_well()

    def adopt(self, given: Any) -> Any:
        if not isinstance(given, pyspiel.State | pyspiel.Game):
            return None
        state = _state(given)
        return state.clone() if _identity(state.get_game()) == self._identity else None

    def surroundings_of(self, state: Any) -> Surroundings:
        return Surroundings(state, attributes_of(state), _HOOKS, attributes_of(self._game))

    def key(self, state: Any) -> int:
        past = state.current_player() if self._is_named_by_text else state.history_str()
        key = hashed(f"{past}\n{state}".encode())
        # A state that is written in Python may hold more than its text shows.
        return key ^ name_of(held, self._game) if (held := attributes_of(state)) else key

    def mover(self, state: Any) -> int:
        player = state.current_player()
        return CHANCE if player == pyspiel.PlayerId.CHANCE else max(int(player), 0)

    def moves(self, state: Any) -> Iterable[int]:
        return state.legal_actions()  # type: ignore[no-any-return]

    def chances(self, state: Any) -> Iterable[tuple[int, float]]:
        return state.chance_outcomes()  # type: ignore[no-any-return]

    def after(self, state: Any, move: int, place: int) -> Any:
        return state.child(move)

    def outcome(self, node: Node) -> Utility | None:
        return self.estimate(node.subject) if node.subject.is_terminal() else None

    def estimate(self, state: Any) -> Utility:
        """The rewards so far."""
        returns = tuple(map(float, state.returns()))
        if not self.zero_sum or self.players > 2:
            return returns
        if self.players == 2 and state.is_terminal() and abs(sum(returns)) > _ROUNDING:
            raise RulesError(
                f"{self.name} says that it is zero-sum, yet returns {returns}. "
                "Make its GameType's utility GENERAL_SUM."
            )
        return returns[0]

    def foresees(self, node: Node) -> bool:
        return False

    def observe(self, state: Any, player: int) -> object:
        return state.information_state_string(player)

    def redeal(self, state: Any, player: int, dice: int) -> Any:
        sampler = pyspiel.UniformProbabilitySampler(int(dice) % 2**31, 0.0, 1.0)
        return state.resample_from_infostate(player, sampler)

    def _resamples_well(self) -> bool:
        """Few games have `resample_from_infostate`, and in some it changes what the player sees."""
        dice, state = random.Random(0), self._game.new_initial_state()
        try:
            for _ in range(_PLIES_RESAMPLED):
                if state.is_terminal():
                    break
                if (player := state.current_player()) >= 0:
                    twin = self.redeal(state, player, dice.getrandbits(31))
                    if self.observe(twin, player) != self.observe(state, player):
                        return False
                state.apply_action(dice.choice(state.legal_actions()))
        except Exception:
            return False
        return True

    def start(self) -> Any:
        starts = [self._game.new_initial_state() for _ in range(_STARTS)]
        if len(set(map(self.key, starts))) > 1:
            raise RulesError(
                f"{self.name} deals in new_initial_state(), so a search would take one deal for "
                "known. Deal at chance nodes."
            )
        return starts[0]

    def shown(self, state: Any) -> Any:
        return state.clone()

    def spell(self, state: Any, move: int) -> str:
        return str(state.action_to_string(state.current_player(), move))

    def code(self, move: int, place: int) -> int:
        return int(move)

    def move(self, code: int) -> int:
        return code


def _state(given: Any) -> Any:
    return given.new_initial_state() if isinstance(given, pyspiel.Game) else given


def _identity(game: Any) -> object:
    """Only the text of a game that is built in says all about it. Any other is known as itself."""
    kind = game.get_type()
    is_named = kind.default_loadable and kind.short_name in pyspiel.registered_names()
    return str(game) if is_named and _is_built_in(game) else game


def _is_built_in(game: Any) -> bool:
    return type(game).__module__.partition(".")[0] == "pyspiel"
