"""A card table from one player's seat. The other's card is face down until a showdown."""

from plywise import CHANCE
from plywise.games.poker import Betting
from plywise.pictures import Sketch
from plywise.pictures.markup import INK

FELT, RIM, CHALK, RED = "#256b47", "#5b3a1e", "#eaf5ee", "#c22a22"
SUITS = {
    "d": (RED, "M0-48 36 0 0 48-36 0z"),
    "c": (
        INK,
        "M-12-6A22 22 0 1 1 12-6 22 22 0 1 1 4 18C5 32 10 40 18 46H-18C-10 40-5 32-4 18"
        "A22 22 0 1 1-12-6z",
    ),
    "h": (RED, "M0 44C-24 18-46 2-46-18-46-46-8-50 0-22 8-50 46-46 46-18 46 2 24 18 0 44z"),
    "s": (
        INK,
        "M0-48C-22-22-44-10-44 10-44 32-14 36-4 18-5 32-10 40-18 46h36C10 40 5 32 4 18"
        " 14 36 44 32 44 10 44-10 22-22 0-48z",
    ),
}
CARD_WIDTH, CARD_HEIGHT = 1, 1.4


def sketch_board(game: Betting, sketch: Sketch) -> None:
    me, (private, shared) = sketch.viewer, game.places()
    face_up = {me: True, 1 - me: game.is_showdown()}

    def row(cards: list[int], places: int, middle: float, y: float, is_shown: bool) -> None:
        for place in range(places):
            name = game.deck[cards[place]] if place < len(cards) else None
            _card(sketch, name, middle + 1.1 * (place - (places - 1) / 2), y, is_shown)

    if sketch.small:
        sketch.background = FELT
        for seat, side in (0, -1), (1, 1):
            row(
                game.private_cards(seat),
                private,
                0.55 * side * (private + shared),
                0,
                face_up[seat],
            )
        row(game.shared_cards(), shared, 0, 0, True)
        sketch.text(f"{game.stakes[0]} : {game.stakes[1]}", 0, 1.2, size=0.7, fill=CHALK, bold=True)
        return

    sketch.background = RIM
    reach, aside, half = 1.65 if shared else 1.25, 0.55 * private, max(3, 0.55 * shared + 1.9)
    sketch.rect(-half, -reach - 1, 2 * half, 2 * reach + 2, radius=0.5, fill=FELT)
    remarks = {mover: word for mover, word in game.story() if mover != CHANCE}
    for seat, y in (me, reach), (1 - me, -reach):
        row(game.private_cards(seat), private, 0, y, face_up[seat])
        remark = (game.is_showdown() and game.describe_hand(seat)) or remarks.get(seat, "")
        sketch.text(f"Player {seat}", -aside - 1.15, y - 0.18, size=0.3, fill=CHALK, bold=True)
        sketch.text(remark, -aside - 1.15, y + 0.24, size=0.27, fill="#fbd034")
        _chips(sketch, game.stakes[seat], aside + 0.75, y + 0.3)
    row(game.shared_cards(), shared, 0, 0, True)
    pot = f"Pot {sum(game.stakes)}"
    sketch.text(pot, 0.55 * shared + 0.95 * bool(shared), 0, size=0.38, fill=CHALK, bold=True)


def _card(sketch: Sketch, name: str | None, x: float, y: float, face_up: bool) -> None:
    box = x - CARD_WIDTH / 2, y - CARD_HEIGHT / 2, CARD_WIDTH, CARD_HEIGHT
    if name is None:
        sketch.rect(*box, radius=0.1, stroke="#fff6", thickness=0.03)
        return
    sketch.rect(*box, radius=0.1, fill="#fff")
    if not face_up:
        sketch.rect(x - 0.43, y - 0.63, 0.86, 1.26, radius=0.06, fill="#27498c")
        back = "M0-46 30 0 0 46-30 0zM0-22 14 0 0 22-14 0z"
        sketch.path(back, x, y, fill=None, stroke="#fff", thickness=0.03)
        return
    rank, suit = name[0], name[1:]
    if suit in SUITS:
        ink, shape = SUITS[suit]
        sketch.text(rank.replace("T", "10"), x, y - 0.3, size=0.6, fill=ink, bold=True)
        sketch.path(shape, x, y + 0.35, size=0.48, fill=ink)
    else:
        sketch.text(rank + suit, x, y, size=0.8 / len(rank + suit), bold=True)


def _chips(sketch: Sketch, count: int, x: float, y: float) -> None:
    for index in range(count):
        pile, level = divmod(index, 7)
        left, top = x - 0.3 + 0.5 * pile, y - 0.12 * level - 0.12
        sketch.rect(left, top, 0.46, 0.12, radius=0.05, fill=RED, stroke="#fff", thickness=0.02)
    sketch.text(count, x - 0.07 + 0.25 * ((count - 1) // 7), y + 0.25, size=0.27, fill=CHALK)
