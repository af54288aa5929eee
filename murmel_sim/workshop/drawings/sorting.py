"""The convention: which kind of part each shape of a drawing stands for."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from murmel_sim.board.settings import Settings
from murmel_sim.workshop.circles import circle_through
from murmel_sim.workshop.drawings.chains import TOUCHING, chained, in_sequence, is_closed, joined
from murmel_sim.workshop.drawings.fitting import rounded
from murmel_sim.workshop.drawings.layer_names import color_in, noun_in, number_in
from murmel_sim.workshop.drawings.shapes import DASHED, GAP, RGB, TOLERANCE, Curve, Look

MARBLE = Settings().marble.diameter

_DRAWN_AS_LINES = ("lane", "wall", "lever", "slope")
_PAINTS: dict[str, list[RGB]] = {
    "red": [(255, 0, 0), (170, 0, 0), (240, 90, 40)],
    "blue": [(0, 0, 255), (0, 0, 140), (85, 180, 235), (0, 255, 255)],
    "yellow": [(255, 255, 0), (250, 240, 90)],
    "green": [(0, 128, 0), (0, 255, 0), (0, 175, 130)],
    "black": [(0, 0, 0)],
    "gold": [(255, 215, 0), (255, 165, 0), (212, 175, 55)],
    "": [(255, 255, 255), (190, 190, 190), (128, 128, 128)],
}
_LEAST_FIELD = 3 * MARBLE  # across. A smaller circle is a ramp.
_THINNEST_WALL = 1.0  # mm. Anything finer is a guide or a dimension.


@dataclass(frozen=True)
class Disc:
    at: complex
    diameter: float
    color: str  # or nothing
    label: str


class Sorted:
    """A drawing's discs and lines, by the noun of their part. A width of 0 is the default one."""

    def __init__(self, curves: Sequence[Curve], skipped: Counter[str]) -> None:
        self.discs: defaultdict[str, list[Disc]] = defaultdict(list)
        self.lines: defaultdict[str, list[Curve]] = defaultdict(list)
        self.skipped, self.assumed = skipped, Counter[str]()
        self._unnamed: list[Curve] = []
        distinct = {_identity(curve): curve for curve in curves if curve.line.length > TOUCHING}
        skipped["shape that has no size, or is there twice"] += len(curves) - len(distinct)
        meant = self._without_aids(list(distinct.values()))
        apart = [curve for curve in meant if noun_in(curve.look.layers) in ("lever", "slope")]
        whole = in_sequence([curve for curve in meant if curve not in apart])
        closed, pieces = list(filter(is_closed, whole)), [c for c in whole if not is_closed(c)]
        for curve in (*apart, *closed, *chained(pieces, TOUCHING)):
            self._add(curve)
        self._add_by_width(self._unnamed)

    def _without_aids(self, curves: list[Curve]) -> list[Curve]:
        """A layer of parts may be dashed or unprinted as a whole, and all lanes may be dashed."""
        plain = {curve.look.layers for curve in curves if not curve.look.aid}

        def is_aid(look: Look) -> bool:
            is_named = noun_in(look.layers) and look.layers not in plain
            is_lane = look.aid == DASHED and look.width > MARBLE
            return bool(look.aid) and not (is_named or is_lane)

        aids = {curve for curve in curves if is_aid(curve.look)}
        lanes = set(filter(_may_be_a_lane, curves))
        if lanes <= aids:
            dashed = {curve for curve in lanes if curve.look.aid == DASHED}
            self.assumed["Dashed lines are lanes, as there are no others"] += len(dashed)
            aids -= dashed
        self.skipped.update(curve.look.aid for curve in curves if curve in aids)
        return [curve for curve in curves if curve not in aids]

    def _add(self, curve: Curve) -> None:
        noun = noun_in(curve.look.layers)
        is_wide = curve.look.width > MARBLE and not curve.look.fill
        if noun == "field":  # Such a layer may well hold a whole playing field.
            noun = ""
            if is_closed(curve) and not is_wide and curve.line.envelope.area > _LEAST_FIELD**2:
                self.lines["field"].append(curve)
                return
        if noun != "wall" and (disc := _disc_of(curve, is_wide)):
            self._add_disc(noun, disc)
        elif not is_closed(curve) or noun == "wall":
            if noun in _DRAWN_AS_LINES:
                self._add_line(noun, curve)
            elif noun:
                self.skipped[f"line among the {noun}s"] += 1
            else:
                self._unnamed.append(curve)
        elif noun == "lane" or (is_wide and not noun):  # It forks at its top, and joins again.
            top = int(curve.points.imag.argmin())
            self._add_line("lane", joined([curve[top:], curve[: top + 1]]))
        else:
            self.skipped["closed shape that is no circle"] += 1

    def _add_disc(self, noun: str, disc: Disc) -> None:
        if noun in ("", "lane"):
            noun = "ramp" if disc.diameter >= MARBLE - TOLERANCE else "peg"
            self.assumed["Circles smaller than a marble are pegs"] += noun == "peg"
        discs = self.discs[noun]
        # A fill and an outline are often two shapes.
        same = next((k for k, other in enumerate(discs) if abs(other.at - disc.at) < 1), None)
        if noun in _DRAWN_AS_LINES:
            self.skipped[f"circle among the {noun}s"] += 1
        elif same is None:
            discs.append(disc)
        else:
            self.assumed["Circles with the same centre are one part"] += 1
            discs[same] = replace(discs[same], color=disc.color or discs[same].color)

    def _add_line(self, noun: str, curve: Curve) -> None:
        """For a slope, the width stands for its tilt."""
        width, least = curve.look.width, MARBLE + TOLERANCE if noun == "lane" else _THINNEST_WALL
        is_thin = noun in ("lane", "wall") and width < least
        number = number_in(curve.look.layers) if is_thin or noun == "slope" else None
        if noun == "slope" and number is None:
            self.skipped["slope whose layer gives no tilt, as 'slope 5' does"] += 1
            return
        if noun == "slope":
            width = number or 0.0
        elif is_thin:
            width = number if number and number >= least else 0.0
            source = "the width in their layer's name" if width else "the default width"
            self.assumed[f"Thin lines are {noun}s of {source}"] += 1
        elif noun != "lever":
            is_uneven = curve.look.is_uneven or (noun == "wall" and curve.look.taper != 0)
            self.assumed["Strokes of uneven width have their mean width"] += is_uneven
        taper = 0.0 if is_thin else curve.look.taper
        self.lines[noun].append(replace(curve, look=replace(curve.look, width=width, taper=taper)))

    def _add_by_width(self, curves: list[Curve]) -> None:
        """Where lanes are drawn as wide as they are, a thinner line is something else."""
        has_lanes = self.lines["lane"] or any(curve.look.width > MARBLE for curve in curves)
        for curve in (curve for curve in curves if curve.look.width > MARBLE or not has_lanes):
            self._add_line("lane", curve)
        lanes = shapely.STRtree([lane.line for lane in self.lines["lane"]])
        reach = max([MARBLE, *(lane.look.width for lane in self.lines["lane"])]) / 2
        for curve in (curve for curve in curves if curve.look.width <= MARBLE and has_lanes):
            if (
                curve.look.width >= _THINNEST_WALL
                and lanes.query(curve.line, "dwithin", reach).size
            ):
                self.assumed["Lines on a lane that are thinner than a marble are walls"] += 1
                self._add_line("wall", curve)
            else:
                self.skipped["thin line that is on no layer of lanes or walls"] += 1


def _may_be_a_lane(curve: Curve) -> bool:
    noun = noun_in(curve.look.layers)
    return noun in ("", "lane", "field") and (curve.look.width > MARBLE or not is_closed(curve))


def _identity(curve: Curve) -> object:
    """Return what a curve shares with its copy, in whichever direction that runs."""
    figures = (curve.line.length, *curve.line.bounds, *curve.line.centroid.coords[0])
    ends = frozenset(map(rounded, curve.ends))
    return curve.look, ends, *(round(figure, 2) for figure in figures)


def _disc_of(curve: Curve, is_wide: bool) -> Disc | None:
    """It may be open by a hair. A stroke that leaves no hole, as in a CAD donut, is a fill."""
    points, look = curve.points, curve.look
    if abs(points[-1] - points[0]) > np.clip(curve.line.length / 100, TOUCHING, GAP):
        return None
    circle = circle_through(*(complex(points[k * len(points) // 3]) for k in range(3)))
    if not circle or np.ptp(abs(points - circle[0])) > max(TOLERANCE, circle[1] / 20):
        return None
    left, top, right, bottom = curve.line.bounds
    centre, across = complex(left + right, top + bottom) / 2, (right - left + bottom - top) / 2
    is_solid = not look.fill and look.width > across - TOUCHING
    if is_wide and not is_solid:
        return None
    fill, across = (look.stroke, across + look.width) if is_solid else (look.fill, across)
    # A black outline says nothing about colour.
    color = _color_of(fill) or _color_of(look.stroke).replace("black", "")
    return Disc(centre, across, color_in(look.layers) or color, look.label)


def _color_of(paint: RGB | None) -> str:
    if paint is None:
        return ""
    return min(_PAINTS, key=lambda name: min(math.dist(paint, each) for each in _PAINTS[name]))
