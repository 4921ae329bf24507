"""What `check` finds in games with chance, many players and hidden information."""

import pytest

from plywise import check
from plywise.checks.probe import CompiledRules
from plywise.games.centipede import Centipede
from plywise.games.poker import KuhnPoker


class Forgetful(KuhnPoker):
    def observe(self, player):
        return self.cards[player]


class Indiscreet(KuhnPoker):
    def format_view(self, player):
        return str(self)


class DealsOwnCard(KuhnPoker):
    def redeal(self, player, dice):
        self.cards[:2] = self.cards[1::-1]


class DealsNothing(KuhnPoker):
    def redeal(self, player, dice):
        if dice % 2:
            super().redeal(player, dice)


class Short(Centipede):
    players = 3

    def points(self, taker):
        return super().points(taker)[:2]


class Miscalled(Centipede):
    zero_sum = True


class Modest(Centipede):
    def outcome(self):
        return (1, -1) if self.taken or self.passes > 3 else None


class NegativePrior(Centipede):
    def move_prior(self, move):
        return -1


class OffByOne(Centipede):
    def playout_move(self, dice):
        return ["take", "pass", "fold"][dice % 3]


class Pessimist(Centipede):
    def expected_utility(self, estimate):
        return -estimate


class Boastful(Centipede):
    estimate_range = (0, 1)


class Guided(Centipede):
    def move_prior(self, move):
        return 0.5 + self.passes

    def playout_move(self, dice):
        return self.moves()[dice % 2]

    def expected_utility(self, estimate):
        return estimate / 2


@pytest.mark.parametrize(
    ("game", "kind", "words"),
    [
        (Forgetful, "observation", "legal moves are"),
        (Indiscreet, "observation", "gives a secret away"),
        (DealsOwnCard, "redeal", "looks different"),
        (DealsNothing, "redeal", "keeps something"),
        (Short, "outcome", "each of the 3 players"),
        (Miscalled, "evaluate", "declares zero_sum"),
        (Modest, "zero-sum", "cancelled in every game"),
        (NegativePrior, "hint", "move_prior"),
        (OffByOne, "hint", "not a legal move"),
        (Pessimist, "hint", "must rise"),
        (Boastful, "hint", "estimate_range"),
    ],
)
def test_each_mistake_is_named(game, kind, words):
    finding = check(game, games=40, compiled=False).findings[0]
    assert finding.kind == kind and words in finding.message


@pytest.mark.parametrize("game", ["pig:goal=9,players=3", "centipede", "leduc-poker"])
def test_sound_games_of_each_kind_pass(game):
    assert check(game, games=15, compiled=False).findings == []


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("game", "method", "wrong"),
    [
        (Guided, "move_prior", 99),
        (Guided, "playout_move", "fold"),
        (Guided, "expected_utility", 99),
        (KuhnPoker, "observe", (None, 0)),
        (KuhnPoker, "redeal", KuhnPoker()),
    ],
)
def test_the_new_hooks_are_compared_compiled(game, method, wrong, monkeypatch):
    report = check(game, games=5)
    assert report.compiled and report.findings == []
    ask = CompiledRules.ask
    monkeypatch.setattr(
        CompiledRules, "ask", lambda *call: wrong if call[1] == method else ask(*call)
    )
    assert check(game, games=5).errors[0].kind == "compiled-differs"
