"""A real Dask cluster, on loopback."""

import json
import os
import shutil
import signal
import socket

import pytest

from plywise import PlywiseError, load, match
from plywise.analysis.bulk_solving import solve_file
from plywise.parallel import open_pool
from tests.matches.toys import Sticks

distributed = pytest.importorskip("distributed")

pytestmark = pytest.mark.filterwarnings("ignore::plywise.matches.MatchWarning")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("dask"),
    ) as cluster:
        yield cluster


def games_in(record):
    games = map(json.loads, record.read_text().splitlines()[1:])
    return sorted((game["game"], game["opening"], game["moves"], game["score"]) for game in games)


def is_compiled_from(state, _):
    import plywise

    return plywise.search(state, depth=2).compiled, state.moves.__code__.co_filename


@pytest.mark.slow
def test_a_cluster_plays_the_same_games_even_when_a_worker_is_killed(cluster, game_file, tmp_path):
    state, killed = load(game_file), []
    settings = state, "pvs:depth=3,compiled=false", "random"
    local = match(*settings, games=200, workers=1, record=tmp_path / "local")

    def kill_a_worker(result):
        shutil.rmtree(game_file.parent, ignore_errors=True)  # They have only what they were sent.
        # Counted games can lag far behind saved ones, while a slow worker holds an early pair.
        saved = len((tmp_path / "remote").read_text().splitlines()[1:])
        if saved >= 10 and not killed:
            killed.append(saved)
            os.kill(cluster.workers[0].pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    games = {"games": 200, "record": tmp_path / "remote", "progress": kill_a_worker}
    remote = match(*settings, scheduler=cluster.scheduler_address, **games)
    assert killed[0] < 200 and remote.pairs == local.pairs
    assert games_in(tmp_path / "remote") == games_in(tmp_path / "local")


@pytest.mark.slow
def test_a_game_compiles_on_a_worker_that_lacks_its_file(cluster, game_file):
    address = cluster.scheduler_address
    with open_pool(load(game_file), scheduler=address, also=is_compiled_from) as pool:
        shutil.rmtree(game_file.parent)
        [(compiled, file)] = pool.run(is_compiled_from, [None])
    assert compiled and file != str(game_file)


def test_a_cluster_solves_a_file_and_sees_an_edit(cluster, game_file, tmp_path):
    (tmp_path / "positions").write_text("stones=4\nnonsense\nstones=3\nstones=5\n")
    arguments = str(game_file), tmp_path / "positions", {"compiled": False}, False, None

    def answers():
        first, bad, *rest = solve_file(*arguments, cluster.scheduler_address)
        assert "positions:2" in str(bad)
        return [(result.value, result.move.value) for _, result in (first, *rest)]

    assert answers() == [(1, 1), (-1, 1), (1, 2)]
    game_file.write_text(game_file.read_text().replace("== 1 else", "== 0 else"))
    assert [value for value, _ in answers()] == [-1, 1, 1]


def test_a_game_without_a_file_is_refused(cluster):
    class Local(Sticks):
        pass

    with pytest.raises(PlywiseError, match="file of its own"):
        match(Local(), "random", "random", scheduler=cluster.scheduler_address)


def test_an_address_where_no_scheduler_listens_is_reported(monkeypatch):
    monkeypatch.setattr("plywise.parallel.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(PlywiseError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        match(Sticks(), "random", "random", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "foo://127.0.0.1:1", "127.0.0.1:x", 8786])
def test_a_malformed_address_is_refused_without_connecting(address):
    with pytest.raises(PlywiseError, match="tcp://HOST:8786"):
        match(Sticks(), "random", "random", scheduler=address)
