"""Whether a game's `sketch_board` works, and keeps its secrets."""

from typing import Any

from plywise.checks.guidance import ROLLS
from plywise.checks.report import Mistake, Report
from plywise.core.errors import RulesError
from plywise.core.game import Game
from plywise.core.inheritance import offers
from plywise.core.values import freeze
from plywise.pictures import Sketch, board_svg, by_hook, gestures

# Drawing is slower than playing, so it is tried in the first positions and then in a sample.
FIRST_POSITIONS, SAMPLE_INTERVAL, FIRST_ENDINGS = 12, 101, 3
FIRST_SECRET_POSITIONS = 200


class Pictures:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._endings = 0
        self._is_shown = True
        self._first: dict[object, tuple[Game, str]] = {}
        """By what a player knows: the first such position, and their picture of it."""

    def check(self, state: Game, last_move: Any, *, is_over: bool) -> None:
        count = self._report.positions
        self._endings += is_over
        is_due = count <= FIRST_POSITIONS or not count % SAMPLE_INTERVAL
        if is_due or (is_over and self._endings <= FIRST_ENDINGS):
            self._try(state, last_move)
        # A showdown may reveal what `observe` leaves out.
        is_secret = hasattr(state, "observe") and not is_over and state.player >= 0
        if is_secret and self._is_shown and (is_due or count <= FIRST_SECRET_POSITIONS):
            self._compare_views(state)

    def _try(self, state: Game, last_move: Any) -> None:
        viewer = self._report.positions % state.players
        try:
            board_svg(state, viewer=viewer, last_move=last_move)
            board_svg(state, viewer=viewer, last_move=last_move, flipped=True, small=True)
            gestures(state)
        except RulesError as error:
            raise Mistake("picture", str(error).partition("\nPosition: ")[0]) from error
        if self._report.positions == 1 and not by_hook(state, Sketch(viewer, None, False, False)):
            self._is_shown = False
            self._report.warn(
                "picture",
                "sketch_board() does not read sketch.viewer, so it may show secrets and is not "
                "used. Draw only what that player knows.",
            )

    def _compare_views(self, state: Game) -> None:
        twins = [state]
        if offers(type(state), "redeal"):
            twins.append(state.copy())
            twins[1].redeal(state.player, ROLLS[self._report.positions % len(ROLLS)])
        for twin in twins:
            for viewer in range(state.players):
                picture = board_svg(twin, viewer=viewer)
                known = viewer, twin.player, freeze(twin.copy().observe(viewer))
                first, expected = self._first.setdefault(known, (twin, picture))
                if picture != expected:
                    raise Mistake(
                        "observation",
                        f"Player {viewer} observes the same in {first!r} and in {twin!r}, yet "
                        "their pictures differ, so sketch_board() gives a secret away.",
                    )
