import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from plywise import CHANCE, Engine, Game, RulesError, load, search
from plywise.algorithms.ismcts import worlds
from plywise.algorithms.ismcts.replay import Replayer
from plywise.core.playing import legal_moves
from plywise.games.poker import CALL, FOLD, KuhnPoker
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


@pytest.mark.filterwarnings("error")
def test_it_does_not_peek_when_it_replays_a_large_game():
    state = random_position(Tricks(), 15, seed=1)
    twin, hand = state.copy(), state.hands[1 - state.player]
    twin.hands[1 - state.player] = [card for card in range(24) if card not in hand][: len(hand)]
    first, second = (replace(search(s, nodes=3000, seed=2), seconds=0) for s in (state, twin))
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


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("start", "plies"), [(Tricks(), 15), (BigDice(), 14)])
def test_replay_finds_varied_positions_that_fit(start, plies, seed):
    state = random_position(start, plies, seed)
    replayer = Replayer(start, view(state), legal_moves(state), random.Random(seed))
    script = replayer.find(lambda: replayer.effort > 100_000)
    found = list(islice(replayer.walk(script), 150))
    assert {view(world) for world in found} == {view(state)}
    assert len(set(found)) > 5


def test_replay_weighs_positions_by_chance():
    class Loaded(LiarsDice):
        def chances(self):
            return [(1, 0.7), (2, 0.2), (3, 0.1)]

    state = Loaded().after(2).after(3)
    replayer = Replayer(Loaded(), view(state), legal_moves(state), random.Random(0))
    found = islice(replayer.walk(replayer.find(lambda: False)), 4000)
    counts = Counter(world.dice[1] for world in found)
    assert [counts[face] / 4000 for face in (1, 2, 3)] == pytest.approx([0.7, 0.2, 0.1], abs=0.06)


def test_when_nothing_fits_it_goes_by_the_nearest_and_names_the_hook(monkeypatch):
    monkeypatch.setattr(worlds, "_FREE_EFFORT", 500)
    monkeypatch.setattr(worlds, "_FINDING_EFFORT", 2000)
    impossible = BigDice(dice=[9] * 10, player=0)
    with pytest.warns(UserWarning, match=r"redeal\(player, dice\)"):
        result = search(impossible, nodes=50, compiled=False)
    assert result.move in legal_moves(impossible) and result.nodes == 50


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


def test_a_fit_from_the_last_turn_shortens_the_search_for_the_next():
    efforts = {"afresh": 0, "led": 0}
    for seed in range(3):
        lead = []
        for state in (random_position(Whist(), plies, seed) for plies in range(10, 17)):
            if state.player == 0:
                for name, script in ("afresh", []), ("led", lead):
                    replayer = Replayer(Whist(), view(state), state.moves(), random.Random(seed))
                    lead = replayer.find(lambda it=replayer: it.effort > 20_000, script)
                    efforts[name] += replayer.effort
                assert lead is not None
    assert efforts["led"] < 0.75 * efforts["afresh"]


def test_one_engine_in_both_seats_keeps_each_seats_secrets(monkeypatch):
    monkeypatch.setattr(worlds, "_VARYING_EFFORT", 1000)
    dealt = random_position(Whist(), 10, seed=0)
    twin, lead = dealt.copy(), dealt.moves()[0]
    kept, undealt = dealt.moves()[-1], dealt.held_by(Whist.DECK)[0]
    twin.owners[kept], twin.owners[undealt] = Whist.DECK, 0
    replies = []
    for state in dealt, twin:
        engine = Engine(algorithm="ismcts", nodes=40, seed=3, compiled=False)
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
