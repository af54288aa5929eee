"""The line along the middle of a lane: straight pieces, with an arc in each bend."""

import math
from collections.abc import Iterable
from itertools import pairwise

from murmel_sim.board.values import XY

PIECES_PER_HALF_CIRCLE = 48
GENTLE_TURN = math.radians(5.5)  # A corner that turns less may be a seam in a curve.

SAME_POINT = 1e-6


def centre_line(corners: Iterable[tuple[XY, bool]], bend_radius: float) -> tuple[list[XY], float]:
    """The line's points, and its tightest radius. A corner that is marked True stays sharp."""
    points: list[XY] = []
    is_bend: list[bool] = []
    for point, is_sharp in corners:
        if points and math.dist(points[-1], point) < SAME_POINT:
            is_bend[-1] &= not is_sharp
        else:
            points.append(point)
            is_bend.append(not is_sharp)

    last = len(points) - 1
    turns = [
        _turn(*points[i - 1 : i + 2]) if is_bend[i] and 0 < i < last else 0.0
        for i in range(len(points))
    ]
    # An arc takes this much of the straight on either side, per mm of radius.
    takes = [math.tan(abs(turn) / 2) for turn in turns]
    fitting = [
        math.dist(*ends) / sum(take) if any(take) else math.inf
        for ends, take in zip(pairwise(points), pairwise(takes), strict=True)
    ]
    line, tightest = [], bend_radius
    for i, point in enumerate(points):
        if abs(turns[i]) < 1e-9 or bend_radius == 0:
            line.append(point)
            continue
        radius = min(bend_radius, fitting[i - 1], fitting[i])
        tightest = min(tightest, radius)
        line += _arc(points[i - 1], point, turns[i], radius)
    distinct = [line[0], *(b for a, b in pairwise(line) if math.dist(a, b) >= SAME_POINT)]
    return distinct, tightest


def _direction(a: XY, b: XY) -> float:
    return math.atan2(b[1] - a[1], b[0] - a[0])


def _turn(before: XY, corner: XY, after: XY) -> float:
    return math.remainder(_direction(corner, after) - _direction(before, corner), math.tau)


def _arc(before: XY, corner: XY, turn: float, radius: float) -> list[XY]:
    entry = _direction(before, corner)
    back = radius * math.tan(abs(turn) / 2)
    x, y = corner[0] - back * math.cos(entry), corner[1] - back * math.sin(entry)
    side = math.copysign(radius, turn)
    pieces = max(1, math.ceil(abs(turn) / math.pi * PIECES_PER_HALF_CIRCLE - 1e-9))
    return [
        (
            x + side * (math.sin(angle) - math.sin(entry)),
            y - side * (math.cos(angle) - math.cos(entry)),
        )
        for angle in (entry + turn * k / pieces for k in range(pieces + 1))
    ]
