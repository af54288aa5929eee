"""How far a tuning has come, in steps of like cost. A candidate is one, and so is a build."""

import math

from murmel_sim.common.files.arguments import Progress
from murmel_sim.study.tuning.checkpoint import History
from murmel_sim.study.tuning.optimiser import POPULATION


class Meter:
    """The total is the most that there can be, so it shrinks when the search ends early."""

    def __init__(
        self, progress: Progress | None, history: History, generations: int, judging: int
    ) -> None:
        self._progress, self._history, self._generations = progress, history, generations
        self._judged, self._total = 0.0, POPULATION * generations + judging

    def advance(self, steps: float) -> None:
        """By steps of a verdict. Those of the search are read from its history."""
        self._judged += steps
        if self._progress:
            self._progress(min(self._done, self._total), self._total)

    def expect(self, steps: int) -> None:
        """Say that only so many steps are left."""
        self._total = self._done + steps
        self.advance(0)

    def by(self, steps_for_each: float) -> Progress:
        """Return a function for runs, one after the other, to report to."""
        counted = 0

        def report(done: int, total: int) -> None:
            nonlocal counted
            self.advance(steps_for_each * (done - counted))
            counted = done if done < total else 0

        return report

    @property
    def _done(self) -> int:
        generations = min(len(self._history.generations), self._generations)
        return POPULATION * generations + math.floor(self._judged + 1e-6)
