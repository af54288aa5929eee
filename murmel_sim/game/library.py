"""A library of flights that were really flown, from which a search draws its many games.

Each start has a fixed set of numbered throws. A throw is first flown alone. If it comes within
reach of marbles that lie on the board, the same throw is flown with those as well, and so on
until it reaches no more. The others would have slept through it, so they are no part of its key.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from murmel_sim.board.board import Board
from murmel_sim.board.layout import places
from murmel_sim.game.actions import Landing, Launch
from murmel_sim.game.chance import flown_landing, motions_from, on_earth, outcome_of
from murmel_sim.game.copies import changed
from murmel_sim.game.situation import Marble
from murmel_sim.game.state import GameState
from murmel_sim.game.twins import twin_of
from murmel_sim.physics.events import Event, Hit, Pushed, Tapped
from murmel_sim.physics.game_flight import Motion, Rest, fly_from
from murmel_sim.physics.placing import centre_at
from murmel_sim.physics.rest import QUIET_DISTANCE

THROWS = 128  # from a ramp
_EARTH_FACTOR = 3  # A start on Earth is used about this many times as often as a ramp.
_CELL = 2.0  # mm
_SPOTS_IN_A_CELL = 16
_SPACING = 1.0  # mm between the points of a path that are looked at
_NEAR = 4  # diameters
_MOST_FLIGHTS = 100_000  # about 200 MB


class _Cell(NamedTuple):
    """Roughly where a marble lies: in which square of a grid that is centred on its place."""

    place: str
    state: str
    column: int
    row: int


class _Flight(NamedTuple):
    """The marbles of ``landing`` count from 0, in the order of the key.

    ``clearances`` say, for the places that it came near, how far from their centres a marble may
    lie and still be out of its reach.
    """

    landing: Landing
    clearances: Mapping[str, float]


class FlightLibrary:
    """Flights are flown when first asked for. Each is the same whoever asks, and whenever."""

    def __init__(self, board: Board, throws: int) -> None:
        self._board, self._throws = board, throws
        self._centres = places(board)
        self._far = _NEAR * board.marble.diameter
        self._flight = lru_cache(maxsize=_MOST_FLIGHTS)(self._fly)
        self._at_rest = lru_cache(maxsize=_MOST_FLIGHTS)(self._settle)

    def landing(self, state: GameState, rng: Random) -> Landing:
        """Draw the end of the flight that is under way. ``state`` may be on a twin of the board."""
        start = state.flying
        assert start
        if state.board.levers:  # They remember earlier flights, so hardly a position comes twice.
            return flown_landing(state, rng)
        if isinstance(start, Launch):
            origin, throws = start.lane, _EARTH_FACTOR * self._throws
            launched = [state.marble_of(start).number]
        else:
            origin, throws, launched = start.ramp, self._throws, []
        throw = int(rng.random() * throws)

        key: tuple[_Cell, ...] = ()
        numbers, others, reached = launched, state._lying, set() if launched else {origin}
        while True:
            if reached:
                joining = sorted([(self._cell(m), m.number) for m in others if m.place in reached])
                key += tuple([cell for cell, _ in joining])
                numbers += [number for _, number in joining]
                others = [marble for marble in others if marble.place not in reached]
            if not (flight := self._flight(origin, throw, key)):
                # With a new throw, those that lead here would count for too little.
                return flown_landing(state, _hand(origin, throw))
            if not (reached := self._places_reached(flight, others)):
                return _renumbered(flight.landing, numbers)

    def _cell(self, marble: Marble) -> _Cell:
        assert marble.place
        x, y = self._centres[marble.place]
        column, row = round((marble.x - x) / _CELL), round((marble.y - y) / _CELL)
        return _Cell(marble.place, marble.state, column, row)

    def _places_reached(self, flight: _Flight, marbles: Sequence[Marble]) -> set[str]:
        centres, clearances = self._centres, flight.clearances
        return {
            place
            for m in marbles
            if (place := m.place)
            and math.dist(centres[place], (m.x, m.y)) >= clearances.get(place, self._far)
        }

    def _fly(self, origin: str, throw: int, key: tuple[_Cell, ...]) -> _Flight | None:
        """None if marbles do not stay where the key has them."""
        board, is_launch = self._board, origin in self._board.earth
        marbles = [on_earth(board, origin, 0)] if is_launch else []
        for _, cells in groupby(key, lambda cell: cell.place):
            if not (group := self._at_rest(tuple(cells), throw % _SPOTS_IN_A_CELL)):
                return None
            marbles += [changed(rest, marble=len(marbles) + rest.marble) for rest in group]
        motions = list(motions_from(board, marbles, {}, origin, _hand(origin, throw), frames=True))
        ends, events, duration = outcome_of(motions)
        moved = tuple(rest for rest in ends if rest not in marbles[1:])
        return _Flight(Landing(moved, events, duration), self._clearances(motions))

    def _settle(self, cells: tuple[_Cell, ...], spot: int) -> tuple[Rest, ...]:
        """Let the marbles of one place come to rest from their cells; none if they leave them.

        A lone marble is put down at one of several spots across its cell. From the very middle,
        a plunger would always send it against the tip of a fork.
        """
        x, y = self._centres[cells[0].place]
        aside = (spot + 0.5) / _SPOTS_IN_A_CELL - 0.5 if len(cells) == 1 else 0.0
        points = [(x + (cell.column + aside) * _CELL, y + cell.row * _CELL) for cell in cells]
        loose = [Rest(k, "moving", None, *centre_at(self._board, p)) for k, p in enumerate(points)]
        rests = fly_from(self._board, loose, None, seed=0, frames=False).marbles
        have_stayed = all(
            (rest.place, rest.state) == (cell.place, cell.state)
            and math.dist((rest.x, rest.y), point) < _CELL
            for rest, cell, point in zip(rests, cells, points, strict=True)
        )
        return rests if have_stayed else ()

    def _clearances(self, motions: Sequence[Motion]) -> dict[str, float]:
        centres = np.array(list(self._centres.values()))
        touching = self._board.marble.diameter + QUIET_DISTANCE
        clearances = np.full(len(centres), np.inf)
        for motion in motions:
            for path in motion.positions[..., :2].swapaxes(0, 1):
                # Between two frames, a marble is within one stride of the first.
                strides = np.hypot(*np.diff(path, axis=0).T)
                marks = np.diff(strides.cumsum() // _SPACING, prepend=0).nonzero()[0] + 1
                nearest = cdist(centres, path[np.append(marks, 0)]).min(axis=1)
                reach = touching + _SPACING + strides.max(initial=0.0)
                clearances = np.minimum(clearances, nearest - reach)
        pairs = zip(self._centres, clearances.tolist(), strict=True)
        return {place: clearance for place, clearance in pairs if clearance < self._far}


def library_of(board: Board, throws: int = THROWS) -> FlightLibrary:
    """Return the library that this process keeps for the board and its twins."""
    return _library(twin_of(board), throws)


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
    if isinstance(event, Hit):
        return changed(event, marble=marble, other=numbers[event.other])
    if isinstance(event, Pushed):
        return changed(event, marble=marble, by=numbers[event.by])
    if isinstance(event, Tapped):
        return changed(event, marble=marble, marbles=tuple(numbers[k] for k in event.marbles))
    return changed(event, marble=marble)
