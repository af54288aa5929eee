"""Put the launched marble and the resting ones on the board, and let them settle."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import shapely

from murmel_sim.board.geometry import has_room, seat_of
from murmel_sim.board.layout import Layout, by_name, places, primitives
from murmel_sim.board.names import name_key, spellings
from murmel_sim.board.primitives import Launcher, Pad, Pocket, Rotor, Route, ScoringArea
from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.board.values import XY
from murmel_sim.common.files.arguments import expect, whole_number
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, quote, unknown
from murmel_sim.physics.experiment import Experiment, settle
from murmel_sim.physics.model.board_arrays import arrays_of
from murmel_sim.physics.model.state import MOVING, SEATED, UNLAUNCHED
from murmel_sim.physics.solver.buffers import MAX_POUR, new_balls
from murmel_sim.physics.solver.loop import LONGEST_FLIGHT

Resting = str | Sequence[float]

EVERY = 0.25  # seconds between the marbles of a pour, by default

_LONGEST_INTERVAL = 30.0
_QUEUE_GAP = 0.05
_SEARCH_STEP = 0.5
_OVERLAP_GRACE = 0.02


def plan_flights(
    board: Layout,
    start: str | None,
    resting: Iterable[Resting] | None,
    seed: int,
    journey: bool = False,
    duration: float = math.inf,
    marbles: int = 1,
    every: float = EVERY,
) -> Experiment:
    """Raises InputError if a place is unknown, or a marble has no room."""
    expect(board, Layout, "a board from load_board()")
    arrays, wanted = arrays_of(board), resting_list(resting)
    pads = by_name(board, Pad)
    pour, every = whole_number("marbles", marbles, 1, MAX_POUR), _interval(every)
    if len(wanted) >= MAX_MARBLES:
        raise InputError(
            f"{len(wanted)} resting marbles and the launched one are more than the "
            f"limit of {MAX_MARBLES} marbles"
        )
    starts = list(pads) if start is None else [start_name(board, start)]
    if pour > 1 and journey:
        raise InputError("marbles: a journey follows one marble, so it cannot be a pour")
    if pour > 1 and starts[0] not in pads:
        raise InputError(f"start: a pour begins on Earth, and {starts[0]} is a ramp")
    angles: dict[str, float] = {}
    if starts[0] not in pads:
        balls, angles = settled(board, spots(board, [starts[0], *wanted]))
        if (balls[0].state, arrays.name_of(balls[0].place)) != (SEATED, starts[0]):
            raise InputError(
                f"start: no marble stays seated in {starts[0]}, so none can start there"
            )
    else:
        balls = new_balls(pour + len(wanted))
        balls.z[:pour], balls.state[1:pour] = board.marble.diameter / 2, UNLAUNCHED
        if wanted:
            balls[pour:], angles = settled(board, spots(board, wanted))
        others = list(zip(balls.x[pour:], balls.y[pour:], strict=True))
        for name in starts:
            if not _is_clear(board, seat_of(board, name)[:2], others):
                raise InputError(f"resting: a marble lies in the way of the launch at {name}")
    numbers = tuple(arrays.numbers[name] for name in starts)
    return Experiment(
        arrays, balls, numbers, seed, bool(journey), duration, pour=pour, every=every, angles=angles
    )


def _interval(every: float) -> float:
    with suppress(ValueError):
        if 0 <= (seconds := parse_number(every)) <= _LONGEST_INTERVAL:
            return seconds
    raise InputError(f"every must be from 0 to {_LONGEST_INTERVAL:g} seconds, not {quote(every)}")


def resting_list(resting: Iterable[Resting] | None) -> list[Resting]:
    if resting is None or isinstance(resting, str):
        return [] if resting is None else [resting]
    expect(resting, Iterable, "a list of places and points for the resting marbles")
    return list(resting)


def places_of_rest(board: Layout, resting: Sequence[Resting]) -> list[str | None]:
    """Returns the place in or behind which each marble settles, when no other is on the board."""
    return [arrays_of(board).name_of(m.place) for m in settled(board, spots(board, resting))[0]]


def start_name(board: Layout, start: str) -> str:
    known = list(by_name(board, Launcher))
    if name := spellings(known).get(name_key(str(start))):
        return name
    if name_key(str(start)) in spellings(places(board)):
        raise InputError(f"start: {quote(start)} is neither a start on Earth nor a ramp")
    raise InputError(f"start: {unknown('place', str(start), known)}")


def spots(board: Layout, wanted: Sequence[Resting], taken: Sequence[XY] = ()) -> list[XY]:
    """Marbles that are given the same place queue up behind the first."""
    where = places(board)
    targets = [place_or_point(where, item) for item in wanted]
    found = dict(enumerate(taken, start=len(targets)))
    # Fixed points and the heads of queues choose first.
    for index in sorted(range(len(targets)), key=lambda i: targets[i] in targets[:i]):
        target = targets[index]
        if isinstance(target, str):
            free = (
                spot
                for spot in _candidates(board, target, where[target])
                if _is_clear(board, spot, found.values(), _QUEUE_GAP) and _has_room(board, spot)
            )
            if (spot := next(free, None)) is None:
                raise InputError(f"there is no room for another marble at or behind {target}")
            found[index] = spot
            continue
        label = f"resting: a marble at {target[0]:g},{target[1]:g}"
        if not _has_room(board, target):
            raise InputError(f"{label} would be off the lanes, or inside an obstacle")
        if not _is_clear(board, target, found.values()):
            raise InputError(f"{label} would overlap another marble")
        found[index] = target
    return [found[index] for index in range(len(targets))]


def place_or_point(where: Mapping[str, XY], item: Any) -> str | XY:
    if isinstance(item, str):
        if name := spellings(where).get(name_key(item)):
            return name
        if "," not in item:
            raise InputError(f"resting: {unknown('place', item, where)}")
    try:
        x, y = item.strip("[]() ").split(",") if isinstance(item, str) else item
        return (parse_number(x, "mm"), parse_number(y, "mm"))
    except (TypeError, ValueError):
        message = f"resting: {quote(item)} is neither one place nor a point X,Y"
        raise InputError(message) from None


def _candidates(board: Layout, place: str, at: XY) -> Iterator[XY]:
    """The lowest spot of a place, then spots ever further up the lanes that lead to it."""
    lowest = at
    if place in by_name(board, Pocket):
        lowest = seat_of(board, place)[:2]
    elif area := by_name(board, ScoringArea).get(place):
        lowest = area.point(area.length - board.marble.diameter / 2)
    yield lowest
    lines = [route.points for route in primitives(board, Route) if at in route.points]
    for upstream in [line[line.index(at) :: -1] for line in lines] or [(at,)]:
        path = shapely.LineString([lowest, *upstream])
        distances = np.arange(0, path.length, _SEARCH_STEP)
        points = shapely.get_coordinates(shapely.line_interpolate_point(path, distances))
        yield from map(tuple, points)


def _has_room(board: Layout, spot: XY) -> bool:
    arms = (rotor.shape_at(rotor.angle) for rotor in primitives(board, Rotor))
    least = board.marble.diameter / 2 - _OVERLAP_GRACE
    return has_room(board, spot) and all(arm.distance(shapely.Point(spot)) >= least for arm in arms)


def _is_clear(board: Layout, spot: XY, others: Iterable[XY], gap: float = -_OVERLAP_GRACE) -> bool:
    least = board.marble.diameter + gap
    return all(
        math.dist(centre_at(board, spot), centre_at(board, other)) >= least
        for other in others
        if math.dist(spot, other) < least
    )


def settled(board: Layout, points: Sequence[XY]) -> tuple[Any, dict[str, float]]:
    """Marbles that were let go at these points, and the angles at which they leave the levers."""
    marbles = new_balls(len(points))
    for marble, spot in zip(marbles, points, strict=True):
        marble.x, marble.y, marble.z = centre_at(board, spot)
    marbles, angles = settle(arrays_of(board), marbles)
    if MOVING in marbles.state:
        raise InputError(
            f"resting: the marbles are still rolling after {LONGEST_FLIGHT:g} s; "
            "raise floor.rolling_resistance or floor.friction, or put them in ramps"
        )
    return marbles, angles


def centre_at(board: Layout, spot: XY) -> tuple[float, float, float]:
    for pocket in primitives(board, Pocket):
        if math.dist(spot, pocket.at) < pocket.mouth:
            return (*spot, pocket.height_at(spot, board.marble.diameter))
    return (*spot, board.marble.diameter / 2)
