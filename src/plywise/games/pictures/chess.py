"""A chessboard. A king in check stands on a burst."""

from plywise.games.chess import Chess
from plywise.games.chess.pieces import origin_of, piece_of, target_of
from plywise.pictures import Sketch

MEN = {
    piece_of(kind, side): f"{colour} {name}"
    for side, colour in enumerate(("white", "black"))
    for kind, name in enumerate(("pawn", "knight", "bishop", "rook", "queen", "king"), start=1)
}
BURST = (
    "M0-50 14-33 40-44 35-15 50 0 35 15 46 46 14 35 0 50-14 35-46 46-35 15-50 0-35-15-40-44-14-33z"
)


def sketch_board(game: Chess, sketch: Sketch) -> None:
    labels = "abcdefgh", "12345678"
    centre = sketch.grid(game.squares, MEN, style="chequered", upwards=True, labels=labels)
    sketch.clicks(lambda move: [origin_of(move), target_of(move)])
    if game.checkers:
        king = game.king(game.player)
        sketch.path(BURST, *centre(king), fill="#e5392d")
        sketch.piece(MEN[game.squares[king]], *centre(king))
