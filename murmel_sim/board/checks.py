"""What makes a board impossible to simulate, although each value alone is valid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from murmel_sim.board.geometry import geometry_of, has_room, seat_in
from murmel_sim.board.layout import Layout, by_name, parts_in, primitives
from murmel_sim.board.names import name_key
from murmel_sim.board.primitives import Fold, Pad, Pocket, Rotor, ScoringArea
from murmel_sim.board.turning import GRACE, angles_near, obstacle_at, stops_of
from murmel_sim.board.values import MAX_ACROSS, Point
from murmel_sim.common.files.fields import Fault, FileModel
from murmel_sim.common.files.problems import KeyPath, quote
from murmel_sim.common.files.yaml_document import dotted

_TOUCHING = 1e-6
_MOST_NAMED = 6


def within(path: KeyPath, faults: Iterable[Fault]) -> Iterator[Fault]:
    """A part's faults, with their paths from the top of the file."""
    return (replace(fault, path=(*path, *fault.path)) for fault in faults)


def name_errors(layout: Layout, unreadable: Set[str] = frozenset()) -> Iterator[Fault]:
    """``unreadable`` holds the name keys of parts that were left out for faults of their own."""
    around, first_of = replace(layout._around, unreadable=unreadable), dict[object, KeyPath]()
    for path, name, part in around.parts:
        if name and (first := first_of.setdefault((part.namespace, name_key(name)), path)) != path:
            message = f"duplicate name {quote(name)}; {dotted(first)} already has it"
            yield Fault((*path, "name"), message) if part.is_listed else Fault(path, message, True)
        yield from within(path, part.name_errors(name, around))


def rule_errors(layout: Layout) -> Iterator[Fault]:
    if layout.rules.special_marbles > layout.rules.marbles:
        message = f"more special marbles than the {layout.rules.marbles} that a player has"
        yield Fault(("rules", "special_marbles"), message)


def size_errors(layout: Layout) -> Iterator[Fault]:
    """A size that parts inherit is blamed once, on `defaults`."""
    if too_large := list(_extent_errors(layout)):
        yield from too_large
        return
    blamed: dict[Fault, list[str]] = defaultdict(list)
    typed_parts = (part for _, _, part in parts_in(layout._file))
    for (path, name, part), typed in zip(layout._around.parts, typed_parts, strict=True):
        for fault in part.size_errors(layout._around):
            key, where = str(fault.path[0]), (*path, *fault.path)
            if key in part.inherited_keys() and key not in typed.model_fields_set:
                where = ("defaults", part.inherited_keys()[key].key)
            elif key == "lift" and fault.path[1] not in vars(typed)[key].model_fields_set:
                where = fault.path
            blamed[Fault(where, fault.message)].append(part.title(name))
    for fault, titles in blamed.items():
        more = f" and {len(titles) - _MOST_NAMED} more" if len(titles) > _MOST_NAMED else ""
        yield Fault(fault.path, f"{fault.message} ({', '.join(titles[:_MOST_NAMED])}{more})")
    yield from _overlap_errors(layout)
    yield from _bend_errors(layout)


def room_errors(layout: Layout) -> Iterator[Fault]:
    """These need the floor, so they are sought only on a board without other errors."""
    for pad in primitives(layout, Pad):
        if not has_room(layout, pad.at):
            message = f"no room for a marble at {pad.name}: an obstacle is in the way"
            yield Fault((*pad.path, "at"), message)
    rotors = primitives(layout, Rotor)
    bars = np.array([rotor.bars(rotor.angle) for rotor in rotors])
    halves = np.array([rotor.thickness / 2 for rotor in rotors])
    for k, rotor in enumerate(rotors):
        overlaps = shapely.distance(bars[k], bars[:k]) <= np.fmax(halves[k] + halves[:k] - GRACE, 0)
        yield from _rotor_errors(layout, rotor, [rotors[i].title for i in np.flatnonzero(overlaps)])


def _rotor_errors(layout: Layout, rotor: Rotor, overlapped: list[str]) -> Iterator[Fault]:
    if not shapely.intersects_xy(geometry_of(layout).milled, *rotor.at):
        yield Fault((*rotor.path, "at"), f"the hinge of {rotor.title} stands on no lane")
        return
    if obstacle := obstacle_at(layout, rotor, rotor.angle) or next(iter(overlapped), None):
        message = (
            f"{rotor.title} is jammed: at its angle of {rotor.angle:g}°, it lies in {obstacle}"
        )
        yield Fault((*rotor.path, "arms"), message)
        return
    if (stops := stops_of(layout, rotor)) and rotor.spin:
        end = stops[rotor.spin > 0]
        yield Fault(
            (*rotor.path, "spin"),
            f"the motor of {rotor.title} cannot turn a full circle: "
            f"{obstacle_at(layout, rotor, end)} stops it at about {end:z.0f}°",
        )
    room = (layout.marble.diameter + rotor.thickness) / 2 - GRACE
    for pad in primitives(layout, Pad):
        pocket = by_name(layout, Pocket).get(pad.name)
        seat = shapely.Point(seat_in(layout, pocket) if pocket else pad.at)
        if len(angles_near(rotor, stops or (0, 360), seat, room)):
            yield Fault(
                (*pad.path, "at"),
                f"no room for a marble at {pad.name}: an arm of {rotor.title} can swing over it",
            )


def _points_in(value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Point]]:
    if isinstance(value, Point):
        yield path, value
    elif isinstance(value, FileModel | tuple):
        for key, item in enumerate(value) if isinstance(value, tuple) else vars(value).items():
            yield from _points_in(item, (*path, key))


def _extent_errors(layout: Layout) -> Iterator[Fault]:
    points = {p: at for path, _, part in layout._around.parts for p, at in _points_in(part, path)}
    for axis in ("x", "y") if points else ():
        values = sorted(getattr(point, axis) for point in points.values())
        if (across := values[-1] - values[0]) > MAX_ACROSS:
            middle = values[(len(values) - 1) // 2]
            distances = [abs(getattr(point, axis) - middle) for point in points.values()]
            message = f"the board is {across:g} mm across, more than the limit of 5 m (5000 mm)"
            yield Fault((*list(points)[np.argmax(distances)], axis), message)


def _overlap_errors(layout: Layout) -> Iterator[Fault]:
    """Each part is reported once, against the first one that it overlaps."""
    pockets, areas = primitives(layout, Pocket), primitives(layout, ScoringArea)
    centres = np.array([shapely.Point(pocket.at) for pocket in pockets], object)
    radii, shapes = np.array([pocket.mouth for pocket in pockets]), [area.shape for area in areas]
    for index, pocket in enumerate(pockets):
        apart, needed = (
            shapely.distance(centres[index], centres[:index]),
            radii[:index] + pocket.mouth,
        )
        for k in np.flatnonzero(apart < needed - _TOUCHING)[:1]:
            yield Fault(
                (*pocket.path, "at"),
                f"the pockets of {pockets[k].name} and {pocket.name} overlap: "
                f"their centres are {apart[k]:.4g} mm apart and need {needed[k]:g}",
            )
    for index, (area, shape) in enumerate(zip(areas, shapes, strict=True)):
        near = shapely.distance(shape, centres) < radii - _TOUCHING
        shared = shapely.area(shapely.intersection(shape, shapes[:index])) > _TOUCHING
        overlapped = [f"the pocket of {pockets[k].name}" for k in np.flatnonzero(near)]
        overlapped += [areas[k].title for k in np.flatnonzero(shared)]
        if overlapped:
            yield Fault((*area.path, "at"), f"{area.title} overlaps {overlapped[0]}")


def _bend_errors(layout: Layout) -> Iterator[Fault]:
    """What is round and flat must lie on one panel."""
    discs = [(p, f"the pocket of {p.name}", p.at[1], p.mouth) for p in primitives(layout, Pocket)]
    turning = [(r, r.title, r.at[1], r.reach) for r in primitives(layout, Rotor)]
    for fold in (fold for fold in primitives(layout, Fold) if fold.turn):
        begin, end = fold.ends
        for primitive, title, y, radius in (*discs, *turning):
            if begin - radius + _TOUCHING < y < end + radius - _TOUCHING:
                yield Fault(
                    (*primitive.path, "at"),
                    f"{title} reaches the bend of {fold.title}, which runs from y = {begin:.1f} "
                    f"to {end:.1f}; keep its centre {radius:.4g} mm clear of that",
                )
