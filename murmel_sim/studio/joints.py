"""How a place or a bend gets into the lines that run by it, and out of them again."""

import math
from collections.abc import Iterator
from itertools import pairwise

import shapely

from murmel_sim.board.parts.line import Line
from murmel_sim.board.parts.part import SAME_SPOT, Place
from murmel_sim.board.values import XY
from murmel_sim.studio.sketch import Entry, Sketch

ON_THE_LINE = 1.0  # mm, as points are drawn in whole ones


def lines_of(sketch: Sketch, kind: type[Line]) -> list[tuple[Entry, Line]]:
    """Return those of this kind whose places are all there."""
    parts = ((entry, sketch.resolved(entry)) for entry in sketch)
    return [(e, p) for e, p in parts if isinstance(p, kind) and p.is_whole(sketch.around)]


def take_over_bends(sketch: Sketch, kind: type[Line], place: str, at: XY) -> bool:
    """Put the place where lines have a bend or a loose end. Returns whether any had."""
    bends = [
        (entry, k)
        for entry, line in lines_of(sketch, kind)
        for k, step in enumerate(line.steps)
        if not isinstance(step, str) and math.dist(step.xy, at) < SAME_SPOT
    ]
    for entry, k in bends:
        _splice(entry, slice(k, k + 1), [place])
    sketch.changed()
    return bool(bends)


def thread(
    sketch: Sketch, kind: type[Line], step: str | XY, at: XY, reach: float
) -> list[tuple[Entry, int]]:
    """Make this a step of the nearest line within reach, and of all that run along with it."""
    found = list(_pieces_near(sketch, kind, at, reach))
    nearest = min((distance for distance, _, _ in found), default=0)
    steps = [(entry, k) for distance, entry, k in found if distance < nearest + ON_THE_LINE]
    for entry, k in steps:
        _splice(entry, slice(k, k), [step])
    sketch.changed()
    return steps


def leave_bends(sketch: Sketch, name: str, place: Place) -> list[tuple[Entry, int]]:
    """Keep the shape of the lines through a place that is to go. Returns the steps to drop."""
    steps = [
        (entry, line, k)
        for entry in sketch
        if isinstance(line := sketch.resolved(entry), Line)
        for k, step in enumerate(line.steps)
        if step == name
    ]
    are_straight = (_is_straight(sketch, line, k) for _, line, k in steps)
    if not place.is_passed or all(are_straight):
        return [(entry, k) for entry, _, k in steps]
    for entry, _, k in steps:
        _splice(entry, slice(k, k + 1), [place.at.xy])
    return []


def _is_straight(sketch: Sketch, line: Line, k: int) -> bool:
    if not (line.is_whole(sketch.around) and 0 < k < len(line.steps) - 1):
        return False
    before, at, after = line.corners(sketch.around)[k - 1 : k + 2]
    return shapely.LineString([before, after]).distance(shapely.Point(at)) < ON_THE_LINE


def _pieces_near(
    sketch: Sketch, kind: type[Line], at: XY, reach: float
) -> Iterator[tuple[float, Entry, int]]:
    """Yield each line's distance, and the index at which the point would come in it."""
    point = shapely.Point(at)
    for entry, line in lines_of(sketch, kind):
        corners, course = line.corners(sketch.around), line.course(sketch.around)
        along = shapely.LineString([course[0], *course])
        is_between = 0 < along.project(point) < along.length
        is_a_corner = any(math.dist(corner, at) < SAME_SPOT for corner in corners)
        if is_between and not is_a_corner and (distance := along.distance(point)) <= reach:
            pieces = shapely.linestrings(list(pairwise(corners)))
            yield distance, entry, int(shapely.distance(pieces, point).argmin()) + 1


def _splice(entry: Entry, where: slice, steps: list[str | XY]) -> None:
    items = entry.items(entry.part.list_key)
    items[where] = steps
    entry.set_items(entry.part.list_key, items)
