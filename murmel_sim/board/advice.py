"""Warnings: what can be simulated, but is probably not what the designer meant."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import shapely

from murmel_sim.board.centre_lines import corners
from murmel_sim.board.checks import lane_label, step_label
from murmel_sim.board.geometry import free_space, geometry_of
from murmel_sim.board.layout import XY, Layout, gravity, places
from murmel_sim.board.schema import PLACE_SECTIONS
from murmel_sim.common.fields import Fault


def warnings_for(layout: Layout) -> Iterator[Fault]:
    if layout.tilt == 0 and layout.side_tilt == 0:
        yield Fault(("tilt",), "the board is level, so marbles stop wherever their speed runs out")
    yield from _part_warnings(layout)
    yield from _lane_warnings(layout)
    yield from _route_warnings(layout)


def _part_warnings(layout: Layout) -> Iterator[Fault]:
    for name, start in layout.earth.items():
        for ramp_name, ramp in layout.ramps.items():
            if math.dist(start.at.xy, ramp.at.xy) < ramp.diameter / 2:
                yield Fault(("earth", name, "at"), f"{name} lies over the pocket of {ramp_name}")
    floor = geometry_of(layout).floor
    shapely.prepare(floor)
    for name, peg in layout.pegs.items():
        if not shapely.dwithin(floor, shapely.Point(peg.at.xy), peg.diameter / 2):
            yield Fault(("pegs", name, "at"), f"peg {name} stands on no lane")


def _lane_warnings(layout: Layout) -> Iterator[Fault]:
    where, (gx, gy, _) = places(layout), gravity(layout)
    lines = geometry_of(layout).centre_lines
    for index, (lane, line) in enumerate(zip(layout.lanes, lines, strict=True)):
        for position, (a, b) in enumerate(pairwise(corners(lane, where))):
            if (b[0] - a[0]) * gx + (b[1] - a[1]) * gy < -1e-6:
                ends = " to ".join(map(step_label, lane.through[position : position + 2]))
                path = ("lanes", index, "through", position + 1)
                yield Fault(path, f"the lane runs uphill from {ends}")
        for position, step in enumerate(lane.through[:-1]):
            if isinstance(step, str) and step in layout.milky_way:
                path = ("lanes", index, "through", position)
                yield Fault(path, f"the lane runs on past {step}, so marbles may not stay in it")
        if line.tightest_radius < lane.bend_radius - 1e-6:
            message = (
                f"a radius of {lane.bend_radius:g} mm does not fit every bend of the lane "
                f"{lane_label(lane)}; the tightest is cut at {line.tightest_radius:.1f} mm"
            )
            yield Fault(("lanes", index, "bend_radius"), message)


def _route_warnings(layout: Layout) -> Iterator[Fault]:
    where, onward = places(layout), _routes(layout)
    reached = {start.at.xy for start in layout.earth.values()}
    frontier = list(reached)
    while frontier:
        new = onward[frontier.pop()] - reached
        reached |= new
        frontier += new

    starts = shapely.MultiPoint([start.at.xy for start in layout.earth.values()])
    passable = shapely.union_all(
        [part for part in shapely.get_parts(free_space(layout)) if part.intersects(starts)]
    )
    for section in PLACE_SECTIONS:
        for name in getattr(layout, section):
            path, at = (section, name), where[name]
            if at not in reached:
                yield Fault(path, f"nothing reaches {name}: no lane leads there from Earth")
            elif not shapely.dwithin(passable, shapely.Point(at), layout.marble.diameter / 2):
                yield Fault(path, f"nothing reaches {name}: pegs or walls block the way")
            if section != "milky_way" and not onward[at]:
                yield Fault(path, f"{name} is a dead end: no lane leads on from it")
    for index, lane in enumerate(layout.lanes):
        if not isinstance(end := lane.through[-1], str) and not onward[end.xy]:
            path_to_end = ("lanes", index, "through", len(lane.through) - 1)
            yield Fault(path_to_end, f"the lane {lane_label(lane)} is a dead end")


def _routes(layout: Layout) -> defaultdict[XY, set[XY]]:
    """For each place or bend, those that a lane leads on to."""
    where = places(layout)
    lines = [corners(lane, where) for lane in layout.lanes]
    pieces = [(i, a, b) for i, line in enumerate(lines) for a, b in pairwise(line) if a != b]
    onward: defaultdict[XY, set[XY]] = defaultdict(set)
    for _, a, b in pieces:
        onward[a].add(b)

    shapes = [shapely.LineString([a, b]) for _, a, b in pieces]
    reaches = [layout.lanes[i].width / 2 for i, _, _ in pieces]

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
    for at in set(where.values()).difference(*lines):
        for _, a, b in pieces_under(at):
            onward[a].add(at)
            onward[at].add(b)
    return onward
