"""A proven result is what brute force through plain `play` gives, however the game is written."""

import random
from collections import Counter

import pytest

from plywise import Bits, DrawRules, Engine, Game, PlywiseError, RulesError, search, solve
from plywise.engine import execution


class Draft(Game):
    row: dict[int, int] = {}

    def moves(self):
        return [card for card in (1, 2, 3, 4) if card not in self.row]

    def play(self, card):
        self.row[card] = 0
        self.player = 1 - self.player

    def outcome(self):
        if len(self.row) == 4:
            a, b, c, d = self.row
            return a + c - b - d


class Tally(Draft):
    def outcome(self):
        return sum(self.row.values()) if len(self.row) == 4 else None


def test_the_order_of_a_dict_is_part_of_a_position_if_the_rules_can_see_it(compiled):
    result = solve(Draft(), compiled=compiled)
    assert (result.move, result.value, result.proven, result.compiled) == (4, 2, True, compiled)
    assert Draft().after(1).after(2) != Draft().after(2).after(1)


def test_a_dict_that_is_only_looked_up_has_no_order(compiled):
    class Lookups(Game):
        row: dict[int, int] = {}
        moves, play, outcome = Draft.moves, Draft.play, Tally.outcome

    assert Lookups().after(1).after(2) == Lookups().after(2).after(1)
    assert solve(Lookups(), algorithm="expectimax", compiled=compiled).nodes < 1 + 4 + 12 + 24


class Deal(Game):
    offers: list[int] = []

    def moves(self):
        return range(6)

    def play(self, move):
        self.offers.append(move)
        self.player = 1 - self.player

    def outcome(self):
        if len(self.offers) == 2:
            if self.offers == [5, 5]:
                return 5, 5
            return (0, 0) if self.offers[0] == 0 else (-1, 1)


class MostlyOneNumber(Deal):
    def outcome(self):
        if len(self.offers) == 2:
            return (5, 5) if self.offers == [5, 5] else -min(self.offers[0], 1)


@pytest.mark.parametrize("game", [Deal, MostlyOneNumber])
@pytest.mark.parametrize("ask", [solve, search, lambda state, **o: search(state, depth=2, **o)])
def test_a_rare_pair_that_does_not_cancel_is_found(game, ask):
    result = ask(game(), compiled=False)
    assert (result.values, result.move, result.proven) == ((5, 5), 5, True)


def test_an_answer_does_not_depend_on_what_was_searched_before():
    def ask():
        result = search(Deal(offers=[0]), depth=1, compiled=False)
        return result.algorithm, result.values

    before = ask()
    solve(Deal(), compiled=False)
    assert ask() == before


def test_a_proof_that_cannot_be_confirmed_is_not_claimed(monkeypatch):
    class Shares(Deal):
        def outcome(self):
            if len(self.offers) == 4:
                return [1 - 2 * seat for seat in range(2)]

    assert search(Shares(), depth=4, compiled=False).proven
    monkeypatch.setattr(execution, "_CONFIRMING_NODES", 100)
    assert not search(Shares(), depth=4, compiled=False).proven
    with pytest.raises(PlywiseError, match="zero_sum = True"):
        solve(Shares(), compiled=False, memory=0.1)


def test_a_false_hint_is_refused():
    class Hasty(Draft):
        def proof_moves(self):
            return self.moves()[:1]

    with pytest.raises(RulesError, match="proof_moves"):
        solve(Hasty(), compiled=False)


def test_an_illegal_move_in_a_playout_is_refused():
    class Careless(Deal):
        def playout_move(self, dice):
            return 6

    with pytest.raises(RulesError, match=r"playout_move\(\) gave 6"):
        search(Careless(), nodes=50, compiled=False)


@pytest.mark.parametrize("seats", [1, 2, 3, 5])
def test_a_repetition_is_seen_whatever_the_length_of_the_cycle(seats):
    class Ring(DrawRules):
        players = seats

        def moves(self):
            return ["pass"]

        def play(self, move):
            before, self.player = self.player, (self.player + 1) % seats
            self.note(Bits(before + 1), Bits(self.player + 1), progress=False)

        def outcome(self):
            return [0] * seats if self.is_drawn() else None

    state, plies = Ring(), 0
    while state.outcome() is None:
        state, plies = state.after("pass"), plies + 1
    assert plies == 2 * seats


def generated(dice):
    """A game of picking cards, and the table that its payoffs come from."""
    prizes = [dice.randint(-2, 2) for _ in range(23)]
    rare = dice.randrange(23)
    reads_order, shares, gives_pairs, has_hints = (dice.random() < 0.5 for _ in range(4))

    class Base(Game):
        cards, stake = 4, 1
        picked: dict[int, int] = {}
        totals: list[list[int]] = [[0], [0]]
        mine: list[int] = [0]

        def moves(self):
            return [card for card in range(self.cards) if card not in self.picked]

        def play(self, card):
            self.picked[card] = self.player
            self.mine[0] += card
            self.player ^= card != 2
            if shares and card == 3:
                self.mine = self.totals[self.player]

        def number(self):
            order = list(self.picked) if reads_order else sorted(self.picked)
            code = sum((n + 1) * card * (1 + self.picked[card]) for n, card in enumerate(order))
            return (code + self.totals[0][0]) % 23

        def outcome(self):
            if len(self.picked) < self.cards - 1:
                return None
            prize = self.stake * prizes[self.number()]
            if gives_pairs:
                return (prize + 0.25, 0.5) if self.number() == rare else (prize, -prize)
            return prize

    class Hinted(Base):
        utility_range = (-2, 2.25)

        def value_bounds(self):
            return -2, 2

    game = Hinted if has_hints and not gives_pairs else Base

    class Misere(game):
        def outcome(self):
            result = super().outcome()
            return result[::-1] if isinstance(result, tuple) else result and -3 * result

    game = dice.choice([game, Misere])
    return game.variant(**dice.choice([{}, {"stake": 4}, {"cards": 5}])), prizes


def brute_force(game, line=()):
    """Each player's utility, replaying every line on one object."""
    state = game()
    for move in line:
        state.play(move)
    if (outcome := state.outcome()) is not None:
        return outcome if isinstance(outcome, tuple) else (outcome, -outcome)
    values = [brute_force(game, (*line, move)) for move in state.moves()]
    return max(values, key=lambda utilities: utilities[state.player])


@pytest.mark.slow
def test_a_proven_result_is_that_of_brute_force():
    engine, seen = Engine(compiled=False), Counter()
    for seed in range(40):
        dice = random.Random(seed)
        game, prizes = generated(dice)
        for _ in range(2):
            try:
                results = [engine.solve(game()), engine.search(game(), depth=5)]
            except RulesError as error:
                assert "`totals` and `mine`" in str(error), seed
                seen["refused"] += 1
                break
            for result in results:
                assert result.proven and result.values == brute_force(game), seed
                assert brute_force(game, (result.move,))[0] == result.values[0], seed
                seen[result.algorithm] += 1
            dice.shuffle(prizes)
    assert min(seen["refused"], seen["pvs"], seen["maxn"]) >= 3
