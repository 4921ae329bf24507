"""The commands that concern the game. Each takes its arguments as text, and gives its reply."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from time import perf_counter
from typing import Any

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.playing import after
from plywise.core.result import Result
from plywise.games.go import Go
from plywise.games.go.board import PASS
from plywise.games.go.counting import final_count, result_text
from plywise.games.go.practice import (
    Resigner,
    all_stones,
    go_of_size,
    to_move,
)
from plywise.pictures.terminal import draw
from plywise.protocols.gtp.analysis import Live, info_line, parse_request
from plywise.protocols.gtp.syntax import Failure, parse_colour, parse_float, parse_int, parse_vertex
from plywise.protocols.gtp.thinking import Thinker
from plywise.protocols.gtp.timekeeping import Timekeeper, TimeSettings
from plywise.runtime.control import Control

_FIRST_SIZE = 19
_MOST_FIXED_STONES = 9
_SHARE_TO_WAIT = 0.2  # Of the main time left, for a compile to end.


class Commands:
    def __init__(self, options: Mapping[str, Any], resign: bool) -> None:
        self._thinker, self._may_resign = Thinker(options), resign
        self._time_settings = TimeSettings()
        self._counts_territory = False
        start = go_of_size(_FIRST_SIZE)()
        self._komi = start.komi
        self._begin([start])

    # Setting up

    def boardsize(self, size: str) -> None:
        try:
            game = go_of_size(parse_int(size))
        except PlywiseError:
            raise Failure("unacceptable size") from None
        self._begin([game()])
        self._thinker.prepare(game)

    def clear_board(self) -> None:
        self.boardsize(str(self._state.size))

    def komi(self, komi: str) -> None:
        self._komi = parse_float(komi)

    def kgs_rules(self, name: str) -> None:
        if name.lower() not in ("chinese", "aga", "new_zealand", "japanese"):
            raise Failure("unknown rules")
        self._counts_territory = name.lower() == "japanese"

    def fixed_handicap(self, number: str) -> str:
        self._check_empty()
        if not (points := self._fixed_points(parse_int(number))):
            raise Failure("invalid number of stones")
        return self._place(points)

    def place_free_handicap(self, number: str) -> str:
        """The fixed points as far as they go, and then those furthest from any stone."""
        self._check_empty()
        state, wanted = self._state, parse_int(number)
        if not 2 <= wanted < state.size**2:
            raise Failure("invalid number of stones")
        fixed = map(self._fixed_points, range(min(wanted, _MOST_FIXED_STONES), 1, -1))
        taken = [state.coordinates(point) for point in next(filter(None, fixed), [])]

        def room(place: tuple[int, int]) -> int:
            to_edge = min(*place, state.size - 1 - max(place))
            to_stones = ((place[0] - x) ** 2 + (place[1] - y) ** 2 for x, y in taken)
            return min([(2 * to_edge + 1) ** 2, *to_stones])

        while len(taken) < wanted:
            taken.append(max(product(range(state.size), range(state.size)), key=room))
        return self._place([state.point(*place) for place in taken])

    def set_free_handicap(self, *vertices: str) -> None:
        self._check_empty()
        state, places = self._state, list(map(parse_vertex, vertices))
        points = {state.point(*place) for place in places if place and self._is_on_board(place)}
        if len(points) < len(places) or not 2 <= len(points) < state.size**2:
            raise Failure("bad vertex list")
        self._place(sorted(points))

    def loadsgf(self, first: str, *rest: str) -> str:
        """The position before the move of that number, or else the last. Gives who is to move."""
        words, number = [first, *rest], None
        if rest and not os.path.exists(" ".join(words)):  # A file's name may have spaces.
            with suppress(Failure):
                number, words = parse_int(rest[-1]), words[:-1]
        try:
            from plywise.formats.sgf import first_game

            positions = first_game(" ".join(words)).positions(before=number)
        except PlywiseError as error:
            print(error, file=sys.stderr)  # The reply's text is fixed, but a GUI shows this too.
            raise Failure("cannot load file") from None
        self._komi = positions[-1].komi
        self._begin(positions)
        self._thinker.prepare(type(positions[-1]))
        return ("black", "white")[positions[-1].player]

    def showboard(self) -> str:
        return f"\n{draw(self._state)}"

    # Playing

    def play(self, colour: str, vertex: str) -> None:
        state = to_move(self._state, parse_colour(colour))
        parse_vertex(vertex)  # Nonsense is a syntax error, and not an illegal move.
        try:
            self._positions.append(after(state, state.parse_move(vertex)))
        except IllegalMove:
            raise Failure("illegal move") from None

    def undo(self) -> None:
        if len(self._positions) < 2:
            raise Failure("cannot undo")
        self._positions.pop()
        self._resigners = Resigner(), Resigner()

    def genmove(self, colour: str) -> str:
        return self._generate(parse_colour(colour), self._may_resign)[0]

    def kgs_genmove_cleanup(self, colour: str) -> str:
        """Our rules count every stone as alive, so dead ones that matter are always captured."""
        return self._generate(parse_colour(colour), may_resign=False)[0]

    def reg_genmove(self, colour: str) -> str:
        state = self._to_search(parse_colour(colour))
        return state.format_move(self._thinker.think(state, *self._time_for(state)).move)

    def lz_analyze(self, *arguments: str) -> Live:
        """Analysis that goes on until the next command."""
        request = parse_request(arguments, self._state)
        state = self._to_search(request.player)
        among = request.moves_in(state)

        def lines(control: Control) -> Iterator[str]:
            for result in self._thinker.analyse(state, request.seconds, among, control):
                yield info_line(state, result)

        return lines

    def lz_genmove_analyze(self, *arguments: str) -> str:
        """`genmove`, with what the search saw."""
        player = parse_request(arguments, self._state).player
        state = self._to_search(player)
        vertex, result = self._generate(player, self._may_resign, ranks=True)
        return f"\n{info_line(state, result) if result else ''}\nplay {vertex}"

    # Time

    def time_settings(self, main: str, period: str, stones: str) -> None:
        self._set_clocks(TimeSettings(parse_float(main), parse_float(period), parse_int(stones)))

    def kgs_time_settings(self, system: str, *numbers: str) -> None:
        match system.lower(), list(map(parse_float, numbers)):
            case "none", _:
                self._set_clocks(TimeSettings())
            case "absolute", [main]:
                self._set_clocks(TimeSettings(main))
            case "canadian", [main, period, stones]:
                self._set_clocks(TimeSettings(main, period, int(stones)))
            case "byoyomi", [main, period, periods]:
                self._set_clocks(TimeSettings(main, period * (periods > 0), 1, japanese=True))
            case _:
                raise Failure("syntax error")

    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clocks[parse_colour(colour)].correct(parse_float(seconds), parse_int(stones))

    # Counting

    def final_score(self) -> str:
        try:
            return result_text(final_count(self._state).margin - self._unearned(final=True))
        except PlywiseError:
            raise Failure("cannot score") from None

    def final_status_list(self, status: str) -> str:
        """Stones in seki are listed as alive, which is all that they are to area scoring."""
        if status.lower() not in ("alive", "dead", "seki"):
            raise Failure("syntax error")
        state, dead = self._state, final_count(self._state).dead
        stones = all_stones(state)
        listed = (at for at in stones if status.lower() == ("dead" if at in dead else "alive"))
        return " ".join(map(state.format_move, listed))

    @property
    def _state(self) -> Go:
        """The komi may change at any time, and `undo` does not take that back."""
        state = self._positions[-1].copy()
        state.komi = self._komi
        return state

    def _begin(self, positions: list[Go]) -> None:
        self._positions = positions
        self._resigners = Resigner(), Resigner()
        self._set_clocks(self._time_settings)

    def _set_clocks(self, settings: TimeSettings) -> None:
        self._time_settings = settings
        self._clocks = Timekeeper(settings), Timekeeper(settings)

    def _generate(
        self, player: int, may_resign: bool, ranks: bool = False
    ) -> tuple[str, Result | None]:
        began, state = perf_counter(), self._to_search(player)
        move, result = self._thinker.think(state, *self._time_for(state), ranks)
        self._clocks[player].charge(perf_counter() - began)
        if may_resign and self._resigners[player].gives_up(state, result.value if result else None):
            return "resign", result
        self._positions.append(after(state, move))
        return state.format_move(move), result

    def _to_search(self, player: int) -> Go:
        state = to_move(self._state, player)
        state.komi += self._unearned(final=False)
        return state

    def _unearned(self, final: bool) -> int:
        """What Black's lead in area exceeds its lead in territory by: its extra stones played.

        Until the end, the sides may be expected to play alike from here, but for their passes.
        """
        if not self._counts_territory:
            return 0
        first, *later = self._positions
        lead = len(first.stones(0)) - len(first.stones(1))
        for state in later:
            by_black = 1 if state.player == 1 else -1
            is_pass = state.last_move == PASS
            lead += by_black * (not is_pass) if final else -by_black * is_pass
        return lead

    def _time_for(self, state: Go) -> tuple[float | None, float | None]:
        """Seconds to search for, and seconds that can be spared for a compile."""
        clock = self._clocks[state.player]
        seconds = clock.allowance(state.size**2 - len(all_stones(state)))
        if seconds is None or clock.left is None:
            return None, None
        return seconds, max(0.7 * seconds, 0 if clock.stones else _SHARE_TO_WAIT * clock.left)

    def _check_empty(self) -> None:
        if all_stones(self._state):
            raise Failure("board not empty")

    def _is_on_board(self, place: tuple[int, int]) -> bool:
        return all(0 <= line < self._state.size for line in place)

    def _fixed_points(self, number: int) -> list[int]:
        with suppress(PlywiseError):
            return self._state.handicap_points(number)
        return []

    def _place(self, points: list[int]) -> str:
        """Handicap stones are not moves, so they cannot be undone."""
        state = self._state.with_stones(points, [], 1, self._komi)
        self._positions = [state]
        return " ".join(map(state.format_move, points))
