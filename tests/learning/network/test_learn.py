import json
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from plywise import (
    Engine,
    Game,
    InterpreterWarning,
    PlywiseError,
    cli,
    learn,
    load,
    match,
    search,
    solve,
)
from plywise.evaluators.network.evaluator import NetworkEvaluator
from plywise.evaluators.network.file import read_network, write_network
from plywise.games.tic_tac_toe import TicTacToe
from plywise.learning.network import exam
from plywise.learning.validation import Validation
from plywise.runtime.profile import profile_of
from tests.algorithms.hidden.toys import LiarsDice
from tests.learning.network.zoo import noisy_network, random_positions

SAMPLE = Path(__file__).parents[2] / "evaluators" / "samples" / "network-v1.net"


@cache
def learned():
    return learn("tic-tac-toe", games=30_000, workers=1)


@cache
def value(state):
    if state.outcome() is not None:
        return state.outcome()
    return (min if state.player else max)(value(state.after(move)) for move in state.moves())


def test_tic_tac_toe_is_learned_to_perfect_play():
    engine = Engine(network=learned().network, depth=1)

    def check(state, seat):
        """The engine's moves keep the value against every reply. Gives the number of games."""
        if state.outcome() is not None:
            return 1
        if state.player != seat:
            return sum(check(state.after(move), seat) for move in state.moves())
        child = state.after(engine(state))
        assert value(child) == value(state), state
        return check(child, seat)

    assert check(TicTacToe(), 0) > 50 and check(TicTacToe(), 1) > 300


@pytest.mark.slow
def test_a_seeded_run_on_one_worker_repeats():
    runs = [learn("tic-tac-toe", games=30, seed=seed, workers=1).network for seed in (1, 1, 2)]
    assert runs[0].weights == runs[1].weights != runs[2].weights


@pytest.mark.slow
def test_workers_learn_a_game_of_dice_for_three():
    result = learn("pig:players=3,goal=20", games=4000, workers=2)
    player = Engine(network=result.network, depth=1)
    assert match("pig:players=3,goal=20", player, "random", games=90, workers=1).lead > 0.2


@pytest.mark.sampled
@pytest.mark.parametrize("algorithm", ["bestfirst", "pvs", "mcts"])
def test_a_network_never_makes_a_proof_untrue(algorithm):
    engine = Engine(network=noisy_network(TicTacToe()), algorithm=algorithm, nodes=400)
    results = [(state, engine.search(state)) for state in random_positions(TicTacToe(), 80)]
    assert {result.proven for _, result in results} == {True, False}
    for state, result in results:
        if result.proven:
            assert result.values[0] == value(state) == value(state.after(result.move))


@pytest.mark.slow
def test_auto_takes_the_networks_search_unless_a_depth_or_a_level_is_given():
    network, state = learned().network, TicTacToe()
    for name in "bestfirst", "pvs":
        assert search(state, network=replace(network, search=name), nodes=50).algorithm == name
    network = replace(network, search="bestfirst")
    assert search(state, network=network, depth=2).algorithm == "pvs"
    assert search(state, network=network, level=3).algorithm == "pvs"
    assert solve(state, network=network).value == 0


def test_a_file_of_version_1_still_plays():
    state = load("tic-tac-toe", "x../.o./..x")
    assert value(state.after(search(state, network=SAMPLE, depth=1).move)) == 0
    assert Engine(network=SAMPLE).estimate(load("tic-tac-toe", "xo./.../...")) > 0.5


@pytest.mark.slow
def test_a_game_may_name_its_own_network():
    class Shipped(TicTacToe):
        network_file = SAMPLE

    class Changed(Shipped):
        def outcome(self):
            return (outcome := super().outcome()) and -outcome

    def network_in(state, **options):
        engine = Engine(**options)
        engine.prepare(state)
        return isinstance(engine._equipment.runner.setup.evaluator, NetworkEvaluator)

    assert network_in(Shipped(), time=1) and not network_in(Changed(), time=1)
    assert network_in(load("backgammon"), depth=1) and not network_in(Shipped(), depth=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["backgammon", "checkers", "connect-four"])
def test_shipped_networks_fit_their_games(name):
    network = profile_of(type(load(name))).network()
    assert network.about["command"].startswith(f"plywise learn {name} ")


def test_a_game_plays_without_its_network_until_there_is_one(tmp_path):
    class Hopeful(TicTacToe):
        network_file = tmp_path / "n.net"

    with pytest.warns(UserWarning, match="plays without"):
        assert Engine(time=9).search(Hopeful().after(0).after(1)).value == 1
    Hopeful.network_file.write_bytes(SAMPLE.read_bytes())
    assert profile_of(Hopeful).network() is not None


def test_a_network_for_other_rules_is_refused():
    class Misere(TicTacToe):
        def outcome(self):
            return (outcome := super().outcome()) and -outcome

    with pytest.raises(PlywiseError, match="other rules or options of TicTacToe"):
        search(Misere(), network=SAMPLE)
    with pytest.raises(PlywiseError, match="learned for TicTacToe"):
        search(load("kalah"), network=SAMPLE)


def test_a_damaged_file_is_refused(tmp_path):
    whole, dice, path = SAMPLE.read_bytes(), random.Random(0), tmp_path / "n.net"
    body = whole.index(b"\n") + 1
    flipped = [
        whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]
        for at in dice.sample(range(body, len(whole)), 20)
    ]
    for content in *flipped, whole[:body], whole[:-1], whole.replace(b"\n", b"\r\n"):
        path.write_bytes(content)
        with pytest.raises(PlywiseError, match="damaged"):
            read_network(path)
    for content, cause in [
        (b"", "not a network"),
        (whole.replace(b'"version": 1', b'"version": 2'), "Upgrade"),
    ]:
        path.write_bytes(content)
        with pytest.raises(PlywiseError, match=cause):
            read_network(path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verdict", "force"), [("better", False), ("not shown", False), ("worse", True)]
)
def test_only_a_better_network_replaces_a_file(verdict, force, tmp_path, monkeypatch):
    found = replace(learned().validation, verdict=verdict)
    monkeypatch.setattr(exam, "validate", lambda *_, **__: found)
    write_network(out := tmp_path / "n.net", old := learned().network)
    result = learn("tic-tac-toe", games=5, out=out, workers=1, force=force)
    is_replaced = verdict != "not shown"
    assert read_network(out) == (result.network if is_replaced else old)
    assert (result.kept is None) == is_replaced != (tmp_path / "n.new.net").exists()
    assert read_network(result.out) == result.network and isinstance(result.validation, Validation)


def test_another_kind_of_file_is_not_replaced(tmp_path):
    (out := tmp_path / "rules.py").write_text("mine")
    with pytest.raises(PlywiseError, match="not a network"):
        learn("tic-tac-toe", out=out)
    assert out.read_text() == "mine"


@pytest.mark.slow
def test_a_run_that_is_cut_short_leaves_a_checkpoint_to_go_on_from(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        learn(
            "tic-tac-toe", games=500, out=(out := tmp_path / "n.net"), workers=1, progress=interrupt
        )
    assert str(out) in stop.value.__notes__[0] and read_network(out).about["verdict"] == "untested"
    result = learn("tic-tac-toe", games=1, network=SAMPLE, workers=1)
    assert Engine(network=result.network).estimate(load("tic-tac-toe", "xo./.../...")) > 0.5


def test_games_that_cannot_be_learned_are_refused_at_once():
    class Chatty(Game):
        left: int = 4

        def moves(self):
            return [eval("1")]

        def play(self, move):
            self.left, self.player = self.left - move, 1 - self.player

        def outcome(self):
            return None if self.left else 1

    with pytest.warns(InterpreterWarning), pytest.raises(PlywiseError, match="does not compile"):
        learn(Chatty, time=3600)


@pytest.mark.slow
def test_analyse_takes_a_network(tmp_path, capsys):
    network = load("checkers").network_file
    (games := tmp_path / "game.pdn").write_text("1. 11-15 23-19 *")

    def values(*flags):
        with pytest.raises(SystemExit) as end:
            cli.main(["analyse", str(games), "--depth", "1", "--json", *flags])
        assert not end.value.code
        return capsys.readouterr().out

    assert values("--network", str(network)) != values()


@pytest.mark.slow
def test_the_commands_take_a_network(tmp_path, capsys):
    def run(*words):
        with pytest.raises(SystemExit) as end:
            cli.main([*words, "--json"])
        assert not end.value.code
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    out = str(tmp_path / "n.net")
    fields = run("learn", "tic-tac-toe", "--games", "2000", "--workers", "1", "--out", out)
    assert fields["verdict"] != "better" and fields["out"] == out
    assert (tmp_path / "n.curve.csv").read_text().startswith("seconds,games,positions")
    assert (
        run("best", "tic-tac-toe", "--network", out, "--nodes", "50")["algorithm"]
        == fields["search"]
    )
    players = f"auto:network={out},depth=1", "random"
    assert (
        run(
            "match",
            "tic-tac-toe",
            *players,
            "--games",
            "20",
            "--workers",
            "1",
            "--opening-plies",
            "0",
        )["score"]
        > 0.7
    )
    assert (
        run("audit", "tic-tac-toe", "--network", out, "--games", "6", "--interpret")["evaluation"]
        == out
    )


@pytest.mark.slow
@pytest.mark.parametrize("start", [load("kuhn-poker"), LiarsDice()], ids=["redealt", "dealer"])
def test_hidden_games_are_learned_and_the_network_does_not_peek(start):
    network = learn(start, games=10_000, workers=1).network
    one, other = (start.after(1).after(hidden) for hidden in (2, 3 * (type(start) is LiarsDice)))
    results = [search(state, network=network, nodes=300) for state in (one, other)]
    assert network.search == results[0].algorithm == "ismcts"
    assert replace(results[0], seconds=0) == replace(results[1], seconds=0)
    if type(start) is not LiarsDice:
        king, jack = (Engine(network=network).estimate(start.after(c).after(1)) for c in (2, 0))
        assert king > 0.5 > -0.5 > jack
