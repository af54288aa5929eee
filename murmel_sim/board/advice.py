"""Warnings: what can be simulated, but is probably not what the designer meant."""

import math
from collections.abc import Iterator
from itertools import product

import shapely

from murmel_sim.board.checks import within
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, primitives, ramp_pockets, unused_paths
from murmel_sim.board.parts.part import Place
from murmel_sim.board.primitives import Barrier, Fold, Pad, Pocket, Post, Rotor
from murmel_sim.board.reach import blocked_places, onward_links, reached_from_earth
from murmel_sim.board.settings import Lift
from murmel_sim.board.turning import obstacle_at, stops_of
from murmel_sim.common.files.fields import Fault

_TIP_DEPTH = 0.1  # mm
_SHORTFALL = 1.0  # degrees; an obstacle this near a swing's end is meant to be there


def warnings_for(layout: Layout) -> Iterator[Fault]:
    if layout.tilt == layout.side_tilt == 0 and not any(f.turn for f in primitives(layout, Fold)):
        yield Fault(("tilt",), "the board is level, so marbles stop wherever their speed runs out")
    for path, name, part in layout._around.parts:
        yield from within(path, part.warnings(name, layout._around))
    yield from _placement_warnings(layout)
    yield from _swing_warnings(layout)
    yield from _opening_warnings(layout)
    yield from _tip_warnings(layout)
    yield from _route_warnings(layout)


def _placement_warnings(layout: Layout) -> Iterator[Fault]:
    for pad, pocket in product(primitives(layout, Pad), ramp_pockets(layout)):
        if math.dist(pad.at, pocket.at) < pocket.radius:
            yield Fault((*pad.path, "at"), f"{pad.name} lies over the pocket of {pocket.name}")
    shapely.prepare(milled := geometry_of(layout).milled)
    obstacles: list[Post | Barrier] = [*primitives(layout, Post), *primitives(layout, Barrier)]
    of_use = {obstacle.path for obstacle in obstacles if milled.intersects(obstacle.shape)}
    for obstacle in obstacles:
        if obstacle.path not in of_use:
            yield Fault(obstacle.path, f"{obstacle.title} stands on no lane")
    _, top, _, bottom = milled.bounds
    for fold in primitives(layout, Fold):
        if not top < fold.y < bottom:
            message = f"{fold.title} lies off the board, which runs from {top:.0f} to {bottom:.0f}"
            yield Fault((*fold.path, "from"), message)


def _opening_warnings(layout: Layout) -> Iterator[Fault]:
    file, remedy = vars(layout._file), "has no effect without release: lift"
    if "lift" in unused_paths(layout) and _is_shaped(file["lift"]):
        yield Fault(("lift",), f"lift {remedy}, under defaults or on a ramp")
    for section in ("earth", "ramps"):
        for name, typed in file[section].items():
            given, part = typed.model_fields_set, getattr(layout, section)[name]
            for key in sorted(part.unused_keys() & given):
                if key == "hand":
                    is_said = "release" in given | file["defaults"].model_fields_set
                    fix = "" if is_said else "; to flick ramps, add `release: flick` to defaults"
                    message = f"{name} is lifted, so its hand has no effect{fix}"
                    yield Fault((section, name, key), message)
                elif key != "lift" or _is_shaped(typed.lift):
                    yield Fault((section, name, key), f"the {key} of {name} {remedy}")


def _is_shaped(lift: Lift) -> bool:
    """Play is the wood's, and may be given whether or not there is a plunger."""
    return lift.model_dump(exclude={"play"}) != Lift().model_dump(exclude={"play"})


def _tip_warnings(layout: Layout) -> Iterator[Fault]:
    """Without play, nothing makes a lifted marble miss the middle of a fork, as a hand does."""
    if layout.side_tilt or layout.wall.roughness:
        return
    floor = geometry_of(layout).floor

    def free_run(x: float, y: float) -> float:
        ray = shapely.LineString([(x, y), (x, floor.bounds[3] + 1)])
        return float(shapely.distance(shapely.Point(x, y), ray & floor.boundary))

    for pocket in primitives(layout, Pocket):
        if pocket.lift and not (pocket.play or (pocket.gradient and pocket.heading)):
            (x, y), aside = pocket.at, layout.marble.diameter / 8
            if free_run(x, y) < min(free_run(x - aside, y), free_run(x + aside, y)) - _TIP_DEPTH:
                yield Fault(
                    pocket.path,
                    f"the plunger of {pocket.name} sends its marble squarely at a tip, where it "
                    "can balance; give it a lift.slope and a heading to one side",
                )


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
    onward = onward_links(layout)
    reached, blocked = reached_from_earth(layout, onward), blocked_places(layout)
    for path, name, part in layout._around.parts:
        if isinstance(part, Place):
            if (at := part.at.xy) not in reached:
                yield Fault(path, f"nothing reaches {name}: no lane leads there from Earth")
            elif at in blocked:
                yield Fault(path, f"nothing reaches {name}: obstacles block the way")
            if not (part.is_end or onward[at]):
                yield Fault(path, f"{name} is a dead end: no lane leads on from it")
    for index, lane in enumerate(layout.lanes):
        if not isinstance(end := lane.through[-1], str) and not onward[end.xy]:
            path = ("lanes", index, "through", len(lane.through) - 1)
            yield Fault(path, f"the {lane.title('')} is a dead end")
