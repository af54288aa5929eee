"""Where a marble can get to from Earth: by the lanes' directions, and past the obstacles."""

from collections import defaultdict
from functools import cache
from itertools import pairwise

import numpy as np
import shapely

from murmel_sim.board.geometry import free_space, geometry_of
from murmel_sim.board.layout import Layout, places, primitives
from murmel_sim.board.primitives import Clearing, Pad, Post, Route
from murmel_sim.board.values import XY

Links = defaultdict[XY, set[XY]]

_AMPLE = 1.02  # marble radii. Whether a closer shave lets it pass is left to the `free_space`.


def reached_from_earth(layout: Layout, links: Links) -> set[XY]:
    frontier = [pad.at for pad in primitives(layout, Pad)]
    reached = set(frontier)
    while frontier:
        new = links[frontier.pop()] - reached
        reached |= new
        frontier += new
    return reached


def onward_links(layout: Layout) -> Links:
    """For each place or bend, those that a lane or a field leads on to."""
    lines = [lane.corners(layout._around) for lane in layout.lanes]
    pieces = [(i, a, b) for i, line in enumerate(lines) for a, b in pairwise(line) if a != b]
    onward: Links = defaultdict(set)
    for _, a, b in pieces:
        onward[a].add(b)

    tree = shapely.STRtree([shapely.LineString([a, b]) for _, a, b in pieces])
    reaches = np.array([max(layout.lanes[i].end_widths) / 2 for i, _, _ in pieces])

    @cache
    def pieces_under(point: XY) -> list[tuple[int, XY, XY]]:
        spot = shapely.Point(point)
        near = tree.query(spot, "dwithin", reaches.max(initial=0) + 1)
        under = near[shapely.distance(spot, tree.geometries[near]) <= reaches[near]]
        return [pieces[k] for k in under if point not in pieces[k][1:]]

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
    _link_across_fields(layout, [(a, b) for _, a, b in pieces], onward)
    return onward


def _link_across_fields(layout: Layout, pieces: list[tuple[XY, XY]], onward: Links) -> None:
    """Each way onto a field leads to every lower way off it. A place on it is both."""
    fields = shapely.union_all([clearing.shape for clearing in primitives(layout, Clearing)])
    ways = [*pieces, *((at, at) for at in places(layout).values())]
    reach = layout.marble.diameter / 2
    for field in shapely.get_parts(fields):
        spots = {at for way in ways for at in way if field.dwithin(shapely.Point(at), reach)}
        crossing = [way for way in ways if field.dwithin(shapely.LineString(way), reach)]
        exits = spots | {b for _, b in crossing}
        for entry in spots | {a for a, _ in crossing}:
            onward[entry] |= {at for at in exits if at[1] > entry[1]}


def blocked_places(layout: Layout) -> set[XY]:
    """Those that no marble from Earth has the room to reach, in whichever direction it goes."""
    doubtful = set(places(layout).values()) - reached_from_earth(layout, _clear_links(layout))
    if not doubtful:
        return set()  # This spares most boards the `free_space`, which is slow to find.
    areas, radius = shapely.get_parts(free_space(layout)), layout.marble.diameter / 2
    starts = shapely.MultiPoint([pad.at for pad in primitives(layout, Pad)])
    shapely.prepare(passable := shapely.union_all(areas[shapely.intersects(areas, starts)]))
    return {at for at in doubtful if not passable.dwithin(shapely.Point(at), radius)}


def _clear_links(layout: Layout) -> Links:
    """The pieces of the lanes' centre lines along which a marble touches nothing, both ways."""
    solids = [geometry_of(layout).floor, *(post.shape for post in primitives(layout, Post))]
    sides = shapely.MultiLineString(list(shapely.get_rings(shapely.get_parts(solids))))
    shapely.prepare(sides)
    pieces = [piece for route in primitives(layout, Route) for piece in pairwise(route.points)]
    lines = shapely.linestrings(np.reshape(pieces, (-1, 2, 2)))
    touches = shapely.dwithin(sides, lines, _AMPLE * layout.marble.diameter / 2)
    links: Links = defaultdict(set)
    for a, b in (pieces[k] for k in np.flatnonzero(~touches)):
        links[a].add(b)
        links[b].add(a)
    return links
