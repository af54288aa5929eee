"""The places whose shares move by more than chance when a board is changed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist

from murmel_sim.board.board import Board
from murmel_sim.common.stats.intervals import Share
from murmel_sim.study.measures import Estimate, Launches, Measure, measure_of
from murmel_sim.study.trial import Trial
from murmel_sim.study.variants import Change

_JOURNEYS_PER_FLIGHT = 0.1  # A journey costs several flights.
_FALSE_ALARMS = 0.05  # of runs

Figures = Mapping[str, Estimate]


@dataclass(frozen=True)
class Move:
    """A place's ``measure`` as drawn, and with the value at ``path`` off by ``error``."""

    measure: str
    path: str
    error: float
    as_drawn: Share
    changed: Share
    _change: Change = field(repr=False, compare=False)


def place_measures(board: Board, launches: Launches) -> list[Measure]:
    """What stops at each place, and what passes it, which shows forks whose lanes meet again.

    Few single flights get beyond the first ramps, and none opens one, so journeys are added.
    """
    passed = Trial(flights=1, games=1, seed=0).stops(board, launches)._details.visit_names
    names = [f"stops_at:{place}" for place in (*board.ramps, *board.milky_way)]
    names += [f"passes:{place}" for place in passed]
    flown = [launches]
    if board.ramps and not launches.journey:
        flown.append(replace(launches, journey=True, share=_JOURNEYS_PER_FLIGHT))
    return [measure_of(name, each, board) for each in flown for name in names]


def moves_of(
    places: Sequence[str], as_drawn: Figures, changed: Sequence[tuple[Change, Figures]]
) -> tuple[Move, ...]:
    """Those that are furthest beyond chance come first."""
    moves = [
        Move(place, change.path, change.error, before, after, change)
        for change, figures in changed
        for place in places
        if isinstance(before := as_drawn[place], Share)
        and isinstance(after := figures[place], Share)
    ]
    # Among so many comparisons, some would pass a plain 5% test in every run (Bonferroni).
    z = NormalDist().inv_cdf(1 - _FALSE_ALARMS / 2 / max(len(moves), 1))
    real = [move for move in moves if _beyond_chance(move, z) > 0]
    return tuple(sorted(real, key=lambda move: -_beyond_chance(move, z)))


def _beyond_chance(move: Move, z: float) -> float:
    """The move less z standard errors, by the test of two proportions with Yates's correction.

    It takes the samples as independent. They share their launches, so it errs towards silence.
    """
    before, after, total = move.as_drawn.count, move.changed.count, move.as_drawn.total
    pooled = (before + after) / (2 * total)
    return (abs(after - before) - 1 - z * math.sqrt(2 * total * pooled * (1 - pooled))) / total
