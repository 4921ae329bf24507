"""A decision rests on the mover's observation alone."""

import random

import pytest

from plywise import CHANCE, Engine, Game, PlywiseError, RulesError, load, search, solve


class Undealable(Game):
    """Player 1 holds a card. Player 0 guesses it, after a coin is tossed if chance starts."""

    secret: int = 0
    coin: int = -1
    guess: int = -1

    def moves(self):
        return range(3)

    def chances(self):
        return [(0, 0.5), (1, 0.5)]

    def play(self, move):
        if self.player == CHANCE:
            self.coin, self.player = move, 0
        else:
            self.guess, self.player = move, 1

    def outcome(self):
        if self.guess >= 0:
            return 2 if self.guess == self.secret else -1

    def observe(self, player):
        return self.secret if player == 1 else None, self.coin, self.guess

    def evaluate(self):
        return 100 * self.secret


class Guess(Undealable):
    def redeal(self, player, dice):
        if player == 0:
            self.secret = int(dice % 3)


def by_field(secret, player):
    return Guess.variant(player=player)(secret=secret)


def by_option(secret, player):
    return Guess.variant(player=player, secret=secret)()


def in_constructor(secret, player):
    class Dealt(Guess):
        def __init__(self):
            self.secret, self.player = secret, player

    return Dealt()


def decision(engine, state):
    result = engine.search(state)
    return result.move, result.values, result.proven, result.algorithm


def test_positions_that_look_alike_give_one_decision_whatever_came_before():
    for seed in range(6):
        dice, decisions = random.Random(seed), set()
        player = dice.choice([0, CHANCE])
        for secret in range(3):
            dealt = dice.choice([by_field, by_option, in_constructor])(secret, player)
            state = dealt.after(0) if player == CHANCE else dealt
            engine = Engine(seed=seed, nodes=200, compiled=False)
            for earlier in dice.choices([dealt, state, by_field(2, CHANCE)], k=dice.randrange(3)):
                assert not engine.search(earlier).proven
            decisions.add(decision(engine, state))
        assert len(decisions) == 1, seed


@pytest.mark.parametrize("algorithm", ["cfr", "ismcts"])
def test_in_poker_too(algorithm):
    for seed in range(4):
        dice, decisions = random.Random(seed), set()
        for other in "JK":
            engine = Engine(algorithm=algorithm, seed=seed, nodes=100, compiled=False)
            for moves in dice.sample(["", f"Q {other}", f"Q {other} check", "K J bet"], 2):
                engine.search(load("kuhn-poker", moves=moves))
            decisions.add(decision(engine, load("kuhn-poker", f"Q {other} check bet")))
        assert len(decisions) == 1, seed


def test_a_small_game_gives_one_decision_against_the_clock():
    assert (
        len({search(by_option(n, 0), seed=1, time=60, compiled=False).move for n in range(3)}) == 1
    )


def test_cfr_refuses_a_start_that_holds_a_secret():
    with pytest.raises(PlywiseError, match=r"Deal it with chances\(\)"):
        solve(Guess(), compiled=False)


class Hands(Game):
    hands: list[list[int]] = [[1, 3], [2, 4]]
    table: list[int] = []

    def moves(self):
        return self.hands[self.player]

    def play(self, card):
        self.hands[self.player].remove(card)
        self.table.append(card)
        self.player = 1 - self.player

    def outcome(self):
        return self.table[0] - self.table[1] if len(self.table) == 2 else None

    def observe(self, player):
        return self.hands[player], self.table


@pytest.mark.parametrize(("game", "field"), [(Undealable, "secret"), (Hands, "hands")])
def test_a_secret_that_cannot_be_redealt_is_refused(game, field):
    with pytest.raises(RulesError, match=rf"secret in `{field}`.*chances\(\)"):
        search(game(), nodes=100, compiled=False)


def test_ismcts_takes_exploration_and_playout():
    state = load("leduc-poker", "Js Kh")
    values = {
        search(state, nodes=200, compiled=False, algorithm=algorithm, **options).value
        for algorithm in ("auto", "ismcts")
        for options in ({"exploration": 0.01}, {"exploration": 5}, {"playout": 0})
    }
    assert len(values) == 3


def test_a_redeal_that_outgrows_its_layout_stays_compiled():
    class Wide(Game):
        secrets: list[int] = [0, 0]
        guess: int = -1
        moves = Guess.moves

        def play(self, move):
            self.guess = move

        def outcome(self):
            return None if self.guess < 0 else self.secrets[0] % 3 - self.guess

        def observe(self, player):
            return self.guess

        def redeal(self, player, dice):
            self.secrets[0] = 100_000 if dice % 20 == 0 else 1

    assert search(Wide(), nodes=500).compiled
