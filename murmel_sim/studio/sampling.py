"""Flights or games, in short rounds, so that a run shows early and ends at once."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from threading import Lock
from typing import Any, Literal

import joblib
import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.common.stats.parallel import run_batches
from murmel_sim.common.tabletop.contest import play_batch
from murmel_sim.game.actions import Landing
from murmel_sim.game.record import Game, play
from murmel_sim.physics.experiment import fly_batch
from murmel_sim.physics.flight import Flight, marble_states
from murmel_sim.physics.flying import fly
from murmel_sim.physics.placing import places_of_rest, plan_flights
from murmel_sim.study.balance import referee_for, seats_for
from murmel_sim.study.game_stops import GameStops, stops_in
from murmel_sim.study.game_tally import ENDING, Tally
from murmel_sim.study.ramp_sample import RampSample
from murmel_sim.study.stops import Stops, stops_from

_FIRST_ROUND = 24
_ROUND_SECONDS = 0.2
_FLIGHTS_FOR_WHY, _MOST_POINTS = 2000, 200
_GAMES_FOR_A_CORE = 4  # in a round

FlightsOfGames = Literal["all", "launches", "opened"]


@dataclass(frozen=True)
class FlightSetup:
    """What flights start from, as the page has set it up."""

    start: str | None = None
    resting: tuple[str | tuple[float, float], ...] = ()
    journey: bool = False

    def opened(self, board: Board) -> tuple["FlightSetup", list[int | None]]:
        """Return the arguments of `fly`, in which a ramp opens for the marble that rests in it.

        With them comes, for each marble of such a flight, its index in ``resting`` or None.
        """
        resting, indices = list(self.resting), list(range(len(self.resting)))
        has_spots = any(not isinstance(marble, str) for marble in resting)
        if self.start in board.ramps and has_spots and len(resting) <= MAX_MARBLES:
            # A marble that is let go on a lane could take the ramp's seat, or knock its marble out.
            ends = zip(places_of_rest(board, resting), resting, strict=True)
            resting = [place or spot for place, spot in ends]
        seated = indices.pop(resting.index(self.start)) if self.start in resting else None
        return replace(self, resting=tuple(resting[k] for k in indices)), [seated, *indices]


class Sample:
    """One experiment, for its shares and its single flights. It keeps what it has flown."""

    def __init__(self, board: Board, setup: FlightSetup, seed: int, jobs: int | None) -> None:
        self._board, self._seed, self._cores = board, seed, jobs or joblib.cpu_count()
        self._setup, self.indices = setup.opened(board)
        experiment = plan_flights(board, seed=seed, **vars(self._setup))
        self._experiment = replace(experiment, hurry=True)
        self._outcomes: list[Any] = []
        self._visits: list[Any] = []
        self._round, self._lock = _FIRST_ROUND, Lock()
        marbles = marble_states(experiment.marbles, experiment.arrays)
        self.resting = [marbles[self.indices.index(k)] for k in range(len(setup.resting))]

    @property
    def flown(self) -> int:
        return sum(map(len, self._outcomes))

    def further(self, most: int) -> Stops:
        """Flies another round, up to ``most`` flights. The result has no traffic."""
        with self._lock:
            if (first := self.flown) < most:
                self._fly(first, min(first + self._round, most))
            outcomes = np.concatenate(self._outcomes)[:most]
            visits = np.concatenate(self._visits)[:most]
        return stops_from(self._board, self._experiment, [(outcomes, 0, visits)], self._cores)

    def why(self, ramp: str) -> RampSample:
        while (stops := self.further(_FLIGHTS_FOR_WHY)).flights < _FLIGHTS_FOR_WHY:
            pass
        return stops._why(ramp, _MOST_POINTS)

    def flight(self, number: int) -> Flight:
        return fly(self._board, seed=self._seed, flight=number, **vars(self._setup))

    def flight_to(self, place: str, nth: int) -> int:
        """The number of a flight that ended there. After the last comes the first again."""
        names = self._experiment.arrays.place_names
        ends = [end for batch in list(self._outcomes) for end in batch["place"].tolist()]
        if numbers := [k for k, end in enumerate(ends) if end >= 0 and names[end] == place]:
            return numbers[nth % len(numbers)]
        raise InputError(f"No flight has ended at {quote(place)} yet.")

    def _fly(self, first: int, end: int) -> None:
        began, count = time.perf_counter(), end - first
        cores = min(self._cores, count) if first else 1
        batches = [
            range(*e) for e in pairwise(first + count * k // cores for k in range(cores + 1))
        ]
        for outcomes, _, visits in run_batches(
            partial(fly_batch, self._experiment), batches, cores
        ):
            self._outcomes.append(outcomes)
            self._visits.append(visits)
        a_second = count / (time.perf_counter() - began)
        self._round = max(round(a_second * _ROUND_SECONDS), 2 * cores)


class GameSample:
    """The games of `stops --games`. It keeps what it has played."""

    def __init__(self, board: Board, seed: int, jobs: int | None) -> None:
        self._board, self._seed, self._cores = board, seed, jobs or joblib.cpu_count()
        self._seats, self._lock = seats_for(board, "greedy", None), Lock()
        self._tallies: list[Tally] = []

    @property
    def flown(self) -> int:
        return len(self._tallies)

    def further(self, most: int, which: FlightsOfGames) -> GameStops:
        """Plays another round, up to ``most`` games."""
        with self._lock:
            due = range(self.flown, most)[: _GAMES_FOR_A_CORE * self._cores]
            work = partial(play_batch, referee_for(self._board), self._seats, self._seed)
            for tallies in run_batches(work, [range(k, k + 1) for k in due], self._cores):
                self._tallies += tallies
        bots = tuple(seat.name for seat in self._seats)
        stops = stops_in(self._board, self._seed, bots, self._tallies[:most])
        return stops if which == "all" else stops.launches if which == "launches" else stops.opened

    def flight_to(self, place: str, nth: int, which: FlightsOfGames) -> tuple[Game, int]:
        """A game and the step in it at which a flight ended there, as for `Sample`."""
        stops = self.further(self.flown or 1, which)
        if not len(ends := stops._ends[stops._ended(place)]):
            raise InputError(f"No flight has ended at {quote(place)} yet.")
        tally = self._tallies[stops._sample_of()[stops._ended(place)][nth % len(ends)]]
        flight = np.frombuffer(tally.ends, ENDING).tolist().index(ends[nth % len(ends)].tolist())
        game = play(self._board, tally.players, colors=tally.colors, seed=tally.seed)
        return game, [k for k, a in enumerate(game.actions) if isinstance(a, Landing)][flight]


class SampleRun:
    """A sample on its way to ``most`` flights or games. ``stops`` are those that are known."""

    def __init__(self, sample: Sample | GameSample, most: int, *which: FlightsOfGames) -> None:
        self._further: Callable[[int], Stops] = lambda count: sample.further(count, *which)
        self._most = most
        self.stops = self._further(min(sample.flown, most)) if sample.flown else None

    @property
    def is_whole(self) -> bool:
        return self.stops is not None and self.stops._samples == self._most

    def go_on(self) -> None:
        self.stops = self._further(self._most)
