"""What pymunk is told about a board, as plain values that can be compared and pickled."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from murmel_sim.board.centre_line import GENTLE_TURN
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, gravity, primitives
from murmel_sim.board.primitives import Barrier, Post, Rotor, Upright
from murmel_sim.board.values import XY
from murmel_sim.common.files.yaml_document import dotted

_ON_OUTLINE = 1e-4  # mm
_MOST_BULGE = 0.25  # mm between a straight piece and its arc
_LIKE_LENGTH = 0.3


class Surface(NamedTuple):
    """The part that a shape belongs to, and its material against a marble."""

    path: str
    bounce: float
    friction: float


class WallPiece(NamedTuple):
    """A straight piece of wall between its two neighbours. The floor is on its left."""

    before: XY
    start: XY
    end: XY
    after: XY
    surface: Surface
    curve: tuple[float, float, float]  # centre and radius of the arc that it stands for, or zeros

    @property
    def turn(self) -> float:
        """The radians by which the wall turns towards the floor at ``start``."""
        before, start, end = (complex(*point) for point in self[:3])
        return cmath.phase((end - start) / (start - before))


class Tip(NamedTuple):
    """A rounded corner of the wood, as a whole disc."""

    at: XY
    radius: float
    surface: Surface


@dataclass(frozen=True)
class Plane:
    pieces: tuple[WallPiece, ...]
    tips: tuple[Tip, ...]
    posts: tuple[tuple[Post, Surface], ...]
    rotors: tuple[tuple[Rotor, Surface], ...]
    radius: float  # of a marble
    mass: float
    gravity: XY


def plane_of(board: Layout) -> Plane:
    return Plane(
        pieces=tuple(_pieces(board)),
        tips=tuple(Tip(at, board.edges.tip, _lanes(board)) for at in geometry_of(board).tips),
        posts=tuple((post, _surface(board, post)) for post in primitives(board, Post)),
        rotors=tuple((rotor, _surface(board, rotor)) for rotor in primitives(board, Rotor)),
        radius=board.marble.diameter / 2,
        mass=board.marble.mass,
        gravity=gravity(board)[:2],
    )


def _lanes(board: Layout) -> Surface:
    return Surface("floor", board.wall.bounce, board.wall.friction)


def _surface(board: Layout, upright: Upright) -> Surface:
    return Surface(
        dotted(upright.path),
        board.wall.bounce if upright.bounce is None else upright.bounce,
        board.wall.friction if upright.friction is None else upright.friction,
    )


def _pieces(board: Layout) -> Iterator[WallPiece]:
    geometry, barriers = geometry_of(board), primitives(board, Barrier)
    lanes, tips = _lanes(board), shapely.STRtree([shapely.Point(at) for at in geometry.tips])
    tree = shapely.STRtree([barrier.shape for barrier in barriers])
    for outline in geometry.outlines:
        ring = _with_chords(outline, tips, board.edges.tip)
        middles = shapely.points((np.roll(ring, -1, axis=0) + ring) / 2)
        owners = dict(tree.query(middles, "dwithin", _ON_OUTLINE).T.tolist())
        for k, curve in enumerate(_curves(ring)):
            before, start, end, after = (ring[(k + i) % len(ring)] for i in (-1, 0, 1, 2))
            surface = _surface(board, barriers[owners[k]]) if k in owners else lanes
            yield WallPiece(before, start, end, after, surface, curve)


def _with_chords(ring: tuple[XY, ...], tips: shapely.STRtree, radius: float) -> tuple[XY, ...]:
    """Cut across each tip's arc. A marble would touch dozens of its tiny pieces at once."""
    on_tip = np.full(len(ring), -1)
    points, centres = tips.query(shapely.points(ring), "dwithin", radius + _ON_OUTLINE)
    on_tip[points] = centres
    is_inner = (on_tip >= 0) & (on_tip == np.roll(on_tip, 1)) & (on_tip == np.roll(on_tip, -1))
    return ring if is_inner.all() else tuple(compress(ring, ~is_inner))


def _curves(ring: tuple[XY, ...]) -> Iterator[tuple[float, float, float]]:
    """Three or more pieces of like length that turn gently towards the floor stand for an arc."""
    starts = np.array(ring) @ (1, 1j)
    sides = np.roll(starts, -1) - starts
    lengths, turns = abs(sides), np.angle(sides / np.roll(sides, 1))  # at each piece's start
    is_alike = abs(lengths - np.roll(lengths, 1)) < _LIKE_LENGTH * lengths
    is_seam = is_alike & (turns > 0) & (turns < GENTLE_TURN)
    is_seam &= np.roll(is_seam, 1) | np.roll(is_seam, -1)
    # Where an arc begins or ends, only the seam on its other side tells its radius.
    bends = np.maximum(is_seam * turns, np.roll(is_seam * turns, -1))
    for start, side, length, bend in zip(starts, sides, lengths, bends, strict=True):
        if 0 < length * bend / 8 <= _MOST_BULGE:
            centre = start + side / 2 * (1 + 1j / math.tan(bend / 2))
            yield (centre.real, centre.imag, length / 2 / math.sin(bend / 2))
        else:
            yield (0.0, 0.0, 0.0)
