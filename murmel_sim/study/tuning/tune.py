"""Tune a board to goals, or fit it to counted stops."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import Progress, expect, path_of, whole_number
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.safe_write import check_writable
from murmel_sim.study.measures import Estimate
from murmel_sim.study.trial import Trial, first_line
from murmel_sim.study.tuning.calibration import certainty
from murmel_sim.study.tuning.checkpoint import History, read_history, write_history
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judging import figures_for
from murmel_sim.study.tuning.knobs import Knob
from murmel_sim.study.tuning.search import Search
from murmel_sim.study.tuning.task import GoalsSource, TuningTask, read_task
from murmel_sim.study.variants import Values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_GENERATIONS = 10_000
_MOST_FLIGHTS_FOR_COUNTS = 40_000


@dataclass(frozen=True)
class Verdict:
    """One goal on fresh seeds, before and after. It is met if ``after`` lies in low to high."""

    goal: str
    low: float
    high: float
    before: Estimate
    after: Estimate
    met: bool
    _goal: Goal = field(kw_only=True, repr=False, compare=False)


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(ShownAsPicture):
    """The result of `tune`. ``values`` holds each varied path, before and after.

    After a fit to counts, ``margins`` holds each value's 95% margin. ``notes`` says what the
    counts cannot tell, and what may have held the search back.
    """

    board: Board
    seed: int
    values: Mapping[str, tuple[float, float]]
    verdicts: tuple[Verdict, ...]
    margins: Mapping[str, float]
    notes: tuple[str, ...]
    generations: int
    _sample: str

    @property
    def met(self) -> bool:
        return all(verdict.met for verdict in self.verdicts)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Each goal's bounds, with the figures before and after. On given Axes, only the first."""
        from murmel_sim.render.tuning_plot import plot_tuning

        return plot_tuning(self, ax)

    def __repr__(self) -> str:
        met = f"{sum(verdict.met for verdict in self.verdicts)} of {len(self.verdicts)} goals met"
        return f"<Tuning of {self.board.name!r}: {met}, seed {self.seed}>"


def tune(
    board: Board,
    goals: GoalsSource,
    flights: int = 6000,
    *,
    vary: Mapping[str, Sequence[float]] | None = None,
    games: int = 1000,
    generations: int = 24,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Search for values that meet the goals, then judge them on seeds that the search never saw.

    ``goals`` is a goals file, a sheet of counted stops, or a mapping like a goals file, whose
    measures may be functions. ``vary`` adds paths with their (low, high). ``flights`` and
    ``games`` are the verdict's; candidates get far fewer. The search ends once all goals are
    clearly met, or after ``generations``. It is saved in ``checkpoint``, and goes on from there.
    """
    expect_board(board)
    expect(vary or {}, Mapping, "a mapping from value paths to their ranges")
    task, trial = read_task(board, goals, vary), Trial.checked(flights, games, seed)
    most = whole_number("generations", generations, 0, _MOST_GENERATIONS)
    if most and not task.knobs:
        raise InputError(
            "nothing may change: name values under 'vary', or with --vary PATH=LOW:HIGH"
        )
    counted = max(round(sum((goal.counts or {}).values())) for goal in task.goals)
    trial = replace(trial, flights=max(trial.flights, min(counted, _MOST_FLIGHTS_FOR_COUNTS)))
    path, digest = path_of(checkpoint) if checkpoint else None, _digest(board, task, trial)
    if path:
        check_writable(path)
    history = read_history(path, digest, seed) or History(digest, trial.seed)
    trial = replace(trial, seed=history.seed, jobs=jobs)

    def report(done: int) -> None:
        if progress:
            progress(done, most + 2)  # The two verdicts count as a generation each.

    def after_each() -> None:
        write_history(path, history)
        report(min(len(history.generations), most))

    report(min(len(history.generations), most))
    changes = Search(board, task, trial, jobs).run(history, most, after_each) if most else {}
    try:
        tuned = board.with_values(changes)
    except InputError:  # No candidate was valid.
        tuned, changes = board, {}
    report(most)
    notes = list(task.notes)
    before = figures_for(board, task.goals, trial, {}, None if changes else notes)
    report(most + 1)
    after = figures_for(tuned, task.goals, trial, {}, notes) if changes else before

    verdicts = tuple(
        Verdict(str(goal), goal.low, goal.high, old, new, goal.is_met(new.value), _goal=goal)
        for goal, old, new in zip(task.goals, before, after, strict=True)
    )
    values = {knob.path: (knob.before, changes.get(knob.path, knob.before)) for knob in task.knobs}
    margins: dict[str, float] = {}
    if any(verdict._goal.counts and not verdict.met for verdict in verdicts):
        notes.append("This board does not explain the counts, so its values have no margins.")
    elif counted and task.knobs:
        margins, doubts = certainty(tuned, task.knobs, task.goals, trial)
        notes += doubts
    if most and (counted or not all(verdict.met for verdict in verdicts)):
        notes += _range_notes(tuned, task.knobs, changes)
    report(most + 2)
    sample = trial.told([goal.measure for goal in task.goals])
    done = min(len(history.generations), most)
    return Tuning(tuned, history.seed, values, verdicts, margins, tuple(notes), done, sample)


def _range_notes(tuned: Board, knobs: Sequence[Knob], changes: Values) -> Iterator[str]:
    """What may have held the search back."""
    for knob in knobs:
        for end in (knob.value_at(0), knob.value_at(1)):
            if changes.get(knob.path) == end:
                yield f"{knob.path} is at the end of its range; a wider one may do better."
            try:
                tuned.with_values(knob.changes(end))
            except InputError as error:
                yield f"With {knob.path} at {end:g}, the board is invalid: {first_line(error)}"


def _digest(board: Board, task: TuningTask, trial: Trial) -> str:
    goals = [
        (str(goal), repr(goal.measure.launches), goal.low, goal.high, goal.weight, goal.counts)
        for goal in task.goals
    ]
    digest = [board._data(), repr(task.knobs), goals, trial.flights, trial.games]
    return hashlib.sha256(json.dumps(digest).encode()).hexdigest()
