"""What a maker should count on the finished board, in a few tries."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.board.layout import ramp_pockets
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import listed, shortened
from murmel_sim.common.stats.intervals import Share
from murmel_sim.study.builds import builds_of
from murmel_sim.study.measures import Launches, Measure, measure_of
from murmel_sim.study.trial import Trial
from murmel_sim.study.variants import measure_variants

_LAUNCHES, _HITS = 20, 10
_BUILDS, _FLIGHTS = 20, 100  # of each
_MOST_NAMED = 8


@dataclass(frozen=True)
class Try:
    """``task`` is the text before and after the range in which 19 of 20 counts lie."""

    task: tuple[str, str]
    low: int
    high: int

    def __str__(self) -> str:
        counts = self.low if self.low == self.high else f"{self.low} to {self.high}"
        return f"{self.task[0]} {counts} {self.task[1]}"


def tries_for(board: Board, trial: Trial) -> list[Try]:
    """The ranges allow for chance, and for the builds that the maker's may be among."""
    if trial.flights < _FLIGHTS:
        return []
    from scipy.stats import binom

    tasks = list(_tasks(board, trial))
    builds = builds_of(board, {}).spread(trial.seed, _BUILDS)
    measures, each = [measure for measure, _, _ in tasks], replace(trial, flights=_FLIGHTS, jobs=1)
    flown = [
        v for v in measure_variants(board, builds, measures, each, trial.jobs, None) if not v.fault
    ]
    tries = []
    for k, (_, count, task) in enumerate(tasks):
        figures = (variant.figures[k] for variant in flown)
        if shares := [[f.value] for f in figures if isinstance(f, Share) and f.total]:
            up_to = np.mean(binom.cdf(np.arange(count + 1), count, shares), axis=0)
            tries.append(Try(task, *np.searchsorted(up_to, (0.025, 0.975)).tolist()))
    return tries


def _tasks(board: Board, trial: Trial) -> Iterator[tuple[Measure, int, tuple[str, str]]]:
    launch = (
        f"Launch a marble {_LAUNCHES} times on the empty board, from each start in turn. Expect"
    )
    if ramp_pockets(board):
        caught = measure_of("caught_first", Launches(), board)
        yield caught, _LAUNCHES, (launch, "to stay in the first ramp that they meet.")
    else:
        shares = trial.stops(board, Launches()).shares
        place = max(shares, key=lambda name: shares[name].count)
        likeliest = measure_of(lambda stops: stops.shares[place], Launches(), board)
        yield likeliest, _LAUNCHES, (launch, f"to end in {shortened(place, 20)}.")
    tapped = measure_of("tapped", Launches(), board)
    yield tapped, _LAUNCHES, (f"Of those {_LAUNCHES}, expect", "to stall and need a tap.")
    pushed = measure_of("pushed_out", Launches(), board)
    if pushed.launches and 0 < len(row := pushed.launches.resting) <= _MOST_NAMED:
        with suppress(InputError):  # A marble there may block a start.
            replace(trial, flights=1).run(board, [pushed])
            seat = f"Seat marbles in {listed(shortened(str(name), 20) for name in row)}"
            task = f"{seat}, and launch until {_HITS} hit one, reseating them each time. Expect"
            yield pushed, _HITS, (task, "of those hits to push a marble out.")
