from plywise import Game
from plywise.analysis.audit.timing import Repeater, measure_costs
from plywise.evaluators.choice import evaluator_for
from plywise.runtime.clock import Clock
from plywise.runtime.profile import profile_of
from plywise.runtime.runner import Runner
from plywise.runtime.setup import Setup
from tests.learning.harvest import Harvest

STEPS = [(Harvest(), 0), (Harvest().after(1), 1), (Harvest(lead=10**12), 0)]
SETUP = Setup(profile_of(Harvest), evaluator_for(Harvest, Harvest.standing))


def test_every_round_calls_the_hook_on_every_position():
    repeater = Repeater(SETUP, Clock().halt, len(STEPS))
    for index, (state, move) in enumerate(STEPS):
        repeater.rules.states[index], repeater.rules.moves[index] = state, move
    assert repeater.estimate(4) == 4 * sum(state.standing() for state, _ in STEPS)
    assert repeater.listing(4) == 4 * 2 * len(STEPS)
    repeater.move(2)
    assert [repeater.rules.states[len(STEPS) + n] for n in range(len(STEPS))] == [
        state.after(move) for state, move in STEPS
    ]


def test_compiled_costs_come_from_compiled_code(monkeypatch):
    modes, call = set(), Runner.call
    monkeypatch.setattr(Runner, "call", lambda *given: modes.add(given[0].compiled) or call(*given))
    assert measure_costs(SETUP, STEPS, compiled=True).estimate > 0
    assert modes == {True}


def test_a_game_that_does_not_compile_has_no_compiled_costs(recwarn):
    class Loose(Game):
        seen: complex = 1j

        def moves(self):
            return [0]

        def play(self, move):
            self.player = 1 - self.player

        def outcome(self):
            return None

    assert (
        measure_costs(Setup(profile_of(Loose), evaluator_for(Loose)), [(Loose(), 0)], compiled=True)
        is None
    )
    assert "interpreter" in str(recwarn[0].message)
    assert (
        measure_costs(
            Setup(profile_of(Loose), evaluator_for(Loose)), [(Loose(), 0)], compiled=False
        ).move
        > 0
    )
