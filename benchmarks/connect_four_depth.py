"""The depth finished in one second of Connect Four, against easyAI's Negamax on its own rules."""

from itertools import count

from common import timed
from easyAI import AI_Player, Negamax
from easyAI.games import ConnectFour as PeerConnectFour

from plywise.engine.engine import search
from plywise.games.connect_four import ConnectFour

OPENINGS = ["", "44", "4453", "433445"]


def peer_depth(columns):
    """The deepest single search that fits in a second. Shallower ones are not charged for."""
    for depth in count(1):
        negamax = Negamax(depth)
        game = PeerConnectFour([AI_Player(negamax), AI_Player(negamax)])
        for column in columns:
            game.play_move(int(column) - 1)
        if timed(negamax, game)[1] > 1:
            return depth - 1


def main():
    for columns in OPENINGS:
        ours, theirs = search(ConnectFour.parse_position(columns), time=1), peer_depth(columns)
        print(f"{columns or 'start':8} depth {ours.depth}; easyAI {theirs}, ", end="")
        print(f"{ours.depth / theirs:.1f}x")


if __name__ == "__main__":
    main()
