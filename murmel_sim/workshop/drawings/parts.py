"""Write down a drawing's parts as a board file has them."""

import math
from collections.abc import Iterable, Iterator
from itertools import accumulate, count, pairwise
from statistics import mode
from typing import Any

from murmel_sim.board.names import name_key
from murmel_sim.board.parts.table import KIND_BY_NOUN, KINDS
from murmel_sim.board.schema import Defaults
from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import printable
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.workshop.drawings.chains import chained, clusters
from murmel_sim.workshop.drawings.fitting import (
    LEGS_IN_A_PART,
    Leg,
    Waypoint,
    legs_of,
    merged,
    rounded,
)
from murmel_sim.workshop.drawings.network import Network, Passage, Station
from murmel_sim.workshop.drawings.shapes import GAP, TOLERANCE, Curve, check_parts, line_of
from murmel_sim.workshop.drawings.sorting import Disc, Sorted

_DEFAULTS = vars(Defaults())
_SHORTEST_COMPARTMENT = 10.0  # mm


class DrawnParts:
    """Its points are measured from the middle of the top starts, as on the bundled boards."""

    def __init__(self, shapes: Sorted) -> None:
        self._assumed, self._taken = shapes.assumed, set[str]()
        self._parts: dict[str, Any] = {k.noun: [] if k.is_listed else {} for k in KINDS}
        network = Network(shapes)
        starts = [station.at for station in network.stations if station.noun == "start"] or [0j]
        xs = [start.real for start in starts]
        self._origin = complex((min(xs) + max(xs)) / 2, min(start.imag for start in starts))
        self._legs = dict(self._fitted(network.passages))
        stations = sorted(network.stations, key=lambda station: self._reading_order(station.at))
        self._steps = {station: self._add_place(station) for station in stations}
        for lane in sorted(network.lanes, key=self._lane_order):
            self._add_lane(lane)
        for peg in sorted(shapes.discs["peg"], key=lambda disc: self._reading_order(disc.at)):
            self._add("peg", peg.label, at=self._xy(peg.at), diameter=round(peg.diameter, 1))
        for planet in shapes.discs["planet"]:
            self._add_planet(planet)
        self._add_levers(shapes.lines["lever"])
        for field in shapes.lines["field"]:
            *outline, _ = field.line.simplify(TOLERANCE).coords
            self._add("field", field.look.label, outline=[self._xy(complex(*c)) for c in outline])
        for wall in chained(shapes.lines["wall"], GAP):
            corners = wall.line.simplify(TOLERANCE).coords
            through = [self._xy(complex(*corner)) for corner in corners]
            self._parts["wall"].append({"through": through, "thickness": round(wall.look.width, 1)})
        for slope in sorted(shapes.lines["slope"], key=lambda line: line.ends[0].imag):
            is_aslant = slope.line.bounds[3] - slope.line.bounds[1] > GAP
            self._assumed["A slope whose line is not level begins at its middle"] += is_aslant
            y = self._xy(sum(slope.ends) / 2)[1]
            self._parts["slope"].append({"from": y, "tilt": slope.look.width})

    def data(self) -> dict[str, Any]:
        """Return the sections, with the commonest sizes moved to `defaults`."""
        defaults, sections = {}, {}
        for kind in (kind for kind in KINDS if self._parts[kind.noun]):
            section = self._parts[kind.noun]
            parts = section if kind.is_listed else section.values()
            for key, default in kind.inherited_keys().items():
                sizes = [part.pop(key, 0) or _DEFAULTS[default.key] for part in parts]
                even = [size for size in sizes if not isinstance(size, tuple)]
                if (usual := mode(even or [_DEFAULTS[default.key]])) != _DEFAULTS[default.key]:
                    defaults[default.key] = usual
                for part, size in zip(parts, sizes, strict=True):
                    part |= {} if size == usual else {key: size}
            if kind.list_key and kind.is_listed:
                section = [part if len(part) > 1 else part[kind.list_key] for part in section]
            sections[kind.section] = section
        return {"defaults": defaults or None} | sections

    def _xy(self, point: complex) -> XY:
        return _pair(rounded(point - self._origin))

    def _reading_order(self, point: complex) -> XY:
        x, y = self._xy(point)
        return round(y), x

    def _lane_order(self, lane: list[Passage]) -> list[XY]:
        return [self._reading_order(station.at) for s in lane for station in (s.top, s.bottom)]

    def _add(self, noun: str, label: str, **keys: Any) -> str:
        stem = KIND_BY_NOUN[noun].stem or noun
        wished = [printable(label).strip()[:100]] if label.strip() else []
        numbered = (f"{wished[0] if wished else stem}{n}" for n in count(1))
        names = (name for each in (wished, numbered) for name in each)
        name = next(name for name in names if name_key(name) not in self._taken)
        self._taken.add(name_key(name))
        self._parts[noun][name] = {key: value for key, value in keys.items() if value is not None}
        return name

    def _fitted(self, passages: list[Passage]) -> Iterator[tuple[Passage, list[Leg]]]:
        total = 0
        for passage in passages:
            legs = legs_of(passage.curve.scaled(1, self._origin))
            check_parts((total := total + len(legs)) // LEGS_IN_A_PART)
            if (tolerance := legs[0].tolerance) > TOLERANCE:
                self._assumed[f"Shaky lines are smoothed, by up to {tolerance:g} mm"] += 1
            yield passage, legs

    def _add_place(self, station: Station) -> Waypoint:
        at, keys, disc = rounded(station.at - self._origin), dict[str, Any](), station.disc
        if station.noun == "start":
            ways = [self._legs[passage][0].steps[1].at - at for passage in station.leaving]
            keys["heading"] = _heading(ways[0]) if len(ways) == 1 else None
            keys["color"] = disc.color if disc and disc.color in PLAYER_COLORS else None
        elif station.noun == "ramp" and disc:
            used = [ramp["color"] for ramp in self._parts["ramp"].values()]
            self._assumed["Ramps without a colour take the players' in turn"] += not disc.color
            keys["color"] = disc.color or min(PLAYER_COLORS, key=used.count)
            keys["diameter"] = round(disc.diameter, 1)
        elif station.noun == "compartment":
            at, keys = self._compartment(station, at)
        label = disc.label if disc else ""
        return Waypoint(at, station.noun and self._add(station.noun, label, at=_pair(at), **keys))

    def _compartment(self, station: Station, end: complex) -> tuple[complex, dict[str, Any]]:
        """It takes up its lane's end, where that is straight, so that the floor is as drawn."""
        self._assumed["Compartments are worth 1 point"] += 1
        if not station.arriving:
            return end, {"points": 1}
        passage = station.arriving[0]
        last, above = self._legs[passage][-1], passage.top.disc
        way = end - last.steps[-2].at if len(station.arriving) == 1 else 1j
        room = abs(station.at - above.at) - above.diameter / 2 - 1 if above else math.inf
        length = math.floor(min(abs(way) / 2 + 0.2, room, _DEFAULTS["compartment_length"]))
        is_even = len(last.steps) == 2 and not passage.curve.look.taper
        if station.disc or not is_even or length < _SHORTEST_COMPARTMENT:
            self._assumed["Compartments are added beyond the end of the line"] += 1
            return end, {"points": 1, "heading": _heading(way)}
        at = rounded(mouth := end - length * way / abs(way))
        self._legs[passage][-1] = last.ending_at(mouth)
        return at, {"points": 1, "heading": _heading(way), "length": length}

    def _add_lane(self, passages: list[Passage]) -> None:
        legs = []
        for passage in passages:
            own = list(self._legs[passage])
            own[0] = own[0].between(self._steps[passage.top], own[0].steps[-1])
            own[-1] = own[-1].between(own[-1].steps[0], self._steps[passage.bottom])
            legs += own
        lanes, look = merged(legs), passages[0].curve.look
        growth = look.taper / passages[0].curve.line.length
        along = accumulate((line_of(leg.drawn).length for leg in lanes), initial=0.0)
        widths = (round(float(look.width - look.taper / 2 + growth * far), 1) for far in along)
        for leg, (first, last) in zip(lanes, pairwise(widths), strict=True):
            lane = {
                "through": [step.place or _pair(step.at) for step in leg.steps],
                "width": first if first == last else (first, last),
            }
            self._parts["lane"].append(lane | ({"bend_radius": leg.radius} if leg.radius else {}))

    def _add_planet(self, disc: Disc) -> None:
        at, ramps = self._xy(disc.at), self._parts["ramp"]
        name = min(ramps, key=lambda name: math.dist(ramps[name]["at"], at), default="a ramp")
        color = disc.color if disc.color in PLAYER_COLORS else ramps.get(name, {}).get("color")
        self._add("planet", disc.label, ramp=name, color=color, at=at)

    def _add_levers(self, lines: Iterable[Curve]) -> None:
        """Each line is an arm, drawn from the hinge."""
        arms = [line.ends for line in lines]
        hinges = clusters([hinge for hinge, _ in arms], GAP)
        for first in dict.fromkeys(hinges):
            hinge = arms[first][0]
            ends = [end for (_, end), k in zip(arms, hinges, strict=True) if k == first]
            self._add(
                "lever", "", at=self._xy(hinge), arms=[_pair(rounded(e - hinge)) for e in ends]
            )


def _pair(point: complex) -> XY:
    return point.real + 0.0, point.imag + 0.0


def _heading(way: complex) -> float | None:
    return round(math.degrees(math.atan2(way.real, way.imag)), 1) or None
