"""What the verdict finds of one board, on seeds and builds that the search never sees."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.study.builds import BUILDS, builds_of
from murmel_sim.study.measures import Estimate
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judging import BuildCount, count_builds, figures_for
from murmel_sim.study.tuning.meter import Meter
from murmel_sim.study.tuning.task import TuningTask

_MOST_FLIGHTS_IN_A_BUILD = 2000  # as in `tolerance`, which so comes to the same count
_NEARLY_ALL = 0.9  # of the builds
_STEPS_FOR_FLIGHTS, _GAMES_IN_A_STEP = 10, 25


@dataclass(frozen=True)
class Judgement:
    goals: Sequence[Goal]
    figures: Sequence[Estimate]
    faults: Mapping[str, str]
    count: BuildCount

    @property
    def is_sound(self) -> bool:
        """Whether a search would have little to gain."""
        return not self._misses and self.count.meeting_all.value >= _NEARLY_ALL

    def beats(self, other: "Judgement") -> bool:
        """As drawn, or else in builds. If both miss a goal as drawn, it has to be in both ways."""
        ours, theirs = self.count.meeting_all.count, other.count.meeting_all.count
        if self._misses and other._misses:
            return self._misses < other._misses and ours >= theirs
        return (self._misses, -ours) < (other._misses, -theirs)

    def notes(self) -> Iterator[str]:
        yield from (f"No figure for {goal}: {fault}" for goal, fault in self.faults.items())
        yield from self.count.fault_notes()
        if suspect := self.count.suspect():
            yield str(suspect)

    @property
    def _misses(self) -> float:
        """The loss from the goals that are missed as drawn. Those of weight 0 have none."""
        pairs = zip(self.goals, (figure.value for figure in self.figures), strict=True)
        return sum(float(goal.loss(np.array([x]))[0]) for goal, x in pairs if not goal.is_met(x))


@dataclass(frozen=True)
class Judge:
    """Builds go by the ``flights`` that were asked for, of which counts may have made more."""

    task: TuningTask
    trial: Trial
    flights: int

    @property
    def steps(self) -> int:
        """Of a `Meter`, for one board."""
        contests = {(g.offset, g.measure.experiment) for g in self.task.goals if g.is_about_games}
        games = math.ceil(len(contests) * self.trial.games / _GAMES_IN_A_STEP)
        return _STEPS_FOR_FLIGHTS + games + self._builds

    def judged(self, board: Board, meter: Meter) -> Judgement:
        goals, faults = self.task.goals, dict[str, str]()
        trial = replace(self.trial, progress_of_games=meter.by(1 / _GAMES_IN_A_STEP))
        figures = figures_for(board, goals, trial, faults)
        meter.advance(_STEPS_FOR_FLIGHTS)
        trial = replace(self.trial, flights=min(self.flights, _MOST_FLIGHTS_IN_A_BUILD))
        builds = builds_of(board, self.task.tolerance)
        wanted = [goal for goal in goals if goal.is_for_builds]
        count = count_builds(board, wanted, builds, self._builds, trial, meter.by(1))
        return Judgement(goals, figures, faults, count)

    @property
    def _builds(self) -> int:
        """Who asks for a handful of flights does not want to wait for builds."""
        return min(BUILDS, self.flights) * any(goal.is_for_builds for goal in self.task.goals)
