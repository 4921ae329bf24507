from dataclasses import replace

import pytest

from plywise import CHANCE, Engine, Game, PlywiseError, RulesError, load, search, solve
from plywise.games.poker import CALL, FOLD, RAISE, KuhnPoker
from tests.algorithms.hidden.toys import (
    Fog,
    LiarsDice,
    Tricks,
    expected,
    exploitability,
    policy_of,
    positions,
    view,
)


@pytest.mark.parametrize(("game", "value"), [("kuhn-poker", -1 / 18), ("leduc-poker", -0.085606)])
def test_poker_is_solved(game, value):
    result = solve(load(game))
    assert result.value == pytest.approx(value, abs=1e-4)
    assert result.exploitability < 2e-4
    assert (result.proven, result.compiled, result.move) == (True, True, None)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "kind",
    [{}, {"players": 1}, {"players": 3}, {"zero_sum": False}, {"recalls": False}],
    ids=str,
)
def test_exploitability_is_that_of_the_strategy_played(kind, seed):
    start = Fog.variant(seed=seed, **kind)()
    engine = Engine(algorithm="cfr", nodes=5 + 20 * seed)
    result, policy = engine.search(start), policy_of(engine, start)
    assert result.exploitability == pytest.approx(exploitability(start, policy), abs=1e-9)
    assert result.values == pytest.approx(
        [expected(start, policy, p) for p in range(start.players)]
    )
    if kind in ({"players": 3}, {"zero_sum": False}):
        assert not result.proven


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("start", [LiarsDice(), Fog.variant(seed=7)()], ids=["strings", "fog"])
def test_a_users_game_is_solved_compiled(start):
    engine = Engine()
    result = engine.solve(start)
    assert result.proven and result.compiled
    assert exploitability(start, policy_of(engine, start)) < 1e-4


def test_the_interpreter_finds_the_same_strategy():
    state = load("kuhn-poker", "Q J check bet")
    fast, slow = (search(state, nodes=30, seed=1, compiled=way) for way in (True, False))
    assert not slow.compiled
    assert replace(slow, seconds=fast.seconds, compiled=True) == fast


def test_positions_that_look_alike_get_the_same_result():
    engine, answers = Engine(seed=3), {}
    for state in list(positions(load("leduc-poker")))[::7]:
        result = replace(engine.search(state), seconds=0)
        assert answers.setdefault(view(state), result) == result
        assert not result.proven and result.line == [result.move]


def test_a_value_is_the_expectation_given_the_view():
    # A bet comes from the king, or a third as often from the jack: calling loses 1 as folding does.
    assert search(load("kuhn-poker", "Q J check bet")).value == pytest.approx(-1, abs=1e-3)


def test_moves_are_drawn_from_the_mix():
    engine, state = Engine(), load("kuhn-poker", "K Q bet")
    assert dict(engine.search(state).probabilities)[CALL] == pytest.approx(1 / 3, abs=0.01)
    calls = sum(engine.search(state, seed=seed).move == CALL for seed in range(600))
    assert 160 < calls < 240
    assert {engine(state) for _ in range(60)} == {FOLD, CALL}


def test_an_engine_solves_once():
    class Counted(KuhnPoker):
        def play(self, move):
            played.append(move)
            super().play(move)

    played, engine = [], Engine()
    state = Counted().after(0).after(1)
    first = engine.search(state)
    later = state.after(RAISE)
    played.clear()
    engine.clear()
    reports = []
    assert engine.search(later, progress=reports.append).nodes == first.nodes
    assert (played, len(reports)) == ([], 1)


def test_limits_end_it_unproved_with_a_legal_move():
    state = load("kuhn-poker", "Q K")
    assert search(state, time=0).move in state.moves()
    result = solve(KuhnPoker(), nodes=3)
    assert (result.nodes, result.proven) == (3, False) and result.exploitability > 0.01
    assert search(state, depth=2).algorithm == "ismcts"
    with pytest.raises(PlywiseError, match="cannot stop at depth 2"):
        solve(state, depth=2)


def test_a_finished_game_gives_its_utilities():
    result = solve(load("kuhn-poker", "Q K bet call"))
    assert (result.values, result.move, result.proven) == ((-2, 2), None, True)


class Endless(Game):
    def moves(self):
        return [0]

    def play(self, move):
        self.player = 1 - self.player

    def outcome(self):
        return None

    def observe(self, player):
        return 0


@pytest.mark.parametrize("start", [Tricks(), Endless()])
def test_a_large_game_is_refused(start):
    with pytest.raises(PlywiseError, match=r"at most 1,000,000 positions.*ismcts"):
        solve(start, algorithm="cfr")


def test_memory_sets_the_limit():
    with pytest.raises(PlywiseError, match="at most 7,812 positions"):
        solve(load("leduc-poker"), algorithm="cfr", memory=1)


def test_forgetting_that_matters_is_refused():
    class Recall(Game):
        """Player 0 wins by repeating a number that is shown only at the first turn."""

        number: int = 0
        turns: int = 0
        said: int = 0
        player: int = CHANCE

        def chances(self):
            return [(1, 0.5), (2, 0.5)]

        def moves(self):
            return [1, 2]

        def play(self, move):
            self.number, self.said = self.number or move, move
            self.turns, self.player = self.turns + 1, 0

        def outcome(self):
            return None if self.turns < 3 else int(self.said == self.number)

        def observe(self, player):
            return self.number * (self.turns == 1)

    with pytest.raises(PlywiseError, match=r"(?s)forgets.*exploitability 0\.25.*turns=2"):
        solve(Recall())


def test_another_start_is_solved_as_given():
    assert solve(KuhnPoker(stakes=[0, 0])).value == pytest.approx(0, abs=1e-4)


def test_a_view_that_no_play_reaches_is_refused():
    with pytest.raises(PlywiseError, match="No play from LiarsDice"):
        solve(LiarsDice(dice=[9, 9], player=0))


class Blind(KuhnPoker):
    def observe(self, player):
        return self.cards[player]


class Lazy(KuhnPoker):
    def observe(self, player):
        return (card for card in self.cards[:1])


class Crooked(KuhnPoker):
    def chances(self):
        return [(0, 0.5), (1, 0.6)]


class Clumsy(KuhnPoker):
    def observe(self, player):
        return self.cards[player], self.actions[-1]


class Fragile(KuhnPoker):
    def play(self, move):
        super().play(move)
        assert self.actions != [RAISE, CALL]


def test_a_move_that_fails_names_the_position_before_it():
    with pytest.raises(RulesError, match=r"(?s)actions=\[2\].*Move: 1"):
        solve(Fragile(), compiled=False)


class Lopsided(KuhnPoker):
    def outcome(self):
        return (1, 0, -1) if self.actions else None


@pytest.mark.parametrize(
    ("game", "problem"),
    [
        (Blind, "legal moves differ"),
        (Lazy, "plain data"),
        (Crooked, "must sum to 1"),
        (Clumsy, "IndexError"),
        (Lopsided, "each of the 2 players"),
    ],
)
def test_broken_rules_are_reported_with_the_position(game, problem):
    with pytest.raises(RulesError, match=rf"(?s){problem}.*Position: {game.__name__}\("):
        solve(game(), compiled=False)
