"""The island, each player's standing, and the viewer's own cards."""

from plywise.games.island import island
from plywise.games.island.game import IslandTraders, hex_name, listed
from plywise.games.island.island import CENTRES, CORNERS, GOODS, NUMBERS, PATHS, YIELDS
from plywise.games.island.rules import NOBODY, PLANS, Act, Move, Phase
from plywise.pictures import Sketch
from plywise.pictures.markup import INK

SEA, SAND, PAPER, RED = "#2f78a8", "#efe0b4", "#fbf6e7", "#b3261e"
LANDS = "#3d7d44", "#c4693c", "#a3cc6b", "#e8c44a", "#97a0ad", "#d9c795"
COLOURS = "#d32f2f", "#2447c4", "#ffffff", "#f08a00"
VILLAGE = "M0-46 42-8V42H-42V-8z"
TOWN = "M-48 44V-16L-22-48 4-16V-2H48V44z"
ROBBER = "M-14-14A20 20 0 1 1 14-14C30 4 26 26 22 34H32V48H-32V34H-22C-26 26-30 4-14-14z"


def sketch_board(game: IslandTraders, sketch: Sketch) -> None:
    viewer, sketch.background = sketch.viewer, SEA
    sketch.rect(-5.5, -5.1, 11, 10.2)
    for ends, good in () if sketch.small else island.PORTS:
        _port(sketch, ends, good)
    for place in range(len(YIELDS)):
        _hex(game, sketch, place)
    for ends, owner in zip(PATHS, game.road_owners):
        if owner != NOBODY:
            for colour, thickness in (INK, 0.22), (COLOURS[owner], 0.14):
                sketch.line(*(CORNERS[end] for end in ends), stroke=colour, thickness=thickness)
    for seat in range(game.players):
        for shape, size, corners in (VILLAGE, 0.5, game.villages), (TOWN, 0.66, game.towns):
            for corner in corners[seat].indices():
                x, y = CORNERS[corner]
                sketch.path(shape, x, y, size=size, fill=COLOURS[seat], stroke=INK, thickness=0.07)
    if not sketch.small:
        _standings(game, sketch, viewer)
        _spots(game, sketch)


def _hex(game: IslandTraders, sketch: Sketch, place: int) -> None:
    (x, y), number = CENTRES[place], NUMBERS[place]
    ring = [CORNERS[corner] for corner in island.RINGS[place]]
    sketch.line(*ring, fill=LANDS[YIELDS[place]], stroke=SAND, thickness=0.09)
    if number and not sketch.small:
        ink = RED if number in (6, 8) else INK
        sketch.text(
            GOODS[YIELDS[place]], x, y - 0.47, size=0.25, fill=INK if YIELDS[place] else PAPER
        )
        sketch.circle(x, y + 0.1, 0.36, fill=PAPER)
        sketch.text(number, x, y + 0.04, size=0.36, fill=ink, bold=True)
        pips = range(1 - island.ODDS[place], island.ODDS[place], 2)
        sketch.dots([(x + 0.045 * pip, y + 0.3) for pip in pips], 0.03, fill=ink)
    if place == game.robber:
        sketch.path(ROBBER, x - 0.5 * bool(number), y + 0.1, size=0.7, stroke=PAPER, thickness=0.05)


def _port(sketch: Sketch, ends: tuple[int, int], good: int) -> None:
    (x, y), (other_x, other_y) = CORNERS[ends[0]], CORNERS[ends[1]]
    across, down, x, y = other_y - y, x - other_x, (x + other_x) / 2, (y + other_y) / 2
    outwards = 0.62 if across * x + down * y > 0 else -0.62
    x, y = x + outwards * across, y + outwards * down
    sketch.line(CORNERS[ends[0]], (x, y), CORNERS[ends[1]], stroke=SAND, thickness=0.07)
    is_any = good == island.ANY_GOOD
    sketch.circle(x, y, 0.38, fill=PAPER, stroke=SAND if is_any else LANDS[good], thickness=0.08)
    sketch.text("3:1" if is_any else "2:1", x, y - 0.1, size=0.24, bold=True)
    sketch.text("any" if is_any else GOODS[good], x, y + 0.13, size=0.2)


def _standings(game: IslandTraders, sketch: Sketch, viewer: int) -> None:
    top = 5.1
    sketch.rect(-5.5, top, 11, 2.5 + 0.46 * game.players, fill=PAPER)
    for good, name in enumerate(GOODS):
        x = 1.5 * (good - 2)
        sketch.rect(x - 0.65, top + 0.2, 1.3, 1, radius=0.12, fill=LANDS[good])
        ink = INK if good else PAPER
        sketch.text(game.hands[viewer][good], x, top + 0.56, size=0.5, fill=ink, bold=True)
        sketch.text(name, x, top + 0.98, size=0.27, fill=ink)
    sketch.text(f"Your plans: {listed(game.plans[viewer], PLANS)}", 0, top + 1.5, size=0.3)
    sketch.text(_news(game), 0, top + 1.95, size=0.32, fill=RED, bold=True)
    for seat in range(game.players):
        y = top + 2.5 + 0.46 * seat
        if seat == game.turn:
            sketch.rect(-5.4, y - 0.22, 10.8, 0.44, radius=0.1, fill=SAND)
        sketch.path(VILLAGE, -5.1, y, size=0.32, fill=COLOURS[seat], stroke=INK, thickness=0.09)
        sketch.text(game.player_names[seat], -4.25, y, size=0.3, bold=True)
        sketch.text(game.summary(seat, viewer), 0.8, y, size=0.28)


def _news(game: IslandTraders) -> str:
    offer = game.pending
    if game.phase is Phase.ANSWERING:
        terms = f"{offer.amount} {GOODS[offer.what]} for 1 {GOODS[offer.other]}"
        return f"{game.player_names[game.turn]} offers {terms}"
    if game.phase is Phase.DISCARDING:
        return f"{game.player_names[game.player]} must discard {game.owed} more"
    awards = {"Longest road": game.longest_road, "Most guards": game.largest_guard}
    held = [f"{name}: {game.player_names[seat]}" for name, seat in awards.items() if seat != NOBODY]
    return "Move the robber" if game.phase is Phase.ROBBING else ". ".join(held)


def _spots(game: IslandTraders, sketch: Sketch) -> None:
    """Those that the viewer may choose are ringed, as nothing else shows where they are."""
    centres = {}
    for place, (x, y) in enumerate(CENTRES):
        centres[f"hex{place}"] = x, y
        sketch.spot(f"hex{place}", x, y, 0.9, 0.9, label=hex_name(place))
    for path, (one, other) in enumerate(PATHS):
        x, y = ((near + far) / 2 for near, far in zip(CORNERS[one], CORNERS[other]))
        centres[f"path{path}"] = x, y
        sketch.spot(f"path{path}", x, y, 0.42, 0.42, label=f"path {one}-{other}")
    for corner, (x, y) in enumerate(CORNERS):
        centres[f"corner{corner}"] = x, y
        sketch.spot(f"corner{corner}", x, y, 0.48, 0.48, label=f"corner {corner}")
    kinds = {Act.VILLAGE: "corner", Act.TOWN: "corner", Act.ROAD: "path", Act.ROB: "hex"}

    def spots_of(move: Move) -> list[str]:
        return [f"{kinds[move.act]}{move.what}"] if move.act in kinds else []

    sketch.clicks(spots_of)
    if game.player == sketch.viewer and game.outcome() is None:
        for name in sorted({name for move in game.moves() for name in spots_of(move)}):
            radius = 0.42 if name.startswith("hex") else 0.11
            sketch.circle(*centres[name], radius, fill="#fff6", stroke="#fff", thickness=0.035)
