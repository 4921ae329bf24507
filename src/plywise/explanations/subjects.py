"""What is explained, a typed tree or a game's position, made ready to trace."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.foreign import Bridge
from plywise.core.game import CHANCE, Game
from plywise.engine.options import Options
from plywise.engine.setups import SetupMaker
from plywise.explanations import algorithms
from plywise.explanations.reading import read_tree
from plywise.explanations.tree import Tree, seated
from plywise.explanations.unfolding import Unfolder
from plywise.pictures.terminal import player_name
from plywise.runtime.clock import Clock
from plywise.runtime.profile import traits_of
from plywise.runtime.runner import Runner, check_position
from plywise.runtime.traits import Traits
from plywise.runtime.utility_range import utility_range


@dataclass(frozen=True)
class Subject:
    tree: Tree
    traits: Traits
    algorithm: str
    player: int
    """Who moves at the root, or `CHANCE`."""
    state: Game | None = None
    has_estimate: bool = False
    bridge: Bridge | None = None
    """The way back to another library's moves, if the position was one of its."""

    @property
    def averaged(self) -> bool:
        return algorithms.averages(self.algorithm, self.traits)

    @property
    def roles(self) -> list[str]:
        """What the sentences call each player."""
        if self.traits.zero_sum:
            return ["MAX", "MIN"][: self.traits.players]
        return self.names

    @property
    def names(self) -> list[str]:
        """What the game calls each player."""
        players = range(self.traits.players)
        if self.state is not None:
            return [player_name(self.state, player) for player in players]
        return ["MAX", "MIN"] if self.traits.zero_sum else [f"Player {n}" for n in players]


def typed_tree(
    source: object, algorithm: str, first: str | int | None, depth: int | None
) -> Subject:
    tree = read_tree(source, None if algorithm == "auto" else algorithm == "maxn")
    if depth is not None and depth < tree.height:
        raise PlywiseError(
            f"This tree is {tree.height} plies deep and has no estimates, so it cannot be cut off "
            f"at depth {depth}. Leave depth out."
        )
    length = tree.tuple_length()
    has_chance = any(node.player == CHANCE for node in tree.walk())
    traits = Traits(length or 2, has_chance, hidden=False, zero_sum=not length)
    algorithm = algorithms.fitting(algorithm, traits, "this tree")
    if algorithm == "expectimax" and any(node.value in (inf, -inf) for node in tree.walk()):
        raise PlywiseError("expectimax needs finite values. Use alphabeta or minimax.")
    turn = _starter(first, traits.players)
    if first is not None and tree.player not in (None, CHANCE, turn):
        raise PlywiseError("The tree itself says that another player starts. Leave first out.")
    tree = seated(tree, turn, traits.players)
    return Subject(tree, traits, algorithm, tree.player or 0)


def position(
    state: Any, algorithm: str, depth: int | None, options: Options, check: Callable[[], None]
) -> Subject:
    check_position(state)
    game, state = type(state), state.copy()
    if traits_of(game).hidden:
        raise PlywiseError(
            f"{game.__name__} has hidden information, and a tree search would see what the "
            "players cannot. Use solve (cfr) or search (ismcts) for it."
        )
    setup = SetupMaker().make(game, options)
    setup = replace(setup, utility_range=utility_range(state).extremes)
    runner = Runner(setup, Clock(), compiled=False)

    def unfold() -> Subject:
        traits = runner.traits
        chosen = algorithms.fitting(algorithm, traits, game.__name__)
        runner.calibrate(setup.profile.survey_from(state).positions[0])
        unfolder = Unfolder(runner.interpreted_rules(), state, traits.zero_sum, check)
        tree = unfolder.unfold(depth or unfolder.usual_depth(), algorithms.averages(chosen, traits))
        return Subject(tree, traits, chosen, state.player, state, not setup.evaluator.is_blind)

    return runner.run(state, unfold)


def _starter(first: str | int | None, players: int) -> int:
    seats = {"none": 0, "max": 0, "min": 1}
    seats |= {f"{prefix}{player}": player for player in range(players) for prefix in ("", "p")}
    if (name := str(first).strip().lower()) not in seats:
        raise PlywiseError(
            f"first must be max, min or a player from 0 to {players - 1}, not {first!r}."
        )
    return seats[name]
