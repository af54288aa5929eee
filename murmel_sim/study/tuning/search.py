"""The search for the board that meets the goals best.

The candidates of a generation get the same hands, so that they are ranked by their geometry and
not by their luck. Every few generations the search's centre is auditioned with more flights.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.common.stats.intervals import Z_95
from murmel_sim.common.stats.parallel import run_batches
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.checkpoint import History, Tried
from murmel_sim.study.tuning.game_model import WINS, Causes, GameModel, is_about_wins
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judging import figures_for
from murmel_sim.study.tuning.knobs import Knobs, SearchPoint
from murmel_sim.study.tuning.optimiser import optimiser_for

_AUDITION_EVERY = 3
# For a candidate and for an audition, the flights and the games asked for are divided by these.
_CANDIDATE, _AUDITION = (10, 50), (2, 10)
_SEATS = 4  # In so many games, each colour has had each seat.
_COSTLY_SHARE = 0.25
# Of two boards that do equally well, the one nearer to the designer's wins.
_HOMESICKNESS = 0.5
_GENERATIONS_PER_SWAP = 2  # The more games the model has seen, the further it is followed.


@dataclass(frozen=True)
class Found:
    """The best board's ``changes``, and each candidate's figure for each of the ``goals``."""

    changes: dict[str, Any]
    generations: int
    goals: Sequence[Goal]
    figures: NDArray[np.float64]


@dataclass(frozen=True)
class Search:
    """It never uses the seed of ``trial``, which judges the result."""

    board: Board
    knobs: Knobs
    goals: Sequence[Goal]
    trial: Trial

    def run(self, history: History, generations: int, after_each: Callable[[], None]) -> Found:
        """Go on from what the history holds, and add to it."""
        optimiser = optimiser_for(self.knobs)
        tried: list[Tried] = []
        candidates: list[int] = []
        finalists: list[int] = []
        for done in range(generations + 1):
            if done % _AUDITION_EVERY == 0 or done == generations:
                if done not in history.auditions:
                    best = self._best(tried, candidates).point if done else None
                    point = self._improver(tried, done)(optimiser.centre(best)) if best else None
                    history.auditions[done] = self._tried(point, self._trial(_AUDITION, 2, done))
                    after_each()
                tried.append(history.auditions[done])
                if done or self.knobs.allow_home:
                    if tried[-1].is_safe:
                        finalists = [len(tried) - 1]
                        break
                    finalists.append(len(tried) - 1)
            if done == generations:
                break
            points = optimiser.ask(self._seed(0, done), self._improver(tried, done))
            if done == len(history.generations):
                history.generations.append(self._generation(points, done))
                after_each()
            candidates += range(len(tried), len(tried) + len(points))
            tried += history.generations[done]
            optimiser.tell(self._losses(tried)[-len(points) :])
        winner = self._best(tried, finalists).point
        changes = self.knobs.changes(winner) if winner else {}
        return Found(changes, done, self.goals, self._figures(tried)[candidates])

    def _generation(self, points: Sequence[SearchPoint], number: int) -> list[Tried]:
        # Games are pooled rather than compared, so each board gets dice of its own.
        trial = replace(self._trial(_CANDIDATE, 1, number), jobs=1)
        trials = [(point, replace(trial, dice=k)) for k, point in enumerate(points)]
        # In games, threads would wait for each other. A user's function stays in this process.
        in_processes = any(goal.is_about_games for goal in self.goals) and not any(
            callable(goal.measure.origin) for goal in self.goals
        )
        return list(run_batches(self._tried_pair, trials, self.trial.jobs, in_processes))

    def _tried_pair(self, pair: tuple[SearchPoint, Trial]) -> Tried:
        return self._tried(*pair)

    def _tried(self, point: SearchPoint | None, trial: Trial) -> Tried:
        goals, changes = self.goals, self.knobs.changes(point) if point else {}
        needs_wins = any(map(is_about_wins, goals))
        wins = [Goal(measure, -math.inf, math.inf) for measure in WINS if needs_wins]
        found = figures_for(self.board, [*goals, *wins], trial, changes)
        figures, shares = found[: len(goals)], found[len(goals) :]
        return Tried(
            point=point,
            figures=[figure.value for figure in figures],
            errors=[(figure.high - figure.low) / (2 * Z_95) for figure in figures],
            is_safe=all(map(Goal.is_safe, goals, figures)),
            games=trial.games,
            wins=[share.value for share in shares],
        )

    def _improver(
        self, tried: Sequence[Tried], generation: int
    ) -> Callable[[SearchPoint], SearchPoint]:
        """Return a function that swaps colours for as long as the games so far say that it helps.

        Among dozens of ramps, CatCMA alone would need far more candidates than can be played.
        """
        model = GameModel(self._causes, self.goals, tried)

        def improved(point: SearchPoint) -> SearchPoint:
            for _ in range(generation // _GENERATIONS_PER_SWAP):
                points = [point, *self.knobs.swaps(point)]
                if not (best := int(self._penalties(model.figures(points)).argmin())):
                    break
                point = points[best]
            return point

        return improved

    def _best(self, tried: Sequence[Tried], among: Sequence[int]) -> Tried:
        return tried[min(among, key=self._losses(tried).__getitem__)]

    def _losses(self, tried: Sequence[Tried]) -> list[float]:
        away = [self.knobs.distance_from_home(b.point) if b.point else 0.0 for b in tried]
        return list(self._penalties(self._figures(tried)) + _HOMESICKNESS * np.array(away))

    def _penalties(self, figures: NDArray[np.float64]) -> NDArray[np.float64]:
        return sum(map(Goal.loss, self.goals, figures.T), np.zeros(len(figures)))

    def _figures(self, tried: Sequence[Tried]) -> NDArray[np.float64]:
        """Return each board's own figures, but for unfairness, which only the model can tell."""
        own = np.array([board.figures for board in tried])
        pooled = GameModel(self._causes, self.goals, tried).figures([b.point for b in tried])
        return np.where(~np.isnan(own) & list(map(is_about_wins, self.goals)), pooled, own)

    @cached_property
    def _causes(self) -> Causes:
        return Causes(self.board, self.knobs)

    def _trial(self, parts: tuple[int, int], *purpose: int) -> Trial:
        """Return the trial of the boards that are compared for this purpose."""
        flights = math.ceil(self.trial.flights / parts[0])
        games = _SEATS * math.ceil(self.trial.games / (parts[1] * _SEATS))
        share = 1.0 if any(goal.counts for goal in self.goals) else _COSTLY_SHARE
        seed = self._seed(*purpose)
        return replace(self.trial, flights=flights, games=games, seed=seed, costly_share=share)

    def _seed(self, *purpose: int) -> int:
        return int(np.random.SeedSequence([self.trial.seed, *purpose]).generate_state(1)[0])
