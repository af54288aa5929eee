"""Could a flight from this position end so? Landings also come from saves, and from scripts."""

from collections.abc import Iterator
from itertools import pairwise

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Rotor
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.game.actions import Landing
from murmel_sim.game.situation import Situation
from murmel_sim.physics.game_flight import Rest
from murmel_sim.physics.model.state import STATE_NAMES
from murmel_sim.physics.record import events

_LONGEST_LANDING = 3600.0  # seconds
_MOST_DEGREES = 1e9  # A spinner's angle grows from flight to flight.


def check_landing(state: Situation, landing: Landing, started: int) -> None:
    if fault := next(_faults(state, landing, started), None):
        raise InputError(f"turn {state.turn}: the flight cannot end so; {fault}")


def _faults(state: Situation, landing: Landing, started: int) -> Iterator[str]:
    numbers = [rest.marble for rest in landing.marbles]
    if started not in numbers:
        yield f"it does not say where marble {started} ends"
    if len(set(numbers)) < len(numbers):
        yield "a marble ends twice"
    named = {*numbers, *(path.marble for path in landing.paths)}
    for event in landing.events:
        named |= {event.marble, *getattr(event, "marbles", ())}
        named |= {getattr(event, key) for key in ("other", "by") if hasattr(event, key)}
    if strangers := named - {started, *(marble.number for marble in state.on_board)}:
        yield f"marble {min(strangers)} is not on the board"
    for rest in landing.marbles:
        yield from _rest_faults(state.board, rest)

    if not 0 <= landing.duration <= _LONGEST_LANDING:
        yield f"it cannot last {landing.duration:g} s"
    for event in landing.events:
        if not 0 <= event.time <= landing.duration + 0.001:
            yield f"an event at {event.time:g} s is outside it"
        if isinstance(event, events.CarriedOver | events.Pushed) and (
            event.place not in state.board.ramps
        ):
            yield f"{quote(event.place)} is not a ramp"
    for path in landing.paths:
        times = [0, *(point[0] for point in path.points), landing.duration + 0.001]
        if not path.points or any(a > b for a, b in pairwise(times)):
            yield f"the path of marble {path.marble} is not in order of time"
    if landing.levers:
        yield from _lever_faults(state.board, landing)


def _lever_faults(board: Board, landing: Landing) -> Iterator[str]:
    rotors = by_name(board, Rotor)
    if len({swing.lever for swing in landing.levers}) < len(landing.levers):
        yield "a lever ends twice"
    for swing in landing.levers:
        if not (rotor := rotors.get(swing.lever)):
            yield f"{quote(swing.lever)} is not a lever"
            continue
        low, high = rotor.swing or (-_MOST_DEGREES, _MOST_DEGREES)
        for angle in (swing.angle, *(angle for _, angle in swing.points)):
            if not low <= angle <= high:
                yield f"{rotor.title} cannot be at {angle:g}°, outside {low:g}° to {high:g}°"
        times = [0, *(time for time, _ in swing.points), landing.duration + 0.001]
        if any(a > b for a, b in pairwise(times)):
            yield f"the angles of {rotor.title} are not in order of time"


def _rest_faults(board: Board, rest: Rest) -> Iterator[str]:
    if rest.state not in STATE_NAMES:
        yield f"a marble cannot be {quote(rest.state)}"
    fits = {
        "seated": rest.place in board.ramps,
        "scored": rest.place in board.milky_way,
        "waiting": rest.place in board.ramps or rest.place in board.milky_way,
    }
    if not fits.get(rest.state, rest.place is None):
        yield f"marble {rest.marble} cannot be {rest.state} at {quote(rest.place)}"
    left, top, right, bottom = geometry_of(board).floor.bounds
    is_on_board = left <= rest.x <= right and top <= rest.y <= bottom
    if rest.place and not (is_on_board and 0 <= rest.z <= board.marble.diameter):
        yield f"marble {rest.marble} lies off the board"
