"""The stock of pieces, by name. Each is drawn about the origin, in a box of one cell."""

from typing import NamedTuple

from plywise.pictures.markup import INK, tag


class Piece(NamedTuple):
    shape: str
    """A key of `SHAPES`. All pieces of one shape share its markup, whatever their colour."""
    fill: str
    edge: str
    detail: str


def _shape(body: str, details: str = "") -> str:
    lines = tag("path", d=details, fill="none", stroke="currentColor") if details else ""
    return body + lines


def _chessman(body: str, details: str) -> str:
    return _shape(tag("path", d=f"{body}M-27 40v-5q0-6 7-6h40q7 0 7 6v5z"), f"{details}M-17 29h34")


_DISC = '<circle r="42"/>'
SHAPES = {
    "disc": _DISC,
    "ring": _shape(_DISC, "M-24 0a24 24 0 1 0 48 0a24 24 0 1 0-48 0"),
    "diamond": _shape(_DISC, "M0-20 20 0 0 20-20 0z"),
    "square": _shape(_DISC, "M-16-16h32v32h-32z"),
    "triangle": _shape(_DISC, "M0-22 20 14h-40z"),
    "crowned": _DISC
    + '<path d="M-19 17-25-14-11-2 0-22 11-2 25-14 19 17z" fill="currentColor" stroke="none"/>',
    "block": '<rect x="-42" y="-42" width="84" height="84" rx="10"/>',
    "x": '<path d="M-25-25 25 25M25-25-25 25" stroke-width="13"/>',
    "o": '<circle r="27" stroke-width="12"/>',
    "pawn": _chessman("M-18 29Q-7 16-7 2h-8q0-8 8-10a14 14 0 1 1 14 0q8 2 8 10h-8Q7 16 18 29z", ""),
    "knight": _chessman(
        "M-19 29C-19 12-3 8-2-6Q-9 0-17 1L-25 8Q-36 6-36-4L-17-27-16-40-5-31C22-31 29-2 23 29z",
        "M-15-17l2-2M5-21Q18-10 16 18",
    ),
    "bishop": _chessman(
        "M-15 29-10 15C-28 4-18-16-3-29a6 6 0 1 1 6 0C18-16 28 4 10 15L15 29z",
        "M0-14v17M-8-6h16M-8 15h16",
    ),
    "rook": _chessman(
        "M-19 29-15-10-24-17v-18h11v8h7v-8h12v8h7v-8h11v18L15-10 19 29z", "M-13-10h26"
    ),
    "queen": _chessman(
        "M-20 29-33-17a5 5 0 1 1 3-1L-17 2-14-29a5 5 0 1 1 3 0L0-1 11-29a5 5 0 1 1 3 0"
        "L17 2 30-18a5 5 0 1 1 3 1L20 29z",
        "M-19 18Q0 12 19 18",
    ),
    "king": _chessman(
        "M-20 29C-22 14-35 8-34-5-32-21-12-21-4-12v-16h-8v-7h8v-8h8v8h8v7h-8v16"
        "C12-21 32-21 34-5 35 8 22 14 20 29z",
        "M0-7v21M-19 18Q0 12 19 18",
    ),
}

# Each colour's disc has an emblem of its own, so that sides never differ by hue alone.
COLOURS = {
    "black": Piece("disc", "#2b2b2e", "#000", "#eee"),
    "white": Piece("disc", "#fff", INK, INK),
    "red": Piece("ring", "#d1342c", "#6e120e", "#fff"),
    "yellow": Piece("diamond", "#fbd034", "#7a5c00", "#7a5c00"),
    "blue": Piece("square", "#2563b8", "#12305c", "#fff"),
    "green": Piece("triangle", "#2f8a4c", "#14421f", "#fff"),
}
_KINDS = ("pawn", "knight", "bishop", "rook", "queen", "king", "crowned", "block")

PIECES = {
    **COLOURS,
    **{
        f"{name} {kind}": piece._replace(shape=kind)
        for name, piece in COLOURS.items()
        for kind in _KINDS
    },
    "x": Piece("x", "none", "#1d4e89", INK),
    "o": Piece("o", "none", "#b93a1a", INK),
    "block": Piece("block", "#7b5a40", "#43301f", INK),
}
