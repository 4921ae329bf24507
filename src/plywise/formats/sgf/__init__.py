"""Games of Go in SGF, through sgfmill. Black is player 0."""

from plywise.system.extras import require

require("sgfmill", "go")

from plywise.formats.sgf.reading import SgfGame, first_game, read_games, read_plain_games  # noqa: E402
from plywise.formats.sgf.writing import add_line, format_game, new_game  # noqa: E402

__all__ = [
    "SgfGame",
    "add_line",
    "first_game",
    "format_game",
    "new_game",
    "read_games",
    "read_plain_games",
]
