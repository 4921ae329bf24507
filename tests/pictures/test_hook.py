from pathlib import Path

import pytest

from plywise import Game, PlywiseError, RulesError, check, load
from plywise.pictures import board_svg, gestures
from tests.pictures.looking import checked_gestures, marked, spots, texts

NASTY = "<script>&\"'</text>"


class Marks(Game):
    cells: list[int] = [0] * 9

    def moves(self):
        return [cell for cell in range(9) if not self.cells[cell]]

    def play(self, move):
        self.cells[move] = self.player + 1
        self.player = 1 - self.player

    def outcome(self):
        return 0 if all(self.cells) else None


class Guess(Game):
    """Player 0 hides a number, and player 1 guesses it."""

    secret: int = 0
    guess: int = 0

    def moves(self):
        return [771, 772]

    def play(self, move):
        setattr(self, "guess" if self.player else "secret", move)
        self.player = 1 - self.player

    def outcome(self):
        return (-1 if self.guess == self.secret else 1) if self.guess else None

    def observe(self, player):
        return self.secret if player == 0 else None


def drawn_by(hook, base=Marks):
    return type(base.__name__, (base,), {"sketch_board": hook})()


def test_the_example_is_clicked_from_square_to_square():
    state = load(Path(__file__).parents[2] / "examples/breakthrough.py")
    assert checked_gestures(state)["a2b3"] == ["a2", "b3"]
    assert marked(board_svg(state.after((6, 13)), last_move=(6, 13))) == {"a2", "b3"}


@pytest.mark.parametrize("style", ["plain", "chequered", "lines", "points", "hex"])
def test_a_grid_needs_no_word_about_moves_that_are_cells(style):
    state = drawn_by(lambda self, sketch: sketch.grid(self.cells, {1: "red"}, style=style))
    assert checked_gestures(state)["4"] == ["4"]
    assert spots(board_svg(state.after(4)))["4"] == "4, red"


def test_a_games_text_stays_text():
    def hook(self, sketch):
        sketch.grid([[NASTY]], labels=([NASTY], [NASTY]))
        sketch.text(f"\x1b[31m{NASTY}\0", 0, 0)
        sketch.spot(NASTY, 0, 0, label=NASTY)

    state = drawn_by(hook)
    type(state).player_names = (NASTY, NASTY)
    svg = board_svg(state)
    assert "<script" not in svg and spots(svg)[NASTY] == NASTY
    assert texts(svg) == [NASTY] * 3 + [NASTY + "\ufffd"]


def test_a_hook_cannot_change_the_position():
    state = drawn_by(lambda self, sketch: sketch.text(self.cells.pop(), 0, 0))
    board_svg(state)
    assert len(state.cells) == 9


def clicking(spots_of):
    return lambda self, sketch: sketch.grid(self.cells) and sketch.clicks(spots_of)


@pytest.mark.parametrize(
    ("hook", "message"),
    [
        (lambda self, sketch: 1 / 0, r"test_hook.py:\d+: ZeroDivisionError"),
        (lambda self: None, "positional argument"),
        (lambda self, sketch: None, "drew nothing"),
        (lambda self, sketch: "<svg/>", "returned '<svg/>'"),
        (lambda self, sketch: sketch.grid([1, 2, 3]), "give columns="),
        (lambda self, sketch: sketch.grid([[1], [2, 3]]), "rows of one length"),
        (lambda self, sketch: sketch.grid([1], style="round"), "style must be one of"),
        (lambda self, sketch: sketch.circle(0, float("nan"), 1), "finite number"),
        (lambda self, sketch: sketch.circle(0, 0, -1), "negative"),
        (lambda self, sketch: sketch.circle(0, 0, 1, fill="url(x)"), "a colour is"),
        (lambda self, sketch: sketch.path('M0 0" onload="', 0, 0), "path data"),
        (clicking(lambda move: [99]), "no such spot"),
        (clicking(lambda move: move), "list of spots"),
    ],
)
def test_a_bad_hook_is_a_rules_error_that_check_finds(hook, message):
    state = drawn_by(hook)
    for draw in gestures, lambda state: board_svg(state, last_move=0):
        with pytest.raises(RulesError, match=message):
            draw(state)
    assert [error.kind for error in check(state, games=1, compiled=False).errors] == ["picture"]


def test_a_viewer_must_be_a_player():
    with pytest.raises(PlywiseError, match="viewer must be"):
        board_svg(Guess(), viewer=-1)


def test_a_hook_that_ignores_the_viewer_is_not_trusted_with_secrets():
    state = drawn_by(lambda self, sketch: sketch.text(self.secret, 0, 0), Guess)
    assert "771" not in board_svg(state.after(771), viewer=1, last_move=771)
    assert "picture" in [found.kind for found in check(state, games=2, compiled=False).warnings]


def test_check_finds_a_hook_that_shows_a_secret():
    def findings(shown):
        state = drawn_by(lambda self, sketch: sketch.text(shown(self, sketch.viewer), 0, 0), Guess)
        return [error.kind for error in check(state, games=8, compiled=False).errors]

    assert findings(Guess.observe) == []
    assert findings(lambda state, viewer: state.secret) == ["observation"]
