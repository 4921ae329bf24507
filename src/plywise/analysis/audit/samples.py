"""Games to judge an evaluation on, with its estimate of every position."""

import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import count, islice
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, legal_moves
from plywise.core.values import freeze
from plywise.engine.options import Options
from plywise.engine.setups import SetupMaker
from plywise.evaluators.naming import Evaluation
from plywise.learning.selfplay import PlayedGame, longest_game, self_play
from plywise.matches.openings import random_move
from plywise.runtime.clock import Clock
from plywise.runtime.profile import traits_of
from plywise.runtime.runner import Runner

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
    """The positions in which a player moved; in self-play, those after the random opening."""
    utility: float | None
    """None if the game did not end."""
    final_estimate: float | None
    """None if the game did not end, or the evaluation fails on a finished game."""


def distinct(samples: list[Sample]) -> list[Sample]:
    return list({freeze(sample.moves): sample for sample in samples}.values())


class Sampler:
    def __init__(self, start: Game, evaluation: Evaluation, games: int | None, seed: int) -> None:
        game = type(start)
        self._start, self._games, self._seed = start, games, seed
        self._options = evaluation.options()
        self.setup = SetupMaker().make(game, Options.of(self._options))
        self._runner = Runner(self.setup, Clock(), compiled=False)
        self._rules = self._runner.interpreted_rules()
        self._is_plain = traits_of(game).is_plain()

    def steered_games(self) -> list[Sample]:
        """Random games in which all players nudge the estimate up, or all nudge it down.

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
        while len(moves) < longest_game(self._start) and (legal := legal_moves(states[-1])):
            if states[-1].player == CHANCE:
                choices = [random_move(states[-1], dice)]
            else:
                choices = dice.choices(legal, k=_CHOICES)
            children = [after(states[-1], move) for move in choices]
            chosen = self._pick(children, max if number % 2 else min)
            moves.append(choices[chosen])
            states.append(children[chosen])
        return self._sample(moves, states[:-1], states[-1])

    def _pick(self, states: list[Game], extreme: Callable[[list[float]], float]) -> int:
        def pick() -> int:
            if len(states) == 1 or any(map(self._rules.judge_all, states)):
                return 0  # A finished game need have no estimate.
            estimates = [self._estimate(state) for state in states]
            return estimates.index(extreme(estimates))

        return self._runner.run(states[0], pick)

    def _estimate(self, state: Game) -> float:
        """As the search reads it: where values are averaged, that is as an expected utility."""
        if self._is_plain:
            return self._rules.estimate(state)
        self._rules.estimate_all(state)
        return self._rules.shares[0]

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
        live = [state for state in live if state.player != CHANCE]
        turns = run(last, lambda: [Turn(s.player, self._estimate(s)) for s in live])
        if not run(last, lambda: rules.judge_all(last)):
            return Sample(moves, turns, None, None)
        utility = rules.shares[0]
        try:
            return Sample(moves, turns, utility, run(last, lambda: self._estimate(last)))
        except PlywiseError:  # No search estimates a finished game, so this is only a finding.
            return Sample(moves, turns, utility, None)
