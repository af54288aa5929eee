"""The search for the board that meets the goals best: first as drawn, and then in builds.

The candidates of a generation get the same hands and builds, so that they are ranked by their
geometry and not by their luck. Every few generations the search's centre is auditioned with more.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.stats.intervals import Z_95
from murmel_sim.common.stats.parallel import run_batches
from murmel_sim.study.builds import builds_of
from murmel_sim.study.measures import NO_FIGURE, Estimate
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.checkpoint import History, Tried
from murmel_sim.study.tuning.game_model import Causes, GameModel, is_about_wins, wins_behind
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judging import figures_for, figures_in_builds
from murmel_sim.study.tuning.knobs import Knobs, SearchPoint
from murmel_sim.study.tuning.optimiser import optimiser_for
from murmel_sim.study.variants import Values


@dataclass(frozen=True)
class _Effort:
    """The flights and the games asked for are divided by these, and a board gets ``builds``."""

    flights: int
    games: int
    builds: int
    flights_in_a_build: int


_CANDIDATE, _AUDITION = _Effort(10, 50, 5, 80), _Effort(2, 10, 20, 6)
_AUDITION_EVERY = 3
_PATIENCE, _LEAST_GAIN = 2, 0.05  # In so many auditions, it must gain this share of the builds.
_ALL_BUILDS = 10.0  # the loss if none meets the goals
_HALF_MISSED = 2.0  # the goals' loss in a build that counts as half a miss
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
    tolerance: Values
    trial: Trial

    def run(self, history: History, generations: int, after_each: Callable[[], bool]) -> Found:
        """Go on from what the history holds, and add to it, until ``after_each`` is False."""
        optimiser = optimiser_for(self.knobs, alone_for=_AUDITION_EVERY * bool(self.for_builds))
        tried: list[Tried] = []
        candidates: list[int] = []
        finalists: list[int] = []
        goes_on = after_each()
        for done in range(generations + 1):
            if done % _AUDITION_EVERY == 0 or done == generations or not goes_on:
                if done not in history.auditions:
                    best = tried[self._best(tried, candidates)].point if done else None
                    point = self._improver(tried, done)(optimiser.centre(best)) if best else None
                    history.auditions[done] = self._audition(point, done)
                    goes_on = after_each()
                tried.append(history.auditions[done])
                if done or self.knobs.allow_home:
                    finalists.append(len(tried) - 1)
                    if tried[-1].is_safe:
                        finalists = finalists[-1:]
                        break
                    if self._has_stalled(tried, finalists):
                        break
            if done == generations or not goes_on:
                break
            points = optimiser.ask(self._seed(0, done), self._improver(tried, done))
            if done == len(history.generations):
                history.generations.append(self._generation(points, done))
                goes_on = after_each()
            candidates += range(len(tried), len(tried) + len(points))
            tried += history.generations[done]
            optimiser.tell(self._losses(tried)[-len(points) :])
        winner = tried[self._best(tried, finalists)].point if finalists else None
        changes = self.knobs.changes(winner) if winner else {}
        return Found(changes, done, self.goals, self._figures(tried)[candidates])

    @cached_property
    def for_builds(self) -> list[Goal]:
        """A fit to counts seeks the board that there is, and not one that is easy to build."""
        is_fit = any(goal.counts for goal in self.goals)
        return [goal for goal in self.goals if goal.is_for_builds and not is_fit]

    def _has_stalled(self, tried: Sequence[Tried], finalists: Sequence[int]) -> bool:
        """Whether the goals are met as drawn, and no more builds are to be had."""
        if not self.for_builds or len(finalists) <= _PATIENCE:
            return False
        earlier, best = self._best(tried, finalists[:-_PATIENCE]), self._best(tried, finalists)
        gain = self._missing(tried[earlier]) - self._missing(tried[best])
        return bool(self._are_met(tried)[earlier]) and gain < _LEAST_GAIN

    def _audition(self, point: SearchPoint | None, number: int) -> Tried:
        return self._tried(_AUDITION, (point, self._trial(_AUDITION, 2, number)))

    def _generation(self, points: Sequence[SearchPoint], number: int) -> list[Tried]:
        # Games are pooled rather than compared, so each board gets dice of its own.
        trial = replace(self._trial(_CANDIDATE, 1, number), jobs=1)
        trials = [(point, replace(trial, dice=k)) for k, point in enumerate(points)]
        # In games, threads would wait for each other. A user's function stays in this process.
        in_processes = any(goal.is_about_games for goal in self.goals) and not any(
            callable(goal.measure.origin) for goal in self.goals
        )
        work = partial(self._tried, _CANDIDATE)
        return list(run_batches(work, trials, self.trial.jobs, in_processes))

    def _tried(self, effort: _Effort, job: tuple[SearchPoint | None, Trial]) -> Tried:
        (point, trial), goals = job, [*self.goals, *wins_behind(self.goals)]
        found: list[Estimate] = [NO_FIGURE] * len(goals)
        built: list[list[float]] = []
        with suppress(InputError):
            board = self.board.with_values(self.knobs.changes(point)) if point else self.board
            found = figures_for(board, goals, trial, settles=Goal.is_safe)
            pairs = zip(goals, found, strict=True)
            is_met = all(goal.is_met(figure.value) for goal, figure in pairs if goal.is_for_builds)
            if self.for_builds and is_met and (point or self.knobs.allow_home):
                built = self._built(board, effort, trial)
        figures, shares = found[: len(self.goals)], found[len(self.goals) :]
        holds = all(all(map(Goal.is_met, self.for_builds, row)) for row in built)
        return Tried(
            point=point,
            figures=[figure.value for figure in figures],
            errors=[(figure.high - figure.low) / (2 * Z_95) for figure in figures],
            is_safe=holds and all(map(Goal.is_safe, goals, figures)),
            games=trial.games,
            wins=[share.value for share in shares],
            built=built,
        )

    def _built(self, board: Board, effort: _Effort, trial: Trial) -> list[list[float]]:
        """All auditions get the same builds, as the best of them is chosen in the end."""
        builds = builds_of(board, self.tolerance)
        if effort is _AUDITION:
            draws = builds.spread(self._seed(3), effort.builds)
        else:
            draws = builds.with_outline_as_drawn().spread(trial.seed, effort.builds)
        trial = replace(trial, flights=math.ceil(self.trial.flights / effort.flights_in_a_build))
        variants = figures_in_builds(board, self.for_builds, draws, trial)
        return [[figure.value for figure in variant.figures] for variant in variants]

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
                if not (best := int(_penalties(self.goals, model.figures(points)).argmin())):
                    break
                point = points[best]
            return point

        return improved

    def _best(self, tried: Sequence[Tried], among: Sequence[int]) -> int:
        """No number of builds makes up for a goal that is missed as drawn."""
        losses, is_behind = self._losses(tried), ~self._are_met(tried) & bool(self.for_builds)
        return min(among, key=lambda number: (is_behind[number], losses[number]))

    def _are_met(self, tried: Sequence[Tried]) -> NDArray[np.bool_]:
        return np.array([all(map(Goal.is_met, self.goals, row)) for row in self._figures(tried)])

    def _losses(self, tried: Sequence[Tried]) -> list[float]:
        away = [self.knobs.distance_from_home(b.point) if b.point else 0.0 for b in tried]
        missing = [self._missing(board) for board in tried]
        others = _HOMESICKNESS * np.array(away) + _ALL_BUILDS * np.array(missing)
        return list(_penalties(self.goals, self._figures(tried)) + others)

    def _missing(self, board: Tried) -> float:
        """Return the share of builds that miss, smoothed so that near misses show a way too."""
        if not board.built:
            return 1.0
        losses = _penalties(self.for_builds, np.array(board.built))
        return float(np.mean(losses / (losses + _HALF_MISSED)))

    def _figures(self, tried: Sequence[Tried]) -> NDArray[np.float64]:
        """Return each board's own figures, but for unfairness, which only the model can tell."""
        own = np.array([board.figures for board in tried])
        pooled = GameModel(self._causes, self.goals, tried).figures([b.point for b in tried])
        return np.where(~np.isnan(own) & list(map(is_about_wins, self.goals)), pooled, own)

    @cached_property
    def _causes(self) -> Causes:
        return Causes(self.board, self.knobs)

    def _trial(self, effort: _Effort, *purpose: int) -> Trial:
        """Return the trial of the boards that are compared for this purpose."""
        flights = math.ceil(self.trial.flights / effort.flights)
        games = _SEATS * math.ceil(self.trial.games / (effort.games * _SEATS))
        share = 1.0 if any(goal.counts for goal in self.goals) else _COSTLY_SHARE
        seed = self._seed(*purpose)
        return replace(self.trial, flights=flights, games=games, seed=seed, costly_share=share)

    def _seed(self, *purpose: int) -> int:
        return int(np.random.SeedSequence([self.trial.seed, *purpose]).generate_state(1)[0])


def _penalties(goals: Sequence[Goal], figures: NDArray[np.float64]) -> NDArray[np.float64]:
    return sum(map(Goal.loss, goals, figures.T), np.zeros(len(figures)))
