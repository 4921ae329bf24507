"""Games to judge an evaluation on, with its estimate of every position."""

import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import count, islice
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.notation import after, legal_moves
from plywise.lab.evaluations import Evaluation
from plywise.lab.selfplay import LONGEST_GAME, PlayedGame, self_play
from plywise.search.clock import Clock
from plywise.search.options import Options
from plywise.search.runner import Runner
from plywise.search.weighing import SetupMaker

# With no number of games given, each kind of play stops at whichever comes first. Only a game
# that is very slow meets the time limit, so the others are reproducible.
USUAL_GAMES, USUAL_PLIES, USUAL_SECONDS = 300, 4500, 5.0
FEWEST_GAMES = 20
_ENOUGH_GAMES = 150  # Long games go on past `USUAL_PLIES` until there are so many.
_CHOICES = 3


class Turn(NamedTuple):
    player: int
    estimate: float


@dataclass(frozen=True)
class Sample:
    """One game. Every number is from player 0's side."""

    moves: list[Any]
    turns: list[Turn]
    """The live positions; in self-play, those after the random opening."""
    utility: float | None
    """None if the game did not end."""
    final_estimate: float | None
    """None if the game did not end, or the evaluation fails on a finished game."""


class Sampler:
    def __init__(self, start: Game, evaluation: Evaluation, games: int | None, seed: int) -> None:
        game = type(start)
        self._start, self._games, self._seed = start, games, seed
        self._options = evaluation.engine_options(game)
        self.setup = SetupMaker().make(game, Options.of(self._options))
        self._runner = Runner(self.setup, Clock(), compiled=False)
        self._rules = self._runner.interpreted_rules()

    def steered_games(self) -> list[Sample]:
        """Random games in which both players nudge the estimate up, or both nudge it down.

        It is an experiment: if the estimate is sound, raising it makes player 0 do better.
        """
        return self._collect(map(self._steered_game, count()), share=0.6)

    def self_played_games(self, depth: int, compiled: bool) -> list[Sample]:
        played = self_play(
            self._start, count(), seed=self._seed, depth=depth, compiled=compiled, **self._options
        )
        return self._collect(map(self._self_played_game, played), share=1)

    def _steered_game(self, number: int) -> Sample:
        dice, states = random.Random(f"audit/{self._seed}/{number}"), [self._start]
        moves: list[Any] = []
        while len(moves) < LONGEST_GAME and (legal := legal_moves(states[-1])):
            choices = dice.choices(legal, k=_CHOICES)
            children = [after(states[-1], move) for move in choices]
            chosen = self._pick(children, max if number % 2 else min)
            moves.append(choices[chosen])
            states.append(children[chosen])
        return self._sample(moves, states[:-1], states[-1])

    def _pick(self, states: list[Game], extreme: Callable[[list[float]], float]) -> int:
        def pick() -> int:
            if any(self._rules.judge(state)[0] for state in states):
                return 0  # A finished game need have no estimate.
            estimates = [self._rules.estimate(state) for state in states]
            return estimates.index(extreme(estimates))

        return self._runner.run(states[0], pick)

    def _self_played_game(self, game: PlayedGame) -> Sample:
        live = [state for state, _ in game.turns]
        last = after(live[-1], game.moves[-1]) if live else reduce(after, game.moves, self._start)
        return self._sample(game.moves, live, last)

    def _collect(self, games: Iterable[Sample], share: float) -> list[Sample]:
        if self._games is not None:
            return list(islice(games, self._games))
        samples: list[Sample] = []
        plies, deadline = 0, None
        for sample in islice(games, USUAL_GAMES):
            # The clock starts after the first game, which may have had to compile.
            deadline = deadline or time.process_time() + USUAL_SECONDS
            samples.append(sample)
            plies += len(sample.moves)
            if time.process_time() > deadline:
                break
            if plies >= share * USUAL_PLIES and len(samples) >= share * _ENOUGH_GAMES:
                break
        return samples

    def _sample(self, moves: list[Any], live: list[Game], last: Game) -> Sample:
        rules, run = self._rules, self._runner.run
        turns = run(last, lambda: [Turn(s.player, rules.estimate(s)) for s in live])
        is_over, utility = run(last, lambda: rules.judge(last))
        if not is_over:
            return Sample(moves, turns, None, None)
        try:
            return Sample(moves, turns, utility, run(last, lambda: rules.estimate(last)))
        except PlywiseError:  # No search estimates a finished game, so this is only a finding.
            return Sample(moves, turns, utility, None)
