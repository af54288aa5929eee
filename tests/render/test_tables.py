"""`table()` has what the CSV has, for every result that has one."""

import numpy as np
import pandas as pd
import pytest
from helpers import HOSTILE

import murmel_sim as ms
import rotar
from murmel_sim.common.files.columns import columns_of

GOALS = {"vary": {"tilt": [3, 6]}, "goals": [{"measure": "caught_first", "at_least": "10%"}]}
RESULTS = {
    "flight": lambda board: ms.fly(board, resting=["a2"], duration=0.1),
    "stops": lambda board: ms.sample_stops(board, 20),
    "pours": lambda board: ms.sample_stops(board, 2, marbles=2),
    "why": lambda board: ms.sample_stops(board, 20).why("a2"),
    "balance": lambda board: ms.balance(board, 2, players=2, skill_games=0),
    "sweep": lambda board: ms.sweep(board, {"marble.diameter": [16, 90]}, flights=10),
    "tuning": lambda board: ms.tune(board, GOALS, 10, generations=0),
    "tolerance": lambda board: ms.tolerance(board, flights=4, materials=False),
    "rotar balance": lambda _: rotar.balance(rotar.load_board(), 2, skill_games=0),
    "rotar solution": lambda _: rotar.solve(rotar.load_board()),
}


@pytest.mark.parametrize("name", RESULTS)
def test_pandas_reads_the_same_from_the_table_and_from_the_file(name, flicked, tmp_path):
    result, path = RESULTS[name](flicked), tmp_path / "result.csv"
    (rotar if name.startswith("rotar") else ms).save(result, path)
    table = result.table()
    assert all(isinstance(column, np.ndarray) and len(column) for column in table.values())
    texts = [name for name, column in table.items() if column.dtype == object]
    read = pd.read_csv(path, dtype=dict.fromkeys(texts, str)).fillna(dict.fromkeys(texts, ""))
    pd.testing.assert_frame_equal(pd.DataFrame(table), read, check_dtype=False, atol=6e-4)


def test_only_the_file_marks_a_name_that_looks_like_a_formula(hostile_board):
    stops = ms.sample_stops(hostile_board, 1, start=HOSTILE)
    ms.save(stops, "stops.csv")
    assert stops.table()["start"][0] == HOSTILE
    assert pd.read_csv("stops.csv")["start"][0] == f"'{HOSTILE}"


def test_columns_of_one_name_are_both_kept():
    columns = columns_of([("tilt", "tilt"), (1, 2)])
    assert {name: column.tolist() for name, column in columns.items()} == {
        "tilt": [1],
        "tilt 2": [2],
    }
