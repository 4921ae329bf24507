import copy

import pytest

from plywise import Engine, RulesError, check, search
from plywise.engine import equipment
from plywise.evaluators.weights_file import write_weights
from plywise.runtime import runner
from tests.evaluators.claim import Claim, answering

REVERSED = Claim.weights | {"cells": [16, 8, 4, 2, 1]}


class Slipping(Claim):
    """Its index slips once all but one cell is claimed, and would land on a plain weight."""

    slip: int = 0

    def features(self):
        yield 0
        yield [(self.slip if self.cells.count(0) == 1 else 0, 1)]
        yield 0


def test_a_search_sums_tables_and_plain_features(compiled):
    result = search(Claim(), depth=3, compiled=compiled)
    assert (result.line, result.value, result.compiled) == ([4, 3, 2], 1 + 16 - 8 + 4, compiled)
    assert Engine().estimate(Claim(cells=[0, 0, 1, -1, 1], player=1)) == result.value


def test_new_weights_need_no_new_code_or_table_and_leave_no_stale_score(monkeypatch):
    engine, weights = Engine(depth=4), copy.deepcopy(REVERSED)
    assert engine.search(Claim()).line == [4, 3, 2, 1]
    monkeypatch.delattr(runner, "compile_together")
    monkeypatch.delattr(equipment, "Memory")
    assert engine.search(Claim(), weights=weights).line == [0, 1, 2, 3]
    weights["cells"][2] = 100
    result = engine.search(Claim(), weights=weights)
    assert (result.line, result.value) == ([2, 0, 1, 3], 100 - 16 + 8 - 2 + 0.5)
    assert engine.search(Claim()).value == 16 - 8 + 4 - 2 + 0.5


def test_an_engines_own_file_is_read_once_and_any_other_each_time(tmp_path):
    path, state = tmp_path / "w.json", Claim().after(0)
    write_weights(path, Claim, REVERSED)
    engine = Engine(weights=path)
    assert engine.estimate(state) == 17
    write_weights(path, Claim, Claim.weights)
    assert engine.estimate(state, depth=1) == 17
    assert engine.estimate(state, weights=str(path)) == 2


@pytest.mark.parametrize("slip", [-1, 5])
def test_an_index_outside_its_table_is_an_error(compiled, slip):
    message = rf"test_setups.py:\d+: features\(\) gave the index {slip} for the table 'cells'"
    with pytest.raises(RulesError, match=message):
        search(Slipping(slip=slip), depth=4, compiled=compiled)


@pytest.mark.parametrize(
    "answer", [(1, []), (1, [], 1, 1), (1, 2, 3), ([], [], 1), (1, [2], 1), (1, [], None), None]
)
def test_search_and_check_refuse_the_same_features(answer):
    with pytest.raises(RulesError, match=r"features\(\) gave"):
        search(answering(answer), depth=1, compiled=False)
    assert [error.kind for error in check(answering(answer), compiled=False).errors] == ["features"]


def test_check_compares_tables_with_compiled_code():
    report = check(Claim, games=3)
    assert report.compiled and not report.findings


def test_check_reads_the_weights_and_doubts_features_that_take_the_movers_side():
    (error,) = check(Claim.variant(weights={"lead": "1"}), compiled=False).errors
    assert error.kind == "weights"

    class Selfish(Claim):
        def features(self):
            sign = 1 - 2 * self.player
            return 0, [(cell, sign * owner) for cell, owner in enumerate(self.cells)], 0

    (warning,) = check(Selfish, games=20, compiled=False).warnings
    assert (warning.kind, warning.message[:10]) == ("estimate-side", "features()")
