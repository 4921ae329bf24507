from plywise import Game
from plywise.core.drawing import display_move_for, draw_for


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
