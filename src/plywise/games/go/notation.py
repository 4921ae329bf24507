"""Vertices, positions as text, and diagrams."""

import re
from typing import TypeVar

from plywise import IllegalMove, PlywiseError
from plywise.games.go.board import BLACK, EMPTY, PASS, WHITE
from plywise.games.go.rules import COLUMNS, Rules

Position = TypeVar("Position", bound=Rules)

SIDE_NAMES = ("Black", "White")
_MARKS = "xo."
_SIDES = {"b": BLACK, "black": BLACK, "x": BLACK, "w": WHITE, "white": WHITE, "o": WHITE}
_EXAMPLE = "'.x./xo./... w komi=0.5'"


def parse_move(position: Rules, text: str) -> int:
    """The legal move at a vertex, or an `IllegalMove` that says why there is none."""
    if text.strip().lower() == "pass":
        return PASS
    point = _parse_point(position, text)
    vertex = position.vertex(point)
    if position.colours[point] != EMPTY:
        raise IllegalMove(f"{vertex} is occupied.")
    if position.is_suicide(point, position.player):
        raise IllegalMove(f"{vertex} is suicide: it captures nothing and has no liberty.")
    if position.is_ko(point):
        raise IllegalMove(f"{vertex} breaks the ko rule: it repeats an earlier position.")
    return point


def format_position(position: Rules) -> str:
    """Rows from the top, the side to move, and whatever else differs from the start."""
    rows = ["".join(_MARKS[position.colours[point]] for point in row) for row in _rows(position)]
    words = ["/".join(rows), "bw"[position.player]]
    if not position.komi == type(position).komi == Rules.komi:
        words.append(f"komi={position.komi}")
    if banned := position.ko_points():
        words.append("ko=" + ",".join(map(position.vertex, banned)))
    if position.passes:
        words.append(f"passes={position.passes}")
    return " ".join(words)


def parse_position(game: type[Position], text: str) -> Position:
    """Reads `format_position`'s text. The number of rows sets the size."""
    rows_marked = re.sub(r"(?<=[xo.])[ \t]*+[\r\n]\s*+(?=[xo.]{2})", "/", text.lower())
    words = re.sub(r" ?([/=,]) ?", r"\1", " ".join(rows_marked.split())).split()
    rows = words[0].split("/") if words else []
    if len(rows) < 2 or any(len(row) != len(rows) for row in rows):
        raise PlywiseError(f"{text!r} does not start with a square board, as {_EXAMPLE} does.")
    if len(rows) != game.size:
        game = game.variant(size=len(rows), handicap=0)
    stones: list[list[int]] = [[], [], []]
    for point, mark in zip(game.points, "".join(reversed(rows))):
        if mark not in _MARKS:
            raise PlywiseError(f"{text!r} has {mark!r} in it, but a point is x, o or a dot.")
        stones[_MARKS.index(mark)].append(point)
    player = _SIDES[words.pop(1)] if words[1:] and words[1] in _SIDES else BLACK
    details = _parse_details(words[1:])

    try:
        komi = float(details.get("komi", game.komi))
    except ValueError:
        raise PlywiseError(f"komi must be a number, not {details['komi']!r}.") from None
    position = game.with_stones(stones[BLACK], stones[WHITE], player, komi)
    if details.get("passes", "0") not in ("0", "1", "2"):
        raise PlywiseError(f"passes must be 0, 1 or 2, not {details['passes']!r}.")
    position.passes = int(details.get("passes", 0))
    for vertex in details["ko"].split(",") if "ko" in details else ():
        try:
            point = _parse_point(position, vertex)
            parse_move(position, vertex)
        except IllegalMove as refusal:
            raise PlywiseError(f"ko must name moves that are otherwise legal. {refusal}") from None
        position.remember(position.key_after(point, player))
    return position


def diagram(position: Rules) -> str:
    """The board, with its star points, and the last stone in brackets."""
    size = position.size
    stars = position.handicap_points(9 if size > 13 else 5) if size % 2 and size > 7 else []
    letters = "   " + " ".join(COLUMNS[:size])
    lines = [letters]
    for number, row in zip(range(size, 0, -1), _rows(position)):
        marks = [("XO+" if point in stars else "XO.")[position.colours[point]] for point in row]
        line = f" {' '.join(marks)} "
        if position.last_move in row:
            at = 2 * row.index(position.last_move)
            line = f"{line[:at]}({line[at + 1]}){line[at + 3 :]}"
        lines.append(f"{number:>2}{line}{number}")
    remarks = [f"Komi {position.komi:g}."]
    if position.outcome() is not None:
        score = position.score()
        remarks.append(f"{SIDE_NAMES[score < 0]} leads by {abs(score):g}." if score else "Level.")
    elif position.passes:
        remarks.append(f"{SIDE_NAMES[1 - position.player]} has passed.")
    elif banned := position.ko_points():
        remarks.append(f"Ko at {', '.join(map(position.vertex, banned))}.")
    return "\n".join([*lines, letters, " ".join(remarks)])


def _rows(position: Rules) -> list[list[int]]:
    size = position.size
    return [position.points[row * size : (row + 1) * size] for row in reversed(range(size))]


def _parse_point(position: Rules, text: str) -> int:
    vertex = text.strip().upper()
    if not re.fullmatch(r"[A-Z][0-9]{1,9}", vertex):
        raise IllegalMove(f"{text!r} is invalid: a move is a vertex, such as B2, or pass.")
    if vertex[0] == "I":
        raise IllegalMove(f"{vertex} is invalid: there is no column I, and J follows H.")
    column, row = COLUMNS.index(vertex[0]), int(vertex[1:]) - 1
    if not (column < position.size and 0 <= row < position.size):
        last = position.vertex(position.points[-1])
        raise IllegalMove(f"{vertex} is off the board, which runs from A1 to {last}.")
    return position.point(column, row)


def _parse_details(words: list[str]) -> dict[str, str]:
    details: dict[str, str] = {}
    for word in words:
        name, _, value = word.partition("=")
        if name not in ("komi", "ko", "passes") or name in details:
            raise PlywiseError(
                f"Unexpected {word!r}: after the board come b or w, "
                "and then komi=, ko= and passes=, each at most once."
            )
        details[name] = value
    return details
