"""The table of hooks: all that a game may define, and what each one rests on."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args

from plywise.core.bits import Bits

Method = TypeVar("Method", bound=Callable[..., Any])

Utility = float | Sequence[float]
"""Player 0's utility in a one-player or zero-sum game, or else one utility a player."""

# What a hook may give, besides numbers. `check` goes by these labels to compare compiled code.
Move = Annotated[Any, "move"]
Moves = Annotated[Iterable[Any], "moves"]
Odds = Annotated[Iterable[tuple[Any, float]], "odds"]
Key = Annotated[int, "key"]
View = Annotated[object, "view"]
Change = Annotated[Any, "change"]
Truth = Annotated[bool, "truth"]


class Part(Flag):
    """The parts of a game that a subclass may change."""

    NONE = 0
    RULES = auto()
    ESTIMATE = auto()
    OBSERVATION = auto()


@dataclass(frozen=True)
class Hook:
    """What is known of a hook. As a decorator, it enters a method in the table."""

    defines: Part = Part.NONE
    rests_on: Part = Part.NONE
    """A subclass that changes any of these parts does not inherit the hook."""
    is_promise: bool = False
    """Whether a false one makes a proof false."""
    is_for_people: bool = False
    """Whether it is notation or a picture, which no search calls."""
    takes: tuple[str, ...] = ()
    """The names of its parameters."""
    gives: str | None = None
    """The label of its result. None for a constant."""

    def __call__(self, method: Method) -> Method:
        *parameters, _ = method.__annotations__
        (label,) = getattr(method.__annotations__["return"], "__metadata__", ["numbers"])
        HOOKS[method.__name__] = replace(self, takes=tuple(parameters), gives=label)
        return method


HOOKS: dict[str, Hook] = {}

_fact = Hook()
_rule = Hook(defines=Part.RULES)
_estimate = Hook(defines=Part.ESTIMATE)
_promise = Hook(rests_on=Part.RULES, is_promise=True)
_promise_on_estimate = Hook(rests_on=Part.RULES | Part.ESTIMATE, is_promise=True)
_on_all_rules = Hook(rests_on=Part.RULES | Part.OBSERVATION)
_advice = Hook(rests_on=Part.RULES)
_advice_on_estimate = Hook(rests_on=Part.RULES | Part.ESTIMATE)
_text = Hook(is_for_people=True)
_verdict = Hook(rests_on=Part.RULES, is_for_people=True)
_picture = Hook(rests_on=Part.OBSERVATION, is_for_people=True)


class Hooks:
    """Each hook's one declaration. Type checkers take this for the base of `Game`."""

    # The rules

    @_rule
    def moves(self) -> Moves:
        """The legal moves. Their order breaks ties."""

    @_rule
    def play(self, move: Any) -> Change:
        """Make a legal move by changing `self`, and set `self.player`."""

    @_rule
    def outcome(self) -> Utility | None:
        """None while the game goes on, and then its utility."""

    @_rule
    def stuck(self) -> Utility:
        """The utility of a position in which `moves()` is empty."""

    @_rule
    def chances(self) -> Odds:
        """Each move and its probability, when `player` is `CHANCE`."""

    @_rule
    def moves_of(self, player: int) -> Moves:
        """What one player may choose, when `player` is `SIMULTANEOUS`."""

    @_promise
    def cash_in(self) -> Change:
        """Take out of the position, and return, the utility that player 0 has already secured."""

    zero_sum: ClassVar[Annotated[bool, _promise]]
    """Whether two players' utilities always cancel, where `outcome` gives one for each."""

    # Hidden information

    @Hook(defines=Part.OBSERVATION)
    def observe(self, player: int) -> View:
        """What that player knows."""

    @Hook(rests_on=Part.OBSERVATION)
    def redeal(self, player: int, dice: Bits) -> Change:
        """Replace all that the player cannot see, going only by their view and the dice."""

    bucket: Annotated[Callable[[Any], object], Hook(rests_on=Part.OBSERVATION)]
    """A class method of an observation. `mccfr` plays alike in those that give equal values."""

    strategy_file: ClassVar[Annotated[Any, _on_all_rules]]
    """The path of a strategy from `mccfr`, which `auto` plays."""

    # Poker-like games, in which `mccfr` takes all hands at once. Cards are numbers below 64.

    hold: Annotated[Callable[[int, Bits], None], _on_all_rules]
    """Give a player these private cards in place of their own. They may be none."""

    hand_strength: Annotated[Callable[[int], int], _on_all_rules]
    """A number for a player's hand, with the shared cards so far. The greater wins a showdown."""

    suit_count: ClassVar[Annotated[int, _on_all_rules]]
    """That `card % suit_count` is a suit, and that the rules treat all suits alike."""

    # Draws that depend on how a position was reached. `DrawRules` has all of these.

    @_fact
    def repeats(self) -> Truth:
        """Whether this position has come up before in the game."""

    @_fact
    def plies_to_draw(self) -> int:
        """The plies left until a draw for lack of progress; 0 once any rule has drawn it."""

    @_fact
    def safe_plies(self) -> int:
        """No rule draws a line that is shorter than this, and does not repeat itself."""

    history_fields: ClassVar[Annotated[Sequence[str], _fact]]
    """The fields that only draw rules and notation read. Endgame databases leave them out."""

    # Numbering the positions of endings. A slice is an integer, or a tuple of them.

    endgame_slice: Annotated[Callable[[], Any], _promise]
    """The slice that a live position is in, or None if it is in none."""

    endgame_index: Annotated[Callable[[], int], _promise]
    """Its number there. Positions that share one are worth the same to their movers."""

    set_endgame: Annotated[Callable[[Any, int], bool | None], _promise]
    """Turn the start into the position of a slice and a number. False if there is none."""

    endgame_size: Annotated[Callable[[Any], int], _promise]
    """A class method: how many numbers a slice has."""

    endgame_slices: Annotated[Callable[[int], Iterable[Any]], _advice]
    """A class method: the slices with up to so many pieces."""

    format_slice: Annotated[Callable[[Any], str], _text]
    """A class method: what people call a slice."""

    # Estimates

    @_estimate
    def evaluate(self) -> Utility:
        """An estimate of the outcome."""

    features: Annotated[Callable[..., Iterable[Any]], Hook(Part.ESTIMATE, gives="features")]
    """For each name in `weights` a number, or for a table its `(index, amount)` pairs.

    With more than two players it is `features(player)`, and takes that player's side.
    """

    weights: ClassVar[Annotated[dict[str, Any], _fact]]
    """With `features`, in place of `evaluate`: each name's weight, or its table of them."""

    network_file: ClassVar[Annotated[Any, _advice_on_estimate]]
    """The path of a network from `learn`, with which searches estimate by default."""

    network_inputs: ClassVar[Annotated[Sequence[str], _fact]]
    """The fields and properties that a new network reads, in place of all the fields."""

    @Hook(rests_on=Part.ESTIMATE)
    def expected_utility(self, estimate: float) -> float:
        """What a player expects from an estimate in their favour."""

    # Hints, which make a search faster

    utility_range: ClassVar[Annotated[tuple[float, float], _promise]]
    """The lowest and highest utility that player 0 can get in any finished game."""

    estimate_range: ClassVar[Annotated[tuple[float, float], _promise_on_estimate]]
    """The lowest and highest expected utility that an estimate can give player 0."""

    @_advice
    def move_priority(self, move: Any) -> float:
        """How promising a legal move is for its player. Higher ones are tried first."""

    @_promise_on_estimate
    def table_key(self) -> Key:
        """64 bits that only positions of equal value and estimate share."""

    @_promise
    def proof_moves(self) -> Moves:
        """Some of the legal moves, among them a best one under the order of values."""

    @_promise
    def value_bounds(self) -> tuple[float, float]:
        """The least and most that player 0 gets from this live position in perfect play."""

    @_promise
    def plies_to_win(self, player: int) -> tuple[int, int]:
        """The fewest and most plies that perfect play lasts, supposing `player` wins it."""

    # Heuristics. They make `pvs` stronger and change its estimates, so a game opts into each.

    @_advice
    def noisy_moves(self) -> Moves:
        """The legal moves, such as captures, that are played out before any estimate."""

    @_advice
    def must_respond(self) -> Truth:
        """Whether the mover cannot leave things as they stand, as in check."""

    @_advice_on_estimate
    def move_gain(self, move: Any) -> float:
        """What a legal move adds to its player's estimate, once any exchange is played out."""

    @_advice
    def pass_turn(self) -> Change:
        """Give the opponent a free move and return True, or False where having to move may hurt."""

    quiet_margin: ClassVar[Annotated[float, _advice_on_estimate]]
    """How much one quiet move can add to its player's estimate, all but always."""

    reduce_late_moves: ClassVar[Annotated[bool, _advice]]
    """Whether quiet moves that are ranked late may be searched less deeply."""

    # Guidance for Monte Carlo tree search

    @_advice
    def move_prior(self, move: Any) -> float:
        """How likely a legal move is to be the best, as a weight of 0 or more."""

    @_advice
    def playout_move(self, dice: Bits) -> Move:
        """A plausible legal move, chosen quickly with the help of 64 random bits."""

    rave: ClassVar[Annotated[bool, _advice]]
    """Whether a move is worth about the same whenever it is played, as in Go and Hex."""

    # Notation and pictures

    player_names: ClassVar[Annotated[Sequence[str], _text]]
    """What people call the players."""

    @_text
    def format_move(self, move: Any) -> str:
        """A legal move as text."""

    @_text
    def display_move(self, move: Any) -> str:
        """A legal move as people prefer to read it."""

    @_text
    def parse_move(self, text: str) -> Any:
        """The move that some text names, for spellings besides `format_move`'s."""

    @_text
    def format_position(self) -> str:
        """This position on one line, as `parse_position` reads it."""

    @classmethod
    @_text
    def parse_position(cls, text: str) -> Self:
        """The position that some text describes; a `PlywiseError` if there is none."""

    @_verdict
    def format_ending(self) -> str:
        """A sentence that says why a finished game ended, in what all its players may know."""

    @_verdict
    def agreed_outcome(self) -> Utility:
        """A finished game's utility as people count it, as with dead stones taken off."""

    @_text
    def book_key(self) -> str:
        """Text that names this position in a book, however it was reached."""

    @_picture
    def format_view(self, player: int) -> str:
        """A diagram of the position that shows only what that player may see."""

    @_picture
    def sketch_board(self, sketch: Any) -> None:
        """Draw this position, for the web page, explanations and notebooks."""


for _name, _annotation in Hooks.__annotations__.items():
    _labelled = _annotation if hasattr(_annotation, "__metadata__") else get_args(_annotation)[0]
    (HOOKS[_name],) = _labelled.__metadata__

SEARCH_HOOKS = [name for name, hook in HOOKS.items() if not hook.is_for_people]


def hooks_defining(parts: Part) -> list[str]:
    return [name for name, hook in HOOKS.items() if hook.defines & parts]
