"""Find where a drawing's lanes begin, meet, pass a ramp and end."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely

from murmel_sim.workshop.drawings.chains import chained, clusters, joined
from murmel_sim.workshop.drawings.shapes import GAP, TOLERANCE, Curve, Points, check_parts
from murmel_sim.workshop.drawings.sorting import MARBLE, Disc, Sorted

_PLACES = ("start", "ramp", "junction", "compartment")
_LOOSE_REACH = MARBLE / 2  # One marble covers two loose ends that are as near as this.


@dataclass(eq=False)
class Station:
    """``noun`` is the kind of place that it is, or nothing for a plain bend."""

    at: complex
    noun: str = ""
    disc: Disc | None = None
    arriving: list["Passage"] = field(default_factory=list)
    leaving: list["Passage"] = field(default_factory=list)


@dataclass(eq=False)
class Passage:
    """The part of a lane between two stations, from the very one to the other."""

    curve: Curve
    top: Station
    bottom: Station


class Network:
    """``lanes`` run from the top down, each as its passages."""

    def __init__(self, shapes: Sorted) -> None:
        curves, skipped, assumed = shapes.lines["lane"], shapes.skipped, shapes.assumed
        self._assumed, self._skipped, self._moves = assumed, skipped, list[float]()
        long = [curve for curve in curves if curve.line.length > GAP]
        skipped["line that is too short for a lane"] += len(curves) - len(long)
        whole = chained(long, GAP)
        assumed["Ends that nearly meet are joined"] += len(long) - len(whole)
        loose = np.array([end for curve in whole for end in curve.ends])
        lanes = [part for curve in whole for part in _downhill_parts(curve, loose)]
        self._circles = [
            Station(d.at, noun, d) for noun in _PLACES for d in shapes.discs.get(noun, ())
        ]
        self.stations = self._circles + list(map(Station, self._meetings(lanes)))
        check_parts(len(self.stations))
        self._spots = np.array([station.at for station in self.stations], complex)
        self.lanes = [passages for lane in lanes if (passages := list(self._passages(lane)))]
        self.passages = [passage for lane in self.lanes for passage in lane]
        self._lines = shapely.STRtree([passage.curve.line for passage in self.passages])
        self._fields = [shapely.Polygon(field.line.coords) for field in shapes.lines["field"]]
        self._widest = max([MARBLE, *(curve.look.width for curve in curves)])
        for station in self.stations:
            self._tell_kind(station)
        moves = [move for move in self._moves if move > TOLERANCE]
        most = math.ceil(max(moves, default=0) * 10 - 1e-3) / 10
        note = f"Lines are moved by up to {most:g} mm, to meet circles and each other"
        assumed[note] = len(moves)

    def _meetings(self, lanes: list[Curve]) -> Iterator[complex]:
        """Yield a spot for the ends outside of circles. Those that touch another line stay put."""
        lines = shapely.STRtree([lane.line for lane in lanes])
        firm, loose = list[complex](), list[complex]()

        def near(point: complex, reach: float) -> list[Curve]:
            found = lines.query(shapely.Point(point.real, point.imag), "dwithin", reach)
            return [lanes[k] for k in sorted(found)]

        for end in (end for lane in lanes for end in lane.ends if not self._circle_at(end)):
            (firm if len(near(end, TOLERANCE)) > 1 else loose).append(end)
        yield from (firm[k] for k in dict.fromkeys(clusters(firm, GAP)))
        touching = np.array(firm, np.complex128)
        loose = [end for end in loose if not (abs(touching - end) <= _LOOSE_REACH).any()]
        groups = clusters(loose, _LOOSE_REACH)
        for first in dict.fromkeys(groups):
            ends = [loose[k] for k in np.flatnonzero(groups == first)]
            middle = sum(ends) / len(ends)
            passing = (lane for lane in near(middle, GAP) if not set(lane.ends) & set(ends))
            yield next((lane.spot_near(middle) for lane in passing), middle)

    def _circle_at(self, end: complex) -> Station | None:
        """A line that is drawn to a circle's edge leads to its centre."""
        near = (n for n in self._circles if n.disc and abs(n.at - end) <= n.disc.diameter / 2 + GAP)
        return min(near, key=lambda station: abs(station.at - end), default=None)

    def _station_at(self, end: complex) -> Station:
        return self._circle_at(end) or self.stations[int(abs(self._spots - end).argmin())]

    def _passages(self, lane: Curve) -> Iterator[Passage]:
        points = shapely.points(self._spots.real, self._spots.imag)
        along = np.asarray(shapely.line_locate_point(lane.line, points))
        is_passed = (along > GAP) & (along < lane.line.length - GAP)
        is_passed &= shapely.dwithin(lane.line, points, GAP)
        first, last = map(self._station_at, lane.ends)
        passed = [
            self.stations[k] for k in sorted(np.flatnonzero(is_passed), key=along.__getitem__)
        ]
        passed = [station for station in passed if station.disc or station not in (first, last)]
        self._skipped["line that is too short for a lane"] += first is last and not passed
        for k, (top, bottom) in enumerate(pairwise([first, *passed, last])):
            curve, lane = lane.cut_at(bottom.at) if k < len(passed) else (lane, lane)
            if top is not bottom:
                curve = self._from(bottom, self._from(top, curve)[::-1])[::-1]
                top.leaving.append(passage := Passage(curve, top, bottom))
                bottom.arriving.append(passage)
                yield passage

    def _from(self, station: Station, curve: Curve) -> Curve:
        """A line that stops well short of a circle's centre gets a straight piece to it."""
        if (miss := abs(station.at - curve.ends[0])) > GAP and station.disc:
            return joined([Curve.of([np.array([station.at, curve.ends[0]])], curve.look), curve])
        self._moves.append(miss)
        return curve.starting_at(station.at)

    def _tell_kind(self, station: Station) -> None:
        is_an_end = bool(station.arriving) != bool(station.leaving)
        if is_an_end and station.noun in ("", "ramp") and not self._is_on_a_lane(station):
            noun = "start" if station.leaving else "compartment"
            self._assumed[f"A circle on a lane's loose end marks a {noun}"] += bool(station.disc)
            station.noun = noun
        elif station.disc and not (station.arriving or station.leaving or self._fields):
            self._assumed[f"Circles over {GAP:g} mm from a lane's middle are no step of it"] += 1
        elif not station.noun and len(station.arriving) + len(station.leaving) > 2:
            station.noun = "junction"

    def _is_on_a_lane(self, station: Station) -> bool:
        """Whether it lies on a field or on another lane, which it then joins or leaves."""
        point = shapely.Point(station.at.real, station.at.imag)
        near = self._lines.query(point, "dwithin", self._widest / 2)
        return any(field.dwithin(point, GAP) for field in self._fields) or any(
            line.dwithin(point, max(s.curve.look.width, MARBLE) / 2)
            and 0 < line.project(point) < line.length
            for s in (self.passages[k] for k in near)
            if station not in (s.top, s.bottom) and (line := s.curve.line)
        )


def _downhill_parts(curve: Curve, ends: Points) -> Iterator[Curve]:
    """A line that climbs and falls, as a Λ or a V does, is two lanes.

    It must climb far, unless the turn is at one of the other lines' ``ends``.
    """
    from scipy.signal import find_peaks

    ys = curve.points.imag
    turns = []
    for peaks, facts in (find_peaks(sign * ys, prominence=GAP) for sign in (1, -1)):
        is_met = abs(curve.points[peaks, None] - ends).min(axis=1) < GAP
        turns += peaks[is_met | (facts["prominences"] >= MARBLE)].tolist()
    for first, last in pairwise(sorted([0, *turns, len(ys) - 1])):
        part = curve[first : last + 1]
        if part.line.length > GAP:
            yield part[:: -1 if ys[first] > ys[last] else 1]
