"""Turn a curve into the few bends and radii that a lane can have, and hold them against it."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from murmel_sim.board.centre_line import centre_line
from murmel_sim.board.validation import MAX_PARTS
from murmel_sim.workshop.circles import circle_through
from murmel_sim.workshop.drawings.shapes import TOLERANCE, Curve, Points, check_parts, line_of

LEGS_IN_A_PART = 2  # at most: a straight piece and the bend after it

_ROUNDING = 0.07  # mm, the most by which `rounded` moves a point
_LOOSER = (0.5, 2.0)  # mm, for a shaky hand
_SHORTEST_ON_AVERAGE, _FEW = 10.0, 12  # mm for each piece, where there are more than a few
_CHECKED_EVERY = 0.5  # mm
_FEWEST_IN_AN_ARC = 7  # points. Two straight pieces have fewer, and make a corner.
_LARGEST_RADIUS = 3000.0
_WIDEST_TURN = math.radians(120)  # of one bend, whose corner would otherwise lie far out


class Waypoint(NamedTuple):
    at: complex
    place: str = ""


@dataclass(frozen=True, eq=False)
class Leg:
    """A lane's steps and its one ``radius``, which stand for the line through ``drawn``."""

    steps: tuple[Waypoint, ...]
    radius: float
    drawn: Points
    tolerance: float

    def held(self) -> "Leg | None":
        """Return it with the largest radius that fits, if its line then keeps to the drawn one."""
        corners = [((step.at.real, step.at.imag), bool(step.place)) for step in self.steps]
        radius = math.floor(centre_line(corners, self.radius)[1] * 10 + 1e-6) / 10
        points = centre_line(corners, radius)[0]
        if len(points) < 2:
            return None
        lines, most = (shapely.LineString(points), line_of(self.drawn)), self.tolerance + _ROUNDING
        is_near = _keeps_to(*lines, most) and _keeps_to(*lines[::-1], most)
        return replace(self, radius=radius) if is_near else None

    def between(self, first: Waypoint, last: Waypoint) -> "Leg":
        return replace(self, steps=(first, *self.steps[1:-1], last))

    def ending_at(self, end: complex) -> "Leg":
        """Cut a straight one short."""
        kept = self.drawn[abs(self.drawn - self.drawn[-1]) > abs(end - self.drawn[-1])]
        return _through(np.array([self.drawn[0], end]), np.append(kept, end), self.tolerance)


def rounded(point: complex) -> complex:
    return complex(round(point.real, 1), round(point.imag, 1))


def legs_of(curve: Curve) -> list[Leg]:
    """Return a leg for each straight piece and each arc, and plain points where an arc strays."""
    most = max(curve.line.length / _SHORTEST_ON_AVERAGE, _FEW)
    for tolerance in (TOLERANCE, *_LOOSER):
        legs = list(islice(_fitted(curve, tolerance), LEGS_IN_A_PART * (MAX_PARTS + 1)))
        if len(legs) <= most or _changes_of_side(curve) <= most / 2:
            break
    check_parts(len(legs) // LEGS_IN_A_PART)
    held = [(leg.held() or _plain(leg)) if leg.radius else leg for leg in legs]
    return [leg for leg in held if len(set(leg.steps)) > 1] or held[:1]


def merged(legs: list[Leg]) -> list[Leg]:
    """Join legs that follow each other, where they keep to their lines as one.

    It goes by halves, as each joint has the whole of both legs held again.
    """
    if not (half := len(legs) // 2):
        return legs
    (*before, first), (second, *after) = merged(legs[:half]), merged(legs[half:])
    both = _as_one(first, second)
    return [*before, *([both] if both else [first, second]), *after]


def _keeps_to(line: shapely.LineString, other: shapely.LineString, most: float) -> bool:
    """Whether all of it is near the other, and not only its corners."""
    shapely.prepare(other)
    points = shapely.points(shapely.get_coordinates(line.segmentize(_CHECKED_EVERY)))
    return bool(shapely.dwithin(other, points, most).all())


def _corners(points: Points, tolerance: float) -> Points:
    line = line_of(points).simplify(tolerance, preserve_topology=False)
    return np.array([complex(*corner) for corner in line.coords])


def _changes_of_side(curve: Curve) -> int:
    """A shaky line turns left and right all the time, and a tight curve does not."""
    ways = np.diff(_corners(curve.points, TOLERANCE))
    return int(np.count_nonzero(np.diff((ways[1:] * ways[:-1].conj()).imag > 0)))


def _through(corners: Points, drawn: Points, tolerance: float, radius: float = 0.0) -> Leg:
    steps = tuple(Waypoint(rounded(complex(corner))) for corner in corners)
    return Leg(steps, radius, drawn, tolerance)


def _plain(leg: Leg) -> Leg:
    return _through(_corners(leg.drawn, leg.tolerance), leg.drawn, leg.tolerance)


def _as_one(first: Leg, second: Leg) -> Leg | None:
    both = Leg(
        first.steps + second.steps[1:],
        first.radius or second.radius,
        np.concatenate([first.drawn, second.drawn]),
        max(first.tolerance, second.tolerance),
    )
    if not both.radius:
        return both
    without_joint = replace(both, steps=first.steps[:-1] + second.steps[1:])
    for leg in [both] if second.steps[0].place else [without_joint, both]:
        if (held := leg.held()) and held.radius > both.radius - 0.15:
            return held
    return None


def _fitted(curve: Curve, tolerance: float) -> Iterator[Leg]:
    """Go from knot to knot where that fits, so that what was drawn straight or round stays so."""
    points, knots, start = curve.points, np.flatnonzero(curve.knots).tolist(), 0
    while start < len(points) - 1:

        def fit(end: int, straightness: float = tolerance, start: int = start) -> Leg | None:
            part = points[start : end + 1]
            if _is_straight(part, straightness):
                return _through(part[[0, -1]], part, tolerance)
            return _arc(part, tolerance)

        ahead = knots[bisect_left(knots, start + 1) :]
        if _is_a_long_straight(points, start, ahead):
            end = ahead[0]
        elif fit(ahead[0]):
            # A line that is let off lightly would run on into the arc after it.
            end = _furthest(ahead, lambda end: fit(end, tolerance / 5))
        else:
            end = bisect_left(range(ahead[0]), True, start + 2, key=lambda end: not fit(end)) - 1
        yield fit(end) or _plain(Leg((), 0.0, points[start : end + 1], tolerance))
        start = end


def _furthest(ends: list[int], fit: Callable[[int], Leg | None]) -> int:
    """The first fits. The search widens from there, so that a short leg costs little."""
    reach = 16
    while reach < len(ends) and fit(ends[reach]):
        reach *= 2
    return ends[bisect_left(ends[:reach], True, 1, key=lambda end: not fit(end)) - 1]


def _is_a_long_straight(points: Points, start: int, ahead: list[int]) -> bool:
    """Whether a straight piece comes before the short ones in which a curve was exported."""
    if len(ahead) < 2 or ahead[1] - start > 4:
        return False
    own, following = abs(np.diff(points[[start, *ahead[:2]]]))
    return bool(own > 5 * following > 0)


def _is_straight(points: Points, tolerance: float) -> bool:
    spokes, chord = points - points[0], points[-1] - points[0]
    nearest = chord * (spokes / (chord or 1)).real.clip(0, 1)
    return bool(abs(spokes - nearest).max() <= tolerance)


def _arc(points: Points, tolerance: float) -> Leg | None:
    if len(points) < _FEWEST_IN_AN_ARC:
        return None
    lengths = np.cumsum(abs(np.diff(points)))
    middle = points[lengths.searchsorted(lengths[-1] / 2)]
    circle = circle_through(complex(points[0]), complex(middle), complex(points[-1]))
    if not circle or circle[1] > _LARGEST_RADIUS:
        return None
    centre, radius = circle
    spokes = points - centre
    between = (spokes[1:] + spokes[:-1]) / 2
    if abs(abs(np.append(spokes, between)) - radius).max() > tolerance:
        return None
    turn = float(np.angle(spokes[1:] / spokes[:-1]).sum())
    bends = max(math.ceil(abs(turn) / _WIDEST_TURN - 1e-3), 1)
    out = complex(spokes[0]) / math.cos(turn / bends / 2)
    corners = (centre + out * cmath.rect(1, turn * (k + 0.5) / bends) for k in range(bends))
    return _through(
        np.array([points[0], *corners, points[-1]]), points, tolerance, round(radius, 1)
    )
