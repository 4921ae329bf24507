import itertools
import os
import threading
import warnings

import pytest

from plywise import PlywiseError, load, match
from plywise.parallel import Pace, Pool, open_pool, stopping
from plywise.parallel.shipping import pack
from tests.matches.toys import Sticks


def add(state, number):
    print("This must not disturb the answer.")
    warnings.warn("from a worker", stacklevel=1)
    return state.sticks + number, type(state).sticks, os.getpid()


def die_unless_marked(state, mark):
    if mark is None or not mark.exists():
        if mark:
            mark.touch()
        os._exit(7)
    return "survived"


def test_processes_take_tasks_lazily_and_see_constants_changed_since_import(monkeypatch):
    monkeypatch.setattr(Sticks, "sticks", 99)
    tasks = itertools.count()
    with open_pool(Sticks(10), 2, also=add) as pool:
        with pytest.warns(UserWarning, match="from a worker") as caught:
            first = list(itertools.islice(pool.run(add, tasks), 5))
        assert len(caught) == 1 and next(tasks) <= 7
        assert {constant for _, constant, _ in first} == {99}
        assert os.getpid() not in {process for *_, process in first}
        assert sorted(total for total, *_ in pool.run(add, [100, 200])) == [110, 210]


def test_a_dead_workers_task_is_run_again_but_not_for_ever(tmp_path):
    with open_pool(Sticks(), 2, also=add) as pool:
        assert list(pool.run(die_unless_marked, [tmp_path / "mark"])) == ["survived"]
        with pytest.raises(PlywiseError, match=r"died on the same task.*status 7"):
            list(pool.run(die_unless_marked, [None]))


def test_a_class_in_a_function_runs_on_threads_whose_tasks_can_be_abandoned():
    class Local(Sticks):
        pass

    stopped = threading.Event()

    def wait_or_not(state, waits):
        with stopping() as control, control.stop.heard_by(stopped.set):
            return waits and stopped.wait(60)

    with open_pool(Local(), 2) as pool:
        assert next(pool.run(wait_or_not, [True, False])) is False
    assert stopped.is_set()
    results = [match(Local(), "random", "random", openings=9, games=6, workers=n) for n in (1, 2)]
    assert results[0].pairs == results[1].pairs


def test_a_parcel_holds_the_games_own_files_and_no_others(game_file):
    (source,) = pack(load(game_file)).sources
    assert set(source.files) == {"pile.py", "shapes/__init__.py", "shapes/sizes.py", "spelling.py"}


def test_quick_items_are_batched_and_slow_ones_go_singly():
    pace = Pace(Pool(Sticks()))
    batches, sizes = pace.batches(itertools.count()), []
    for seconds in 0.001, 0.001, 0.001, 100, 100:
        sizes.append(len(next(batches)))
        pace.observe(sizes[-1], seconds)
    assert sizes == [1, 2, 4, 8, 1]
