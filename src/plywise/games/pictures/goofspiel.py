"""Both hands, the prize, and the last round's bids."""

from plywise.games.goofspiel import Goofspiel
from plywise.pictures import Sketch
from plywise.pictures.markup import INK

FELT, CHALK, GOLD = "#256b47", "#eaf5ee", "#fbd034"


def sketch_board(game: Goofspiel, sketch: Sketch) -> None:
    me, sketch.background = sketch.viewer, FELT
    width = max(game.cards, 7)

    def card(number: int, x: float, y: float, fill: str, size: float = 0.88) -> None:
        sketch.rect(x - size / 2, y - size * 0.7, size, size * 1.4, radius=0.1, fill=fill)
        sketch.text(number, x, y, size=size * 0.6, fill=INK, bold=True)

    sketch.rect(-width / 2 - 0.2, -3.3, width + 0.4, 6.6)
    for seat, y in (me, 2.1), (1 - me, -2.1):
        for number in game.hands[seat].indices():
            x = number - (game.cards + 1) / 2
            card(number, x, y, "#fff" if seat == me else "#cfd8d3")
            if seat == me:
                sketch.spot(number, x, y, 0.88, 1.24)
        bid = f", last bid {game.last[1 + seat]} for {game.last[0]}" * bool(game.last[0])
        lead = game.lead * (-1) ** seat
        label = f"Player {seat}{f' leads by {lead}' * (lead > 0)}{bid}"
        sketch.text(label, 0, y * 1.43, size=0.32, fill=CHALK)
    if game.prize:
        card(game.prize, 0, -0.25, GOLD, 1.2)
    left = " ".join(map(str, game.prizes.indices())) or "none"
    sketch.text(f"Prizes to come: {left}", 0, 1, size=0.3, fill=CHALK)
