"""Where the colours, planets, points and names go on the wood that stays standing."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.layout import Layout, primitives, ramp_pockets
from murmel_sim.board.primitives import Globe, Pad, Pocket, ScoringArea, capsule
from murmel_sim.board.values import XY
from murmel_sim.common.files.fields import Fault
from murmel_sim.workshop.pieces.lettering import labels_for, lettering
from murmel_sim.workshop.pieces.outlines import areas_of
from murmel_sim.workshop.pieces.sizes import CHIP_RADIUS, CLEARANCE, PLANET_RADIUS

NAME_SIZE, POINTS_SIZE = 3.2, 9.0  # mm
LINE_WIDTH = 0.4

_EDGE = 1.2  # mm of wood around a chip's recess
_FURTHEST = 45.0  # mm from its place's edge, beyond which a mark would seem another's


class Text(NamedTuple):
    words: str
    middle: XY
    size: float


class Marking(NamedTuple):
    """The chip of a ramp's colour, a start's name, or a compartment's points.

    A chip lies on its ramp's planet, so that a glance shows whether the two match.
    """

    place: Pocket | Pad | ScoringArea
    at: XY
    planet: Globe | None = None
    text: Text | None = None

    @property
    def is_chip(self) -> bool:
        return isinstance(self.place, Pocket)

    @property
    def recess(self) -> BaseGeometry:
        return capsule((self.at,), 2 * (CHIP_RADIUS + CLEARANCE))


def marks_on(layout: Layout, wood: BaseGeometry) -> tuple[list[Marking], list[Fault]]:
    """Give each the nearest free spot. Also returns a warning for each chip that has none."""
    chips, faults = _chips(layout, wood)
    planets = shapely.MultiPoint([chip.at for chip in chips]).buffer(PLANET_RADIUS)
    free, marks = wood.difference(planets), []
    others = [Marking(area, area.point(area.length)) for area in primitives(layout, ScoringArea)]
    others += [Marking(pad, pad.at) for pad in primitives(layout, Pad)]
    shown = {chip.place.name: chip.planet.name for chip in chips if chip.planet}
    names = (place.name for place in (*ramp_pockets(layout), *primitives(layout, Pad)))
    labels = labels_for((shown.get(name, name) for name in names), 8)
    for mark in (*others, *chips):
        if text := _text_for(mark, labels, free):
            free = free.difference(lettering(*text).envelope.buffer(NAME_SIZE / 2))
        marks.append(mark._replace(text=text))
    return marks, faults


def _chips(layout: Layout, wood: BaseGeometry) -> tuple[list[Marking], list[Fault]]:
    """Where both sides have room, each is on its ramp's left, so that players know whose it is."""
    planets, chips, faults = {globe.pocket: globe for globe in primitives(layout, Globe)}, [], []
    free: BaseGeometry = wood.buffer(-CHIP_RADIUS - CLEARANCE - _EDGE)
    roomy: BaseGeometry = wood.buffer(-PLANET_RADIUS)
    for pocket in ramp_pockets(layout):
        wish = (pocket.at[0] - pocket.radius / 2, pocket.at[1])
        spots = [spot for room in (roomy, free) if (spot := _nearest(room, wish))]
        # It gives up room for the planet only for a spot that is clearly nearer.
        at = min(spots, key=lambda s: math.dist(s, wish) + 6 * spots.index(s), default=None)
        if at and math.dist(at, wish) < pocket.radius + _FURTHEST:
            chips.append(Marking(pocket, at, planets.get(pocket.name)))
            taken = capsule((at,), 4 * PLANET_RADIUS + 2 * NAME_SIZE)
            free, roomy = free.difference(taken), roomy.difference(taken)
        else:
            message = f"no wood near {pocket.name} has room for its colour chip; widen stock.margin"
            faults.append(Fault(pocket.path, message))
    return chips, faults


def _text_for(mark: Marking, labels: dict[str, str], free: BaseGeometry) -> Text | None:
    """Return its name or its points, if they fit nearby."""
    place, reach = mark.place, 2 * PLANET_RADIUS + (0 if mark.is_chip else mark.place.width)
    if isinstance(place, ScoringArea):
        words, size = str(place.points), POINTS_SIZE
    else:
        words, size = labels[(mark.planet or place).name], NAME_SIZE
    half = np.nan_to_num(lettering(words, (0, 0), size).bounds[2])
    near = (free & capsule((mark.at,), 2 * (reach + half + size))).buffer(-size / 2 - LINE_WIDTH)
    shifts = np.linspace(-1, 1, 5) * max(half - size / 4, 0)
    room = shapely.intersection_all([affinity.translate(near, shift) for shift in shifts])
    at = _nearest(room, (mark.at[0], mark.at[1] + mark.is_chip))
    return Text(words, at, size) if at and math.dist(at, mark.at) <= reach else None


def engraving_of(marks: list[Marking], wood: BaseGeometry) -> BaseGeometry:
    shapes = [lettering(*mark.text) for mark in marks if mark.text]
    shapes += [line.buffer(LINE_WIDTH / 2) for mark in marks for line in lines_of(mark)]
    return areas_of(shapely.union_all(shapes) & wood, 0)


def lines_of(mark: Marking) -> Iterator[BaseGeometry]:
    """Yield a chip's ring, and the line from that to its ramp."""
    if mark.is_chip:
        disc = capsule((mark.at,), 2 * PLANET_RADIUS)
        yield disc.boundary
        yield shapely.LineString([mark.at, mark.place.at]).difference(disc)


def _nearest(room: BaseGeometry, point: XY) -> XY | None:
    if room.is_empty:
        return None
    x, y = shapely.shortest_line(room, shapely.Point(point)).coords[0]
    return x, y
