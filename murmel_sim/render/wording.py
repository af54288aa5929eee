"""Sentences about results that plots, pages and the terminal share."""

from collections import Counter
from statistics import median
from typing import TYPE_CHECKING

from murmel_sim.common.files.wording import counted, listed, shortened
from murmel_sim.common.stats.intervals import Share, percent
from murmel_sim.physics.flight import Flight

if TYPE_CHECKING:  # A single flight is told without the studies, which are slow to import.
    from murmel_sim.common.stats.differences import Difference
    from murmel_sim.study.comparison import Comparison
    from murmel_sim.study.moves import Move
    from murmel_sim.study.ramp_sample import RampSample
    from murmel_sim.study.stops import Stops
    from murmel_sim.study.tolerance import Tolerance

_MOST_MOVES, _MOST_MOVES_OF_A_PATH = 10, 4
_CATCHES = {
    "rim": "held by the rim",
    "tip": "thrown back by the tip",
    "marble": "stopped by a marble",
    "blocked": "blocked inside the pocket",
    "slope": "brought back by the slope",
}


def flight_title(flight: Flight) -> str:
    return f"Flight {flight.number} of seed {flight.seed}"


def sample_title(stops: "Stops") -> str:
    flights = counted(stops.flights, "journey" if stops.journey else "flight")
    if games := stops._games_title:
        return f"{flights} in {games}"
    if stops.marbles > 1:
        flights = f"{counted(stops.flights, 'pour')} of {stops.marbles} marbles"
    origin = stops.starts[0] if len(stops.starts) == 1 else "Earth"
    among = f" among {counted(len(stops.resting), 'marble')}" if stops.resting else ""
    return f"{flights} from {origin}{among}, seed {stops.seed}"


def ramp_title(sample: "RampSample") -> str:
    flights = counted(len(sample.encounters), "flight")
    return f"{flights} that met {sample.place} on {sample.board.name}, seed {sample.seed}"


def ramp_lesson(sample: "RampSample") -> str:
    """What to see in the plot of entries."""
    stay, leave = (
        [e for e in sample.encounters.values() if (e.outcome == "carried_over") == goes_on]
        for goes_on in (False, True)
    )
    points = f"Each point is a marble as it enters {shortened(sample.place, 30)}"
    if not (stay and leave):
        return f"{points}, and all {'stay' if stay else 'roll on'}." if stay or leave else ""
    told = (
        f"{median(e.speed for e in group):.0f} mm/s and "
        f"{median(abs(e.offset) for e in group):.1f} mm off the middle"
        for group in (stay, leave)
    )
    return (
        f"{points}: those that stay typically come at {next(told)}, "
        f"and those that roll on (triangles) at {next(told)}."
    )


def ending_label(outcome: str, cause: str) -> str:
    """
    >>> ending_label("caught", "tip"), ending_label("carried_over", "marble")
    ('thrown back by the tip', 'sent on by a marble')
    """
    if outcome == "queued":
        return "wait behind a marble"
    if outcome == "carried_over":
        return "carried over" if cause == "speed" else f"sent on by a {cause}"
    return _CATCHES.get(cause, f"thrown back by a {cause}")


def headline_shares(stops: "Stops") -> list[tuple[str, Share]]:
    """The figures that a designer asks for first. Mishaps are listed only if they occurred."""
    rows = [("Reach the Milky Way", stops.stops_at(*stops.board.milky_way))]
    if stops.board.ramps:
        rows.insert(0, ("Carried over two or more ramps", stops.carried_over_at_least(2)))
        rows.insert(0, ("Caught by the first ramp", stops.caught_first))
    if stops.pushed_out.total:
        rows.append(("Hits that push a marble out", stops.pushed_out))
    rows.append(("Need a tap", stops.tapped))
    mishaps = [
        (
            "Journeys that go round in circles",
            stops.stops_at(*stops.board.ramps if stops.journey else ()),
        ),
        ("Leave the board", stops.escaped),
        ("Stall despite taps", stops.stalled),
        ("Still roll after a minute", stops.moving),
        ("Never launched: start blocked", stops.unlaunched),
    ]
    return rows + [(label, share) for label, share in mishaps if share.count]


def compared_boards(comparison: "Comparison[Stops]") -> list[str]:
    return [stops.board._recipe(most=3) for stops in (comparison.stops, comparison.other)]


def comparison_verdict(comparison: "Comparison[Stops]") -> str:
    if changed := sum(gap.beyond_chance for gap in comparison.changes.values()):
        return f"{counted(changed, 'place')} changed beyond chance."
    return "No place changed beyond chance."


def largest_changes(comparison: "Comparison[Stops]") -> list[tuple[str, "Difference"]]:
    """Those beyond chance come first. Places at which no marble stopped are left out."""
    both = (comparison.stops.shares, comparison.other.shares)
    reached = ((n, gap) for n, gap in comparison.changes.items() if any(s[n].count for s in both))
    return sorted(reached, key=lambda each: (not each[1].beyond_chance, -abs(each[1].change)))


def compared_headlines(comparison: "Comparison[Stops]") -> list[tuple[str, ...]]:
    """Each label with the other's figure and with this one's."""
    both = [dict(headline_shares(stops)) for stops in (comparison.other, comparison.stops)]
    return [
        (label, *(f"{percent(rows[label].value)}%" if label in rows else "–" for rows in both))
        for label in both[1] | both[0]
    ]


def one_sided_places(comparison: "Comparison[Stops]") -> list[str]:
    sides = {"this": comparison.added, "the other": comparison.removed}
    return [
        f"Only {side} board has {listed(f'{n} ({percent(s.value)}%)' for n, s in shares.items())}."
        for side, shares in sides.items()
        if shares
    ]


def range_label(result: "Tolerance", path: str, letters: int = 200) -> str:
    """A build error with its size, or a material with its range."""
    if path in result.errors:
        return f"{shortened(path, letters)} ±{result.errors[path]:g}"
    low, high = result.materials[path]
    return f"{shortened(path, letters)} {low:g}–{high:g}"


def largest_moves(result: "Tolerance") -> list["Move"]:
    """Few enough to read. One value that moves every place must not hide the other values."""
    seen, moves = Counter[str](), []
    for move in result.moves:
        seen[move.path] += 1
        if seen[move.path] <= _MOST_MOVES_OF_A_PATH:
            moves.append(move)
    return moves[:_MOST_MOVES]


def tolerance_verdicts(result: "Tolerance") -> list[str]:
    """What the result comes to, for whole builds and for each material alone."""
    built, ends, verdicts = result.meeting_goals, result._ends_meeting_goals, []
    if built.total:
        verdicts.append(f"{built.count} of {built.total} builds meet the goals")
    if ends.total:
        verdicts.append(
            f"{ends.count} of {ends.total} boards with one material at an end of its range meet "
            "the goals"
        )
    for move in result.moves[:1]:
        before, after = (percent(share.value) for share in (move.as_drawn, move.changed))
        verdicts.append(f"with {move._change}, {move.measure} goes from {before}% to {after}%")
    return verdicts
