"""SVG's text. Whatever a game supplies is checked or escaped here, on its way in."""

import math
import re
from html import escape
from numbers import Real

UNIT = 100
"""SVG's units in one cell, so that every coordinate can be a short whole number."""

INK, PAPER, FAINT, ACCENT = "#222", "#f6f1e7", "#6b6252", "#c2410c"

_COLOUR = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})|[a-z]{3,20}", re.I)
_OUTLINE = re.compile(r"\s*[Mm][MLHVCSQTAZmlhvcsqtazEe0-9\s,.+-]*")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def scaled(cells: object) -> int:
    """A coordinate or a length, from cells to SVG's units."""
    if not isinstance(cells, Real) or not math.isfinite(cells):
        raise ValueError(f"a place or a size must be a finite number, not {cells!r}")
    return round(float(cells) * UNIT)


def length(cells: object) -> int:
    if (units := scaled(cells)) < 0:
        raise ValueError(f"a size cannot be negative, as {cells!r} is")
    return units


def colour(name: object) -> str:
    if name is None:
        return "none"
    if not isinstance(name, str) or not _COLOUR.fullmatch(name):
        raise ValueError(f"a colour is a name or a code, such as 'teal' or '#c84', not {name!r}")
    return name


def outline(data: object) -> str:
    if not isinstance(data, str) or not _OUTLINE.fullmatch(data):
        raise ValueError(f"a path is SVG's path data, such as 'M0 0L100 100', not {data!r}")
    return data


def printable(text: object) -> str:
    """Text without a terminal's colour codes, or characters that XML forbids."""
    return _NOT_XML.sub("\ufffd", _TERMINAL_CODE.sub("", str(text)))


def escaped(text: object) -> str:
    return escape(printable(text))


def tag(name: str, content: str = "", **attributes: object) -> str:
    """An element around some markup. An attribute of None is left out, and `_` stands for `-`."""
    pairs = "".join(
        f' {key.replace("_", "-")}="{value if type(value) is int else escaped(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{pairs}>{content}</{name}>" if content else f"<{name}{pairs}/>"


def paint(fill: object, stroke: object, thickness: float) -> dict[str, object]:
    """The attributes that fill a shape and draw its edge."""
    if stroke is None:
        return {"fill": colour(fill)}
    return {"fill": colour(fill), "stroke": colour(stroke), "stroke_width": length(thickness)}
