"""The colours that the SVG and DOT pictures share. Shape and line say the same things."""

from typing import Final

INK: Final = "#1f2933"
FAINT: Final = "#68727e"
EDGE: Final = "#7b8794"
PRUNED: Final = "#b8c0c9"
CHOSEN: Final = "#12805c"
CUT: Final = "#c2352b"
PAPER: Final = "#ffffff"

SHAPES: Final = {
    "max": ("#dbe9fb", "#2563b0"),
    "min": ("#fde8d2", "#b45f0e"),
    "chance": ("#ece3f8", "#7048a8"),
    "player": ("#dff1f3", "#1d7480"),
    "leaf": ("#f5f7f9", "#52606d"),
}
"""Each kind of node's fill and outline."""
