"""A real Dask cluster, on loopback, gives what one core gives."""

import joblib
import pytest
from distributed import Client, LocalCluster, get_task_stream
from helpers import CHOICE, ELBOW

import murmel_sim as ms
from murmel_sim.render.tables.stops import stops_data


def studies(jobs):
    board, options = ms.load_board(ELBOW), {"seed": 5, "jobs": jobs}
    goals = {"vary": {"tilt": [2, 5]}, "goals": [{"measure": "points", "at_least": 1.5}]}
    yield stops_data(ms.sample_stops(board, 300, **options))
    yield ms.sweep(board, {"tilt": [2, 3]}, lambda s: s.stops_at("end"), 30, **options).figures
    yield ms.tune(board, goals, 100, generations=1, **options).verdicts
    yield ms.balance(ms.load_board(CHOICE), 8, skill_games=0, **options).means


@pytest.mark.slow
def test_a_cluster_gives_the_same_results():
    expected = list(studies(jobs=1))
    address = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **address) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        on_cluster = studies(jobs=None)
        for result in expected:
            with get_task_stream() as stream:
                assert next(on_cluster) == result
            assert stream.data
