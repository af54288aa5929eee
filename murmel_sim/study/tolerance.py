"""How exactly a board has to be built."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import Progress, expect, whole_number
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import listed
from murmel_sim.common.stats.intervals import Share
from murmel_sim.physics.placing import Resting
from murmel_sim.study.measures import Estimate, Launches, MeasureSpec, measures_of, told_apart
from murmel_sim.study.trial import Trial, check_measure
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.task import GoalsSource, TuningTask, read_task
from murmel_sim.study.variants import measure_variants, shifted, variable_paths

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ERRORS = {"tilt": 0.3, "side_tilt": 0.3, "marble.diameter": 0.2}
_RAMP_ERRORS = {"ramps.*.depth": 0.1, "ramps.*.at.x": 0.3, "ramps.*.at.y": 0.3}
_MOST_BOARDS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Tolerance(ShownAsPicture):
    """The result of `tolerance`.

    ``effects`` holds, for each measure and each error, the figures with that value too low and too
    high, the largest effect first. ``meeting_goals`` is the share of built boards that meet all
    goals, and ``meeting`` that for each goal.
    """

    board: Board
    seed: int
    errors: Mapping[str, float]
    as_drawn: Mapping[str, Estimate]
    effects: Mapping[str, Mapping[str, tuple[Estimate, Estimate]]]
    meeting_goals: Share
    meeting: Mapping[str, Share]
    notes: tuple[str, ...]
    _goals: Sequence[Goal]
    _in_percent: frozenset[str]
    _sample: str

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """A tornado plot for each measure. On given Axes, only the first."""
        from murmel_sim.render.tolerance_plot import plot_tolerance

        return plot_tolerance(self, ax)

    def __repr__(self) -> str:
        return f"<Tolerance of {self.board.name!r}, seed {self.seed}>"


def tolerance(
    board: Board,
    goals: GoalsSource | TuningTask | None = None,
    flights: int = 2000,
    *,
    measures: MeasureSpec | Iterable[MeasureSpec] | None = None,
    errors: Mapping[str, float] | None = None,
    boards: int = 40,
    start: str | None = None,
    resting: Iterable[Resting] | None = None,
    journey: bool = False,
    games: int = 200,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Tolerance:
    """Measure the board with each build error alone, then ``boards`` built with all at random.

    The measures are those of ``goals`` and ``measures``. ``errors`` changes or adds to the usual
    ones, as {path: amount}; 0 removes one.
    """
    expect_board(board)
    expect(errors or {}, Mapping, "a mapping from value paths to errors")
    trial = Trial.checked(flights, games, seed)
    count = whole_number("boards", boards, 0, _MOST_BOARDS)
    sizes = _error_sizes(board, errors or {})
    task = goals if goals is None or isinstance(goals, TuningTask) else read_task(board, goals)
    all_goals = task.goals if task else ()
    # Built boards are off already, and a goal without weight is not worth its time here.
    judged = [goal for goal in all_goals if goal.weight and not goal.offset]
    if measures is None:
        measures = () if judged else ("caught_first", "carried_over:2", "points", "tapped")
    own = measures_of(measures, Launches.of(start, resting, journey), board) if measures else []
    for measure in own:
        check_measure(board, measure)
    apart = told_apart([*(goal.measure for goal in judged), *own])
    judged = [replace(goal, measure=m) for goal, m in zip(judged, apart, strict=False)]
    named = {str(measure): measure for measure in apart}
    wanted = list(named.values())

    single = [shifted(board, path, sign * size) for path, size in sizes.items() for sign in (-1, 1)]
    built = [_built(board, sizes, Random(f"{trial.seed}/{k}")) for k in range(count * bool(judged))]
    variants = measure_variants(board, [{}, *single, *built], wanted, trial, jobs, progress)
    figures = [dict(zip(named, variant.figures, strict=True)) for variant in variants]
    as_drawn, lows, highs = figures[0], figures[1::2][: len(sizes)], figures[2::2][: len(sizes)]
    effects = {
        name: _ranked(
            {path: (a[name], b[name]) for path, a, b in zip(sizes, lows, highs, strict=True)}, drawn
        )
        for name, drawn in as_drawn.items()
    }
    passes = [
        [goal.is_met(found[str(goal.measure)].value) for goal in judged]
        for found in figures[1 + len(single) :]
    ]
    meeting = {
        f"{goal}: {goal.bounds}": Share(sum(row[k] for row in passes), len(passes))
        for k, goal in enumerate(judged if passes else ())
    }
    notes = [f"A board so far off cannot be flown: {v.fault}" for v in variants if v.fault][:1]
    notes += [
        f"Left out, as its weight is 0: {g}" for g in all_goals if not g.weight and not g.offset
    ]
    return Tolerance(
        board=board,
        seed=trial.seed,
        errors=sizes,
        as_drawn=as_drawn,
        effects=effects,
        meeting_goals=Share(sum(map(all, passes)), len(passes)),
        meeting=meeting,
        notes=(*(task.notes if task else ()), *notes),
        _goals=judged,
        _in_percent=frozenset(
            n for n, measure in named.items() if measure.shows_percent(as_drawn[n])
        ),
        _sample=trial.told(wanted),
    )


def _error_sizes(board: Board, given: Mapping[str, float]) -> dict[str, float]:
    sizes = (_RAMP_ERRORS if board.ramps else {}) | _ERRORS
    for path, size in given.items():
        variable_paths(board, path)
        try:
            key, amount = path.strip().casefold(), abs(parse_number(size))
        except ValueError as error:
            raise InputError(f"the error of {path}: {error}") from None
        if not amount and key not in sizes and key not in _RAMP_ERRORS:
            raise InputError(f"0 removes a build error, but those are {listed(sizes)}, not {path}")
        sizes[key] = amount
    if not any(sizes.values()):
        raise InputError("every build error is 0")
    return {path: size for path, size in sizes.items() if size}


def _built(board: Board, sizes: Mapping[str, float], rng: Random) -> dict[str, float]:
    """Draw the values of one built board. Positions err one by one; the rest all alike."""
    values: dict[str, float] = {}
    for pattern, size in sizes.items():
        right, furthest, shared = (
            shifted(board, pattern, 0),
            shifted(board, pattern, size),
            rng.random(),
        )
        for path, value in right.items():
            share = 2 * (rng.random() if path.endswith((".x", ".y")) else shared) - 1
            values[path] = values.get(path, value) + share * (furthest[path] - value)
    return values


def _ranked(
    effects: Mapping[str, tuple[Estimate, Estimate]], as_drawn: Estimate
) -> dict[str, tuple[Estimate, Estimate]]:
    def swing(path: str) -> float:
        moves = (abs(figure.value - as_drawn.value) for figure in effects[path])
        return max(math.inf if math.isnan(move) else move for move in moves)

    return {path: effects[path] for path in sorted(effects, key=swing, reverse=True)}
