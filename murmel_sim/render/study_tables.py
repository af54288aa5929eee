"""Sweeps, tunings and tolerances as tables, CSV and JSON-ready data."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from murmel_sim.common.files.outputs import as_text, write_csv
from murmel_sim.common.stats.intervals import Mean, figure_data, finite, percent
from murmel_sim.common.stats.tables import Table
from murmel_sim.study.measures import Estimate
from murmel_sim.study.sweep import Sweep
from murmel_sim.study.tolerance import Tolerance
from murmel_sim.study.tuning.counts import NOWHERE
from murmel_sim.study.tuning.tune import Tuning

Study = Sweep | Tuning | Tolerance

_ENDS = ("value", "low", "high")


def write_study_csv(result: Study, path: Path) -> None:
    rows = {Sweep: _sweep_rows, Tuning: _tuning_rows, Tolerance: _tolerance_rows}[type(result)]
    header, *body = rows(result)  # type: ignore[operator]
    write_csv(path, list(map(as_text, header)), body)


def sweep_table(sweep: Sweep) -> Table:
    rows = [
        (
            *(f"{x:g}" for x in point),
            *(_text(sweep, name, found[point]) for name, found in sweep.figures.items()),
        )
        for point in next(iter(sweep.figures.values()))
    ]
    return Table((*sweep.values, *sweep.figures), rows)


def sweep_data(sweep: Sweep) -> dict[str, Any]:
    points = [
        {
            "values": dict(zip(sweep.values, point, strict=True)),
            "measures": {name: figure_data(found[point]) for name, found in sweep.figures.items()},
            "fault": sweep.faults.get(point),
        }
        for point in next(iter(sweep.figures.values()))
    ]
    return {
        "board": sweep.board.name,
        "seed": sweep.seed,
        "flights": sweep.flights,
        "points": points,
    }


def tuning_tables(tuning: Tuning) -> list[Table]:
    values: list[tuple[str, ...]] = [
        (
            path,
            f"{old:g}",
            f"{new:g}" + (f" ± {tuning.margins[path]:.2g}" if tuning.margins else ""),
        )
        for path, (old, new) in tuning.values.items()
    ]
    goals: list[tuple[str, ...]] = []
    for verdict in tuning.verdicts:
        in_percent = verdict._goal.measure.is_share
        figures = (figure_text(figure, in_percent) for figure in (verdict.before, verdict.after))
        doubt = "?" * (
            verdict.met and not verdict._goal.counts and not verdict._goal.is_safe(verdict.after)
        )
        label = f"{verdict.goal}: {verdict._goal.bounds}"
        goals.append((label, *figures, f"met{doubt}" if verdict.met else "UNMET"))
    tables = [
        _counts_table(tuning),
        Table(("Value", "before", "after"), values),
        Table(("Goal", "before", "after", ""), goals),
    ]
    return [table for table in tables if table.rows]


def _counts_table(tuning: Tuning) -> Table:
    """Return the marbles that were read, with a row for each place and a column for each goal."""
    goals = [verdict._goal for verdict in tuning.verdicts if verdict._goal.counts]
    columns = [goal.counts or {} for goal in goals]
    rows: list[tuple[str, ...]] = [
        (place or "stalled", *(f"{counts.get(place, 0):,}" for counts in columns))
        for place in (*tuning.board.ramps, *tuning.board.milky_way, NOWHERE)
        if any(place in counts for counts in columns)
    ]
    totals = ("Total", *(f"{sum(counts.values()):,}" for counts in columns))
    starts = (goal.measure.launches and goal.measure.launches.start for goal in goals)
    headings = (f"from {start or 'Earth in turn'}" for start in starts)
    return Table(("Counted at", *headings), [*rows, totals] if rows else [])


def tuning_data(tuning: Tuning) -> dict[str, Any]:
    return {
        "board": tuning.board.name,
        "seed": tuning.seed,
        "generations": tuning.generations,
        "met": tuning.met,
        "values": {
            path: {"before": old, "after": new, "margin": tuning.margins.get(path)}
            for path, (old, new) in tuning.values.items()
        },
        "goals": [
            {
                "goal": verdict.goal,
                "low": finite(verdict.low),
                "high": finite(verdict.high),
                "before": figure_data(verdict.before),
                "after": figure_data(verdict.after),
                "met": verdict.met,
            }
            for verdict in tuning.verdicts
        ],
        "notes": list(tuning.notes),
    }


def tolerance_tables(result: Tolerance) -> list[Table]:
    tables = [
        Table(
            (f"{name}: {_text(result, name, result.as_drawn[name])}", "too low", "too high"),
            [
                (f"{path} ±{result.errors[path]:g}", *(_text(result, name, end) for end in ends))
                for path, ends in effects.items()
            ],
        )
        for name, effects in result.effects.items()
    ]
    if result.meeting:
        shares = {**result.meeting, "All goals": result.meeting_goals}
        rows: list[tuple[str, ...]] = [
            (goal, f"{s.count} of {s.total}", str(s)) for goal, s in shares.items()
        ]
        tables.append(Table(("Built boards that meet", "count", "share"), rows))
    return tables


def tolerance_data(result: Tolerance) -> dict[str, Any]:
    return {
        "board": result.board.name,
        "seed": result.seed,
        "errors": dict(result.errors),
        "measures": {
            name: {
                "as_drawn": figure_data(result.as_drawn[name]),
                "effects": [
                    {"path": path, "too_low": figure_data(low), "too_high": figure_data(high)}
                    for path, (low, high) in effects.items()
                ],
            }
            for name, effects in result.effects.items()
        },
        "boards": result.meeting_goals.total,
        "meeting_goals": figure_data(result.meeting_goals),
        "meeting": {goal: figure_data(share) for goal, share in result.meeting.items()},
        "notes": list(result.notes),
    }


def figure_text(figure: Estimate, in_percent: bool) -> str:
    if math.isnan(figure.value):
        return "no board" if isinstance(figure, Mean) else "no cases"
    if in_percent and isinstance(figure, Mean):
        return f"{percent(figure.value)}% ({percent(figure.low)}–{percent(figure.high)}%)"
    return str(figure)


def _text(result: Sweep | Tolerance, name: str, figure: Estimate) -> str:
    return figure_text(figure, name in result._in_percent)


def _sweep_rows(sweep: Sweep) -> Iterator[Sequence[Any]]:
    columns = (f"{name}{end}" for name in sweep.figures for end in ("", "_low", "_high"))
    yield [*sweep.values, *columns, "fault"]
    for point in next(iter(sweep.figures.values())):
        cells = (cell for found in sweep.figures.values() for cell in _cells(found[point]))
        yield [*point, *cells, as_text(sweep.faults.get(point, ""))]


def _tuning_rows(tuning: Tuning) -> Iterator[Sequence[Any]]:
    ends = (f"{when}{end}" for when in ("before", "after") for end in ("", "_low", "_high"))
    yield ["goal", "low", "high", *ends, "met"]
    for v in tuning.verdicts:
        yield [
            as_text(v.goal),
            finite(v.low),
            finite(v.high),
            *_cells(v.before),
            *_cells(v.after),
            int(v.met),
        ]


def _tolerance_rows(result: Tolerance) -> Iterator[Sequence[Any]]:
    yield ["measure", "path", "error", *_ENDS]
    for name, effects in result.effects.items():
        yield [as_text(name), "", 0, *_cells(result.as_drawn[name])]
        for path, ends in effects.items():
            for sign, figure in zip((-1, 1), ends, strict=True):
                yield [as_text(name), as_text(path), sign * result.errors[path], *_cells(figure)]


def _cells(figure: Estimate) -> list[float | None]:
    return list((figure_data(figure) or dict.fromkeys(_ENDS)).values())
