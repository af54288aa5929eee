"""A flight in the player page."""

from dataclasses import asdict
from typing import Any

import numpy as np

from murmel_sim.common.player_page import in_frame, player_page
from murmel_sim.physics.flight import Flight
from murmel_sim.render import theme
from murmel_sim.render.canvas import unit_of, view_of
from murmel_sim.render.effects import TRAIL_SECONDS, effects_of
from murmel_sim.render.figures import board_axes, picture_bytes, plot_board
from murmel_sim.render.wording import flight_title

# The soft sky is the only part of the SVG that is pixels.
_SKY_DPI = 30


def flight_page(flight: Flight) -> str:
    board = flight.board
    picture = picture_bytes(plot_board(board, board_axes(board)), "svg", _SKY_DPI)
    scene = {
        "view": view_of(board),
        "unit": unit_of(board),
        "duration": round(flight.duration, 4),
        "trailSeconds": TRAIL_SECONDS,
        "pieces": [_piece(flight, number) for number in range(len(flight.marbles))],
        "effects": [asdict(effect) for effect in effects_of(flight)],
        "events": [{"time": round(event.time, 4), "text": str(event)} for event in flight.events],
    }
    return player_page(board.name, flight_title(flight), picture, scene)


def notebook_player(flight: Flight) -> str:
    return in_frame(flight_page(flight), flight_title(flight))


def _piece(flight: Flight, number: int) -> dict[str, Any]:
    """Keyframes of time, x, y and size. Frames in the middle of a standstill are left out."""
    radius = flight.board.marble.diameter / 2
    x, y, z = flight.positions[:, number].T
    # A marble looks smaller down in a pocket, and larger in a hop.
    size = radius * np.clip(1 + (z - radius) / (3 * radius), 0.5, 1.5)
    track = np.column_stack([x, y, size]).round(2)
    moved = np.diff(track, axis=0).any(axis=1)
    kept = np.append(True, moved) | np.append(moved, True)
    return {
        "label": str(number),
        "color": theme.marble_color(number),
        "times": flight.times[kept].round(4).tolist(),
        "track": track[kept].tolist(),
    }
