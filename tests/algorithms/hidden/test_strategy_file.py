import json
from pathlib import Path

import pytest

from plywise import Engine, PlywiseError, load, search
from plywise.games.poker import CALL, FOLD
from tests.algorithms.hidden.toys import LiarsDice, policy_of

SAMPLE = Path(__file__).with_name("kuhn-v1.json")


def test_version_1_is_still_read():
    result = search(load("kuhn-poker", "K Q bet"), strategy=SAMPLE)
    assert dict(result.probabilities) == pytest.approx({FOLD: 0.666573, CALL: 0.333427})
    assert result.exploitability < 1e-4 and result.nodes == 0


def test_a_saved_strategy_plays_as_it_did(tmp_path):
    engine, path = Engine(nodes=7), tmp_path / "dice.json"
    solved = engine.solve(LiarsDice())
    engine.save_strategy(path)
    reader = Engine(strategy=path)
    assert policy_of(reader, LiarsDice()) == policy_of(engine, LiarsDice())
    assert reader.search(LiarsDice()).exploitability == solved.exploitability
    with pytest.raises(PlywiseError, match="solve the game again"):
        search(LiarsDice.variant(sides=2)(), strategy=path)


def edited(tmp_path, change):
    document = json.loads(SAMPLE.read_text())
    change(document)
    (path := tmp_path / "edited.json").write_text(json.dumps(document))
    return path


def test_exploitability_is_measured_and_not_believed(tmp_path):
    def at_random(document):
        for moves in document["strategy"].values():
            moves.update(dict.fromkeys(moves, 0.5))

    result = search(load("kuhn-poker"), strategy=edited(tmp_path, at_random))
    assert (result.exploitability, result.proven) == (pytest.approx(11 / 24), False)


def test_signs_and_letter_case_may_be_as_a_person_types_them(tmp_path):
    path, start = tmp_path / "typed.json", load("kuhn-poker")
    path.write_text(SAMPLE.read_text().replace("-1,", "\u22121,").replace("bet", "Bet"), "utf-8")
    typed, clean = (search(start, strategy=file).exploitability for file in (path, SAMPLE))
    assert typed == clean


def opening(moves):
    return lambda document: document["strategy"].update({"0: (0, -1, ())": moves})


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda document: document.update(version=2), "Upgrade"),
        (lambda document: document.update(game="LeducPoker"), "is for LeducPoker, not KuhnPoker"),
        (lambda document: document.update(format="plywise-weights"), '"format" must be'),
        (lambda document: document.update(strategy=[]), "must map each view"),
        (lambda document: document["strategy"].popitem(), "is missing"),
        (lambda document: document["strategy"].update(other={}), "not one of this game's"),
        (opening([1, 0]), "must map each move"),
        (opening({"fold": 1}), '"fold" is no move'),
        (opening({"bet": float("nan")}), "from 0 to 1"),
        (opening({"bet": 0.5}), "sum to 0.5"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, change, problem):
    with pytest.raises(PlywiseError, match=f"edited.json: .*{problem}"):
        search(load("kuhn-poker"), strategy=edited(tmp_path, change))


def test_there_is_nothing_to_save_before_solving(tmp_path):
    with pytest.raises(PlywiseError, match="no strategy to save"):
        Engine().save_strategy(tmp_path / "none.json")
    assert not list(tmp_path.iterdir())
