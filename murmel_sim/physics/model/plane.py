"""All that stands upright on a board: pieces of wall, rounded tips, pegs and levers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from murmel_sim.board.centre_line import GENTLE_TURN
from murmel_sim.board.geometry import Geometry, geometry_of
from murmel_sim.board.layout import Layout, gravity, primitives
from murmel_sim.board.primitives import Barrier, Post, Rotor, Upright
from murmel_sim.board.values import XY
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.physics.jit.kernel import plain_records, records
from murmel_sim.physics.model.state import ObstacleRow

_ON_OUTLINE = 1e-4  # mm
_MOST_BULGE = 0.25  # mm between a straight piece and its arc
_LIKE_LENGTH = 0.3
_HINGE_PLAY = 0.2  # mm


class Surface(NamedTuple):
    """A wall, tip, peg or lever, the part that it belongs to, and its material against a marble."""

    kind: str
    path: str
    bounce: float
    friction: float


@dataclass(frozen=True, eq=False)
class Plane:
    """``obstacles`` has the pieces of wall, with the floor on their left, and then the discs.

    Each has the one of the ``surfaces`` that its row names. A lever's disc is all it can sweep.
    """

    obstacles: Any
    surfaces: tuple[Surface, ...]
    rotors: tuple[tuple[Rotor, Surface], ...]
    radius: float  # of a marble
    mass: float
    gravity: XY


def plane_of(board: Layout) -> Plane:
    geometry, barriers = geometry_of(board), primitives(board, Barrier)
    posts = [(post, _surface(board, "peg", post)) for post in primitives(board, Post)]
    rotors = tuple((rotor, _surface(board, "lever", rotor)) for rotor in primitives(board, Rotor))
    lanes = Surface("wall", "floor", board.wall.bounce, board.wall.friction)
    discs = [(at, board.edges.tip, lanes._replace(kind="tip")) for at in geometry.tips]
    discs += [(post.at, post.radius, surface) for post, surface in posts]
    discs += [(rotor.at, rotor.reach + _HINGE_PLAY, surface) for rotor, surface in rotors]
    surfaces = [lanes, *(_surface(board, "wall", barrier) for barrier in barriers)]

    pieces = _pieces(geometry, board.edges.tip)
    obstacles = records(ObstacleRow, len(pieces) + len(discs))
    obstacles[: len(pieces)], round_ones = pieces, obstacles[len(pieces) :]
    if barriers:
        middles = shapely.points(pieces["x"] + pieces["dx"] / 2, pieces["y"] + pieces["dy"] / 2)
        tree = shapely.STRtree([barrier.shape for barrier in barriers])
        piece, barrier = tree.query(middles, "dwithin", _ON_OUTLINE)
        obstacles.surface[piece] = 1 + barrier
    rows = np.reshape([(*at, radius) for at, radius, _ in discs], (-1, 3))
    round_ones.x, round_ones.y, round_ones.radius = rows.T
    round_ones.surface = len(surfaces) + np.arange(len(discs))
    surfaces += [surface for _, _, surface in discs]
    materials = np.array([(surface.bounce, surface.friction) for surface in surfaces])
    obstacles.bounce, obstacles.friction = materials[obstacles.surface].T
    marble = board.marble
    return Plane(
        obstacles, tuple(surfaces), rotors, marble.diameter / 2, marble.mass, gravity(board)[:2]
    )


def _surface(board: Layout, kind: str, upright: Upright) -> Surface:
    return Surface(
        kind,
        dotted(upright.path),
        board.wall.bounce if upright.bounce is None else upright.bounce,
        board.wall.friction if upright.friction is None else upright.friction,
    )


@lru_cache(maxsize=8)
def _pieces(geometry: Geometry, tip: float) -> Any:
    """Without their materials, so that boards which differ only in those share them."""
    return np.concatenate([_pieces_along(ring) for ring in _with_chords(geometry, tip)])


def _with_chords(geometry: Geometry, radius: float) -> Iterator[Any]:
    """Each outline, cut across its tips' arcs, of which a marble would touch dozens of pieces."""
    tips = shapely.STRtree([shapely.Point(at) for at in geometry.tips])
    for ring in map(np.array, geometry.outlines):
        on_tip = np.full(len(ring), -1)
        points, centres = tips.query(shapely.points(ring), "dwithin", radius + _ON_OUTLINE)
        on_tip[points] = centres
        is_inner = (on_tip >= 0) & (on_tip == np.roll(on_tip, 1)) & (on_tip == np.roll(on_tip, -1))
        yield (ring if is_inner.all() else ring[~is_inner]) @ (1, 1j)


def _pieces_along(starts: Any) -> Any:
    sides = np.roll(starts, -1) - starts
    before, after, (centres, radii) = -np.roll(sides, 1), np.roll(sides, -1), _curves(starts, sides)
    points = {"": starts, "d": sides, "before_": before, "after_": after, "curve_": centres}
    return plain_records(
        ObstacleRow,
        len(starts),
        **{f"{name}x": each.real for name, each in points.items()},
        **{f"{name}y": each.imag for name, each in points.items()},
        inverse_length_squared=1 / abs(sides) ** 2,
        curve_radius=radii,
    )


def _curves(starts: Any, sides: Any) -> tuple[Any, Any]:
    """Three or more pieces of like length that turn gently towards the floor stand for an arc.

    Returns the centre of each piece's arc, and its radius or else 0.
    """
    lengths, turns = abs(sides), np.angle(sides / np.roll(sides, 1))  # at each piece's start
    is_alike = abs(lengths - np.roll(lengths, 1)) < _LIKE_LENGTH * lengths
    is_seam = is_alike & (turns > 0) & (turns < GENTLE_TURN)
    is_seam &= np.roll(is_seam, 1) | np.roll(is_seam, -1)
    # Where an arc begins or ends, only the seam on its other side tells its radius.
    bends = np.maximum(is_seam * turns, np.roll(is_seam * turns, -1))
    is_arc = (bends > 0) & (lengths * bends / 8 <= _MOST_BULGE)
    halves = np.where(is_arc, bends, math.pi) / 2
    return starts + sides / 2 * (1 + 1j / np.tan(halves)), is_arc * lengths / 2 / np.sin(halves)
