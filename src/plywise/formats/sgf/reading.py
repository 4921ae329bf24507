"""A game's tree, and its main line played by our rules. Variations are kept, and not checked."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from sgfmill import sgf_grammar

from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.core.playing import after
from plywise.formats.records import BadGame, Entry, GameRecord, Ply, Remark, bad_game
from plywise.formats.sgf.splitting import split_games
from plywise.formats.sgf.tidying import parse_tree
from plywise.games.go import Go
from plywise.games.go.practice import breaks_only_superko, go_of_size, to_move, without_history
from plywise.notation.positions import format_position
from plywise.storage.text import FilePath

LONGEST_MAIN_LINE = 10_000  # nodes
TAG_NAMES = {
    "PB": "Black",
    "PW": "White",
    "EV": "Event",
    "PC": "Site",
    "DT": "Date",
    "RO": "Round",
    "RE": "Result",
}
"""These tags go by PGN's names, and the rest by SGF's."""

_OTHER_TAGS = ("SZ", "KM", "HA", "RU", "GN", "BR", "WR", "TM", "OT")
_DECLARATION = re.compile(r"(?<![A-Z])CA\s*\[[^\\\]]*\]")
_LIKE_SGF = re.compile(r";\s*[A-Za-z]{1,2}\s*\[")


class Step(NamedTuple):
    """A node of the main line, the position once its stones are set up, and its move if any."""

    node: Any
    state: Go
    move: int | None


@dataclass(slots=True)
class SgfGame(GameRecord):
    """A list of moves cannot hold all that SGF can, so `tree`, an `Sgf_game`, is the record."""

    tree: Any = None
    declaration: str = ""
    """`CA[...]` as the file had it. The tree itself is in UTF-8."""

    def steps(self) -> Iterator[Step]:
        """The main line. The last step has no node and no move, and holds the final position."""
        nodes = self.tree.get_main_sequence()
        if len(nodes) > LONGEST_MAIN_LINE:
            raise PlywiseError(f"Its main line has over {LONGEST_MAIN_LINE:,} nodes.")
        state = earlier = self._start(nodes)
        played = 0
        for node in nodes:
            place = f"the setup before move {played + 1}"
            try:
                state, move, (colour, written) = _set_up(state, node), None, node.get_raw_move()
                if colour:
                    played += 1
                    place = f"move {played}, {colour.upper()}[{written.decode():.20}]"
                    state, move = _move_in(to_move(state, "bw".index(colour)), node, earlier)
            except RulesError:
                raise
            except PlywiseError as error:
                raise PlywiseError(f"{place}: {error}") from None
            yield Step(node, state, move)
            if move is not None:
                earlier, state = state, after(state, move)
            state = _with_turn_named(state, node)
        yield Step(None, state, None)

    def positions(self, before: int | None = None) -> list[Go]:
        """The position before each move, as far as the move of that number or else to the end."""
        positions = [s.state for s in self.steps() if s.move is not None or s.node is None]
        return positions if before is None else positions[: max(1, before)]

    def _start(self, nodes: list[Any]) -> Go:
        game, black = go_of_size(self.tree.get_size()), []
        first_mover = next(filter(None, (node.get_raw_move()[0] for node in nodes)), "w")
        stones = self.tags.get("HA", "")
        # Some servers give the number of handicap stones, and leave their places understood.
        is_implied = first_mover == "w" and not any(node.has_property("AB") for node in nodes)
        if is_implied and re.fullmatch("[2-9]", stones):
            black = list(game.handicap_points(int(stones)))
        root = nodes[0]
        is_handicap = black or (root.has_property("AB") and re.fullmatch(r"[2-9]|\d\d+", stones))
        return game.with_stones(black, [], 1 if is_handicap else 0, self._komi())

    def _komi(self) -> float:
        text, root = self.tags.get("KM") or "0", self.tree.get_root()
        with suppress(ValueError):
            komi = float(text.replace(",", "."))
            if abs(komi) >= 100 and root.has_property("AP") and b"foxwq" in root.get_raw("AP"):
                komi /= 100 if komi % 50 == 0 else 50  # That server's 650 is 6.5, and 375 is 7.5.
            if math.isfinite(komi):
                return komi
        raise PlywiseError(f"Its komi, KM[{text:.20}], is not a number.")


def read_games(path: FilePath) -> Iterator[Entry]:
    """Stream a file's games, each as an `SgfGame`."""
    number = 0
    for line, text, is_game in split_games(path):
        if not _LIKE_SGF.search(text) and not (is_game and re.match(r"\(\s*(;|\w+\[)", text)):
            if text.strip():
                yield Remark(text.strip())
            continue
        if is_game or number == 0:  # Stray moves count with the game before them.
            number += 1
        record = SgfGame(number=number)
        try:
            if not is_game:
                raise PlywiseError("These moves are outside its brackets, which do not pair up.")
            _fill(record, text)
        except RulesError:
            raise
        except PlywiseError as error:
            yield bad_game(record, f"{path}:{line}", error, text)
        else:
            yield record


def first_game(path: FilePath) -> SgfGame:
    for entry in read_games(path):
        if isinstance(entry, BadGame):
            raise PlywiseError(entry.problem)
        if isinstance(entry, SgfGame):
            return entry
    raise PlywiseError(f"{path} has no games.")


def read_plain_games(path: FilePath, game: type[Go]) -> Iterator[Entry]:
    """Each game as a start and a list of moves, with this game's komi so that openings meet.

    The list stops where stones are set up or a player moves twice.
    """
    for entry in read_games(path):
        if not isinstance(entry, SgfGame):
            yield entry
            continue
        steps = [step for step in entry.steps() if step.move is not None or step.node is None]
        try:
            start = format_position(as_position_of(game, steps[0].state, game().komi))
        except PlywiseError as error:
            problem = f"{path}: game {entry.number}: {error}"
            yield BadGame(entry.number, problem, entry.tree.serialise().decode())
            continue
        breaks = (
            played
            for played, (step, following) in enumerate(pairwise(steps), start=1)
            if after(step.state, step.move) != following.state
        )
        moves = entry.moves[: next(breaks, None)]
        yield GameRecord(entry.tags, start, moves, entry.score, number=entry.number)


def as_position_of(game: type[Go], state: Go, komi: float) -> Go:
    """A recorded position under the user's own rules and options."""
    if state.size != game.size:
        raise PlywiseError(
            f"Its board has size {state.size}, not {game.size}. Name the game go:size={state.size}."
        )
    return game.with_stones(state.stones(0), state.stones(1), state.player, komi)


def _fill(record: SgfGame, text: str) -> None:
    record.tree = parse_tree(text)
    record.declaration = found[0] if (found := _DECLARATION.search(text)) else ""
    for node in record.tree.main_sequence_iter():  # Merged games have their tags further down.
        for name, values in node.get_raw_property_map().items():
            if name in TAG_NAMES or name in _OTHER_TAGS:
                value = sgf_grammar.simpletext_value(values[0]).decode().strip()
                record.tags.setdefault(TAG_NAMES.get(name, name), value)
    result = record.tags.get("Result", "").upper()
    if won := re.match(r"(B|W)(LACK|HITE)?\s*(\+|WINS|$)", result):
        record.score = float(won[1] == "B")
    elif result in ("0", "DRAW", "JIGO"):
        record.score = 0.5
    steps = record.steps()
    record.moves = [Ply(state.format_move(move)) for _, state, move in steps if move is not None]


def _set_up(state: Go, node: Any) -> Go:
    if not node.has_setup_stones():
        return state
    try:
        black, white, empty = (
            {state.point(column, row) for row, column in places}
            for places in node.get_setup_stones()
        )
    except ValueError:
        raise PlywiseError("AB, AW or AE names a point that is not on the board.") from None
    if black & white:
        raise PlywiseError(f"{state.format_move(min(black & white))} is both black and white.")
    changed = black | white | empty
    black |= set(state.stones(0)) - changed
    white |= set(state.stones(1)) - changed
    return state.with_stones(sorted(black), sorted(white), state.player, state.komi)


def _with_turn_named(state: Go, node: Any) -> Go:
    named = node.get_raw("PL")[:1] if node.has_property("PL") else b""
    player = {b"B": 0, b"1": 0, b"W": 1, b"2": 1}.get(named)
    return state if player is None else to_move(state, player)


def _move_in(state: Go, node: Any, earlier: Go) -> tuple[Go, int]:
    """Most rules allow some repetition, so a game that has one starts its history afresh there."""
    properties = node.get_raw_property_map()
    if len(properties.get("B", []) + properties.get("W", [])) > 1:
        raise PlywiseError("Its node has a second move. Put a semicolon before each.")
    try:
        place = node.get_move()[1]
    except ValueError:
        raise IllegalMove("That is not a point on the board.") from None
    vertex = "pass" if place is None else state.format_move(state.point(place[1], place[0]))
    try:
        return state, state.parse_move(vertex)
    except IllegalMove:
        if not breaks_only_superko(state, vertex, earlier):
            raise
    state = without_history(state)
    return state, state.parse_move(vertex)
