"""A board's figure for each goal, as drawn and in builds."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from murmel_sim.board.board import Board
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.problems import InputError, first_line
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.stats.parallel import run_numbered
from murmel_sim.study.builds import Builds, Suspect
from murmel_sim.study.measures import NO_FIGURE, Estimate, told_apart
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.variants import Values, Variant, shifted

_GLANCE, _SHORTEST_GLANCE = 1 / 8, 150  # a share of the flights, and a number of them

_Settles = Callable[[Goal, Estimate], bool]


def figures_for(
    board: Board,
    goals: Sequence[Goal],
    trial: Trial,
    faults: dict[str, str] | None = None,
    settles: _Settles | None = None,
) -> list[Estimate]:
    """Return each goal's figure; NaN, and the reason in ``faults``, if it cannot be flown.

    With ``settles``, a few flights come first, and the others only for goals that those leave open.
    """
    figures: list[Estimate] = [NO_FIGURE] * len(goals)
    groups = [(goal.offset, goal.measure.experiment) for goal in goals]
    built: dict[object, Board] = {None: board}
    for group in dict.fromkeys(groups):
        offset, numbers = group[0], [k for k, own in enumerate(groups) if own == group]
        try:
            if offset and offset not in built:
                built[offset] = board.with_values(shifted(board, *offset))
            found = _figures_of_one_sample(
                built[offset], [goals[k] for k in numbers], trial, settles
            )
        except InputError as error:
            if faults is not None:
                faults[str(goals[numbers[0]])] = first_line(error)
            continue
        for k, figure in zip(numbers, found, strict=True):
            figures[k] = figure
    return figures


def _figures_of_one_sample(
    board: Board, goals: Sequence[Goal], trial: Trial, settles: _Settles | None
) -> list[Estimate]:
    measures, launches = [goal.measure for goal in goals], goals[0].measure.launches
    few = max(math.ceil(_GLANCE * trial.flights), _SHORTEST_GLANCE)
    # In a smaller sample, these figures would not only be less sure, but higher.
    is_biased = not launches or launches.opens_each or any(goal.counts for goal in goals)
    if settles and not is_biased and 2 * few <= trial.flights:
        figures = replace(trial, flights=few).run(board, measures)
        if all(f.low < f.high for f in figures) and all(map(settles, goals, figures)):
            return figures
    return trial.run(board, measures)


def figures_in_builds(
    board: Board,
    goals: Sequence[Goal],
    draws: Sequence[Values],
    trial: Trial,
    progress: Progress | None = None,
) -> list[Variant]:
    work = partial(_built, board, goals, draws, replace(trial, jobs=1))
    return list(run_numbered(work, range(len(draws)), 1, trial.jobs, progress))


def _built(
    board: Board, goals: Sequence[Goal], draws: Sequence[Values], trial: Trial, one: range
) -> Variant:
    try:
        board = board.with_values(draws[one.start])
    except InputError as error:
        return Variant((NO_FIGURE,) * len(goals), first_line(error))
    faults: dict[str, str] = {}
    figures = figures_for(board, goals, trial, faults, Goal.is_clear)
    return Variant(tuple(figures), next(iter(faults.values()), None))


@dataclass(frozen=True)
class BuildCount:
    """The labels of some ``goals``, and for each build those that it has ``missed``."""

    goals: Sequence[str]
    missed: Sequence[tuple[str, ...]]
    faults: Sequence[str]
    builds: Builds
    seed: int

    @property
    def meeting_all(self) -> Share:
        return Share(self.missed.count(()), len(self.missed))

    @property
    def meeting(self) -> dict[str, Share]:
        return {
            goal: Share(sum(goal not in missed for missed in self.missed), len(self.missed))
            for goal in (self.goals if self.missed else ())
        }

    def suspect(self) -> Suspect | None:
        return self.builds.suspect(self.seed, self.missed)

    def fault_notes(self) -> Iterator[str]:
        if self.faults:
            count = len(self.faults)
            yield f"{count} of the builds cannot be flown, and count as missing: {self.faults[0]}"


def count_builds(
    board: Board,
    goals: Sequence[Goal],
    builds: Builds,
    count: int,
    trial: Trial,
    progress: Progress | None,
) -> BuildCount:
    """The one count that `tune` and `tolerance` report. Without goals, there are no builds."""
    measures = told_apart(goal.measure for goal in goals)
    goals = [replace(goal, measure=m) for goal, m in zip(goals, measures, strict=True)]
    draws = [builds.draw(trial.seed, number) for number in range(count if goals else 0)]
    variants = figures_in_builds(board, goals, draws, trial, progress)
    missed = [
        tuple(g.label for g, f in zip(goals, each.figures, strict=True) if not g.is_met(f.value))
        for each in variants
    ]
    faults = [each.fault for each in variants if each.fault]
    return BuildCount([goal.label for goal in goals], missed, faults, builds, trial.seed)
