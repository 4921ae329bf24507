"""What searches found, as the page shows it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from plywise.analysis.mistakes import judge_move
from plywise.core.game import Game
from plywise.core.playing import after
from plywise.core.result import Result
from plywise.notation.json_data import as_json
from plywise.notation.moves import format_move
from plywise.pictures import gestures
from plywise.pictures.move_labels import label_move
from plywise.runtime.profile import traits_of
from plywise.web.standing import Standing

_PLIES_SHOWN = 16


class Reporter:
    """For one position."""

    def __init__(self, state: Game, standing: Standing) -> None:
        self._state, self._standing = state, standing
        traits = traits_of(type(state))
        self._is_hidden = traits.hidden
        # Two opposed players' values are told from the first one's side, so that they do not flip.
        self._seat = 0 if traits.zero_sum and not traits.hidden else state.player

    def report(self, result: Result) -> dict[str, Any]:
        text = format_move(self._state, result.move)
        return {
            "move": text,
            "shown": label_move(self._state, result.move),
            "spots": self._gestures[text],
            "seat": self._seat,
            "standing": self._standing.of(result, self._seat),
            **self._verdict(result),
            "candidates": self._candidates(result),
            "depth": result.depth,
            "nodes": result.nodes,
            "seconds": result.seconds,
            "algorithm": result.algorithm,
            "compiled": result.compiled,
        }

    def point(self, move: Any, search: Callable[..., Result]) -> dict[str, Any]:
        """A move that was played, for the graph. With hidden cards, none can be singled out."""
        state, standing = self._state, self._standing
        if self._is_hidden:
            return {"standing": standing.of(search(state), self._seat)}
        judged = judge_move(state, move, search, lambda found: standing.of(found, state.player))
        return {
            "standing": standing.of(judged.played, 0),
            "mistake": judged.mistake,
            "better": label_move(state, judged.best.move),
        }

    @cached_property
    def _gestures(self) -> dict[str, list[str]]:
        return gestures(self._state)

    def _verdict(self, result: Result) -> dict[str, Any]:
        verdict = {"values": as_json(result.values), "proven": result.proven, "plies": result.plies}
        if result.proven and result.plies and len(result.line) == result.plies and result.value:
            winner = self._state.player if result.value > 0 else 1 - self._state.player
            verdict["moves"] = [ply["player"] for ply in self._line(result.line)].count(winner)
        return verdict

    def _candidates(self, result: Result) -> list[dict[str, Any]]:
        if result.probabilities:
            mix = sorted(result.probabilities, key=lambda pair: -pair[1])
            return [{"line": self._line([move]), "share": share} for move, share in mix]
        # Which replies are possible, and how they are spelled, may depend on hidden cards.
        plies = 1 if self._is_hidden else _PLIES_SHOWN
        return [
            {"line": self._line(each.line[:plies] or [each.move]), "visits": each.visits}
            | self._verdict(each)
            for each in (result, *result.alternatives)
        ]

    def _line(self, moves: list[Any]) -> list[dict[str, Any]]:
        state, line = self._state, []
        for number, move in enumerate(moves):
            state = after(state, moves[number - 1]) if number else state
            text, shown = format_move(state, move), label_move(state, move)
            line.append({"text": text, "shown": shown, "player": state.player})
        return line
