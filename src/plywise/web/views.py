"""What the page is told of a table. What the person may not see is left out here."""

from collections import Counter
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.game import Game
from plywise.core.inheritance import offers, own_estimate
from plywise.core.playing import after
from plywise.evaluators.terms import estimate_terms, term_fields
from plywise.evaluators.weights import is_weighted
from plywise.notation.json_data import as_json
from plywise.notation.moves import format_move
from plywise.notation.positions import format_position
from plywise.parallel import kept_engine
from plywise.pictures import board_svg, gestures, piece_svg, pieces_on
from plywise.pictures.endings import describe_ending, final_scores, reason_for_ending
from plywise.pictures.move_labels import label_move, parts_of_move
from plywise.pictures.rules_text import rules_text
from plywise.pictures.secrecy import moves_to_offer
from plywise.pictures.terminal import player_name
from plywise.runtime.profile import traits_of
from plywise.web.edits import plies_set_aside
from plywise.web.game_tree import ROOT
from plywise.web.saving import format_name, who_played
from plywise.web.survey import survey
from plywise.web.table import Table

TURNS_LISTED = 400
_MOST_PICTURED = 32
_LONGEST_COMMENT = 2000


def view_of(table: Table) -> dict[str, Any]:
    state, is_open = table.state, not table.is_hidden
    facts = survey(table.rules)  # type: ignore[arg-type]
    last = None if table.node == ROOT else table.tree.turns[table.node]
    names = [player_name(state, seat) for seat in range(state.players)]
    hands, total = table.winnings.get(table.game, (0, 0))
    board = board_svg(
        state,
        viewer=None if is_open else min(table.people),
        last_move=last.move if last and not last.is_secret else None,
        flipped=(table.people == {1}) != table.is_turned,
    )
    return {
        "game": table.game,
        "serial": table.serial,
        "rules": rules_text(table.rules),
        "players": names,
        "pieces": [piece and piece_svg(piece) for piece in facts.pieces],
        "credits": [table.tags.get(name) for name in names],
        "people": sorted(table.people),
        "is_hidden": table.is_hidden,
        "is_duel": traits_of(type(state)).zero_sum,
        "has_chance": hasattr(state, "chances"),
        "is_flipped": facts.can_flip and (table.people == {1}) != table.is_turned,
        "mover": None if table.is_over else state.player,
        **_ending(table),
        "board": board,
        "moves": _moves(state) if table.awaits_person else [],
        "buttons": facts.buttons,
        **_record(table),
        "is_playable": table.is_playable,
        "is_finished": table.is_finished,
        "is_set_up": bool(table.position) and not table.main_line,
        "can_undo": table.undo_point() is not None,
        "can_resign": table.may_resign,
        "can_flip": facts.can_flip,
        "position": format_position(state) if is_open else None,
        "estimate": _estimate(state, table.estimate) if is_open and not table.is_over else None,
        "format": format_name(table),
        "winnings": {"hands": hands, "total": as_json(total)} if hands else None,
        "set_aside": plies_set_aside(table),
        "earlier": [_summary(game) for game in table.earlier],
    }


def _ending(table: Table) -> dict[str, str | None]:
    state = table.state
    if not table.is_over:
        return {"ending": None, "reason": None}
    people = [seat for seat in range(state.players) if who_played(table, seat) == "Person"]
    if (scores := final_scores(state)) is not None:
        return {
            "ending": describe_ending(state, scores, people),
            "reason": reason_for_ending(state),
        }
    assert table.resigner is not None
    scores = [-1.0, 1.0] if table.resigner == 0 else [1.0, -1.0]
    ending = describe_ending(state, scores) if state.players == 2 else "Game over."
    return {"ending": ending, "reason": f"{player_name(state, table.resigner)} resigned."}


def _moves(state: Game) -> list[dict[str, Any]]:
    spots, moves = gestures(state), []
    twins = Counter(tuple(path) for path in spots.values() if path)
    may_picture = not hasattr(state, "observe") and twins.total() - len(twins) < _MOST_PICTURED
    for move in moves_to_offer(state):
        text = format_move(state, move)
        entry: dict[str, Any] = {
            "text": text,
            "shown": label_move(state, move),
            "spots": spots[text],
        }
        if twins[tuple(spots[text])] != 1:
            entry["parts"] = parts_of_move(state, move)
        if may_picture and twins[tuple(spots[text])] > 1:  # as the kinds of promotion are
            piece = pieces_on(after(state, move)).get(spots[text][-1])
            entry["piece"] = piece and piece_svg(piece)
        moves.append(entry)
    return moves


def _record(table: Table) -> dict[str, Any]:
    """The moves near the one on the board, and where each step through them leads."""
    (_, main), *variations = table.branches()
    line, path = table.line_through(table.node), table.tree.path(table.node)
    first = max(0, min(len(path) - TURNS_LISTED // 2, len(main) - TURNS_LISTED))
    place, room = line.index(table.node), 4 * TURNS_LISTED
    listed = []
    for node, nodes in variations:
        if (room := room - len(nodes)) > 0:
            listed.append({"of": node, "log": _entries(table, nodes)})
    return {
        "log": _entries(table, main[first : first + TURNS_LISTED]),
        "is_whole": first == 0,
        "variations": listed,
        "taken_back": _entries(table, table.taken_back()[:TURNS_LISTED]),
        "node": table.node,
        "is_in_variation": path != main[: len(path)],
        "steps": {
            "first": line[0],
            "previous": line[max(place - 1, 0)],
            "next": line[min(place + 1, len(line) - 1)],
            "last": table.tip if table.tip in line[place + 1 :] else line[-1],
        },
    }


def _entries(table: Table, nodes: list[int]) -> list[dict[str, Any]]:
    entries = []
    for node in nodes:
        turn = table.tree.turns[node]
        entry: dict[str, Any] = {
            "node": node,
            "player": turn.player,
            "shown": None if turn.is_secret else turn.shown,
        }
        if turn.comments or turn.nags:
            entry |= {"comment": " ".join(turn.comments)[:_LONGEST_COMMENT], "nags": turn.nags}
        entries.append(entry)
    return entries


def _summary(game: Table) -> dict[str, Any]:
    moves = sum(game.tree.turns[node].player >= 0 for node in game.main_line)
    return {"serial": game.serial, "game": game.game, "moves": moves}


def _estimate(state: Game, options: dict[str, Any]) -> dict[str, Any] | None:
    """Player 0's estimate with no search, and its terms if it has them."""
    weights = options.get("weights")
    has_only_network = offers(state, "network_file") and not own_estimate(type(state))
    if weights is None and ("network" in options or has_only_network):
        return {"total": kept_engine(type(state), options).estimate(state), "terms": []}
    with running_rules(state):
        if weights is None and own_estimate(type(state)) == "evaluate":
            value: Any = state.copy().evaluate()
            total, terms = value[0] if isinstance(value, tuple | list) else value, {}
        elif weights is not None or is_weighted(type(state)):
            fields = term_fields(state, estimate_terms(state, weights))
            total, terms = fields["estimate"], fields["terms"]
        else:
            return None
        return {"total": as_json(total), "terms": as_json(list(terms.items()))}
