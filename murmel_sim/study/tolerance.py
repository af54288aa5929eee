"""How exactly a board has to be built, and how much rests on its materials."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import Progress, expect, whole_number
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import listed
from murmel_sim.common.stats.intervals import Share
from murmel_sim.physics.placing import Resting
from murmel_sim.study.build_ranges import BETWEEN_MARBLES
from murmel_sim.study.builds import BUILDS, builds_of
from murmel_sim.study.measures import (
    Estimate,
    Launches,
    Measure,
    MeasureSpec,
    measures_of,
    told_apart,
)
from murmel_sim.study.moves import Figures, Move, moves_of, place_measures
from murmel_sim.study.trial import Trial, check_measure
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judging import count_builds
from murmel_sim.study.tuning.task import GoalsSource, TuningTask, read_task
from murmel_sim.study.variants import Change, Variant, measure_variants, variable_paths

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_USUAL_MEASURES = ("caught_first", "carried_over:2", "points", "tapped")
_MOST_BOARDS = 10_000
_NO_MOVES = "No place's share moves by more than chance. More flights would show smaller moves."

Effects = Mapping[str, tuple[Estimate, Estimate]]  # by path: too low, and too high


@dataclass(frozen=True, eq=False, repr=False)
class Tolerance(ShownAsPicture, TabularByRows):
    """The result of `tolerance`.

    ``effects`` holds, for each measure and each build error, the figures with that value too low
    and too high, the largest effect first. ``meeting_goals`` is the share of builds that meet all
    goals, and ``meeting`` that for each goal. A build has all errors and materials drawn at once.

    ``materials`` has each one's range, and ``material_effects`` the figures at its ends.
    ``material_misses`` has, by path and value, the goals that are met as drawn but not at that end.
    Without goals, ``moves`` has the places whose shares move by more than chance.
    """

    board: Board
    seed: int
    errors: Mapping[str, float]
    as_drawn: Mapping[str, Estimate]
    effects: Mapping[str, Effects]
    meeting_goals: Share
    meeting: Mapping[str, Share]
    materials: Mapping[str, tuple[float, float]]
    material_effects: Mapping[str, Effects]
    material_misses: Mapping[tuple[str, float], tuple[str, ...]]
    moves: tuple[Move, ...]
    notes: tuple[str, ...]
    _ends: Mapping[str, tuple[Change, Change]]
    _goals: Sequence[Goal]
    _ends_meeting_goals: Share
    _in_percent: frozenset[str]
    _sample: str

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        from murmel_sim.render.tables.rows import tolerance_rows

        return tolerance_rows(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The moves, and a tornado plot for each measure. On given Axes, only the first tornado."""
        from murmel_sim.render.plots.tolerance import plot_tolerance

        return plot_tolerance(self, ax)

    def __repr__(self) -> str:
        return f"<Tolerance of {self.board.name!r}, seed {self.seed}>"

    def _all_effects(self, measure: str) -> Effects:
        """Those of build errors and materials in one ranking, without the ones that have none."""
        both = {**self.effects[measure], **self.material_effects[measure]}
        drawn = self.as_drawn[measure]
        return _ranked({path: ends for path, ends in both.items() if _swing(ends, drawn)}, drawn)


def tolerance(
    board: Board,
    goals: GoalsSource | TuningTask | None = None,
    flights: int = 2000,
    *,
    measures: MeasureSpec | Iterable[MeasureSpec] | None = None,
    errors: Mapping[str, float] | None = None,
    materials: bool = True,
    boards: int = BUILDS,
    start: str | None = None,
    resting: Iterable[Resting] | None = None,
    journey: bool = False,
    games: int = 200,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Tolerance:
    """Measure the board with each build error alone, and with each material at its range's ends.

    With ``goals``, also judge ``boards`` builds, with all of those at random. Without, find the
    places whose shares move. The measures are those of ``goals`` and ``measures``. ``errors``
    changes or adds to the build errors, as {path: amount}; 0 removes one, or a material. It wins
    over the goals' `tolerance`, which replaces the usual ranges.
    """
    expect_board(board)
    expect(errors := errors or {}, Mapping, "a mapping from value paths to errors")
    expect(materials, bool, "True or False for materials")
    trial = Trial.checked(flights, games, seed)
    count = whole_number("boards", boards, 0, _MOST_BOARDS)
    task = goals if goals is None or isinstance(goals, TuningTask) else read_task(board, goals)
    launches = Launches.of(start, resting, journey)
    judged, named = _goals_and_measures(board, task, measures, launches)
    places = {} if judged else {str(place): place for place in place_measures(board, launches)}
    wanted = places | named
    idle = _idle_materials(board, errors, wanted.values()) if materials else []
    amounts = {**(task.tolerance if task else {}), **dict.fromkeys(idle, 0)}
    builds = builds_of(board, amounts, errors, materials)
    sizes = {each.name: each.error for each in builds.ranges if each.error}
    uncertain = {each.name: each.span for each in builds.ranges if not each.error}

    ends = {each.name: each.ends for each in builds.ranges}
    if not ends:
        raise InputError("every build error is 0, and no material is left to try")
    changes = [change for pair in ends.values() for change in pair if change.values]
    count *= bool(judged)
    values = [{}, *(change.values for change in changes)]

    def report(before: int, done: int, _: int) -> None:
        if progress:
            progress(before + done, len(values) + count)

    flown = list(wanted.values())
    variants = measure_variants(board, values, flown, trial, jobs, partial(report, 0))
    drawn, *others = (dict(zip(wanted, variant.figures, strict=True)) for variant in variants)
    changed = list(zip(changes, others, strict=True))
    built = count_builds(
        board, judged, builds, count, replace(trial, jobs=jobs), partial(report, len(values))
    )

    found = {(change.path, change.error): figures for change, figures in changed}

    def effects(paths: Iterable[str]) -> dict[str, Effects]:
        pairs = {p: [found.get((p, end.error), drawn) for end in ends[p]] for p in paths}
        return {
            name: _ranked({p: (a[name], b[name]) for p, (a, b) in pairs.items()}, drawn[name])
            for name in named
        }

    missed_as_drawn = _missed(judged, drawn)
    missed_at_ends = {
        (change.path, change.to): _missed(judged, figures)
        for change, figures in changed
        if judged and change.to is not None
    }
    suspect = built.suspect()
    moves = moves_of(list(places), drawn, changed)
    return Tolerance(
        board=board,
        seed=trial.seed,
        errors=sizes,
        as_drawn={name: drawn[name] for name in named},
        effects=effects(sizes),
        meeting_goals=built.meeting_all,
        meeting=built.meeting,
        materials=uncertain,
        material_effects=effects(uncertain),
        material_misses={
            end: tuple(goal for goal in missed if goal not in missed_as_drawn)
            for end, missed in missed_at_ends.items()
        },
        moves=moves,
        notes=(
            *[str(suspect)] * bool(suspect and suspect.is_sure),
            *(f"As drawn, the board already misses {goal}." for goal in missed_as_drawn),
            *_goal_notes(task),
            *([f"Left out, as no marble meets another here: {listed(idle)}."] if idle else []),
            *builds.notes,
            *_fault_notes(changes, variants[1:]),
            *built.fault_notes(),
            *[_NO_MOVES] * bool(places and not moves),
        ),
        _ends=ends,
        _goals=judged,
        _ends_meeting_goals=Share([*missed_at_ends.values()].count(()), len(missed_at_ends)),
        _in_percent=frozenset(n for n, measure in named.items() if measure.shows_percent(drawn[n])),
        _sample=trial.told(flown),
    )


def _goals_and_measures(
    board: Board,
    task: TuningTask | None,
    measures: MeasureSpec | Iterable[MeasureSpec] | None,
    launches: Launches,
) -> tuple[list[Goal], dict[str, Measure]]:
    # Builds are off already.
    judged = [g for g in task.goals if not (g.offset or _why_left_out(g, task))] if task else []
    if measures is None:
        measures = () if judged else _USUAL_MEASURES
    own = measures_of(measures, launches, board) if measures else []
    for measure in own:
        check_measure(board, measure)
    apart = told_apart([*(goal.measure for goal in judged), *own])
    judged = [replace(goal, measure=m) for goal, m in zip(judged, apart, strict=False)]
    return judged, {str(measure): measure for measure in apart}


def _idle_materials(board: Board, errors: Iterable[str], measures: Iterable[Measure]) -> list[str]:
    """Those that cannot matter to the measures, and are not among the errors."""
    given = {path for pattern in errors for path in variable_paths(board, pattern)}
    is_alone = all(m.launches and not m.launches.resting for m in measures)
    return [path for path in BETWEEN_MARBLES if is_alone and path not in given]


def _missed(goals: Sequence[Goal], figures: Figures) -> tuple[str, ...]:
    return tuple(g.label for g in goals if not g.is_met(figures[str(g.measure)].value))


def _goal_notes(task: TuningTask | None) -> Iterator[str]:
    if task:
        yield from task.notes
        yield from (f"Left out, as it is a trace: {goal}" for goal in task.traces)
        reasons = [(_why_left_out(goal, task), goal) for goal in task.goals if not goal.offset]
        for reason in dict.fromkeys(why for why, _ in reasons if why):
            goals = listed(str(goal) for why, goal in reasons if why == reason)
            yield f"Left out, as {reason}: {goals}"


def _why_left_out(goal: Goal, task: TuningTask) -> str | None:
    if not goal.weight:
        return "the weight is 0"
    if not goal.builds:
        return "the file says builds: false"
    if goal.is_about_games and task.games_factor > 1:
        return "games_factor says that it needs many games"
    return None


def _fault_notes(changes: Sequence[Change], variants: Sequence[Variant]) -> Iterator[str]:
    for change, variant in zip(changes, variants, strict=True):
        if variant.fault:
            yield f"With {change}, the board cannot be flown: {variant.fault}"


def _ranked(effects: Effects, as_drawn: Estimate) -> Effects:
    return dict(sorted(effects.items(), key=lambda effect: -_swing(effect[1], as_drawn)))


def _swing(ends: Iterable[Estimate], as_drawn: Estimate) -> float:
    """To gain or lose the figure altogether is the largest effect."""
    if math.isnan(as_drawn.value):
        return 0.0 if all(math.isnan(end.value) for end in ends) else math.inf
    moves = (abs(end.value - as_drawn.value) for end in ends)
    return max(math.inf if math.isnan(move) else move for move in moves)
