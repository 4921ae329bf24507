"""A blue frame of holes. A click anywhere in a column drops a disc there."""

from plywise.games.connect_four import ConnectFour
from plywise.pictures import Sketch
from plywise.pictures.markup import FAINT, PAPER

DISCS = ("red", "yellow")


def sketch_board(game: ConnectFour, sketch: Sketch) -> None:
    def centre(cell: int) -> tuple[float, float]:
        column, row = divmod(cell, game.stride)
        return column + 0.5, game.height - row - 0.5

    sketch.rect(-0.1, -0.1, game.width + 0.2, game.height + 0.2, radius=0.25, fill="#1f56b3")
    sketch.dots(map(centre, game.empty().indices()), 0.4, fill=PAPER)
    for discs, player in (game.mine, game.player), (game.theirs, 1 - game.player):
        for cell in discs.indices():
            sketch.piece(DISCS[player], *centre(cell))
    if sketch.last_move is not None and (
        top := (game.mine | game.theirs) & game.column(sketch.last_move)
    ):
        sketch.circle(*centre(top.bit_length() - 1), 0.46, stroke="#fff", thickness=0.08)
    for start in game.theirs.indices():
        for step in (1, game.stride - 1, game.stride, game.stride + 1):
            if all(int(game.theirs) >> start + step * n & 1 for n in range(4)):
                sketch.line(centre(start), centre(start + 3 * step), stroke="#111", thickness=0.12)

    for move in range(1, game.width + 1):
        stack = (game.mine | game.theirs) & game.column(move)
        owners = [game.player if game.mine >> at & 1 else 1 - game.player for at in stack.indices()]
        label = f"column {move}, {' '.join(DISCS[owner] for owner in owners) or 'empty'}"
        sketch.spot(move, move - 0.5, game.height / 2, 1, game.height, label=label)
        if not sketch.small:
            sketch.text(move, move - 0.5, game.height + 0.38, size=0.3, fill=FAINT)
    sketch.clicks(lambda move: [move], mark=False)
    if not sketch.small:
        for player, name in enumerate(game.player_names):
            x = game.width / 2 - 1 + 1.5 * player
            sketch.piece(DISCS[player], x, -0.45, size=0.45)
            sketch.text(name, x + 0.42, -0.45, size=0.3, bold=True)
