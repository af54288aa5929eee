"""CMA-ES over the knobs' ranges.

The candidates of a generation get the same hands, so that they are ranked by their geometry and
not by their luck. Every few generations the search's centre is auditioned with more flights.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from cmaes import CMA

from murmel_sim.board.board import Board
from murmel_sim.common.stats.parallel import run_batches
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.checkpoint import Audition, History
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judging import figures_for
from murmel_sim.study.tuning.task import TuningTask
from murmel_sim.study.variants import Values

_POPULATION = 12
_FIRST_SPREAD = 0.22  # of each range
_AUDITION_EVERY = 3
# The verdict's sample, over a candidate's and over an audition's.
_CANDIDATE_DIVISOR, _AUDITION_DIVISOR = 10, 2
_COSTLY_SHARE = 0.25
# Of two boards that do equally well, the one nearer to the designer's wins.
_HOMESICKNESS = 0.5


def seed_for(seed: int, *purpose: int) -> int:
    return int(np.random.SeedSequence([seed, *purpose]).generate_state(1)[0])


@dataclass(frozen=True)
class Search:
    """A search for the best values. It never uses the seed of ``verdict``, which judges it."""

    board: Board
    task: TuningTask
    verdict: Trial
    jobs: int | None

    def run(self, history: History, generations: int, after_each: Callable[[], None]) -> Values:
        """Go on from the history, and add to it. Returns the changes of the best board."""
        knobs = self.task.knobs
        # CMA-ES needs two dimensions; a spare one changes nothing.
        home = np.array([*self._starting_point(), 0.5][: max(len(knobs), 2)])
        bounds = np.array([[0.0, 1.0]] * len(home))
        optimiser = CMA(home, _FIRST_SPREAD, bounds, population_size=_POPULATION)
        for done in range(generations + 1):
            if done % _AUDITION_EVERY == 0 or done == generations:
                if done not in history.auditions:
                    values = self._changes(optimiser.mean.tolist()) if done else {}
                    history.auditions[done] = self._audition(values, history.seed)
                    after_each()
                if history.auditions[done].is_safe and (done or self._is_within_ranges()):
                    return history.auditions[done].values
            if done == generations:
                break
            if done == len(history.generations):
                optimiser.reseed_rng(seed_for(history.seed, 0, done))
                points = [optimiser.ask().tolist() for _ in range(_POPULATION)]
                loss = partial(self._loss, self._trial(_CANDIDATE_DIVISOR, history.seed, 1, done))
                losses = run_batches(loss, points, self.jobs)
                history.generations.append(list(zip(points, losses, strict=True)))
                after_each()
            optimiser.tell([(np.array(point), loss) for point, loss in history.generations[done]])
        allowed = [
            a
            for k, a in history.auditions.items()
            if k <= generations and (k or self._is_within_ranges())
        ]
        return min(allowed, key=lambda audition: audition.loss).values

    def _loss(self, trial: Trial, point: Sequence[float]) -> float:
        goals = [goal for goal in self.task.goals if goal.weight]
        figures = figures_for(self.board, goals, trial, self._changes(point))
        away = sum((x - home) ** 2 for x, home in zip(point, self._starting_point(), strict=False))
        return sum(map(Goal.loss, goals, figures)) + _HOMESICKNESS * away

    def _audition(self, values: dict[str, float], seed: int) -> Audition:
        goals = [goal for goal in self.task.goals if goal.weight]
        trial = replace(self._trial(_AUDITION_DIVISOR, seed, 2), jobs=self.jobs)
        figures = figures_for(self.board, goals, trial, values)
        return Audition(
            values, sum(map(Goal.loss, goals, figures)), all(map(Goal.is_safe, goals, figures))
        )

    def _trial(self, divisor: int, seed: int, *purpose: int) -> Trial:
        flights, games = (
            -(-size // divisor) for size in (self.verdict.flights, self.verdict.games)
        )
        share = 1.0 if any(goal.counts for goal in self.task.goals) else _COSTLY_SHARE
        return Trial(flights, games, seed_for(seed, *purpose), costly_share=share)

    def _changes(self, point: Sequence[float]) -> dict[str, float]:
        pairs = zip(self.task.knobs, point, strict=False)
        return {k: v for knob, x in pairs for k, v in knob.changes(knob.value_at(x)).items()}

    def _starting_point(self) -> list[float]:
        return [knob.share_of(knob.before) for knob in self.task.knobs]

    def _is_within_ranges(self) -> bool:
        return all(knob.low <= knob.before <= knob.high for knob in self.task.knobs)
