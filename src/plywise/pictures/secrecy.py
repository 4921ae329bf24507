"""Which moves of a game with hidden information a player may be told."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.playing import after, legal_moves
from plywise.core.simultaneous import Sequenced
from plywise.core.values import freeze
from plywise.notation.literals import format_literal
from plywise.notation.moves import display_move
from plywise.pictures.terminal import draw_for

_MOST_REPLAYED = 5000  # moves


def moves_to_offer(state: Game) -> list[Any]:
    """The legal moves. Their order may follow hidden cards, so such a game's are sorted."""
    moves = legal_moves(state)
    if not hasattr(state, "observe"):
        return moves
    return sorted(moves, key=lambda move: (len(text := format_literal(move)), text))


def display_move_for(state: Game, move: Any, viewer: int) -> str | None:
    """A move or a deal as one player may read it, or None if they may not see which it was.

    They may if their next observation tells it from every other move, and its text names nothing
    that only others saw change, such as a last card played face down. In doubt it stays hidden.
    A forced move is shown if the observation names it, or else hiding it would tell that it was.
    """
    text = display_move(state, move)
    if not hasattr(state, "observe") or state.player == viewer:
        return text
    if isinstance(state, Sequenced) and state.is_open and not state.is_choice():
        return text
    child, others = after(state, move), [other for other in legal_moves(state) if other != move]
    with running_rules(state):
        seen = child.observe(viewer)
        if freeze(seen) in (freeze(after(state, m).observe(viewer)) for m in others):
            return None
        if not others and not _names_anew(state.observe(viewer), seen, move):
            return None
        changes = [_changes(state.observe(p), child.observe(p)) for p in range(state.players)]
    return None if (_words(move) & _words(changes)) - _words(seen) else text


def choices_for(state: Game, move: Any, viewers: Iterable[int]) -> list[tuple[int, str | None]]:
    """If a move completes those made at once: each seat with its choice, or None if secret."""
    if not (isinstance(state, Sequenced) and state.is_choice()):
        return []
    if len(state.chosen) + 1 < state.players:
        return []
    joint, position = state.joined(move), state.position

    def is_seen(seat: int, viewer: int) -> bool:
        if state.is_open or seat == viewer:
            return True
        with running_rules(position):
            lines = [
                (*joint[:seat], other, *joint[seat + 1 :]) for other in position.moves_of(seat)
            ]
            views = [freeze(after(position, line).observe(viewer)) for line in lines]
        return len(lines) > 1 and views.count(views[lines.index(joint)]) == 1

    return [
        (seat, display_move(state, own) if all(is_seen(seat, v) for v in viewers) else None)
        for seat, own in enumerate(joint)
    ]


def still_secret(start: Game, moves: Sequence[Any], unseen: set[int], viewer: int) -> set[int]:
    """The `unseen` plies of a finished game, less those that its end shows, as a showdown does.

    A move is shown if the viewer's last view names it, and any other move there would have changed
    that view, whatever the other unseen moves were. With too many lines to try, none is.
    """
    end = start
    lines: list[tuple[Game, set[int]]] = [(start, set())]  # each with the plies where it differs
    allowance, texts = _MOST_REPLAYED, []
    try:
        for ply, move in enumerate(moves):
            steps = [
                (state, other, changed if other == move else changed | {ply})
                for state, changed in lines
                for other in legal_moves(state)
                if ply in unseen or other == move
            ]
            if (allowance := allowance - len(steps)) < 0:
                return unseen
            texts.append(display_move(end, move))
            end, lines = after(end, move), [(after(s, m), changed) for s, m, changed in steps]
        view = _view(end, viewer)
        twins = [
            changed for state, changed in lines if freeze(_view(state, viewer)) == freeze(view)
        ]
    except PlywiseError:  # The rules may fail on a line that was not played.
        return unseen
    varied = {ply for _, changed in lines for ply in changed}
    named = _words(view[0]) | _words(view[1].split())
    shown = {ply for ply in varied.difference(*twins) if _words(texts[ply]) <= named}
    return unseen - shown


def _names_anew(old: object, new: object, move: Any) -> bool:
    """A bare number could as well be a count."""
    name = format_literal(move)
    parts = [(format_literal(was), format_literal(now)) for was, now in _changes(old, new)]
    is_named = any(
        now.count(name) > was.count(name) or (now.count(name) == 1 and len(now) < len(name) + 12)
        for was, now in parts
    )
    return is_named and any(map(str.isalpha, name))


def _view(state: Game, viewer: int) -> tuple[object, str]:
    with running_rules(state):
        return state.observe(viewer), draw_for(state, viewer)


def _changes(old: Any, new: Any) -> list[Any]:
    """The parts of an observation that a move changed, as they were and as they are."""
    if isinstance(old, dict) and isinstance(new, dict):
        old, new = tuple(old.items()), tuple(new.items())
    if not (isinstance(old, tuple | list) and isinstance(new, tuple | list)):
        old, new = [old], [new]
    return [pair for pair in zip_longest(old, new) if freeze(pair[0]) != freeze(pair[1])]


def _words(value: Any) -> set[str]:
    return set(re.findall(r"\w+", format_literal(value)))
