"""Fit a board to what was measured on a real one: drops, then filmed rolls, then shifts."""

import math
from dataclasses import dataclass, field

from murmel_sim.board.board import Board
from murmel_sim.common.files.yaml_document import fold
from murmel_sim.study.calibration.readings import Readings, Rebounds
from murmel_sim.study.calibration.trace_fit import FilmedRoll, TraceFit, fit_traces
from murmel_sim.study.tuning.goals import Goal, goal_for_readings
from murmel_sim.study.tuning.task import TuningTask
from murmel_sim.study.value_ranges import ValueRange


@dataclass
class Fit:
    """``changes`` are all that it makes. ``margins`` and ``goals`` are those of the readings."""

    traces: TraceFit = field(init=False)
    changes: dict[str, float] = field(default_factory=dict)
    margins: dict[str, float] = field(default_factory=dict)
    goals: dict[str, Goal] = field(default_factory=dict)  # by the value that each is about

    def _add(self, board: Board, readings: Readings, knob: ValueRange | None) -> None:
        value, margin = readings.estimate(self._on(board))
        margin = math.hypot(margin, knob.step if knob else 0)
        self.goals[readings.path] = goal_for_readings(readings, value, margin)
        if knob:
            self.changes[knob.path] = chosen = knob.value_at(knob.share_of(value))
            self.margins[knob.path] = margin + abs(chosen - value)

    def _on(self, board: Board) -> Board:
        return board.with_values(self.changes) if self.changes else board


def fit_measured(board: Board, task: TuningTask, may_change: bool) -> Fit:
    """Each step rests on the values of those before it."""
    fit, free = Fit(), {fold(knob.path): knob for knob in task.knobs.ranges if may_change}
    own = {readings: free.pop(readings.path, None) for readings in task.readings}
    for drops in (each for each in own if isinstance(each, Rebounds)):
        fit._add(board, drops, own[drops])
    rolls = [FilmedRoll(g.trace, g.measure.values, g.weight) for g in task.traces if g.trace]
    fit.traces = fit_traces(fit._on(board), list(free.values()), rolls)
    fit.changes |= fit.traces.changes
    for shifts in (each for each in own if not isinstance(each, Rebounds)):
        fit._add(board, shifts, own[shifts])
    return fit
