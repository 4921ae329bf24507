import random
from collections import Counter
from dataclasses import replace
from functools import reduce

import pytest

from plywise import CHANCE, Engine, Game, RulesError, load, search
from plywise.algorithms.ismcts import driver, worlds
from plywise.algorithms.ismcts.search import DealingSampler, Sampler
from plywise.core.playing import branches, legal_moves
from plywise.games.poker import CALL, FOLD, RAISE, KuhnPoker
from tests.algorithms.hidden.toys import Fog, LiarsDice, Tricks, positions, view

BigDice = LiarsDice.variant(sides=6, dice_each=5)


def random_position(start, plies, seed):
    dice, state = random.Random(seed), start
    for _ in range(plies):
        live = [m for m in legal_moves(state) if state.after(m).outcome() is None]
        state = state.after(dice.choice(live[:8] if isinstance(state, LiarsDice) else live))
    return state


def answer(state, **options):
    return replace(search(state, algorithm="ismcts", seed=5, **options), seconds=0)


@pytest.mark.filterwarnings("error")
def test_it_calls_with_the_king_and_folds_the_jack():
    king, jack = (answer(load("kuhn-poker", f"{c} bet"), nodes=500) for c in ("Q K", "Q J"))
    assert (king.move, king.value, jack.move, jack.value) == (CALL, 2, FOLD, -1)
    assert (king.compiled, king.proven, king.nodes, king.exploitability) == (True, False, 500, None)


def test_it_does_not_peek_when_it_redeals():
    for line in "", "check bet":
        jack, king = (load("kuhn-poker", f"Q {card} {line}") for card in "JK")
        assert answer(jack, nodes=2000) == answer(king, nodes=2000)


def test_unlucky_deals_do_not_bury_the_better_move():
    engine, state = Engine(algorithm="ismcts", nodes=3000), load("kuhn-poker", "Q K check bet")
    for seed in range(40):
        result = engine.search(state, seed=seed)
        assert (result.move, result.value) == (CALL, pytest.approx(0, abs=0.15))


def test_it_does_not_peek_when_it_lists_the_game():
    engine, answers = Engine(algorithm="ismcts", nodes=30, seed=1, compiled=False), {}
    for state in positions(Fog.variant(seed=2)()):
        result = replace(engine.search(state), seconds=0)
        assert answers.setdefault(view(state), result) == result


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_it_does_not_peek_when_it_replays_a_large_game():
    state = random_position(Tricks(), 15, seed=1)
    twin, hand = state.copy(), state.hands[1 - state.player]
    twin.hands[1 - state.player] = [card for card in range(24) if card not in hand][: len(hand)]
    first, second = (answer(s, nodes=3000) for s in (state, twin))
    assert first == second
    assert (first.algorithm, first.compiled) == ("ismcts", True)


def test_the_interpreter_gives_the_same_result():
    state = load("kuhn-poker", "Q K")
    slow = answer(state, nodes=300, compiled=False)
    assert replace(slow, compiled=True) == answer(state, nodes=300)


def test_limits_and_threads_are_honoured():
    state = load("kuhn-poker", "Q K")
    assert answer(state, time=0).move in state.moves()
    assert answer(state, nodes=1).move in state.moves()
    assert answer(state, depth=1).depth == 1
    assert answer(state, nodes=5000, threads=2).nodes == 5000
    assert answer(KuhnPoker(), nodes=100).move is None
    engine = Engine(algorithm="ismcts", time=60, progress=lambda _: engine.stop())
    assert engine.search(random_position(Tricks(), 15, 0)).seconds < 59


def dealt(state, simulations=3000, **options):
    """The worlds that a search's dealer came up with."""
    engine = Engine(algorithm="ismcts", nodes=simulations, **options)
    engine.search(state)
    (worker,) = engine._equipment.runner._workers[DealingSampler]
    return [worker.worlds[place] for place in range(min(worker.steps, worlds.MOST_WORLDS))]


@pytest.mark.sampled
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("start", "plies"), [(Tricks(), 15), (Tricks(), 19), (BigDice(), 14)])
def test_the_dealer_finds_varied_positions_that_fit(start, plies):
    for seed in range(3):
        found = dealt(state := random_position(start, plies, seed))
        assert {view(world) for world in found} == {view(state)}
        assert len(set(found)) > 5


@pytest.mark.slow
def test_dealt_positions_are_as_likely_as_play_makes_them(monkeypatch):
    """The deck is loaded, and a card is likelier to be played from among fewer that may be."""

    class Few(Tricks):
        hand_size = 3

        def chances(self):
            left = [
                card
                for card in (0, 1, 2, 6, 7, 12, 13, 14)
                if card not in self.hands[0] + self.hands[1]
            ]
            return [(card, (1 + card % 6) / sum(1 + c % 6 for c in left)) for card in left]

    monkeypatch.setattr(worlds, "_LISTED_POSITIONS", 0)
    state = load_line(Few(), 0, 6, 7, 12, 14, 1, 7, 6)
    exact = Counter()
    for world, odds in (pending := [(Few(), 1.0)]):
        if view(world) == view(state):
            exact[frozenset(world.hands[1])] += odds
        elif world.played == state.played[: len(world.played)] and set(world.hands[0]) <= {
            0,
            7,
            14,
        }:
            pending += [(world.after(move), odds * p) for move, p in zip(*branches(world))]
    found = Counter(frozenset(world.hands[1]) for world in dealt(state, 300_000))
    assert len(exact) == 6
    for hand, odds in exact.items():
        assert found[hand] / found.total() == pytest.approx(odds / exact.total(), abs=0.04)


def load_line(state, *moves):
    return reduce(Game.after, moves, state)


@pytest.mark.slow
def test_when_nothing_fits_it_goes_by_the_nearest_and_names_the_hook(monkeypatch):
    monkeypatch.setattr(driver, "MOST_EFFORT", 20_000)
    impossible = BigDice(dice=[9] * 10, player=0)
    with pytest.warns(UserWarning, match=r"redeal\(self, player, dice\)"):
        result = search(impossible, algorithm="ismcts", nodes=50)
    assert result.move in legal_moves(impossible) and result.nodes == 50


def test_every_answer_rests_on_a_simulation():
    for state in load("kuhn-poker", "Q K"), random_position(Tricks(), 15, 0):
        assert answer(state, time=0).nodes == 1


def test_priors_steer_it():
    class Bold(KuhnPoker):
        def move_prior(self, move):
            return 1000 if move == RAISE else 1

    assert answer(Bold().after(0).after(1), nodes=20, compiled=False).move == RAISE


def test_a_timed_search_keeps_the_tree_below_its_move_and_no_other_seats():
    engine = Engine(algorithm="ismcts", time=60, nodes=2000)

    def kept_visits(line):
        result = engine.search(load("leduc-poker", f"Js Kh {line}"))
        (worker,) = engine._equipment.runner._workers[Sampler]
        return worker.forest.visits[worker.root] - result.nodes

    assert kept_visits("") == kept_visits("check") == 0 < kept_visits("check bet")


class Whist(Game):
    """A view that forgets who played what, and in which order."""

    DECK, GONE = -1, 2
    player: int = CHANCE
    owners: list[int] = [DECK] * 20
    led: int = -1
    tricks: list[int] = [0, 0]

    def held_by(self, owner):
        return tuple(card for card in range(20) if self.owners[card] == owner)

    def chances(self):
        deck = self.held_by(self.DECK)
        return [(card, 1 / len(deck)) for card in deck]

    def moves(self):
        hand = self.held_by(self.player)
        return [card for card in hand if card // 5 == self.led // 5] or hand

    def play(self, card):
        if self.player == CHANCE:
            left = self.owners.count(self.DECK)
            self.owners[card], self.player = left % 2, CHANCE if left > 11 else 0
            return
        self.owners[card] = self.GONE
        if card // 5 != self.led // 5 or card < self.led:
            self.player = 1 - self.player
        self.tricks[self.player] += self.led >= 0
        self.led = card if self.led < 0 else -1

    def outcome(self):
        return self.tricks[0] - self.tricks[1] if sum(self.tricks) == 5 else None

    def observe(self, player):
        return self.held_by(player), self.held_by(self.GONE), self.led, tuple(self.tricks)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_the_dealer_copes_with_a_view_that_has_no_history():
    for plies in range(10, 19):
        found = dealt(state := random_position(Whist(), plies, plies), 50)
        assert {view(world) for world in found} == {view(state)}


def test_one_engine_in_both_seats_keeps_each_seats_secrets():
    first = random_position(Whist(), 10, seed=0)
    twin, lead = first.copy(), first.moves()[0]
    kept, undealt = first.moves()[-1], first.held_by(Whist.DECK)[0]
    twin.owners[kept], twin.owners[undealt] = Whist.DECK, 0
    replies = []
    for state in first, twin:
        engine = Engine(algorithm="ismcts", nodes=40, time=60, seed=3)
        engine.search(state)
        replies.append(replace(engine.search(state.after(lead)), seconds=0))
    assert replies[0] == replies[1]


class Peeker(KuhnPoker):
    def redeal(self, player, dice):
        if dice % 2:
            self.cards[1 - player] = 3 - self.cards[0] - self.cards[1]


class Swapper(KuhnPoker):
    def redeal(self, player, dice):
        self.cards[:2] = self.cards[1::-1]


class Blind(KuhnPoker):
    def moves(self):
        legal = super().moves()
        return legal[:1] if self.player == 1 and self.cards[0] == 2 else legal


class Clumsy(KuhnPoker):
    def play(self, move):
        if self.player != CHANCE and self.actions == [CALL, 2]:
            raise KeyError("late")
        super().play(move)


@pytest.mark.parametrize(
    ("state", "problem"),
    [
        (Peeker().after(1).after(0), "must not depend on what was hidden"),
        (Swapper().after(1).after(0), "as they were"),
        (Blind(), "legal moves differ.*Position: Blind"),
        (Clumsy().after(1).after(0), r"KeyError.*actions=\[1, 2\]"),
    ],
)
def test_broken_rules_are_reported(state, problem):
    with pytest.raises(RulesError, match=f"(?s){problem}"):
        answer(state, nodes=300, compiled=False)
