import math
import random
from functools import cache
from importlib import import_module
from itertools import pairwise

import pytest

from plywise import Game, PlywiseError, RulesError, load
from plywise.analysis.audit import audit
from plywise.analysis.audit.agreement import Tally, assess_agreement
from plywise.analysis.audit.calibration import assess_calibration
from plywise.analysis.audit.cost import cost_verdict
from plywise.analysis.audit.samples import Sample, Sampler, Turn
from plywise.analysis.audit.statistics import fit_curve, score_interval
from plywise.analysis.audit.timing import Costs
from plywise.evaluators.naming import evaluation_named
from plywise.evaluators.weights_file import write_weights
from plywise.notation.move_lists import play_moves
from tests.learning.harvest import Harvest


@pytest.fixture(autouse=True)
def brief_timing(monkeypatch):
    monkeypatch.setattr(import_module("plywise.analysis.audit.timing"), "_SHORTEST_RUN", 0)


@cache
def audited(evaluation, seed=0, games=80):
    return audit(Harvest(), evaluation, games=games, depth=1, seed=seed, compiled=False)


def test_a_sound_evaluation_passes():
    report = audited("own")
    assert report.ok
    assert report.agreement.verdict.kind == "agrees"
    assert report.agreement.wrong_sign is report.agreement.wrong_order is None
    assert report.calibration.verdict.kind == "calibrated"
    assert report.calibration.curve.slope > 0


@pytest.mark.sampled
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("flipped", "backwards"),
        ("constant", "constant"),
        ("none", "constant"),
        ("for_the_mover", "movers-side"),
    ],
)
def test_a_broken_evaluation_fails_with_its_fault_named(method, fault, seed):
    report = audited(method, seed)
    assert not report.ok
    assert report.calibration.verdict.kind == fault


def test_a_seesaw_is_caught_even_if_one_side_wins_every_game():
    leads = [[game % 7 - 3 + ply / 10 for ply in range(8)] for game in range(30)]
    turns = [[Turn(ply % 2, x * (-1) ** ply) for ply, x in enumerate(game)] for game in leads]
    samples = [Sample([number], game, 1, 0) for number, game in enumerate(turns)]
    assert assess_calibration(Harvest(), samples, []).verdict.kind == "movers-side"


def test_a_game_played_again_narrows_no_band_and_passes_no_test():
    samples = [Sample([n], [Turn(0, n)], 1 if n > 0 else -1, n) for n in (-2, -1, 1, 2)]
    once, again = (assess_calibration(Harvest(), samples * n, []) for n in (1, 50))
    assert again.verdict == once.verdict and once.verdict.kind == "no-data"
    assert [band.score_low for band in again.bands] == [band.score_low for band in once.bands]


def test_steering_the_estimate_up_helps_player_0():
    games = Sampler(Harvest(), evaluation_named(Harvest, "own"), 40, 0).steered_games()
    lowered, raised = (sum(game.utility for game in games[first::2]) for first in (0, 1))
    assert lowered < 0 < raised


class Nim(Game):
    heaps: list[int] = [3, 4, 6]

    def moves(self):
        return [(heap, take + 1) for heap, size in enumerate(self.heaps) for take in range(size)]

    def play(self, move):
        self.heaps[move[0]] -= move[1]
        self.player = 1 - self.player

    def outcome(self):
        return None if any(self.heaps) else self.evaluate()

    def for_the_mover(self):
        return 1 if self.heaps[0] ^ self.heaps[1] ^ self.heaps[2] else -1

    def evaluate(self):
        return self.for_the_mover() * (-1) ** self.player


@pytest.mark.parametrize(
    ("name", "kind"), [("own", "calibrated"), ("for_the_mover", "movers-side")]
)
def test_a_sign_that_rightly_follows_the_turn_is_no_fault(name, kind):
    assert audit(Nim(), name, games=60, depth=1, compiled=False).calibration.verdict.kind == kind


def test_weights_from_a_file_are_the_ones_audited(tmp_path):
    write_weights(tmp_path / "w.json", Harvest, {"lead": -2.0})
    report = audited(tmp_path / "w.json")
    assert report.agreement.verdict.kind == "backwards"
    example = report.agreement.wrong_sign
    assert example.estimate == -2 * example.utility


def test_a_counter_example_replays():
    example = audited("flipped").agreement.wrong_sign
    end = play_moves(Harvest(), example.moves)
    assert (end.outcome(), end.flipped()) == (example.utility, example.estimate)
    assert example.utility * example.estimate < 0


def test_right_signs_in_the_wrong_order_get_a_pair_of_games():
    agreement = audited("coarse").agreement
    better, worse = agreement.wrong_order
    assert agreement.verdict.kind == "disagrees" and agreement.wrong_sign is None
    assert better.utility > worse.utility and better.estimate <= worse.estimate


def test_order_is_counted_over_every_pair():
    dice = random.Random(0)
    for _ in range(200):
        ends = [(dice.randint(-2, 2), dice.randint(-3, 3)) for _ in range(dice.randint(1, 7))]
        samples = [Sample([0] * n, [], *end) for n, end in enumerate(ends)]
        gaps = [x - y for u, x in ends for v, y in ends if u > v]
        agreement = assess_agreement(Harvest(), samples)
        assert agreement.order == Tally(
            sum(gap > 0 for gap in gaps), gaps.count(0), sum(gap < 0 for gap in gaps)
        )
        assert (agreement.wrong_order is None) == all(gap > 0 for gap in gaps)


def test_an_estimate_that_takes_even_games_for_won_gets_a_warning():
    assert audited("optimistic").calibration.verdict.kind == "offset"


def test_failing_only_on_finished_games_is_a_warning():
    report = audited("per_number_left")
    assert report.ok and report.agreement.verdict.kind == "undefined"


def test_infinite_estimates_are_ranked_like_any_other():
    calibration = audited("certain").calibration
    assert calibration.bands[-1].highest == math.inf
    assert calibration.verdict.grade == "pass"
    assert all(0 <= band.fitted <= 1 for band in calibration.bands)


def test_bands_share_out_the_positions_and_never_split_an_estimate():
    calibration = audited("own").calibration
    bands = calibration.bands
    assert sum(band.positions for band in bands) == calibration.positions
    assert all(one.highest < following.lowest for one, following in pairwise(bands))
    assert all(band.score_low <= band.score <= band.score_high for band in bands)


def test_a_seed_fixes_the_games():
    again = audit(Harvest(), games=80, depth=1, compiled=False)
    assert again.calibration == audited("own").calibration != audited("own", 1).calibration


def test_a_few_games_give_no_verdict():
    assert audited("own", games=1).calibration.verdict.grade == "unknown"


def test_a_single_position_does_not_make_an_estimate_constant():
    report = audit(Harvest(left=13), games=20, compiled=False)
    assert report.calibration.verdict.grade == "unknown"


def test_intervals_cover_the_truth_although_positions_share_their_game():
    dice, covered = random.Random(0), 0
    for _ in range(1000):
        counts = [dice.randint(1, 20) for _ in range(40)]
        score = sum(count for count in counts if dice.random() < 0.7) / sum(counts)
        low, high = score_interval(score, counts)
        covered += low <= 0.7 <= high
    assert 930 <= covered <= 975


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_the_curve_recovers_known_odds_at_any_scale(scale):
    dice = random.Random(0)
    xs = [dice.randint(-30, 30) / 10 for _ in range(4000)]
    scores = [float(dice.random() < 1 / (1 + math.exp(-(1.5 * x + 0.5)))) for x in xs]
    curve = fit_curve([x * scale for x in xs], scores)
    assert curve.slope * scale == pytest.approx(1.5, abs=0.15)
    assert curve.intercept == pytest.approx(0.5, abs=0.15)


def test_the_cost_verdict_follows_the_estimates_share():
    assert cost_verdict(Costs(2, 1, 1, 1), declined=False).kind == "cheap"
    assert cost_verdict(Costs(50, 1, 1, 1), declined=False).kind == "costly"
    assert cost_verdict(Costs(2, 1, 1, 1), declined=True).kind == "interpreted"


class Solitaire(Harvest):
    players = 1

    def play(self, move):
        if move:
            self.lead += self.row[self.left] - 5
        self.left += 1


def test_a_one_player_game_is_scored_between_its_worst_and_best_results():
    report = audit(Solitaire(), games=60, depth=1, compiled=False)
    worst, best = report.calibration.utilities
    assert worst < best and report.ok
    assert report.agreement.sign.total == 0 and report.agreement.verdict.kind == "agrees"


class Ring(Game):
    place: int = 0

    def moves(self):
        return [1, 2]

    def play(self, move):
        self.place, self.player = (self.place + move) % 5, 1 - self.player

    def outcome(self):
        return None

    def evaluate(self):
        return self.place - 2


def test_a_game_without_end_gives_no_verdict():
    report = audit(Ring(), games=1, depth=1, compiled=False)
    assert report.agreement.verdict.message.startswith("No game ended")
    assert report.calibration.verdict.grade == "unknown"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"games": 0}, "games must be"),
        ({"depth": 0}, "depth must be"),
        ({"evaluation": "standng"}, "no method 'standng'.*standing"),
        ({"evaluation": "play"}, "no method 'play'"),
        ({"evaluation": "absent.json"}, "absent.json"),
        ({"evaluation": 3}, "named by text"),
        ({"start": Harvest(left=14)}, "already over"),
        ({"start": Harvest}, "not the class"),
        ({"start": Harvest.variant(players=3)()}, "3 players"),
        ({"start": load("tic-tac-toe"), "evaluation": "lead"}, "no method"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(PlywiseError, match=message):
        audit(**{"start": Harvest(), "compiled": False} | arguments)


def test_an_estimate_that_is_no_number_is_reported_at_its_line():
    with pytest.raises(RulesError, match=r"harvest.py:\d+.*'good'"):
        audited("wordy")
