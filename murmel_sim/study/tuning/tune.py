"""Tune a board to goals, or fit it to counted stops and filmed rolls."""

import hashlib
import json
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from murmel_sim.board.board import Board, expect_board
from murmel_sim.board.settings import MATERIALS
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import Progress, expect, path_of, whole_number
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.files.problems import InputError, first_line
from murmel_sim.common.files.safe_write import check_writable
from murmel_sim.common.files.wording import counted
from murmel_sim.common.files.yaml_document import fold
from murmel_sim.common.stats.intervals import Mean, Share
from murmel_sim.study.calibration.count_fit import certainty
from murmel_sim.study.calibration.trace_fit import Overlay
from murmel_sim.study.measures import Estimate
from murmel_sim.study.trial import MOST_GAMES, Trial
from murmel_sim.study.tuning.checkpoint import History, read_history, write_history
from murmel_sim.study.tuning.conflicts import Trade, out_of_reach, trades_in
from murmel_sim.study.tuning.fitting import fit_measured
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judgement import Judge
from murmel_sim.study.tuning.judging import BuildCount
from murmel_sim.study.tuning.meter import Meter
from murmel_sim.study.tuning.search import Search
from murmel_sim.study.tuning.task import GoalsSource, TuningTask, read_task
from murmel_sim.study.value_ranges import ValueRange
from murmel_sim.study.variants import Values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FLIGHTS, GAMES, GENERATIONS = 6000, 1000, 24  # by default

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
class Tuning(ShownAsPicture, TabularByRows):
    """The result of `tune`. ``values`` holds each varied path, before and after.

    After a fit to counts or traces, ``margins`` holds each value's 95% margin. ``notes`` says what
    those cannot tell, and what may have held the search back.
    """

    board: Board
    seed: int
    values: Mapping[str, tuple[Any, Any]]
    verdicts: tuple[Verdict, ...]
    margins: Mapping[str, float]
    notes: tuple[str, ...]
    generations: int
    _sample: str
    _is_sampled: bool  # whether any goal needs flights or games
    _trades: Sequence[Trade]
    _counts: tuple[BuildCount, BuildCount]  # before and after
    _overlays: Sequence[Overlay] = ()

    @property
    def met(self) -> bool:
        """Whether the tuned board meets all goals as drawn."""
        return all(verdict.met for verdict in self.verdicts)

    @property
    def builds(self) -> Share:
        """The tuned board's builds that meet all goals that are for builds; 0 of 0 without any."""
        return self._counts[1].meeting_all

    @property
    def builds_before(self) -> Share:
        return self._counts[0].meeting_all

    @property
    def conflicts(self) -> tuple[tuple[str, str], ...]:
        """Pairs of an unmet goal, and one that the search found to stand in its way."""
        return tuple((str(trade.goals[0]), str(trade.goals[1])) for trade in self._trades)

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        from murmel_sim.render.tables.rows import tuning_rows

        return tuning_rows(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw traces, conflicts, and each goal before and after. On given Axes, the first."""
        from murmel_sim.render.plots.tuning import plot_tuning

        return plot_tuning(self, ax)

    def __repr__(self) -> str:
        met = f"{sum(verdict.met for verdict in self.verdicts)} of {len(self.verdicts)} goals met"
        return f"<Tuning of {self.board.name!r}: {met}, seed {self.seed}>"


def tune(
    board: Board,
    goals: GoalsSource,
    flights: int = FLIGHTS,
    *,
    vary: Mapping[str, Sequence[float] | Mapping[str, Any]] | None = None,
    games: int = GAMES,
    generations: int = GENERATIONS,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Search for values that meet the goals as drawn, and then in as many builds as they can.

    ``goals`` is a goals file, a sheet of counted stops, or a mapping like a goals file, whose
    measures may be functions. ``vary`` adds paths with their (low, high), {"one_of": [...]} or
    {"shuffle": True}. ``flights`` and ``games`` are the verdict's, whose seeds and builds the
    search never sees; candidates get far fewer. The search ends when it finds no better board, or
    after ``generations``. It is saved in ``checkpoint``, and goes on from there.
    """
    expect_board(board)
    expect(vary or {}, Mapping, "a mapping from value paths to their ranges")
    task, trial = read_task(board, goals, vary), Trial.checked(flights, games, seed)
    most = whole_number("generations", generations, 0, _MOST_GENERATIONS)
    if most and not task.knobs:
        raise InputError(
            "nothing may change: name values under 'vary', or with --vary PATH=LOW:HIGH"
        )
    path, digest = path_of(checkpoint) if checkpoint else None, _digest(board, task, trial)
    if path:
        check_writable(path)
    history = read_history(path, digest, seed) or History(digest, trial.seed)

    def save() -> bool:
        write_history(path, history)
        return True

    trial = replace(trial, seed=history.seed, jobs=jobs)
    return tuned_to(board, task, trial, history, most, progress, save)


def tuned_to(
    board: Board,
    task: TuningTask,
    trial: Trial,
    history: History,
    most: int,
    progress: Progress | None,
    goes_on: Callable[[], bool],
) -> Tuning:
    """Go on from ``history``, and add to it, until it has ``most`` generations.

    ``goes_on`` is asked whenever the history has grown, and may end the search.
    """
    games = whole_number("games times games_factor", trial.games * task.games_factor, 1, MOST_GAMES)
    fit = fit_measured(board, task, may_change=most > 0)
    rest = replace(task, knobs=task.knobs.without(fit.margins | fit.traces.margins))
    generations = most if rest.knobs and rest.goals else 0
    asked = trial.flights
    trial = replace(trial, flights=max(asked, min(_counted(task), _MOST_FLIGHTS_FOR_COUNTS)))
    judge = Judge(task, replace(trial, games=games), asked)
    meter = Meter(progress, history, generations, judge.steps * (2 if most else 1))

    def after_each() -> bool:
        answer = goes_on()
        meter.advance(0)
        return answer

    after_each()
    before = judge.judged(board, meter)
    changes, found = fit.changes, None
    tuned = board.with_values(changes) if changes else board
    search = Search(tuned, rest.knobs, _searched_for(rest), task.tolerance, trial)
    seeks_builds = search.for_builds and not fit.changes
    if generations and not (seeks_builds and rest.knobs.allow_home and before.is_sound):
        found = search.run(history, generations, after_each)
        with suppress(InputError):  # No candidate was valid.
            tuned, changes = tuned.with_values(found.changes), fit.changes | found.changes
    meter.expect(judge.steps * bool(changes))
    after, notes = judge.judged(tuned, meter) if changes else before, list(task.notes)
    if seeks_builds and before.beats(after):
        tuned, changes, after = board, {}, before
        notes.append("The best board that was found does worse than yours, so yours is kept.")
    notes += after.notes()
    first_overlays = fit.traces.overlays(board)
    overlays = fit.traces.overlays(tuned) if changes else first_overlays
    verdicts = (
        *map(_verdict, task.traces, *([o.figure for o in of] for of in (first_overlays, overlays))),
        *(
            _verdict(goal, *(Mean(of.value(path), math.nan, math.nan) for of in (board, tuned)))
            for path, goal in fit.goals.items()
        ),
        *map(_verdict, task.goals, before.figures, after.figures),
    )
    unmet = [verdict._goal for verdict in verdicts if not verdict.met]
    of_traces, on_traces = fit.traces.judged(overlays, is_alone=not rest.goals)
    of_counts, on_counts = _margins_of_counts(tuned, rest, trial, unmet)
    notes += on_traces + on_counts
    if most and (_counted(task) or task.traces or task.readings or unmet):
        notes += _range_notes(tuned, task.knobs.ranges, changes)
    trades = trades_in(found, unmet) if found else []
    notes += [*out_of_reach(found, unmet), *map(str, trades)] if found else []
    meter.expect(0)
    margins = fit.margins | of_traces | of_counts
    return Tuning(
        board=_with_margins(tuned, changes, margins),
        seed=history.seed,
        values=task.knobs.before_and_after(changes),
        verdicts=verdicts,
        margins=margins,
        notes=tuple(notes),
        generations=found.generations if found else 0,
        _sample=judge.trial.told([goal.measure for goal in task.goals], *_measured(task)),
        _is_sampled=bool(task.goals),
        _trades=trades,
        _counts=(before.count, after.count),
        _overlays=overlays,
    )


def _measured(task: TuningTask) -> list[str]:
    counts = [(len(task.traces), "trace"), *((len(r.lengths), r.noun) for r in task.readings)]
    return [counted(count, noun) for count, noun in counts if count]


def _with_margins(tuned: Board, changes: Values, margins: Mapping[str, float]) -> Board:
    """The file records its materials' margins, for `new --materials`. A change outdates one."""
    known, changed = tuned._file.margins, set(map(fold, changes))
    kept = {path: margin for path, margin in known.items() if path not in changed}
    kept |= {fold(p): float(f"{by:.2g}") for p, by in margins.items() if fold(p) in MATERIALS}
    return tuned if kept == known else tuned.with_values({"margins": kept})


def _searched_for(task: TuningTask) -> list[Goal]:
    """Colours and rules change no flight, so a search over only those just plays games."""
    goals = [goal for goal in task.goals if goal.weight]
    if any(knob.changes_flights for knob in task.knobs.each):
        return goals
    return [goal for goal in goals if goal.is_about_games] or goals


def _verdict(goal: Goal, before: Estimate, after: Estimate) -> Verdict:
    return Verdict(
        str(goal), goal.low, goal.high, before, after, goal.is_met(after.value), _goal=goal
    )


def _margins_of_counts(
    tuned: Board, searched: TuningTask, trial: Trial, unmet: Sequence[Goal]
) -> tuple[dict[str, float], list[str]]:
    """Return the margins of the values that counts have fitted, and what those cannot tell."""
    if any(goal.counts for goal in unmet):
        return {}, ["This board does not explain the counts, so its values have no margins."]
    marbles = [(goal.measure, sum(goal.counts.values())) for goal in searched.goals if goal.counts]
    ranges = searched.knobs.ranges
    return certainty(tuned, ranges, marbles, trial) if marbles and ranges else ({}, [])


def _counted(task: TuningTask) -> int:
    """Return the most marbles that were counted for one goal."""
    return max((round(sum((goal.counts or {}).values())) for goal in task.goals), default=0)


def _range_notes(tuned: Board, ranges: Sequence[ValueRange], changes: Values) -> Iterator[str]:
    """What may have held the search back."""
    for knob in ranges:
        for end in (knob.value_at(0), knob.value_at(1)):
            if changes.get(knob.path) == end:
                yield f"{knob.path} is at the end of its range; a wider one may do better."
            try:
                tuned.with_values(knob.changes(end))
            except InputError as error:
                yield f"With {knob.path} at {end:g}, the board is invalid: {first_line(error)}"


def _digest(board: Board, task: TuningTask, trial: Trial) -> str:
    goals = [
        (str(g), repr(g.measure.launches), g.low, g.high, g.weight, g.builds, g.counts)
        for g in task.goals
    ]
    digest = [board._data(), repr(task.knobs), goals, task.tolerance, trial.flights, trial.games]
    return hashlib.sha256(json.dumps(digest).encode()).hexdigest()
