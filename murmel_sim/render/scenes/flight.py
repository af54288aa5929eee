"""A flight as a scene."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Rotor
from murmel_sim.board.values import XY
from murmel_sim.common.drawing.keyframes import keyframes
from murmel_sim.common.drawing.scene import CROWD, Caption, ContactMark, GamePiece, Scene
from murmel_sim.common.drawing.swivel import Swivel
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import shortened
from murmel_sim.physics.flight import Flight
from murmel_sim.physics.record import events
from murmel_sim.physics.record.encounters import Encounter
from murmel_sim.render import palette
from murmel_sim.render.board.drawing import backdrop_of
from murmel_sim.render.board.levers import swivel_of
from murmel_sim.render.board.plungers import risers_of
from murmel_sim.render.scenes.effects import effects_of
from murmel_sim.render.scenes.marbles import simulated_motion, track_of
from murmel_sim.render.scenes.props import props_of
from murmel_sim.render.scenes.readouts import bin_counts, bits
from murmel_sim.render.wording import flight_title

_TOLERANCE, _CROWD_TOLERANCE = 0.02, 0.15  # mm by which thinned paths may stray
_SPEED_TOLERANCE = 5.0  # mm/s, for a path that may stray by the first of those
_MOST_MARKS = 3000
_LONGEST_CAPTION = 300  # A tap may name hundreds of marbles.


def flight_scene(flight: Flight) -> Scene:
    pieces, told = pieces_of(flight), list(_told(flight, _entrances(flight)))
    # A crowd's scores are counted in the bins instead.
    marked = [e for e in told if len(pieces) <= CROWD or not isinstance(e, events.Scored)]

    def where(marble: int, time: float) -> XY:
        return pieces[marble].at(time)[:2]

    return Scene(
        subtitle=flight_title(flight),
        duration=flight.duration,
        boards=[(0.0, backdrop_of(flight.board, levers=False))],
        pieces=list(pieces.values()),
        effects=[fx for event in marked for fx in effects_of(event, flight.board, where)],
        captions=sorted(_captions(flight, told), key=lambda caption: caption.time),
        marks=list(_marks(flight, list(pieces))),
        swivels=list(swivels_of(flight)),
        props=list(props_of(flight.shapes, flight.times)),
        readouts=[*(bin_counts(flight) if len(_entrances(flight)) > 1 else ()), *bits(flight)],
        risers=list(risers_of(flight)),
    )


def pieces_of(flight: Flight) -> dict[int, GamePiece]:
    """The marbles by their numbers, without those that were never launched."""
    entrances, pieces = _entrances(flight), {}
    tolerance = _CROWD_TOLERANCE if len(entrances) > CROWD else _TOLERANCE
    for number, marble in enumerate(flight.marbles):
        if marble.state == "unlaunched":
            continue
        frames = [each[:, number] for each in (flight.positions, flight.velocities, flight.spins)]
        motion = simulated_motion(flight.times, *frames)
        speeds = motion[:, 1] * _TOLERANCE / _SPEED_TOLERANCE
        kept = keyframes(flight.times, np.c_[frames[0], speeds], tolerance)
        track = track_of(flight.board, frames[0][kept])
        # What only creeps stands still, so that players and films need not draw it again.
        for k in range(len(track) - 1, 0, -1):
            if math.dist(track[k - 1], track[k]) <= tolerance:
                track[k - 1] = track[k]
        color = palette.marble_color(is_launched=number == 0 or number in entrances)
        appears = entrances.get(number) or -1.0
        piece = GamePiece(str(number), color, flight.times[kept], track, appears=appears)
        pieces[number] = replace(piece, motion=motion[kept], leads=(0.0,) * (number == 0))
    return pieces


def swivels_of(flight: Flight) -> Iterator[Swivel]:
    for rotor in primitives(flight.board, Rotor):
        angles = flight.levers.get(rotor.name, np.full(len(flight.times), rotor.angle))
        kept = keyframes(flight.times, np.radians(angles)[:, None] * rotor.reach, _TOLERANCE)
        yield swivel_of(rotor, flight.times[kept], angles[kept])


def _captions(flight: Flight, told: Sequence[events.Event]) -> Iterator[Caption]:
    lines: list[events.Event | Encounter] = [*told]
    with suppress(InputError):  # The frames of a very long flight cannot tell.
        lines += flight.why if len(flight.marbles) <= CROWD else ()
    for each in lines:
        text, is_reason = shortened(str(each), _LONGEST_CAPTION), isinstance(each, Encounter)
        yield Caption(each.time, f"{each.time:.2f} s", text, is_reason=is_reason)


def _marks(flight: Flight, marbles: list[int]) -> Iterator[ContactMark]:
    """A crowd's would hide the board."""
    for hit in flight.contacts[:_MOST_MARKS] if len(marbles) <= CROWD else ():
        x, y, z = (np.interp(hit.time, flight.times, c) for c in flight.positions[:, hit.marble].T)
        below = (flight.board.marble.diameter / 2) ** 2 - math.dist((x, y), (hit.x, hit.y)) ** 2
        z -= math.sqrt(max(below, 0)) if hit.on in ("floor", "rim") else 0
        at = (round(hit.x, 2), round(hit.y, 2), round(float(z), 2))
        color = palette.CAUSE_COLORS[hit.on]
        yield ContactMark(round(hit.time, 4), marbles.index(hit.marble), *at, color, hit.on)


def _entrances(flight: Flight) -> dict[int, float]:
    """When each launched marble came onto the board. A journey also opens resting ones' ramps."""
    launches = [event for event in flight.events if isinstance(event, events.Launched)]
    ramps = set(flight.board.ramps) - {event.place for event in launches[:1]}
    return {e.marble: e.time for e in reversed(launches) if e.place not in ramps}


def _told(flight: Flight, entrances: Mapping[int, float]) -> Iterator[events.Event]:
    """A pour has too many hits to tell. Of a crowd, only how each marble ends is told."""
    untold: tuple[type, ...] = (events.Hit,) if len(entrances) > 1 else ()
    if len(entrances) > CROWD:
        untold += (events.Launched, events.CarriedOver, events.Pushed)
    return (e for k, e in enumerate(flight.events) if k == 0 or not isinstance(e, untold))
