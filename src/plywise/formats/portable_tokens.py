"""The syntax that PGN and PDN share: a stream of text as tokens, and tokens as games.

Every character lands in some token, so a game that cannot be read can be passed on as it was.
"""

import re
from collections.abc import Container, Iterator
from enum import Enum, auto
from typing import NamedTuple

from plywise.core.errors import PlywiseError
from plywise.notation.literals import plain
from plywise.storage.text import FilePath, numbered_lines

LONGEST_GAME = 4_000_000  # characters
LONGEST_COMMENT = 1_000_000  # characters, over several lines
MOST_TOKENS = 500_000  # in a game

Line = tuple[int, str]


class Kind(Enum):
    TAG = auto()
    BAD_TAG = auto()
    COMMENT = auto()
    NUMBER = auto()
    WORD = auto()
    RESULT = auto()
    OPEN = auto()
    CLOSE = auto()
    UNCLOSED = auto()
    SPACE = auto()


class Token(NamedTuple):
    kind: Kind
    text: str
    source: str
    """The text with the space before it."""
    line: int


# Files that were joined end to end have byte-order marks and DOS's end mark inside them.
_GAP = r"\s\ufeff\u200b\x1a,"
_QUOTE = '"\u201c\u201d'
# A tag ends at the first quote and bracket that end the line or come before another tag, so its
# value may hold unescaped quotes. Failing that, moves follow it on the line.
_TAG = (
    rf"\[\s*[\w+#=:-]+\s*(?:[{_QUOTE}].{{0,1000}}?[{_QUOTE}]\s*\](?=\s*$|\s*[\[{{;*]|\s*\d+\.)"
    r'|"(?:\\.|[^"\\])*+"\s*\])'
)
# A chess move with the result clinging to it, as in `Nc6*` and `Qh4#0-1`.
_LAST_MOVE = (
    r"(?:[A-Za-z1-8-]{0,4}?[a-h][1-8]=?[QRBN]?|[O0](?:-[O0]){1,2})[+#]?"
    r"(?=(?:\*|1-0|0-1|1/2-1/2|\u00bd-\u00bd)\s*(?:$|[\[{;]))"
)
_TOKEN = re.compile(
    rf"[{_GAP}]*+(?:(?P<TAG>{_TAG})|(?P<COMMENT>\{{[^}}]*\}}|;.*)|(?P<UNCLOSED>\{{)"
    r"|(?P<BAD_TAG>\[ *[A-Za-z][^\]]*\]?)"
    r"|(?P<NUMBER>\d*[.\u2026]++(?!5\s?-))|(?P<OPEN>\()|(?P<CLOSE>\))"
    r"|(?P<WORD>\d\d?(?:/2)?(?: ?[-x] ?\d\d?)++(?:/2)?(?!\S)"  # Also `11 - 15` and `1 - 0`.
    rf"|{_LAST_MOVE}|[!?]+|\$\d+|[^{_GAP}{{}}();$!?\[]+|.)|$)"
)
_TAG_LINE = re.compile(rf"[{_GAP}]*{_TAG}")
# A mate's sign may be wrapped on to the line of the result.
_COMMENT_LINE = re.compile(r"\s*+(?:%|//|```|#++(?!\s*+(?:1-0|0-1|$)))")
_TAG_PARTS = re.compile(rf"\[\s*([\w+#=:-]+)\s*[{_QUOTE}](.*)[{_QUOTE}]\s*\]")
_KINDS = {kind.name: kind for kind in Kind}


def tag_parts(token: Token) -> tuple[str, str]:
    found = _TAG_PARTS.fullmatch(token.text)
    assert found is not None
    return found[1], re.sub(r'\\(["\\])', r"\1", found[2])


def split_games(path: FilePath, results: Container[str]) -> Iterator[list[Token]]:
    """The tokens of each game, and of each stretch of other text between games.

    Blank lines end no game. One ends where tags begin again, or at what follows its result.
    """
    game: list[Token] = []
    names: set[str] = set()
    size = depth = ended_at = 0
    tagged = in_moves = False
    for token in _tokens(numbered_lines(path)):
        kind = token.kind
        if kind is Kind.WORD and not depth and token.text in results:
            token = token._replace(kind=(kind := Kind.RESULT))
        if kind is Kind.TAG:
            name = tag_parts(token)[0]
            after_gap = len(game) > 1 and game[-1].kind is game[-2].kind is Kind.SPACE
            begins_again = name in names and (after_gap or name in ("Event", "FEN"))
            begins = in_moves or not tagged or begins_again
        elif kind is Kind.BAD_TAG:
            begins = bool(ended_at)
        else:
            trails = kind in (Kind.COMMENT, Kind.RESULT) and token.line == ended_at
            begins = bool(ended_at) and kind is not Kind.SPACE and not trails
        if begins and game:
            yield game
            game, names, size, depth, ended_at = [], set(), 0, 0, 0
            tagged = in_moves = False
        game.append(token)
        tagged = tagged or kind in (Kind.TAG, Kind.BAD_TAG)
        size += len(token.source)
        if size > LONGEST_GAME or len(game) > MOST_TOKENS:
            raise PlywiseError(
                f"{path}:{game[0].line}: This game has more than {LONGEST_GAME:,} characters, "
                f"or {MOST_TOKENS:,} words and lines."
            )
        if kind is Kind.TAG:
            names.add(name)
        elif kind not in (Kind.SPACE, Kind.COMMENT, Kind.BAD_TAG):
            in_moves = True
            depth = max(0, depth + (kind is Kind.OPEN) - (kind is Kind.CLOSE))
            if kind is Kind.RESULT:
                ended_at = token.line
    if game:
        yield game


def _tokens(lines: Iterator[Line]) -> Iterator[Token]:
    unread: list[Line] = []  # A stack of lines that an unclosed comment has given back.

    def next_line() -> Line | None:
        return unread.pop() if unread else next(lines, None)

    for number, line in iter(next_line, None):
        if remark := _COMMENT_LINE.match(line):
            yield Token(Kind.COMMENT, line[remark.end() :].strip(), line, number)
            line = ""
        at = 0
        while (found := _TOKEN.match(line, at)) and (group := found.lastgroup):
            kind, text, at = _KINDS[group], found[group], found.end()
            if kind is Kind.UNCLOSED:
                more, next_game = _rest_of_comment(iter(next_line, None))
                unread.extend(reversed(next_game))
                rest = "\n".join([line[at:], *(further for _, further in more)])
                body, brace, line = rest.partition("}")
                source = found[0] + body + brace
                yield Token(Kind.COMMENT if brace else kind, body.strip(), source, number)
                number, at = number + len(more), 0
                continue
            if kind is Kind.COMMENT:
                text = (text[1:-1] if text[0] == "{" else text[1:]).strip()
            elif kind is Kind.WORD:
                text = (text if text.isascii() else plain(text)).replace(" ", "")
            yield Token(kind, text, found[0], number)
        yield Token(Kind.SPACE, "", line[at:] + "\n", number)


def _rest_of_comment(source: Iterator[Line]) -> tuple[list[Line], list[Line]]:
    """The further lines of a comment, and any that were read but belong to the next game.

    A comment may quote tags. But if another opens after them, or the file ends, then they were
    the next game's, which a missing brace must not swallow.
    """
    lines: list[Line] = []
    size, first_tag = 0, None
    for number, line in source:
        if first_tag is None and _TAG_LINE.match(line):
            first_tag = len(lines)
        lines.append((number, line))
        size += len(line) + 1
        if first_tag is not None and "{" in line.partition("}")[0]:
            break
        if "}" in line:
            return lines, []
        if size > LONGEST_COMMENT:
            break
    return (lines, []) if first_tag is None else (lines[:first_tag], lines[first_tag:])
