"""What the JSON files that belong to a game have in common."""

import json
from typing import Any

from plywise.core.errors import PlywiseError


def parse_document(text: str) -> Any:
    if not text.strip():
        raise PlywiseError("The file is empty.")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        nearby = text.split("\n")[error.lineno - 1][max(0, error.colno - 40) : error.colno + 40]
        raise PlywiseError(
            f"The JSON is damaged at line {error.lineno}, column {error.colno}: "
            f"{error.msg.removesuffix(' at')}.\n    {nearby.strip()}".rstrip()
        ) from None
    except (RecursionError, ValueError):
        raise PlywiseError("The JSON is nested too deeply, or has an endless number.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise PlywiseError(f"The entry {name!r} is there twice.")
        found[name] = value
    return found


def check_header(
    document: dict[str, Any], newest: int, game: type, body: str, subject: str
) -> None:
    """Check the version and the game, and that there is an entry named `body`."""
    for entry in ("version", "game", body):
        if entry not in document:
            raise PlywiseError(f'The entry "{entry}" is missing.')
    version = document["version"]
    if type(version) not in (int, float) or not version >= newest:
        raise PlywiseError(f'The entry "version" must be {newest}, not {json.dumps(version)}.')
    if version > newest:
        raise PlywiseError(
            f"It has version {version}, but this Plywise reads version {newest}. Upgrade Plywise."
        )
    # A subclass may use the files of the game that it extends.
    if _letters(document["game"]) not in [_letters(base.__name__) for base in game.__mro__]:
        raise PlywiseError(
            f'The entry "game" says that {subject} for {document["game"]}, not {game.__name__}.'
        )


def _letters(name: object) -> str:
    """What `connect-four` and `ConnectFour` have in common."""
    return "".join(filter(str.isalnum, str(name).casefold()))
