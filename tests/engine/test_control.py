import pytest

from plywise import Engine, load
from plywise.engine.options import Options
from plywise.engine.plan import plan_search
from plywise.runtime import runner
from plywise.runtime.control import Control
from plywise.runtime.profile import profile_of


@pytest.mark.parametrize("spec", ["connect-four", "pig", "kuhn-poker"])
def test_a_prepared_engine_compiles_nothing_more(spec, monkeypatch):
    engine, state = Engine(nodes=500), load(spec)
    engine.prepare(state)
    monkeypatch.delattr(runner, "compile_together")
    assert engine.search(state).compiled


def test_a_stop_sent_before_its_search_begins_is_not_lost_and_hits_no_other():
    engine, state, control = Engine(), load("connect-four"), Control()
    control.stop.send()
    assert engine.search(state, depth=40, _control=control).depth < 2
    assert engine.search(state, depth=5).depth == 5


def test_an_early_ponder_hit_starts_the_clock():
    control = Control()
    control.ponder_hit.send()
    result = Engine(ponder=True, time=0.01).search(load("connect-four"), _control=control)
    assert not result.proven


@pytest.mark.parametrize(
    ("spec", "options", "stages"),
    [
        ("connect-four", {}, ["pvs"]),
        ("connect-four", {"exploration": 1}, ["mcts"]),
        ("pig", {"depth": 3}, ["expectimax"]),
        ("kuhn-poker", {}, ["cfr", "mccfr", "ismcts"]),
        ("go", {}, ["mcts"]),
    ],
)
def test_a_plan_lists_its_stages(spec, options, stages):
    plan = plan_search(profile_of(type(load(spec))), Options.of(options))
    assert [stage.algorithm for stage in plan.stages] == stages
