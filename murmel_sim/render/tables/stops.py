"""Stops as tables for people and as JSON-ready data."""

from collections.abc import Iterable
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.common.files.wording import counted
from murmel_sim.common.stats.differences import signed
from murmel_sim.common.stats.intervals import Share, figure_data, finite, interval_text, percent
from murmel_sim.common.stats.tables import Table
from murmel_sim.render.wording import compared_headlines, headline_shares, largest_changes
from murmel_sim.study.comparison import Comparison
from murmel_sim.study.game_stops import GameStops
from murmel_sim.study.ramp_sample import RampSample
from murmel_sim.study.stops import Stops


def stops_tables(stops: Stops) -> list[Table]:
    def reached(heading: str, shares: dict[str, Share]) -> Table:
        rows = ((_label(stops.board, name), share) for name, share in shares.items() if share.count)
        return bar_table(heading, rows)

    tables = [reached("Stops at", stops.shares)]
    if isinstance(stops, GameStops):
        tables = [
            reached("From Earth, stops at", stops.launches.shares),
            reached("From opened ramps, stops at", stops.opened.shares),
            reached("Occupied", stops.occupied),
        ]
    carried = [(counted(n, "ramp"), share) for n, share in stops.carried_over.items()]
    tables += [bar_table("Carried over", carried)] * bool(stops.board.ramps)
    tables.append(bar_table("In all", headline_shares(stops), has_bars=False))
    return [table for table in tables if table.rows]


def comparison_tables(comparison: Comparison[Stops]) -> list[Table]:
    board, both = comparison.stops.board, (comparison.other.shares, comparison.stops.shares)
    rows = [
        (
            _label(board, name),
            *(f"{percent(shares[name].value)}%" for shares in both),
            signed(gap.change),
            f"{signed(gap.low)} to {signed(gap.high)}",
            "yes" * gap.beyond_chance,
        )
        for name, gap in largest_changes(comparison)
    ]
    headings = ("Stops at", "other", "this", "points", "95% interval", "beyond chance")
    return [
        Table(headings, rows),
        Table(("In all", *headings[1:3]), compared_headlines(comparison)),
    ]


def bar_table(heading: str, rows: Iterable[tuple[str, Share]], has_bars: bool = True) -> Table:
    shares = list(rows)
    most = max((share.count for _, share in shares), default=0) or 1
    cells = [
        (label, f"{share.count:,}", f"{percent(share.value)}%", f"{interval_text(share)}%")
        for label, share in shares
    ]
    lengths = [share.count / most for _, share in shares] if has_bars else []
    return Table((heading, "count", "share", "95% interval"), cells, lengths)


def _label(board: Board, place: str) -> str:
    if place in board.ramps:
        return f"{place} ({board.ramps[place].color} ramp)"
    return f"{place} ({counted(board.milky_way[place].points, 'point')})"


def comparison_data(comparison: Comparison[Stops]) -> dict[str, Any]:
    against = {
        place: {key: finite(value) for key, value in vars(gap).items()}
        | {"beyond_chance": gap.beyond_chance}
        for place, gap in comparison.changes.items()
    }
    one_sided = {"added": list(comparison.added), "removed": list(comparison.removed)}
    others = {"against": against, **one_sided, "other": stops_data(comparison.other)}
    return stops_data(comparison.stops) | others


def stops_data(stops: Stops) -> dict[str, Any]:
    names = ("caught_first", "pushed_out", "tapped", "stalled", "escaped", "moving", "unlaunched")
    totals = {name: getattr(stops, name) for name in names}
    groups = {
        "stops": stops.shares,
        "carried_over": {str(n): share for n, share in stops.carried_over.items()},
    }
    games: dict[str, Any] = {}
    if isinstance(stops, GameStops):
        games = {"games": stops.games, "bots": list(stops.bots)}
        groups |= {"launches": stops.launches.shares, "opened": stops.opened.shares}
        groups["occupied"] = stops.occupied
    return {
        "board": stops.board.name,
        "seed": stops.seed,
        "journey": stops.journey,
        "flights": stops.flights,
        "marbles": stops.marbles,
        **games,
        **{key: {name: s.count for name, s in group.items()} for key, group in groups.items()},
        "hit_seated": stops.pushed_out.total,
        **{name: share.count for name, share in totals.items()},
        "shares": {
            **{key: {n: figure_data(s) for n, s in group.items()} for key, group in groups.items()},
            **{name: figure_data(share) for name, share in totals.items()},
        },
    }


def ramp_data(sample: RampSample) -> dict[str, Any]:
    endings = [
        {"outcome": outcome, "cause": cause, "count": share.count, "share": figure_data(share)}
        for (outcome, cause), share in sample.shares.items()
    ]
    return {"place": sample.place, "flights": len(sample.encounters), "endings": endings}
