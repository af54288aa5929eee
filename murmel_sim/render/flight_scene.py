"""A flight as a scene."""

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import Layout
from murmel_sim.board.values import XY
from murmel_sim.common.drawing.scene import Caption, Piece, Scene
from murmel_sim.physics.flight import Flight
from murmel_sim.render import palette
from murmel_sim.render.board_drawing import backdrop_of
from murmel_sim.render.effects import effects_of
from murmel_sim.render.wording import flight_title


def track_of(board: Layout, positions: NDArray[np.float64]) -> NDArray[np.float64]:
    """x, y and radius from x, y and z: a marble looks smaller in a pocket, and larger in a hop."""
    radius, (x, y, z) = board.marble.diameter / 2, positions.T
    size = radius * np.clip(1 + (z - radius) / (3 * radius), 0.5, 1.5)
    return np.column_stack([x, y, size]).round(2)


def flight_scene(flight: Flight) -> Scene:
    pieces = []
    for number in range(len(flight.marbles)):
        track = track_of(flight.board, flight.positions[:, number])
        # Frames in the middle of a standstill are left out.
        moved = np.diff(track, axis=0).any(axis=1)
        kept = np.append(True, moved) | np.append(moved, True)
        pieces.append(
            Piece(str(number), palette.marble_color(number), flight.times[kept], track[kept])
        )

    def where(marble: int, time: float) -> XY:
        return pieces[marble].at(time)[:2]

    return Scene(
        subtitle=flight_title(flight),
        duration=flight.duration,
        boards=[(0.0, backdrop_of(flight.board))],
        pieces=pieces,
        effects=[fx for event in flight.events for fx in effects_of(event, flight.board, where)],
        captions=[
            Caption(event.time, f"{event.time:.2f} s", str(event)) for event in flight.events
        ],
    )
