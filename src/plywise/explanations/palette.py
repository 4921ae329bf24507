"""The colours that the SVG and DOT pictures share. Shape and line say the same things."""

from typing import Final

INK: Final = "#1f2933"
FAINT: Final = "#68727e"
EDGE: Final = "#7b8794"
PRUNED: Final = "#b8c0c9"
CHOSEN: Final = "#1d7a4c"
CUT: Final = "#b3261e"
PAPER: Final = "#ffffff"

SHAPES: Final = {
    "max": ("#d7e8f5", "#1f5f8b"),
    "min": ("#fbe4cb", "#a85a0c"),
    "chance": ("#e9e0f5", "#6b4c9a"),
    "player": ("#d9eeea", "#23716a"),
    "leaf": ("#f5f7f9", "#52606d"),
}
"""Each kind of node's fill and outline."""
