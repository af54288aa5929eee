"""The header and the rows of the CSV of a sweep, a tuning and a tolerance."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from murmel_sim.common.stats.intervals import finite
from murmel_sim.study.measures import Estimate
from murmel_sim.study.sweep import Sweep
from murmel_sim.study.tolerance import Tolerance
from murmel_sim.study.tuning.tune import Tuning
from murmel_sim.study.variants import Change


def sweep_rows(sweep: Sweep) -> Iterator[Sequence[Any]]:
    columns = (f"{name}{end}" for name in sweep.figures for end in ("", "_low", "_high"))
    yield [*sweep.values, *columns, "fault"]
    for point in next(iter(sweep.figures.values())):
        cells = (cell for found in sweep.figures.values() for cell in _cells(found[point]))
        yield [*point, *cells, sweep.faults.get(point, "")]


def tuning_rows(tuning: Tuning) -> Iterator[Sequence[Any]]:
    ends = (f"{when}{end}" for when in ("before", "after") for end in ("", "_low", "_high"))
    yield ["goal", "low", "high", *ends, "met"]
    for v in tuning.verdicts:
        yield [v.goal, _cell(v.low), _cell(v.high), *_cells(v.before), *_cells(v.after), int(v.met)]


def tolerance_rows(result: Tolerance) -> Iterator[Sequence[Any]]:
    def row(name: str, change: Change | None, figure: Estimate) -> list[Any]:
        if change is None:
            return [name, "", 0, *_cells(figure), "as_drawn"]
        kind = "build" if change.to is None else "material"
        return [name, change.path, change.error, *_cells(figure), kind]

    yield ["measure", "path", "error", "value", "low", "high", "kind"]
    for name, drawn in result.as_drawn.items():
        yield row(name, None, drawn)
        for path, figures in {**result.effects[name], **result.material_effects[name]}.items():
            yield from map(partial(row, name), result._ends[path], figures)
    moved = {m.measure: m.as_drawn for m in result.moves if m.measure not in result.as_drawn}
    for name, share in moved.items():
        yield row(name, None, share)
        yield from (row(name, m._change, m.changed) for m in result.moves if m.measure == name)


def _cells(figure: Estimate) -> list[float]:
    ends = (figure.value, figure.low, figure.high)
    return [math.nan if math.isnan(figure.value) else _cell(end) for end in ends]


def _cell(value: float) -> float:
    return math.nan if (rounded := finite(value)) is None else rounded
