"""Warnings: what can be simulated, but is probably not what the designer meant."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import shapely

from murmel_sim.board.checks import within
from murmel_sim.board.geometry import free_space, geometry_of
from murmel_sim.board.layout import Layout, places, primitives
from murmel_sim.board.parts.part import Place
from murmel_sim.board.primitives import Barrier, Fold, Pad, Pocket, Post, Rotor
from murmel_sim.board.turning import obstacle_at, stops_of
from murmel_sim.board.values import XY
from murmel_sim.common.files.fields import Fault

_SHORTFALL = 1.0  # degrees; an obstacle this near a swing's end is meant to be there


def warnings_for(layout: Layout) -> Iterator[Fault]:
    if layout.tilt == layout.side_tilt == 0 and not any(f.turn for f in primitives(layout, Fold)):
        yield Fault(("tilt",), "the board is level, so marbles stop wherever their speed runs out")
    for path, name, part in layout._around.parts:
        yield from within(path, part.warnings(name, layout._around))
    yield from _placement_warnings(layout)
    yield from _swing_warnings(layout)
    yield from _route_warnings(layout)


def _placement_warnings(layout: Layout) -> Iterator[Fault]:
    for pad in primitives(layout, Pad):
        for pocket in primitives(layout, Pocket):
            if math.dist(pad.at, pocket.at) < pocket.radius:
                yield Fault((*pad.path, "at"), f"{pad.name} lies over the pocket of {pocket.name}")
    shapely.prepare(milled := geometry_of(layout).milled)
    obstacles: list[Post | Barrier] = [*primitives(layout, Post), *primitives(layout, Barrier)]
    of_use = {obstacle.path for obstacle in obstacles if milled.intersects(obstacle.shape)}
    for obstacle in obstacles:
        if obstacle.path not in of_use:
            yield Fault(obstacle.path, f"{obstacle.title} stands on no lane")


def _swing_warnings(layout: Layout) -> Iterator[Fault]:
    for rotor in primitives(layout, Rotor):
        if rotor.swing and (stops := stops_of(layout, rotor)):
            for k, (declared, end) in enumerate(zip(rotor.swing, stops, strict=True)):
                if abs(declared - end) > _SHORTFALL:
                    yield Fault(
                        (*rotor.path, "swing", k),
                        f"{obstacle_at(layout, rotor, end)} stops {rotor.title} at about "
                        f"{end:z.0f}°, short of its swing to {declared:g}°",
                    )


def _route_warnings(layout: Layout) -> Iterator[Fault]:
    onward, starts = _routes(layout), [pad.at for pad in primitives(layout, Pad)]
    reached, frontier = set(starts), list(starts)
    while frontier:
        new = onward[frontier.pop()] - reached
        reached |= new
        frontier += new

    areas = shapely.get_parts(free_space(layout))
    passable = shapely.union_all(areas[shapely.intersects(areas, shapely.MultiPoint(starts))])
    for path, name, part in layout._around.parts:
        if isinstance(part, Place):
            if (at := part.at.xy) not in reached:
                yield Fault(path, f"nothing reaches {name}: no lane leads there from Earth")
            elif not shapely.dwithin(passable, shapely.Point(at), layout.marble.diameter / 2):
                yield Fault(path, f"nothing reaches {name}: obstacles block the way")
            if not (part.is_end or onward[at]):
                yield Fault(path, f"{name} is a dead end: no lane leads on from it")
    for index, lane in enumerate(layout.lanes):
        if not isinstance(end := lane.through[-1], str) and not onward[end.xy]:
            path = ("lanes", index, "through", len(lane.through) - 1)
            yield Fault(path, f"the {lane.title('')} is a dead end")


def _routes(layout: Layout) -> defaultdict[XY, set[XY]]:
    """For each place or bend, those that a lane leads on to."""
    lines = [lane.corners(layout._around) for lane in layout.lanes]
    pieces = [(i, a, b) for i, line in enumerate(lines) for a, b in pairwise(line) if a != b]
    onward: defaultdict[XY, set[XY]] = defaultdict(set)
    for _, a, b in pieces:
        onward[a].add(b)

    shapes = [shapely.LineString([a, b]) for _, a, b in pieces]
    reaches = [max(layout.lanes[i].end_widths) / 2 for i, _, _ in pieces]

    def pieces_under(point: XY) -> list[tuple[int, XY, XY]]:
        near = shapely.distance(shapely.Point(point), shapes) <= reaches
        return [pieces[k] for k in near.nonzero()[0] if point not in pieces[k][1:]]

    # A lane that begins or ends on another lane's floor branches off it or joins it.
    for index, line in enumerate(lines):
        for end, is_last in ((line[0], False), (line[-1], True)):
            for other, a, b in pieces_under(end):
                if other != index:
                    onward[end if is_last else a].add(b if is_last else end)
    # A place on a lane's floor is on that lane, whether or not the lane names it.
    for at in set(places(layout).values()).difference(*lines):
        for _, a, b in pieces_under(at):
            onward[a].add(at)
            onward[at].add(b)
    return onward
