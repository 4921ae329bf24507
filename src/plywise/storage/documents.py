"""The JSON files that belong to a game, as people edit them."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.notation.literals import name_meant, plain
from plywise.storage.text import FilePath, numbered_lines

_LONGEST_MENDED = 4_000_000  # characters. Mending is slow, and nobody types so much.
_STRING = r'"(?:\\.|[^"\\\n])*+"?'
_HABITS = re.compile(
    rf"(?P<string>{_STRING})"
    r"""|[\u201c\u201d\u201e'\u2018\u2019](?P<quoted>[^\u201c\u201d'\u2018\u2019"\n]*+)"""
    r"""[\u201c\u201d'\u2018\u2019"]"""
    r"|(?P<comment>(?://|#|```)[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*?/?)"
    r"|(?P<number>(?<![\w.])(?:\+?\.\d++|\+?\d++\.(?!\d)|\+(?=\d)))"
    r"|(?P<sign>[()\x1a]|[^\0-\x7f])"
)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")

Migrations = Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]]
"""For each old version, what makes a document of the next. One that only added entries has none."""


class Kind(NamedTuple):
    """A kind of document, and the words that messages use of it."""

    format: str
    version: int
    body: str
    """The entry that holds its contents."""
    subject: str
    shape: str
    """What the body maps, and to what."""
    migrations: Migrations | None = None


def migrated(
    document: dict[str, Any], newest: int, migrations: Migrations | None = None
) -> dict[str, Any]:
    """A document, or the first line of one, in the newest version. Only a newer one is refused."""
    if "version" not in document:
        raise PlywiseError('The entry "version" is missing.')
    version = document["version"]
    is_number = type(version) in (int, float)
    if is_number and version > newest:
        raise PlywiseError(
            f"It has version {version}, but this Plywise reads version {newest} and earlier. "
            "Upgrade Plywise."
        )
    if not is_number or version not in range(1, newest + 1):
        known = " or ".join(map(str, range(1, newest + 1)))
        raise PlywiseError(f'The entry "version" must be {known}, not {json.dumps(version):.80}.')
    for old in range(int(version), newest):
        if migrations and old in migrations:
            document = migrations[old](document)
    return document | {"version": newest}


def parse_document(text: str, kind: Kind, game: type, advice: str) -> dict[str, Any]:
    """A document in the newest version, once its format, game and body have been checked."""
    document, names = _parse(text), ("format", "version", "game", kind.body)
    if isinstance(document, dict):
        document = _without_repeats([(name_meant(key, names), v) for key, v in document.items()])
    if not isinstance(document, dict) or str(document.get("format")).lower() != kind.format:
        raise PlywiseError(f'The entry "format" must be "{kind.format}". {advice}')
    document = migrated(document, kind.version, kind.migrations)
    for name in names:
        if name not in document:
            raise PlywiseError(f'The entry "{name}" is missing.')
    # A subclass may use the files of the game that it extends.
    if _letters(document["game"]) not in [_letters(base.__name__) for base in game.__mro__]:
        raise PlywiseError(
            f'The entry "game" says that {kind.subject} for {document["game"]!s:.80}, '
            f"not {game.__name__}."
        )
    if not isinstance(document[kind.body], dict):
        raise PlywiseError(f'The entry "{kind.body}" must map {kind.shape}.')
    return document


def json_lines(path: FilePath) -> Iterator[tuple[int, str]]:
    """Each line of a file of JSON Lines that is not blank or a comment, with its number."""
    for number, line in numbered_lines(path):
        if (line := line.strip()) and not line.startswith(("#", "//", "```")):
            yield number, line


def json_object(line: str | bytes) -> dict[str, Any] | None:
    """A line of JSON Lines, or None if it is not an object."""
    try:
        value = json.loads(line if isinstance(line, str) else line.decode())
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def parse_first_line(
    line: str | bytes, place: str, name: str, newest: int
) -> dict[str, Any] | None:
    """The header of a file of JSON Lines, or None if it does not give the format `name`."""
    header = json_object(line)
    if header is None or header.get("format") != name:
        return None
    try:
        return migrated(header, newest)
    except PlywiseError as error:
        raise PlywiseError(f"{place}: {error}") from None


def _parse(text: str) -> Any:
    if not text.strip():
        raise PlywiseError("The file is empty.")
    try:
        try:
            return json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError:
            if len(text) > _LONGEST_MENDED:
                raise
            return json.loads(_mended(text), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        nearby = text.split("\n", error.lineno)[error.lineno - 1]
        raise PlywiseError(
            f"The JSON is damaged at line {error.lineno}, column {error.colno}: "
            f"{error.msg.removesuffix(' at')}.\n    "
            f"{nearby[max(0, error.colno - 40) : error.colno + 40].strip()}".rstrip()
        ) from None
    except (RecursionError, ValueError):
        raise PlywiseError("The JSON is nested too deeply, or has an endless number.") from None


def _mended(text: str) -> str:
    """JSON from what people type for it. Each line stays in its place, for messages."""

    def mend(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "quoted":
                return f'"{found["quoted"]}"'
            case "comment":
                return "\n" * found[0].count("\n") or " "
            case "number":
                number = found[0].removeprefix("+").removesuffix(".")
                return f"0{number}" if number.startswith(".") else number
            case "sign":
                return {"(": "[", ")": "]"}.get(found[0]) or plain(found[0]) or " "
        return found[0]

    return _LAST_COMMA.sub(lambda found: found[1] or " ", _HABITS.sub(mend, text))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise PlywiseError(f"The entry {name!r:.80} is there twice.")
        found[name] = value
    return found


def _letters(name: object) -> str:
    """What `connect-four` and `ConnectFour` have in common."""
    return "".join(filter(str.isalnum, str(name).casefold()))
