"""Hidden information: positions that look alike to a player must offer that player the same."""

from typing import Any

from plywise.checks.contract import ask
from plywise.checks.guidance import ROLLS
from plywise.checks.habits import Playout
from plywise.checks.report import Mistake
from plywise.core.dealing import REDEAL_EXAMPLE
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.core.playing import legal_moves
from plywise.core.values import freeze

_MANY_DEALS = 12


class Views:
    """Remembers the first position in which a player had to move with each observation."""

    def __init__(self) -> None:
        self._first: dict[tuple[int, object], Game] = {}

    def check(self, state: Game, legal: list[Any], thorough: bool) -> None:
        for player in range(state.players if thorough else 0):
            ask(state, "observe", player)
            if offers(type(state), "format_view"):
                ask(state, "format_view", player)
        if not legal or state.player == CHANCE:
            return
        if thorough and offers(type(state), "bucket"):
            type(state).bucket(state.observe(state.player))
        twin = self._first.setdefault((state.player, _seen(state, state.player)), state)
        if twin != state:
            _check_alike(state, twin)
        if thorough and offers(type(state), "redeal"):
            _check_redeal(state)


def redeal_advice(playouts: list[Playout]) -> str | None:
    """With many cards to place, a search spends its time on finding deals that fit."""
    start = playouts[0].states[0]
    if not hasattr(start, "observe") or offers(start, "redeal"):
        return None
    deals = max(sum(state.player == CHANCE for state in one.states) for one in playouts)
    if deals < _MANY_DEALS:
        return None
    return (
        f"A game has up to {deals} deals, and with no redeal() a search must work out how they may "
        f"have gone. That is slow, and so it plays less well. Add, for example:\n{REDEAL_EXAMPLE}"
    )


def _check_alike(state: Game, twin: Game) -> None:
    player, legal, others = state.player, legal_moves(state), legal_moves(twin)
    alike = f"Player {player} observes the same here as in {twin!r}"
    if set(map(freeze, legal)) != set(map(freeze, others)):
        raise Mistake(
            "observation",
            f"{alike}, yet the legal moves are {legal} here and {others} there. "
            "observe() must show all that a player's moves depend on.",
        )
    if offers(type(state), "format_view") and state.format_view(player) != twin.format_view(player):
        raise Mistake(
            "observation", f"{alike}, yet format_view() differs, so it gives a secret away."
        )


def _check_redeal(state: Game) -> None:
    player = state.player
    for dice in ROLLS:
        dealt = _redealt(state, player, dice)
        if dealt.player != player or _seen(dealt, player) != _seen(state, player):
            raise Mistake(
                "redeal", f"redeal() gave {dealt!r}, which looks different to the player."
            )
        _check_alike(state, dealt)
    again = _redealt(_redealt(state, player, ROLLS[1]), player, ROLLS[2])
    if again != _redealt(state, player, ROLLS[2]):
        raise Mistake(
            "redeal",
            "redeal() keeps something that the player cannot see: with the same dice, it gives "
            "different positions from two that look alike.",
        )


def _redealt(state: Game, player: int, dice: Any) -> Game:
    dealt = state.copy()
    dealt.redeal(player, dice)
    return dealt


def _seen(state: Game, player: int) -> object:
    return freeze(state.copy().observe(player))
