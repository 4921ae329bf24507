"""What an exported engine knows of a game for the sake of people."""

import json
from typing import Any

from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.core.simultaneous import unsequenced
from plywise.export.schema import json_of
from plywise.notation.moves import format_move
from plywise.pictures.rules_text import rules_text
from plywise.pictures.terminal import player_name
from plywise.runtime.profile import traits_of
from plywise.runtime.survey import survey

_MOST_LABELS = 2000


def presentation_of(start: Game, has_notation: bool) -> dict[str, Any]:
    game, found = type(unsequenced(start)), survey(start, games=20, plies=300)
    gives_one = traits_of(type(start)).zero_sum
    gives_one &= not any(isinstance(utility, tuple | list) for utility in found.utilities)
    return {
        "name": game.__name__,
        "rules": rules_text(game),
        "players": [player_name(start, seat) for seat in range(game.players)],
        "isHidden": hasattr(game, "observe"),
        "hasOneUtility": gives_one,
        "labels": {} if has_notation else _labels(found.positions),
    }


def _labels(positions: list[Game]) -> dict[str, str]:
    """Where `format_move` does not compile: the moves that it always spelled alike."""
    spellings: dict[str, set[str]] = {}
    for state in positions:
        for move in legal_moves(state) if len(spellings) < _MOST_LABELS else ():
            key = json.dumps(json_of(move), separators=(",", ":"), ensure_ascii=False)
            spellings.setdefault(key, set()).add(format_move(state, move))
    return {
        key: texts.pop() for key, texts in spellings.items() if len(texts) == 1 and key not in texts
    }
