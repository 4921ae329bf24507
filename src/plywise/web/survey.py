"""What a few random games show of any game, so that its page can be laid out once."""

import random
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, legal_moves
from plywise.core.simultaneous import sequenced
from plywise.matches.openings import random_move
from plywise.notation.moves import format_move
from plywise.pictures import board_svg, gestures, pieces_on
from plywise.pictures.move_labels import label_move

_MOST_BUTTONS = 6
_PLIES_DRAWN = 24


class Survey(NamedTuple):
    buttons: list[str]
    """If there are only a few in the whole game: all of them, so that each can keep its place."""
    pieces: list[str | None]
    """For each player, the piece that their moves most often put on the board."""
    can_flip: bool


@lru_cache(maxsize=64)
def survey(rules: type[Game]) -> Survey:
    labels: dict[str, None] = {}
    placed = [Counter[str]() for _ in range(rules.players)]
    can_flip = False
    with suppress(Exception):  # Faults in the rules are for the game that is played to report.
        state, dice = sequenced(rules()), random.Random(0)
        can_flip = board_svg(state, viewer=0) != board_svg(state, viewer=0, flipped=True)
        for _ in range(_PLIES_DRAWN):
            if not legal_moves(state):
                state = sequenced(rules())
            child = after(state, random_move(state, dice))
            if state.player != CHANCE and len(labels) <= _MOST_BUTTONS:
                spots = gestures(state)
                plain = (m for m in legal_moves(state) if not spots[format_move(state, m)])
                labels |= dict.fromkeys(label_move(state, move) for move in plain)
            if state.player != CHANCE and not hasattr(state, "observe"):
                new = pieces_on(child).items() - pieces_on(state).items()
                placed[state.player].update(piece for _, piece in new)
            state = child
    pieces = [min(own, key=lambda piece: (-own[piece], piece), default=None) for own in placed]
    is_telling = len(set(pieces)) == len(pieces) and None not in pieces
    return Survey(
        list(labels) if len(labels) <= _MOST_BUTTONS else [],
        pieces if is_telling else [None] * rules.players,
        can_flip,
    )
