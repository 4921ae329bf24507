"""A table from a file that the browser sent: PGN, PDN, SGF, or a list of moves."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.formats import detection
from plywise.formats.records import BadGame, GameRecord, Ply, Remark
from plywise.formats.replay import is_null, move_named, played_on
from plywise.notation.moves import format_move
from plywise.notation.positions import format_position
from plywise.storage.text import read_text
from plywise.web.catalogue import Catalogue
from plywise.web.game_tree import ROOT
from plywise.web.table import Table

MOST_GAMES = 500


class Opened(NamedTuple):
    table: Table
    titles: list[str]
    """Of all the file's games."""
    remark: str


def open_file(content: bytes, name: str, number: int, game: str, catalogue: Catalogue) -> Opened:
    """A file's game of that number, from 1. A list of moves is for `game` unless it names one."""
    name = re.split(r"[/\\]", name)[-1][:100] or "The file"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload" + "".join(re.findall(r"\.[A-Za-z]{3}$", name)))
        path.write_bytes(content)
        try:
            kind, game, games = _read(path, game, catalogue)
            if not 1 <= number <= len(games):
                raise PlywiseError(f"{path} has no game{'s' if not games else f' {number}'}.")
            if isinstance(record := games[number - 1], BadGame):
                if len(games) == 1:
                    raise PlywiseError(record.problem)
                # The list is still wanted, to choose another from.
                table, remark = Table.set_up(catalogue, game, "", None), record.problem
            else:
                if kind == "sgf":
                    game, record = _in_go(record, catalogue)
                table, remark = _replayed(record, game, catalogue)
        except PlywiseError as error:
            raise PlywiseError(str(error).replace(str(path), name)) from None
    return Opened(table, list(map(_title, games)), remark.replace(str(path), name))


def _read(path: Path, game: str, catalogue: Catalogue) -> tuple[str, str, list[Any]]:
    kind = detection.detect(path)
    if kind in detection.GAMES:
        game, entries = detection.GAMES[kind], detection.record_format(kind).read_games(path)
    else:
        text = read_text(path)
        notes = dict(re.findall(r"(?m)^# *(position|moves):(.*)", text))
        named = re.match(r"\s*# *(.*\S)", text)
        game = named[1] if named and named[1] in catalogue.entries else game
        if hasattr(rules := catalogue.rules(game), "observe") and "?" in notes.get("moves", ""):
            raise PlywiseError(f"{path} leaves out hidden cards, so it cannot be replayed.")
        if "moves" in notes:  # As `saving` writes a game from a position.
            moves = [Ply(move) for move in notes["moves"].split()]
            return kind, game, [GameRecord(start=notes.get("position"), moves=moves, number=1)]
        entries = detection.read_any(path, rules)
    games = (entry for entry in entries if not isinstance(entry, Remark))
    return kind, game, list(islice(games, MOST_GAMES))


def _title(entry: GameRecord | BadGame) -> str:
    if isinstance(entry, BadGame):
        return f"{entry.number}. Cannot be read"
    players = " - ".join(name for tag, name in entry.tags.items() if tag in ("White", "Black"))
    return f"{entry.number}. {players or 'Game'} {entry.tags.get('Result', '')}".strip()[:120]


def _replayed(record: GameRecord, game: str, catalogue: Catalogue) -> tuple[Table, str]:
    """People take every seat, so that any move can be tried. It opens at its start."""
    table = Table.set_up(catalogue, game, record.start or "", None)
    if not table.is_hidden:
        table = table.seated(list(range(table.state.players)))
    tree = table.tree
    lines, ends, remark = [(ROOT, record.moves)], [], ""
    with table.hiding_errors():
        for node, line in lines:
            for number, ply in enumerate(line, start=len(tree.path(node)) + 1):
                lines += [(node, variation) for variation in ply.variations]
                state = played_on(tree.state(node))
                try:
                    if is_null(ply, state):
                        raise PlywiseError(f"ply {number} is a null move.")
                    move = move_named(state, ply.move, number)
                except PlywiseError as error:
                    remark = remark or f"A line is cut short: {error}"
                    break
                notes = {"comments": (*ply.preface, *ply.comments), "nags": tuple(ply.nags)}
                node = tree.add(node, move, table.people, **notes)
            ends.append(replace(table, node=node).after_chance())
            tree = ends[-1].tree
            table = replace(table, tree=tree)
        table = replace(table, tip=ends[0].node, tags=record.tags)
        return table.shown_at(ROOT), remark


def _in_go(sgf: Any, catalogue: Catalogue) -> tuple[str, GameRecord]:
    """An SGF tree as plain moves. A line ends where stones are set up or a side moves twice."""
    first = next(step for step in sgf.steps() if step.move is not None or step.node is None)
    start = first.state
    record = GameRecord(sgf.tags, format_position(start))
    lines = [(record.moves, first.node, start.player)]
    for line, node, player in lines:
        is_fork = line is record.moves  # Its alternatives are yet to be found.
        while node is not None:
            colour, place = ("", None) if _is_set_up(node, first.node) else node.get_move()
            if colour is not None:
                is_in_turn = colour == "bw"[player]
                point = None if place is None or not is_in_turn else start.point(*place[::-1])
                text = "pass" if point is None else format_move(start, point)
                ply = Ply(text if is_in_turn else "a setup or a move out of turn")
                ply.comments = [node.get("C")] if node.has_property("C") else []
                for other in _alternatives(node) if is_fork else ():
                    ply.variations.append([])
                    lines.append((ply.variations[-1], other, player))
                line.append(ply)
                player = 1 - player
            node, is_fork = node[0] if len(node) else None, True
    return catalogue.offer_go(start.size), record


def _is_set_up(node: Any, first: Any) -> bool:
    return node is not first and node.has_setup_stones()


def _alternatives(node: Any) -> Iterator[Any]:
    return (other for other in node.parent or () if other is not node)
