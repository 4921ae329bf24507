"""A picture in the making: its markup, its extent, and the places that can be clicked."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, is_dataclass
from typing import Any

from plywise.core.errors import RulesError
from plywise.pictures.markup import ACCENT, PAPER, colour, tag
from plywise.pictures.pieces import PIECES, SHAPES

MOST_PARTS = 50_000
MARGIN = 12


@dataclass
class Spot:
    """A box to click, in SVG's units."""

    name: str
    label: str
    x: int
    y: int
    width: int
    height: int
    layer: int
    """How many parts lie under its mark, if the last move touched it."""
    rounding: int = 8
    inset: int = 3

    def mark(self) -> str:
        frame = self._box(self.inset)
        return tag("rect", **frame, fill="#fd46", stroke=ACCENT, stroke_width=5)

    def target(self, marked: bool) -> str:
        label = f"{self.label}, last move" if marked else self.label
        return tag("rect", data_spot=self.name, aria_label=label, **self._box(0))

    def _box(self, inset: int) -> dict[str, Any]:
        width, height = (max(side - 2 * inset, 0) for side in (self.width, self.height))
        place = {"x": self.x + inset, "y": self.y + inset}
        return {**place, "width": width, "height": height, "rx": self.rounding}


class Canvas:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.spots: dict[object, Spot] = {}
        """By every key that the game may call a spot."""
        self.spots_of: Callable[[Any], Iterable[object]] | None = None
        self.marks_last_move = True
        self.is_flat = False
        """Whether the game keeps its grid in one list, so that a number is a cell."""
        self.contents: defaultdict[str, list[str]] = defaultdict(list)
        """For the text alternative: the cells on which each kind of piece stands."""
        self._pieces: dict[tuple[int, int], str] = {}
        self._shapes: set[str] = set()
        self._last_run: object = None
        self._xs: list[int] = []
        self._ys: list[int] = []

    def add(self, markup: str) -> None:
        if len(self.parts) >= MOST_PARTS:
            raise ValueError(f"a picture may have {MOST_PARTS:,} shapes at most")
        self.parts.append(markup)

    def cover(self, left: int, top: int, right: int, bottom: int) -> None:
        """Make room for a box."""
        self._xs += left, right
        self._ys += top, bottom

    def add_pieces(self, name: str, centres: list[tuple[int, int]], size: float = 1) -> None:
        shape, fill, edge, detail = PIECES[name]
        self._shapes.add(shape)
        self._pieces |= dict.fromkeys(centres, name)
        uses = "".join(
            f'<use href="#pw-{shape}" x="{round(x / size)}" y="{round(y / size)}"/>'
            for x, y in centres
        )
        color = detail if "currentColor" in SHAPES[shape] else None
        scale = None if size == 1 else f"scale({size:g})"
        group = tag("g", uses, fill=fill, stroke=edge, color=color, transform=scale)
        # A run of like pieces shares one group, which keeps thumbnails short.
        if self._last_run == (name, size, len(self.parts), len(self.spots)):
            self.parts[-1] = f"{self.parts[-1].removesuffix('</g>')}{uses}</g>"
        else:
            self.add(group)
        self._last_run = name, size, len(self.parts), len(self.spots)

    def occupants(self) -> dict[str, str]:
        """By spot: the piece that is drawn at its centre."""
        centres = {s.name: (s.x + s.width // 2, s.y + s.height // 2) for s in self.spots.values()}
        return {name: self._pieces[at] for name, at in centres.items() if at in self._pieces}

    def spots_for(self, move: Any) -> list[Spot]:
        """By the game's own function if it gave one, and otherwise those that the move names."""
        if self.spots_of is None:
            return self.named_spots(move)
        keys = self.spots_of(move)
        if not isinstance(keys, list | tuple | range):
            raise RulesError(
                f"The function given to clicks() must return a list of spots, but for the move "
                f"{move!r} it gave {keys!r}."
            )
        for key in keys:
            if self._spot(key) is None:
                raise RulesError(
                    f"The function given to clicks() names {key!r} for the move {move!r}, "
                    "but sketch_board() drew no such spot."
                )
        return [self.spots[key] for key in keys]

    def named_spots(self, move: Any, *, flat: bool | None = None) -> list[Spot]:
        """A move may be one spot, a row of them, or their rows and columns run together.

        Two numbers are two cells of a `flat` list, and otherwise a row and a column.
        """
        if is_dataclass(move) and not isinstance(move, type):
            move = astuple(move)
        if not isinstance(move, tuple | list):
            return [spot] if (spot := self._spot(move)) else []
        move = [part for part in move if part is not None]  # such as a promotion that is not made
        if flat is None:
            flat = self.is_flat
        pairs = list(zip(move[::2], move[1::2])) if len(move) % 2 == 0 else []
        readings = [list(move), pairs] if flat else [[tuple(move)], pairs, list(move)]
        for keys in readings:
            spots = [spot for key in keys if (spot := self._spot(key))]
            if keys and len(spots) == len(keys):
                return spots
        return []

    def _spot(self, key: object) -> Spot | None:
        try:
            return self.spots.get(key)
        except TypeError:  # It is a list, or has one in it.
            return None

    def svg(self, label: str, background: str = PAPER, *, marked: list[Spot], small: bool) -> str:
        parts = self.parts[:]
        for spot in sorted(marked, key=lambda spot: -spot.layer):
            parts.insert(spot.layer, spot.mark())
        spots = {} if small else {spot.name: spot for spot in self.spots.values()}
        if spots:
            targets = "".join(spot.target(spot in marked) for spot in spots.values())
            parts.append(tag("g", targets, fill="none", pointer_events="all"))
        left, top = min(self._xs) - MARGIN, min(self._ys) - MARGIN
        width, height = max(self._xs) + MARGIN - left, max(self._ys) + MARGIN - top
        card = tag(
            "rect", x=left, y=top, width=width, height=height, rx=MARGIN, fill=colour(background)
        )
        # Boards on one page share these ids, which is harmless since they share the shapes too.
        shapes = "".join(tag("g", SHAPES[name], id=f"pw-{name}") for name in sorted(self._shapes))
        body = "".join(parts)
        lettering = (
            {"font_family": "sans-serif", "text_anchor": "middle"} if "<text" in body else {}
        )
        return tag(
            "svg",
            (shapes and tag("defs", shapes)) + card + body,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"{left} {top} {width} {height}",
            role="group" if spots else "img",
            aria_label=label,
            stroke_width=3,
            stroke_linecap="round",
            stroke_linejoin="round",
            **lettering,
        )
