import json
import shutil
from pathlib import Path

import pytest

from plywise import Bits, Engine, PlywiseError, RulesError, load, search, solve
from plywise.algorithms.mccfr import driver
from plywise.algorithms.mccfr.file import read_compact
from plywise.core.keys import stable_key
from plywise.games.holdem import LimitHoldem
from plywise.games.poker import UNDEALT, KuhnPoker, LeducPoker
from tests.algorithms.hidden.toys import (
    Fog,
    LiarsDice,
    Tricks,
    exploitability,
    policy_of,
    positions,
    view,
)

SAMPLE = Path(__file__).with_name("kuhn-v2.strategy")


def solved(state, nodes, **options):
    engine = Engine(algorithm="mccfr", nodes=nodes, seed=1, memory=32, **options)
    return engine, engine.solve(state)


@pytest.mark.parametrize(
    ("game", "value", "bound"), [("kuhn-poker", -1 / 18, 0.005), ("leduc-poker", -0.085606, 0.06)]
)
def test_it_reaches_the_known_values(game, value, bound):
    _, result = solved(load(game), 300_000)
    assert (result.algorithm, result.compiled, result.nodes) == ("mccfr", True, 300_000)
    assert result.value == pytest.approx(value, abs=bound / 4) and result.exploitability < bound


@pytest.mark.parametrize("start", [Fog.variant(seed=1, players=3)(), Fog.variant(players=1)()])
def test_exploitability_is_that_of_the_strategy_played(start):
    engine, result = solved(start, 150, compiled=False)
    policy = {view: mix or None for view, mix in policy_of(engine, start).items()}
    for state in positions_without(policy, start):
        policy[view(state)] = [(move, 1 / len(state.moves())) for move in state.moves()]
    assert result.exploitability == pytest.approx(exploitability(start, policy), abs=1e-5)


def positions_without(policy, start):
    return [state for state in positions(start) if policy[view(state)] is None]


def test_the_interpreter_finds_the_same_strategy():
    state = load("kuhn-poker", "Q K")
    fast, slow = (solved(state, 300, compiled=mode)[1] for mode in (True, False))
    assert dict(fast.probabilities) == pytest.approx(dict(slow.probabilities))


def test_positions_that_look_alike_get_the_same_result():
    engine, _ = solved(load("kuhn-poker"), 2000)
    jack, king = (engine.search(load("kuhn-poker", f"Q {card}")) for card in "JK")
    assert (jack.move, jack.value, jack.probabilities) == (
        king.move,
        king.value,
        king.probabilities,
    )


def test_threads_share_one_table():
    _, result = solved(load("leduc-poker"), 100_000, threads=2)
    assert result.nodes == 100_000 and result.exploitability < 0.15


def test_buckets_are_played_alike():
    class CardBlind(KuhnPoker):
        @classmethod
        def bucket(cls, view):
            return view[2]

    engine, result = solved(CardBlind(), 200, compiled=False)
    mixes = {
        engine.search(CardBlind().after(card).after(2 - card)).probabilities for card in (0, 2)
    }
    assert len(mixes) == 1 and result.exploitability > 0.1


@pytest.mark.slow
def test_solve_and_auto_move_on_to_it_where_listing_is_too_much(monkeypatch):
    start = LiarsDice.variant(sides=4, dice_each=2)()
    monkeypatch.setattr(driver, "_UNTIMED_EXACT_SECONDS", 0)
    monkeypatch.setattr(driver, "_UNTIMED_GAMES", 5)
    result = solve(start, nodes=3000, memory=64)
    assert result.algorithm == "mccfr" and not result.proven
    first_bid = start.after(1).after(2).after(3).after(4)
    assert search(first_bid, nodes=3000).algorithm == "mccfr"
    assert search(first_bid, nodes=10).algorithm == "ismcts"  # It has too little to go by.


def test_a_local_best_response_is_a_lower_bound_and_named_so(monkeypatch):
    exact = solved(load("leduc-poker"), 100)[1].exploitability
    monkeypatch.setattr(driver, "exact_seconds", lambda *_: 1e9)
    result = solved(load("leduc-poker"), 100)[1]
    assert result.exploitability is None
    assert exact / 3 < result.exploitability_lower_bound < exact


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("state", "options", "problem"),
    [
        (Tricks.variant(hand_size=12)(), {}, "too large to solve.*over [\\d,]+ positions.*ismcts"),
        (load("limit-holdem"), {"memory": 1}, "about [\\d,]+ information sets.*MB.*bucket"),
    ],
)
def test_a_game_too_large_is_refused_with_its_size(state, options, problem):
    with pytest.raises(PlywiseError, match=problem):
        solve(state, **options)


def test_a_full_table_takes_no_more(monkeypatch):
    monkeypatch.setattr(driver.MccfrSearch, "_excess", lambda *_: 0)
    engine = Engine(algorithm="mccfr", nodes=2000, memory=0.02)
    assert engine.solve(load("leduc-poker")).nodes == 2000
    assert 0 < engine._kept.get(driver.Blueprint).entries < 400


class Ranged(LeducPoker):
    suit_count = 2

    @classmethod
    def bucket(cls, view):
        return view[0] // 2, view[1] // 2, view[2]

    def hold(self, player, hand):
        self.cards[player] = hand.lowest() if hand else UNDEALT - 1

    def hand_strength(self, player):
        return self.strength(player)


class Small(LimitHoldem):
    ranks, rounds = 3, 1


@pytest.mark.slow
@pytest.mark.parametrize(("game", "iterations"), [(Ranged, 3000), (Small, 300)])
def test_all_hands_at_once_agree_with_a_walk_of_every_deal(game, iterations, tmp_path):
    class Plain(game):
        hold = None

    engine, result = solved(game(), iterations)
    engine.save_strategy(tmp_path / "s")
    check = solve(Plain(), strategy=tmp_path / "s")
    assert result.exploitability == pytest.approx(check.exploitability, abs=2e-4)
    assert result.value == pytest.approx(check.value, abs=2e-4) and result.exploitability < 0.08


def test_a_false_hand_strength_is_refused():
    class Liar(Ranged):
        def hand_strength(self, player):
            return self.cards[player]

    with pytest.raises(RulesError, match="hand_strength"):
        solved(Liar(), 1)


def test_a_saved_strategy_plays_as_it_did(tmp_path):
    engine, result = solved(load("leduc-poker"), 5000)
    engine.save_strategy(file := tmp_path / "leduc")
    state = load("leduc-poker", "Js Kh bet")
    was, now = engine.search(state), search(state, strategy=file, seed=1)
    assert dict(now.probabilities) == pytest.approx(dict(was.probabilities), abs=1e-4)
    assert (now.move, now.value) == (was.move, pytest.approx(was.value, abs=1e-3))
    assert now.exploitability == pytest.approx(result.exploitability, abs=1e-3)
    with pytest.raises(PlywiseError, match="holds a better strategy"):
        solved(load("leduc-poker"), 50)[0].save_strategy(file)


def test_version_2_is_still_read(compiled):
    assert json.loads(SAMPLE.read_bytes().partition(b"\n")[0])["version"] == 2
    result = search(load("kuhn-poker", "J K bet"), strategy=SAMPLE, compiled=compiled)
    assert dict(result.probabilities) == {0: 0, 1: 1}
    assert result.value == pytest.approx(2, abs=1e-3)


def test_a_damaged_or_foreign_file_is_refused(tmp_path):
    data, file = SAMPLE.read_bytes(), tmp_path / "bad"
    flipped = data[:-30] + bytes([data[-30] ^ 1]) + data[-29:]
    for damaged in data[:-3], flipped, data.replace(b'"stake": 2', b'"stake": 3'):
        file.write_bytes(damaged)
        with pytest.raises(PlywiseError, match="damaged or cut short"):
            search(load("kuhn-poker", "J K"), strategy=file)
    with pytest.raises(PlywiseError, match="for other rules"):
        search(load("leduc-poker", "Js Kh"), strategy=SAMPLE)


def test_a_run_goes_on_from_its_checkpoint(tmp_path):
    file = tmp_path / "work"
    first = solved(load("leduc-poker"), 20_000, checkpoint=file)[1]
    assert read_compact(file).is_checkpoint()
    again = solved(load("leduc-poker"), 20_001, checkpoint=file)[1]
    assert again.exploitability == pytest.approx(first.exploitability, abs=1e-3)
    assert search(load("leduc-poker", "Js Kh"), strategy=file).nodes == 20_001
    shutil.copy(SAMPLE, file)
    with pytest.raises(PlywiseError, match="is not a checkpoint"):
        solved(load("kuhn-poker"), 10, checkpoint=file)


def test_keys_never_change():
    assert stable_key((1, "ab", None, [Bits(2), -3.5], {4}, {5: True})) == 0xD813AA2CC5AA8AB7
