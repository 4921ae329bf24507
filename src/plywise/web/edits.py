"""Carrying a game over to its file's new rules. Moves that they forbid wait for the next edit."""

from contextlib import suppress
from dataclasses import replace

from plywise.core.errors import PlywiseError
from plywise.formats.replay import played_on
from plywise.notation.moves import parse_move
from plywise.web.catalogue import Catalogue
from plywise.web.game_tree import ROOT, GameTree
from plywise.web.table import Table

_MOST_UNEDITED = 5


def up_to_date(old: Table, catalogue: Catalogue) -> Table:
    if catalogue.rules(old.game) is old.rules:
        return old
    waiting, *_ = versions = [*old.unedited, old]
    try:
        table = Table.set_up(catalogue, old.game, waiting.position, sorted(old.people))
    except PlywiseError:
        table = Table.set_up(catalogue, old.game, "", None)
    with table.hiding_errors():
        places = [_graft(version, table) for version in versions]
        # The oldest version that the person has not played on from says where the game stands.
        chosen = next(
            place
            for place, version in enumerate(versions)
            if version is old or _texts(version)[: len(_texts(old))] == _texts(old)
        )
        source, nodes = versions[chosen], places[chosen]
        node, tip = (_nearest(source.tree, at, nodes) for at in (source.node, source.tip))
        unedited = [
            replace(version, unedited=(), earlier=())
            for version, kept in zip(versions, places)
            if len(kept) <= len(version.tree.turns) or version.position != table.position
        ]
        table = replace(
            table,
            resigner=source.resigner if source.tip in nodes else None,
            is_turned=old.is_turned,
            tags=old.tags,
            unedited=tuple(unedited[:_MOST_UNEDITED]),
            earlier=old.earlier,
            winnings=old.winnings,
        )
        return replace(_dealt_out(table, node, tip), winnings=old.winnings)


def plies_set_aside(table: Table) -> int:
    """How many moves wait for rules that allow them."""
    return max((len(_unplayed(version, table)) for version in table.unedited), default=0)


def _graft(version: Table, table: Table) -> dict[int, int]:
    """Add each move that is still legal to a new table's tree. Gives its node for each old one."""
    nodes = {ROOT: ROOT}
    for node, turn in enumerate(version.tree.turns if version.position == table.position else ()):
        if turn.parent in nodes:
            parent = nodes[turn.parent]
            people = table.people if table.is_hidden else turn.people
            with suppress(PlywiseError):
                move = parse_move(played_on(table.tree.state(parent)), turn.text)
                notes = {"comments": turn.comments, "nags": turn.nags}
                nodes[node] = table.tree.add(parent, move, people, **notes)
    return nodes


def _unplayed(version: Table, table: Table) -> list[int]:
    nodes, tree = {ROOT: ROOT}, table.tree
    for node, turn in enumerate(version.tree.turns):
        for child in tree.children(nodes[turn.parent]) if turn.parent in nodes else ():
            if tree.turns[child].text == turn.text:
                nodes[node] = child
    return [node for node in range(len(version.tree.turns)) if node not in nodes]


def _dealt_out(table: Table, node: int, tip: int) -> Table:
    """A line may now end where chance is to move."""
    for end in range(ROOT, len(table.tree.turns)):
        if table.tree.is_dealing(end) and not table.tree.children(end):
            table = replace(table, tree=replace(table, node=end).after_chance().tree)
    tip = replace(table, tip=tip).shown_at(tip).node
    return replace(table, tip=tip).shown_at(node)


def _nearest(tree: GameTree, node: int, nodes: dict[int, int]) -> int:
    return next(nodes[at] for at in reversed([ROOT, *tree.path(node)]) if at in nodes)


def _texts(table: Table) -> list[str]:
    """The players' moves. Chance may have moved anew where a line was cut."""
    turns = (table.tree.turns[node] for node in table.main_line)
    return [turn.text for turn in turns if turn.player >= 0]
