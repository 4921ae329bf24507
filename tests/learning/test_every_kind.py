"""`check`, `audit` and `tradeoff` on games with dice, one player or many."""

import pytest

from plywise import PlywiseError, check, load, search
from plywise.analysis.audit import audit
from plywise.analysis.tradeoff import tradeoff
from plywise.learning.feature_reader import FeatureReader
from tests.learning.wagers import BoundedDuel, Duel, RawDuel, Wagers

TRUE = RawDuel.weights
SOUND = [
    Wagers.variant(weights=TRUE),
    Wagers.variant(weights=TRUE, players=3),
    BoundedDuel.variant(weights={name: 20 * weight for name, weight in TRUE.items()}),
]


@pytest.mark.parametrize("compiled", [False, True])
def test_each_of_three_players_has_an_estimate_from_their_own_features(compiled):
    state = SOUND[1](points=[1, 5, 9])
    result, reader = (
        search(state, depth=2, compiled=compiled),
        FeatureReader(SOUND[1], compiled=compiled),
    )
    assert result.values == pytest.approx((25, 29, 33))
    assert list(reader.read(state, (), 2).amounts) == [9, 8]
    assert result.compiled == reader.compiled == compiled
    assert search(state, depth=2, evaluate="none", compiled=False).values == (0, 0, 0)


@pytest.mark.parametrize(
    ("game", "hook", "advice"),
    [
        (SOUND[1], lambda self: (0, 0, 0), "`def features(self, player)`"),
        (Duel, lambda self, player: (0, 0, 0), "`def features(self)`"),
        (SOUND[1], lambda self, player: (0, 0, 0)[player:], "2 numbers for 3 weights"),
    ],
)
def test_features_of_the_wrong_form_are_explained(game, hook, advice):
    wrong = type("Wrong", (game,), {"features": hook})
    (error,) = check(wrong, games=1, compiled=False).errors
    assert error.kind == "features" and advice in error.message
    with pytest.raises(PlywiseError) as refusal:
        search(wrong(), depth=1, compiled=False)
    assert advice in str(refusal.value)


def test_an_averaged_estimate_may_have_any_scale():
    assert not check(RawDuel, games=12, compiled=False).findings
    assert not any(check(game, games=12, compiled=False).findings for game in SOUND)


@pytest.mark.parametrize("game", SOUND)
def test_a_sound_estimate_passes_the_audit(game):
    report = audit(game(), games=30, compiled=False)
    assert report.agreement.verdict.kind in ("agrees", "disagrees")
    assert report.calibration.verdict.kind == "calibrated"


def test_a_general_sum_is_audited_from_the_first_players_side():
    class Friendly(Wagers):
        players = 2

        def evaluate(self):
            return [points + 3 * turns for points, turns in zip(self.points, self.turns)]

    assert audit(Friendly(), games=24, compiled=False).calibration.verdict.kind == "calibrated"


def test_a_flipped_estimate_fails_it():
    flipped = Wagers.variant(players=3, weights={"points": -1, "turns": 0, "poor": 0})
    assert audit(flipped(), games=24, compiled=False).calibration.verdict.kind == "backwards"


@pytest.mark.parametrize("game", SOUND)
def test_knowledge_beats_none_in_a_tradeoff(game):
    quick = {"times": [0.001], "games": 6, "workers": 1, "compiled": False}
    (bout,) = tradeoff(game(), depth=1, deepest=1, **quick).by_depth
    assert bout.lead < 0


@pytest.mark.parametrize("tool", [audit, tradeoff])
def test_hidden_information_is_refused_with_advice(tool):
    with pytest.raises(PlywiseError, match="ismcts:weights"):
        tool(load("kuhn-poker"))
