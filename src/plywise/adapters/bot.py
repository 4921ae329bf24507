"""An engine that OpenSpiel can seat at a game."""

from typing import Any

from plywise.core.errors import PlywiseError
from plywise.engine.engine import Engine

try:
    import pyspiel  # type: ignore[import-not-found, unused-ignore]
except ImportError as error:
    raise PlywiseError(
        "This needs OpenSpiel. Install it with:\n    python -m pip install open_spiel"
    ) from error


class OpenSpielBot(pyspiel.Bot):  # type: ignore[misc]
    """A `pyspiel.Bot` for any seat of any game that can be searched. The options are `Engine`'s."""

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._engine = Engine(**options)

    def step(self, state: Any) -> int:
        action = self._engine(state)
        if action is None:
            raise PlywiseError("No player is to move: the game is over, or it is chance's turn.")
        return int(action)

    def restart(self) -> None:
        self._engine.clear()

    def restart_at(self, state: Any) -> None:
        self.restart()

    def inform_action(self, state: Any, player_id: int, action: int) -> None:
        """Each step is given the whole state, so there is nothing to follow."""

    def inform_actions(self, state: Any, actions: list[int]) -> None:
        """As `inform_action`."""
