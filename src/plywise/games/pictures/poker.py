"""A card table from one player's seat. The other's card is face down until a showdown."""

from plywise import CHANCE
from plywise.games.poker import BOARD, FOLD, UNDEALT, Poker
from plywise.pictures import Sketch
from plywise.pictures.markup import INK

FELT, RIM, CHALK, RED = "#256b47", "#5b3a1e", "#eaf5ee", "#c22a22"
SUITS = {
    "h": (RED, "M0 44C-24 18-46 2-46-18-46-46-8-50 0-22 8-50 46-46 46-18 46 2 24 18 0 44z"),
    "s": (
        INK,
        "M0-48C-22-22-44-10-44 10-44 32-14 36-4 18-5 32-10 40-18 46h36C10 40 5 32 4 18"
        " 14 36 44 32 44 10 44-10 22-22 0-48z",
    ),
}
CARD_WIDTH, CARD_HEIGHT = 1, 1.4


def sketch_board(game: Poker, sketch: Sketch) -> None:
    me, has_board = sketch.viewer, len(game.bet_sizes) > 1
    showdown = game.outcome() is not None and game.actions[-1] != FOLD
    face_up = {me: True, 1 - me: showdown, BOARD: True}
    if sketch.small:
        sketch.background = FELT
        places = [0, BOARD, 1] if has_board else [0, 1]
        for index, place in enumerate(places):
            _card(game, sketch, place, 1.1 * index, 0, face_up[place])
        stakes = f"{game.stakes[0]} : {game.stakes[1]}"
        sketch.text(stakes, 0.55 * (len(places) - 1), 1.2, size=0.7, fill=CHALK, bold=True)
        return

    sketch.background = RIM
    reach = 1.65 if has_board else 1.25
    sketch.rect(-3, -reach - 1, 6, 2 * reach + 2, radius=0.5, fill=FELT)
    last_actions = _last_actions(game)
    for seat, y in (me, reach), (1 - me, -reach):
        _card(game, sketch, seat, 0, y, face_up[seat])
        sketch.text(f"Player {seat}", -1.6, y - 0.18, size=0.3, fill=CHALK, bold=True)
        sketch.text(last_actions.get(seat, ""), -1.6, y + 0.24, size=0.27, fill="#fbd034")
        _chips(sketch, game.stakes[seat], 1.3, y + 0.3)
    if has_board:
        _card(game, sketch, BOARD, 0, 0, True)
    sketch.text(f"Pot {sum(game.stakes)}", 1.6 * has_board, 0, size=0.38, fill=CHALK, bold=True)


def _card(game: Poker, sketch: Sketch, place: int, x: float, y: float, face_up: bool) -> None:
    box = x - CARD_WIDTH / 2, y - CARD_HEIGHT / 2, CARD_WIDTH, CARD_HEIGHT
    if game.cards[place] == UNDEALT:
        sketch.rect(*box, radius=0.1, stroke="#fff6", thickness=0.03)
        return
    sketch.rect(*box, radius=0.1, fill="#fff")
    if not face_up:
        sketch.rect(x - 0.43, y - 0.63, 0.86, 1.26, radius=0.06, fill="#27498c")
        back = "M0-46 30 0 0 46-30 0zM0-22 14 0 0 22-14 0z"
        sketch.path(back, x, y, fill=None, stroke="#fff", thickness=0.03)
        return
    rank, suit = game.deck[game.cards[place]][0], game.deck[game.cards[place]][1:]
    if suit in SUITS:
        ink, shape = SUITS[suit]
        sketch.text(rank, x, y - 0.3, size=0.6, fill=ink, bold=True)
        sketch.path(shape, x, y + 0.35, size=0.48, fill=ink)
    else:
        sketch.text(rank + suit, x, y, size=0.8 / len(rank + suit), bold=True)


def _chips(sketch: Sketch, count: int, x: float, y: float) -> None:
    for index in range(count):
        pile, level = divmod(index, 7)
        left, top = x - 0.3 + 0.5 * pile, y - 0.12 * level - 0.12
        sketch.rect(left, top, 0.46, 0.12, radius=0.05, fill=RED, stroke="#fff", thickness=0.02)
    sketch.text(count, x - 0.07 + 0.25 * (count > 7), y + 0.25, size=0.27, fill=CHALK)


def _last_actions(game: Poker) -> dict[int, str]:
    """What each player did last. The deals are public only as events, so their cards go unread."""
    state, cards, actions, said = type(game)(), iter(game.cards), iter(game.actions), {}
    while (move := next(cards if state.player == CHANCE else actions, UNDEALT)) != UNDEALT:
        if state.player != CHANCE:
            said[state.player] = state.format_move(move)
        state.play(move)
    return said
