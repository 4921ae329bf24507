from plywise import Game
from plywise.pictures.secrecy import display_move_for, moves_to_offer, still_secret
from plywise.pictures.terminal import draw_for


class FaceDown(Game):
    hand: list[int] = [7, 8]
    history: str = ""

    def moves(self):
        return [*self.hand, "pass"]

    def play(self, move):
        self.history += "p" if move == "pass" else "d"
        self.hand = [card for card in self.hand if card != move]

    def outcome(self):
        return None

    def observe(self, player):
        return (self.hand if player == 0 else []), [len(self.hand), 0], self.history


def test_a_position_is_drawn_from_the_observation():
    assert draw_for(FaceDown(), 1) == "Player 1 sees: ([], [2, 0], '')"


def test_a_card_played_face_down_stays_hidden_even_if_it_is_the_last():
    for state in FaceDown(), FaceDown(hand=[7]):
        assert [display_move_for(state, 7, viewer) for viewer in (0, 1)] == ["7", None]
        assert display_move_for(state, "pass", 1) == "pass"


class Bidding(FaceDown):
    def moves(self):
        return [10, 7] if self.hand == [7] else [7, 10]

    def play(self, move):
        self.history += "l" if move == 7 else "h"


def test_neither_a_public_move_nor_the_order_of_moves_tells_a_hand():
    for state in Bidding(hand=[7]), Bidding(hand=[8]):
        assert display_move_for(state, 7, 1) == "7" and moves_to_offer(state) == [7, 10]


class Higher(Game):
    """Two cards are laid face down, and then the higher is announced."""

    cards: list[int] = []

    def moves(self):
        return [1, 2, 3]

    def play(self, move):
        self.cards.append(move)

    def outcome(self):
        return 0 if len(self.cards) == 2 else None

    def observe(self, player):
        return max(self.cards) if len(self.cards) == 2 else None


def test_the_end_gives_away_only_what_follows_from_it():
    assert still_secret(Higher(), [1, 3], {0, 1}, 1) == {0, 1}
    assert still_secret(Higher(), [1, 1], {0, 1}, 1) == set()
    assert still_secret(FaceDown(), [7, 8], {0}, 1) == {0}
