"""A table's game as a file: PGN, PDN or SGF where one fits, and otherwise a list of moves."""

import re
from datetime import date
from typing import Any

from plywise.formats.detection import GAMES, record_format
from plywise.formats.records import GameRecord, Ply
from plywise.notation.positions import format_position
from plywise.pictures.endings import final_scores
from plywise.pictures.terminal import player_name
from plywise.web.bounds import Refusal
from plywise.web.game_tree import ROOT
from plywise.web.table import Table

_RESULTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}


def format_name(table: Table) -> str:
    """Only the built-in rules fit a format, since a user's subclass may have changed them."""
    package = table.rules.__module__.rpartition(".")[0]
    return next((kind for kind, game in GAMES.items() if package == f"plywise.games.{game}"), "txt")


def saved_game(table: Table) -> dict[str, str]:
    if table.is_hidden and not table.is_finished:
        raise Refusal("A game with hidden information can be saved once it is over.", 400)
    kind = format_name(table)
    if kind in ("pgn", "pdn"):
        text = record_format(kind).format_game(_record(table))
    else:
        text = _sgf(table) if kind == "sgf" else _move_list(table)
    stem = re.sub(r"\W+", "-", table.game.replace(".py", "")).strip("-")
    return {"name": f"{stem}-{date.today()}.{kind}", "text": text}


def who_played(table: Table, seat: int) -> str:
    """By who had the seat when its moves were made, whoever has it now."""
    turns = [table.tree.turns[node] for node in table.main_line]
    if name := table.tags.get(player_name(table.state, seat)):
        return name
    seatings = [turn.people for turn in turns if turn.player == seat]
    seatings = seatings or [turns[-1].people if turns else table.people]
    return " and ".join(sorted({"Person" if seat in people else "Plywise" for people in seatings}))


def _sgf(table: Table) -> str:
    from plywise.formats.sgf import add_line, format_game, new_game
    from plywise.formats.sgf.reading import TAG_NAMES
    from plywise.games.go.counting import final_count, result_text

    tree: Any = table.tree
    own_names = {name: sgf_name for sgf_name, name in TAG_NAMES.items()}
    tags = {"DT": date.today().isoformat(), "PB": who_played(table, 0), "PW": who_played(table, 1)}
    tags |= {own_names[name]: text for name, text in table.tags.items() if name in own_names}
    if table.resigner is not None:
        tags["RE"] = f"{'WB'[table.resigner]}+R"
    elif table.is_finished and "RE" not in tags:
        tags["RE"] = result_text(final_count(tree.state(table.tip)).margin)
    record = new_game(tree.start, [], tags)
    written = {ROOT: record.tree.get_root()}
    for _, line in table.branches():
        turns = [tree.turns[node] for node in line]
        parent = turns[0].parent if turns else ROOT
        added = add_line(written[parent], tree.state(parent), [turn.move for turn in turns])
        written.update(zip(line, added))
        for turn, node in zip(turns, added):
            if turn.comments:
                node.add_comment_text("\n".join(turn.comments))
    return format_game(record)


def _move_list(table: Table) -> str:
    """A list has every move from the game's own start, so any other is written as a comment."""
    turns = [table.tree.turns[node] for node in table.main_line]
    moves = " ".join("?" if turn.is_secret else turn.text for turn in turns)
    if table.position:
        position = "hidden" if table.is_hidden else format_position(table.tree.start)
        return f"# {table.game}\n# position: {position}\n# moves: {moves}\n"
    if any(turn.is_secret for turn in turns):
        return f"# {table.game}\n# moves: {moves}\n"
    return f"# {table.game}\n{moves}\n"


def _record(table: Table) -> GameRecord:
    tags = {"Event": "Casual game", "Date": f"{date.today():%Y.%m.%d}", **table.tags}
    tags |= {player_name(table.state, seat): who_played(table, seat) for seat in (0, 1)}
    score = _RESULTS.get(tags.pop("Result", ""))
    if table.resigner is not None:
        score = table.resigner
    elif (scores := final_scores(table.tree.state(table.tip))) is not None:
        score = (scores[0] + 1) / 2
    plies = [Ply(turn.text, list(turn.comments), list(turn.nags)) for turn in table.tree.turns]
    for node, line in table.branches()[1:]:
        plies[node].variations.append([plies[each] for each in line])
    moves = [plies[node] for node in table.main_line]
    return GameRecord(tags, format_position(table.tree.start), moves, score)
