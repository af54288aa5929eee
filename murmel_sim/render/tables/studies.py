"""Sweeps, tunings and tolerances as tables and JSON-ready data."""

import math
from collections.abc import Iterator
from typing import Any

from murmel_sim.common.files.wording import listed
from murmel_sim.common.stats.intervals import Mean, figure_data, finite, percent
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.render.wording import largest_moves, range_label
from murmel_sim.study.calibration.counts import NOWHERE
from murmel_sim.study.measures import Estimate, Measure
from murmel_sim.study.sweep import Sweep
from murmel_sim.study.tolerance import Effects, Tolerance
from murmel_sim.study.tuning.choices import value_text
from murmel_sim.study.tuning.tune import Tuning, Verdict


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
            value_text(old),
            value_text(new) + (f" ± {tuning.margins[path]:.2g}" if path in tuning.margins else ""),
        )
        for path, (old, new) in tuning.values.items()
        if not (old == new and old in PLAYER_COLORS)  # A shuffle has a row for every ramp.
    ]
    goals: list[tuple[str, ...]] = []
    for verdict in tuning.verdicts:
        in_percent = verdict._goal.measure.is_share
        figures = (figure_text(figure, in_percent) for figure in (verdict.before, verdict.after))
        goals.append((verdict._goal.label, *figures, verdict_word(verdict)))
    counts = [{**count.meeting, "All of these": count.meeting_all} for count in tuning._counts]
    builds: list[tuple[str, ...]] = [
        (goal, *(f"{count[goal].count} of {count[goal].total}" for count in counts))
        for goal in (counts[0] if tuning.builds.total else ())
    ]
    tables = [
        _counts_table(tuning),
        Table(("Value", "before", "after"), values),
        Table(("Goal", "before", "after", ""), goals),
        Table(("Builds that meet", "before", "after"), builds),
    ]
    return [table for table in tables if table.rows]


def verdict_word(verdict: Verdict) -> str:
    """It has a question mark if the interval lies on both sides of a bound."""
    goal, figure = verdict._goal, verdict.after
    is_open = figure.low < figure.high and not goal.counts and not goal.is_clear(figure)
    return ("met" if verdict.met else "UNMET") + "?" * is_open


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
    headings = (_counts_heading(goal.measure) for goal in goals)
    return Table(("Counted at", *headings), [*rows, totals] if rows else [])


def _counts_heading(measure: Measure) -> str:
    start = (measure.launches and measure.launches.start) or "Earth in turn"
    return ", ".join(
        [f"from {start}", *(f"{k} {value_text(v)}" for k, v in measure.values.items())]
    )


def tuning_data(tuning: Tuning) -> dict[str, Any]:
    return {
        "board": tuning.board.name,
        "seed": tuning.seed,
        "generations": tuning.generations,
        "met": tuning.met,
        "builds": {
            "meeting": tuning.builds.count,
            "of": tuning.builds.total,
            "before": tuning.builds_before.count,
        },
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
        "conflicts": list(map(list, tuning.conflicts)),
        "notes": list(tuning.notes),
    }


def tolerance_tables(result: Tolerance) -> list[Table]:
    """What matters most comes last, where a terminal leaves it in view."""
    tables = []
    for name, drawn in result.as_drawn.items():
        rows: list[tuple[str, ...]] = [
            (range_label(result, path), *(_text(result, name, end) for end in ends))
            for path, ends in result._all_effects(name).items()
        ]
        tables.append(Table((f"{name}: {_text(result, name, drawn)}", "too low", "too high"), rows))
    moves: list[tuple[str, ...]] = [
        (f"{move.measure}, {move._change}", str(move.as_drawn), str(move.changed))
        for move in largest_moves(result)
    ]
    tables += [
        Table(("Places that move most", "as drawn", "changed"), moves),
        _built_table(result),
        _misses_table(result),
    ]
    return [table for table in tables if table.rows]


def without_effect(result: Tolerance) -> Iterator[str]:
    """Sentences on what the tables leave out: measures that never changed, and idle values."""
    effects = {name: result._all_effects(name) for name in result.as_drawn}
    if steady := [name for name, paths in effects.items() if not paths]:
        yield f"Nothing that was tried changes {listed(steady)}."
    acting = {move.path for move in result.moves}.union(*effects.values())
    if acting and (idle := [path for path in result._ends if path not in acting]):
        yield f"No effect was seen of {listed(idle)}."


def _built_table(result: Tolerance) -> Table:
    shares = {**result.meeting, "All goals": result.meeting_goals} if result.meeting else {}
    rows = [(goal, f"{s.count} of {s.total}", str(s)) for goal, s in shares.items()]
    return Table(("Builds that meet", "count", "share"), rows)


def _misses_table(result: Tolerance) -> Table:
    measures = {goal.label: str(goal.measure) for goal in result._goals}
    rows = []
    for (path, value), goals in result.material_misses.items():
        for goal in goals:
            name, end = measures[goal], result.materials[path].index(value)
            figure = _text(result, name, result.material_effects[name][path][end])
            rows.append((f"{path} at {value:g} breaks {goal}", figure))
    return Table(("One material at an end of its range", "figure"), rows)


def tolerance_data(result: Tolerance) -> dict[str, Any]:
    return {
        "board": result.board.name,
        "seed": result.seed,
        "errors": dict(result.errors),
        "materials": {
            path: {"low": low, "high": high} for path, (low, high) in result.materials.items()
        },
        "measures": {
            name: {
                "as_drawn": figure_data(drawn),
                "effects": _effects_data(result.effects[name]),
                "material_effects": _effects_data(result.material_effects[name]),
            }
            for name, drawn in result.as_drawn.items()
        },
        "moves": [
            {
                "measure": move.measure,
                "path": move.path,
                "error": move.error,
                "as_drawn": figure_data(move.as_drawn),
                "changed": figure_data(move.changed),
            }
            for move in result.moves
        ],
        "boards": result.meeting_goals.total,
        "meeting_goals": figure_data(result.meeting_goals),
        "meeting": {goal: figure_data(share) for goal, share in result.meeting.items()},
        "material_misses": [
            {"path": path, "value": value, "goals": list(goals)}
            for (path, value), goals in result.material_misses.items()
        ],
        "notes": list(result.notes),
    }


def _effects_data(effects: Effects) -> list[dict[str, Any]]:
    return [
        {"path": path, "too_low": figure_data(low), "too_high": figure_data(high)}
        for path, (low, high) in effects.items()
    ]


def figure_text(figure: Estimate, in_percent: bool) -> str:
    if math.isnan(figure.value):
        return "no board" if isinstance(figure, Mean) else "no cases"
    if in_percent and isinstance(figure, Mean):
        return f"{percent(figure.value)}% ({percent(figure.low)}–{percent(figure.high)}%)"
    return str(figure)


def _text(result: Sweep | Tolerance, name: str, figure: Estimate) -> str:
    return figure_text(figure, name in result._in_percent)
