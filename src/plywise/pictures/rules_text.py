"""A game's rules in words, from its docstrings."""

import inspect
import re
import sys

from plywise.core.game import Game
from plywise.core.simultaneous import Sequenced

_COMMAND = re.compile(r"\s+(\$ )?(plywise|python3?) .*")


def rules_text(game: type[Game]) -> list[str]:
    """Paragraphs: those of a user's file, without commands to type, and then those of the class."""
    game = game.rules if issubclass(game, Sequenced) else game
    is_built_in = game.__module__.startswith("plywise.")
    texts = [] if is_built_in else [getattr(sys.modules.get(game.__module__), "__doc__", None)]
    owners = (base for base in game.__mro__ if base.__doc__ and "moves" in dir(base))
    own = next(owners)
    if own is not Game and own.__name__ != "DrawRules":
        texts.append(own.__doc__)
    paragraphs = []
    for text in filter(None, texts):
        for block in re.split(r"\n\s*\n", inspect.cleandoc(text)):
            lines = [line for line in block.splitlines() if not _COMMAND.fullmatch(line)]
            is_laid_out = any(re.match(r"\s|[-*] |\d+\. ", line) for line in lines)
            paragraphs.append(("\n" if is_laid_out else " ").join(lines))
    return [_filled(text, game) for text in dict.fromkeys(paragraphs) if text]


def _filled(text: str, game: type[Game]) -> str:
    """The name of a number in backticks, such as an option's, stands for its value."""

    def value(found: re.Match[str]) -> str:
        number = getattr(game, found[1], None)
        return f"{number:g}" if type(number) in (int, float) else found[1]

    return re.sub(r"`([^`]+)`", value, text)
