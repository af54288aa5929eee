"""A library of flights that were really flown, from which a search draws its many games.

Each start has a fixed set of numbered throws, and a throw is first flown alone. If it comes to a
ramp that holds marbles, it is flown again with so many marbles there, and so on down the board.
Such flights are costly, and there are many ways to fill the ramps. So of the throws that take the
same route when alone, only the first few are flown among marbles, and stand in for the others.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple

from murmel_sim.board.board import Board
from murmel_sim.common.files.problems import InputError
from murmel_sim.game.actions import Landing, Launch
from murmel_sim.game.chance import flown_landing, motions_from, on_earth, outcome_of
from murmel_sim.game.copies import changed
from murmel_sim.game.like_boards import first_like
from murmel_sim.game.state import GameState
from murmel_sim.physics.game_flight import Rest, fly_from
from murmel_sim.physics.placing import centre_at, spots
from murmel_sim.physics.record.events import CarriedOver, Event, Pushed, Tapped

THROWS = 64  # from a ramp
_EARTH_FACTOR = 6  # Launches differ most from each other, and decide most about the colours.
_THROWS_PER_STAND_IN = 16
# mm. From the very middle, a level plunger would always send a marble against the tip of a fork.
_OFF_CENTRE = (-0.75, 0.25, -0.25, 0.75)
_MOST_FLIGHTS = 60_000

_Queues = tuple[tuple[str, int], ...]  # ramps, and the number of marbles in and behind each


class _Flight(NamedTuple):
    """The marbles of ``landing`` count from 0, in the order of the queues that it was flown among.

    ``ramps`` are those that any marble came to, from the top down.
    """

    landing: Landing
    ramps: tuple[str, ...]


class FlightLibrary:
    """Flights are flown when first asked for. Each is the same whoever asks, and whenever."""

    def __init__(self, board: Board, throws: int) -> None:
        self._board, self._throws = board, throws
        self._flight = lru_cache(maxsize=_MOST_FLIGHTS)(self._fly)
        self._queue = lru_cache(maxsize=None)(self._settle)
        self._stand_in = lru_cache(maxsize=None)(self._find_stand_in)

    def landing(self, state: GameState, rng: Random) -> Landing:
        """Draw the end of the flight that is under way. ``state`` may be on a board like this."""
        start = state.flying
        assert start
        if state.board.levers:  # They remember earlier flights, so hardly a position comes twice.
            return flown_landing(state, rng)
        lying = defaultdict(list)
        for marble in sorted(state._lying, key=lambda m: (m.state != "seated", -m.y)):
            lying[marble.place].append(marble.number)
        queues: _Queues = ()
        if isinstance(start, Launch):
            origin, numbers = start.lane, [state.marble_of(start).number]
            throw = int(rng.random() * _EARTH_FACTOR * self._throws)
        else:
            origin, numbers = start.ramp, lying.pop(start.ramp)
            throw, queues = int(rng.random() * self._throws), ((origin, len(numbers)),)
        while flight := self._flight(
            origin, self._stand_in(origin, throw) if len(numbers) > 1 else throw, queues
        ):
            if not (ramp := next(filter(lying.__contains__, flight.ramps), None)):
                return _renumbered(flight.landing, numbers)
            queues += ((ramp, len(lying[ramp])),)
            numbers += lying.pop(ramp)
        # With a new throw, those that lead here would count for too little.
        return flown_landing(state, _hand(origin, throw))

    def _find_stand_in(self, origin: str, throw: int) -> int:
        """Return one of the first few throws that take the same route as this one when alone."""

        def route(number: int) -> object:
            flight = self._flight(origin, number, ((origin, 1),) * (origin in self._board.ramps))
            return flight and flight.ramps

        alike = (number for number in range(throw + 1) if route(number) == route(throw))
        first = list(islice(alike, -(-self._throws // _THROWS_PER_STAND_IN)))
        return throw if throw in first else first[throw % len(first)]

    def _fly(self, origin: str, throw: int, queues: _Queues) -> _Flight | None:
        """Return None if a ramp cannot hold its queue."""
        board = self._board
        marbles = [on_earth(board, origin, 0)] if origin in board.earth else []
        for ramp, length in queues:
            if not (queue := self._queue(ramp, length, _OFF_CENTRE[throw % len(_OFF_CENTRE)])):
                return None
            marbles += [changed(rest, marble=len(marbles) + k) for k, rest in enumerate(queue)]
        motions = list(motions_from(board, marbles, {}, origin, _hand(origin, throw), frames=False))
        ends, events, duration = outcome_of(motions)
        moved = tuple(rest for rest in ends if rest not in marbles[1:])
        passed = (event.place for event in events if isinstance(event, CarriedOver))
        met = {*passed, *(rest.place for rest in moved)}
        ramps = sorted(filter(met.__contains__, board.ramps), key=lambda r: board.ramps[r].at.y)
        # A game's figures need no other events. joblib restarts a worker that grows by 300 MB.
        counted = tuple(event for event in events if isinstance(event, Pushed | Tapped))
        return _Flight(Landing(moved, counted, duration), tuple(ramps))

    def _settle(self, ramp: str, length: int, aside: float) -> Sequence[Rest]:
        """Let so many marbles come to rest at the ramp, the seated one first; none if any goes."""
        try:
            points = spots(self._board, [ramp] * length)
        except InputError:
            return ()
        if length == 1:
            x, y = self._board.ramps[ramp].at.xy
            points = [(x + aside, (y + points[0][1]) / 2)]
        loose = [Rest(k, "moving", None, *centre_at(self._board, p)) for k, p in enumerate(points)]
        rests = fly_from(self._board, loose, None, seed=0, frames=False).marbles
        queue = sorted(rests, key=lambda rest: (rest.state != "seated", -rest.y))
        return queue if queue[0].state == "seated" and all(m.place == ramp for m in queue) else ()


def library_of(board: Board, throws: int = THROWS) -> FlightLibrary:
    """Return the library that this process keeps for the board and all like it."""
    return _library(first_like(board), throws)


_library = lru_cache(maxsize=2)(FlightLibrary)


def _hand(origin: str, throw: int) -> Random:
    return Random(f"library/{origin}/{throw}")


def _renumbered(landing: Landing, numbers: Sequence[int]) -> Landing:
    return changed(
        landing,
        marbles=tuple([changed(rest, marble=numbers[rest.marble]) for rest in landing.marbles]),
        events=tuple([_renumbered_event(event, numbers) for event in landing.events]),
    )


def _renumbered_event(event: Event, numbers: Sequence[int]) -> Event:
    marble = numbers[event.marble]
    if isinstance(event, Pushed):
        return changed(event, marble=marble, by=numbers[event.by])
    assert isinstance(event, Tapped)
    return changed(event, marble=marble, marbles=tuple(numbers[k] for k in event.marbles))
