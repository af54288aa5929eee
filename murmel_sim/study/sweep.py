"""How measures change with one or two values."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import Progress, expect
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.physics.placing import Resting
from murmel_sim.study.measures import Estimate, Launches, MeasureSpec, measures_of
from murmel_sim.study.trial import Trial, check_measure
from murmel_sim.study.variants import claim, measure_variants, variable_paths

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_POINTS = 10_000

GridPoint = tuple[float, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(ShownAsPicture, TabularByRows):
    """The result of `sweep`. A point is a tuple with a value for each path in ``values``.

    ``figures`` holds each measure at each point. A point whose board cannot be flown has NaN
    there, and the reason in ``faults``.
    """

    board: Board
    seed: int
    flights: int
    values: Mapping[str, tuple[float, ...]]
    figures: Mapping[str, Mapping[GridPoint, Estimate]]
    faults: Mapping[GridPoint, str]
    _in_percent: frozenset[str]
    _sample: str

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        from murmel_sim.render.tables.rows import sweep_rows

        return sweep_rows(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Curves with their intervals, or heat maps. On given Axes, only the first measure."""
        from murmel_sim.render.plots.sweep import plot_sweep

        return plot_sweep(self, ax)

    def __repr__(self) -> str:
        return f"<Sweep of {' and '.join(self.values)} on {self.board.name!r}, seed {self.seed}>"


def sweep(
    board: Board,
    values: Mapping[str, Iterable[float]],
    measures: MeasureSpec | Iterable[MeasureSpec] = "caught_first",
    flights: int = 2000,
    *,
    start: str | None = None,
    resting: Iterable[Resting] | None = None,
    journey: bool = False,
    games: int = 200,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Measure the board at each combination of the values, all with the same hands.

    >>> from murmel_sim import load_board
    >>> depths = {"ramps.pocket.depth": [1, 6]}
    >>> result = sweep(load_board("single-ramp"), depths, flights=50, seed=7)
    >>> [round(share.value) for share in result.figures["caught_first"].values()]
    [0, 1]
    """
    expect_board(board)
    expect(values, Mapping, "a mapping from value paths to their numbers")
    if not 1 <= len(values) <= 2:
        raise InputError(f"a sweep varies one or two values, not {len(values)}")
    reached: dict[str, str] = {}
    for path in values:
        variable_paths(board, path)
        claim(reached, board, path)
    axes = {path: _axis(path, numbers) for path, numbers in values.items()}
    if math.prod(map(len, axes.values())) > MAX_POINTS:
        raise InputError(f"a sweep has a limit of {MAX_POINTS:,} points")
    trial = Trial.checked(flights, games, seed)
    wanted = measures_of(measures, Launches.of(start, resting, journey), board)
    for measure in wanted:
        check_measure(board, measure)

    points = list(product(*axes.values()))
    changes = [dict(zip(axes, point, strict=True)) for point in points]
    found = dict(
        zip(points, measure_variants(board, changes, wanted, trial, jobs, progress), strict=True)
    )
    faults = {point: variant.fault for point, variant in found.items() if variant.fault}
    if len(faults) == len(points):
        raise InputError(f"no board of this sweep can be flown: {faults[points[0]]}")
    figures = {
        measure.name: {point: variant.figures[k] for point, variant in found.items()}
        for k, measure in enumerate(wanted)
    }
    in_percent = frozenset(m.name for m in wanted if m.shows_percent(*figures[m.name].values()))
    return Sweep(
        board, trial.seed, trial.flights, axes, figures, faults, in_percent, trial.told(wanted)
    )


def _axis(path: str, numbers: Iterable[float]) -> tuple[float, ...]:
    try:
        axis = tuple(sorted({parse_number(number) for number in numbers}))
    except (TypeError, ValueError) as error:
        raise InputError(f"{quote(path)} needs a list of numbers: {error}") from None
    if not axis:
        raise InputError(f"{quote(path)} needs at least one value")
    return axis
