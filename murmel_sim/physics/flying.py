"""Fly one flight, and record all of it."""

import math
from collections.abc import Iterable
from dataclasses import replace

from murmel_sim.board.board import Board
from murmel_sim.common.files.arguments import seed_or_new, whole_number
from murmel_sim.physics.experiment import record_flight
from murmel_sim.physics.flight import MAX_FLIGHTS, Flight, flight_from, positive_seconds
from murmel_sim.physics.placing import EVERY, Resting, plan_flights
from murmel_sim.physics.record.own_shapes import ShapeLog
from murmel_sim.physics.setups import Setup, with_setup


def fly(
    board: Board,
    *,
    start: str | None = None,
    resting: Iterable[Resting] | None = None,
    seed: int | None = None,
    flight: int = 0,
    journey: bool = False,
    duration: float | None = None,
    marbles: int = 1,
    every: float = EVERY,
    setup: Setup | None = None,
) -> Flight:
    """Launch a marble, and follow it until the board is at rest.

    ``start`` is a start on Earth or a ramp; by default, flights take Earth's starts in turn.
    ``resting`` puts other marbles at places or (x, y) points; they settle before the launch.
    ``flight`` is the number of the flight, from 0, among those of `sample_stops` with that seed.
    ``journey`` reopens each ramp until the Milky Way. ``duration`` cuts it short, in seconds.
    ``marbles`` pours up to 500, one ``every`` so many seconds, or later if its start is blocked.
    ``setup`` is called with a `World`, whose Space it may change before the launch.

    >>> from murmel_sim import load_board
    >>> flight = fly(load_board("murmel7"), start="earth2", resting=["a2"], seed=7)
    >>> flight.events[0].place, flight.before[1].state
    ('earth2', 'seated')
    """
    seed = seed_or_new(seed)
    number = whole_number("flight", flight, 0, MAX_FLIGHTS)
    seconds = math.inf if duration is None else positive_seconds("duration", duration)
    experiment = plan_flights(board, start, resting, seed, journey, seconds, marbles, every)
    experiment = with_setup(board, experiment, setup, log := ShapeLog())
    result = flight_from(board, seed, number, experiment.marbles, record_flight(experiment, number))
    return replace(result, shapes=log.shapes(result.times))
