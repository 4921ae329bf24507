"""The built-in games by name. A game's module is imported only when the game is asked for."""

from importlib import import_module
from typing import NamedTuple

from plywise.core.game import Game


class BuiltIn(NamedTuple):
    module: str
    class_name: str
    options: tuple[str, ...]
    summary: str

    def rules(self) -> type[Game]:
        game: type[Game] = getattr(import_module(f"plywise.games.{self.module}"), self.class_name)
        return game


BUILT_INS = {
    "tic-tac-toe": BuiltIn("tic_tac_toe", "TicTacToe", ("m", "n", "k"), "Three in a line"),
    "tic-tic-tic": BuiltIn(
        "tic_tic_tic", "TicTicTic", ("m", "n", "k"), "Three marks alone; a line scores 1"
    ),
    "mnk": BuiltIn("mnk", "MNK", ("m", "n", "k"), "k in a line on m columns and n rows"),
    "connect-four": BuiltIn(
        "connect_four", "ConnectFour", ("width", "height"), "Drop discs to make four in a line"
    ),
    "kalah": BuiltIn("kalah", "Kalah", ("pits", "seeds"), "Sow seeds; the larger store wins"),
    "chess": BuiltIn("chess", "Chess", ("evaluation",), "Checkmate the king"),
    "checkers": BuiltIn("checkers", "Checkers", ("evaluation",), "English draughts; must capture"),
    "othello": BuiltIn("othello", "Othello", ("evaluation",), "Flip discs; the most discs win"),
    "go": BuiltIn("go", "Go", ("size", "komi", "handicap"), "Surround the larger area"),
    "centipede": BuiltIn(
        "centipede", "Centipede", ("turns", "bonus", "players"), "Take a growing pot, or pass it on"
    ),
    "kuhn-poker": BuiltIn("poker", "KuhnPoker", (), "Poker with three cards and one bet"),
    "leduc-poker": BuiltIn("poker", "LeducPoker", (), "Poker with six cards and two rounds"),
    "limit-holdem": BuiltIn("holdem", "LimitHoldem", ("rounds",), "Heads-up limit Texas hold'em"),
    "goofspiel": BuiltIn("goofspiel", "Goofspiel", ("cards",), "Bid for prizes, both at once"),
    "island-traders": BuiltIn(
        "island", "IslandTraders", ("players",), "Settle an island and trade its goods"
    ),
    "pig": BuiltIn("pig", "Pig", ("goal", "players"), "Roll a die or hold; a 1 loses the stake"),
    "backgammon": BuiltIn("backgammon", "Backgammon", (), "Race checkers home by the dice"),
    "2048": BuiltIn("twenty_forty_eight", "TwentyFortyEight", (), "Slide and merge tiles, alone"),
}


def is_go(game: type[Game]) -> bool:
    """Whether these are the rules of Go, or derive from them. It does not import them to tell."""
    return any(base.__module__.startswith(f"{__package__}.go.") for base in game.__mro__)
