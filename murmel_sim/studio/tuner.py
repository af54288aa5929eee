"""A search for values that give places the shares that the page asks for."""

import math
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Annotated, Any

from pydantic import Field

from murmel_sim.board.board import Board, board_file
from murmel_sim.common.files.file_versions import version_of
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.safe_write import replacing, unused_path
from murmel_sim.common.files.tracks import goals_beside
from murmel_sim.common.files.write_back import as_typed
from murmel_sim.common.files.yaml_edit import edited
from murmel_sim.render.tables.studies import tuning_tables
from murmel_sim.studio.actions import Form
from murmel_sim.studio.sampling import FlightSetup
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.checkpoint import History
from murmel_sim.study.tuning.schema import FORMAT
from murmel_sim.study.tuning.task import read_task
from murmel_sim.study.tuning.tune import FLIGHTS, GAMES, GENERATIONS, Tuning, tuned_to


class TypedGoal(Form):
    """Numbers are as they were typed, and in percent."""

    place: str
    target: str
    within: str
    start: str | None = None
    resting: tuple[str | tuple[float, float], ...] = ()
    journey: bool = False


class TypedRange(Form):
    low: str
    high: str
    mirror: str | None = None


class TypedTask(Form):
    goals: Annotated[list[TypedGoal], Field(max_length=200)]
    vary: dict[str, TypedRange]

    def data(self, board: Board) -> dict[str, Any]:
        """Return what a goals file would hold."""
        if not self.goals or not self.vary:
            raise InputError("Add a goal, and tick at least one value that may change.")
        vary = {
            path: {"between": [r.low, r.high], "mirror": r.mirror} if r.mirror else [r.low, r.high]
            for path, r in self.vary.items()
        }
        goals = [_goal(goal, board) for goal in self.goals]
        return dict(as_typed({"format": FORMAT, "vary": vary, "goals": goals}))


def _goal(goal: TypedGoal, board: Board) -> dict[str, Any]:
    target, within = (
        f"{text.strip().removesuffix('%').strip()}%" for text in (goal.target, goal.within)
    )
    setup, _ = FlightSetup(goal.start, goal.resting, goal.journey).opened(board)
    launches = vars(setup) | {"journey": setup.journey and "true"}
    bounds = {"measure": f"stops_at:{goal.place}", "target": target, "within": within}
    return bounds | {key: value for key, value in launches.items() if value}


class _AbandonedError(Exception):
    pass


class TuningRun:
    """It finds what `murmel tune` finds with the same goals and seed."""

    def __init__(self, board: Board, task: TypedTask, seed: int, jobs: int | None) -> None:
        self._board, self._task = board, read_task(board, task.data(board))
        self._trial, self._history = Trial(FLIGHTS, GAMES, seed, jobs), History("", seed)
        self.stop, self.abandon = Event(), Event()  # After a stop, the best so far is judged.
        self.progress: dict[str, Any] = self._progress(0, 1)

    def result(self) -> dict[str, Any] | None:
        """Search, and return the tuned text with its verdict, or None if that was abandoned."""
        search = (self._board, self._task, self._trial, self._history, GENERATIONS)
        with suppress(_AbandonedError):
            return _outcome(tuned_to(*search, self._report, lambda: not self.stop.is_set()))
        return None

    def _report(self, done: int, steps: int) -> None:
        self.progress = self._progress(done, steps)
        if self.abandon.is_set():
            raise _AbandonedError

    def _progress(self, done: int, steps: int) -> dict[str, Any]:
        """For each goal, its bounds, and each generation's shares on the boards that were valid."""
        goals = [
            {
                "label": goal.label,
                "bounds": (goal.low, goal.high),
                "tried": [
                    [board.figures[k] for board in boards if not math.isnan(board.figures[k])]
                    for boards in self._history.generations
                ],
            }
            for k, goal in enumerate(self._task.goals)
        ]
        return {"done": done / steps, "most": GENERATIONS, "goals": goals}


def _outcome(tuning: Tuning) -> dict[str, Any]:
    text, tables = board_file(tuning.board).text, tuning_tables(tuning)
    verdict = {"met": tuning.met, "builds": tuning.builds}
    return verdict | {"text": text, "tables": tables, "notes": tuning.notes}


class GoalsStorage:
    """Where the goals are saved. A file that is not as we left it is never replaced."""

    def __init__(self, board: Path) -> None:
        self._usual = goals_beside(board)
        self.path, self._version = unused_path(self._usual), ""

    def save(self, task: TypedTask, board: Board) -> Path:
        read_task(board, data := task.data(board))  # Only what `murmel tune` takes is saved.
        if version_of(self.path) != self._version:
            self.path = unused_path(self._usual)
        with replacing(self.path) as temporary:
            temporary.write_text(edited(f"format: {FORMAT}\n", data), encoding="utf-8")
        self._version = version_of(self.path)
        return self.path
