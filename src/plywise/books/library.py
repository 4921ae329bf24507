"""A book for any game: each position's moves, their results, and some of the games."""

from dataclasses import dataclass, field

from plywise.books.book import Book, BookMove
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.notation.positions import format_position


@dataclass
class Library(Book):
    game: type[Game]
    games: int = 0
    """How many it was built from."""
    positions: dict[str, list[BookMove]] = field(default_factory=dict, repr=False)

    def count_moves(self) -> int:
        return sum(map(len, self.positions.values()))

    def entries(self, state: Game) -> list[BookMove]:
        if not isinstance(state, self.game) and rules_of(type(state)) != rules_of(self.game):
            raise PlywiseError(
                f"This book is for {rules_of(self.game)}, not {rules_of(type(state))}."
            )
        return self.positions.get(book_key(state), [])


def book_key(state: Game) -> str:
    """Text that transpositions share. Being notation, it outlives any change to a game's fields."""
    if hasattr(state, "book_key"):
        with running_rules(state):
            return str(state.book_key())
    return format_position(state)


def rules_of(game: type[Game]) -> str:
    """A game's name, with the options that change its rules: `ConnectFour:width=6`."""
    _, options = vars(game).get("_variant_of") or (game, {})
    names = sorted(options.keys() - {"evaluation", "weights"})
    listed = ",".join(f"{name}={options[name]!r}" for name in names)
    return f"{game.__name__}:{listed}" if listed else game.__name__


def weight_of(games: int, wins: int, losses: int) -> int:
    """Polyglot's custom: 2 for a win and 1 for a draw. A game with no result counts as a draw."""
    return games + wins - losses
