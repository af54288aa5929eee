"""The grips by which parts are dragged. Their points are the file's, before `stretch`."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from murmel_sim.board.layout import parts_in, with_inherited
from murmel_sim.board.names import name_key
from murmel_sim.board.parts.part import Place
from murmel_sim.board.settings import Settings
from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import KeyPath
from murmel_sim.common.files.yaml_document import Document, dotted
from murmel_sim.studio.controls import Slider, Swatch, part_sliders, swatches


@dataclass
class Grip:
    """A point to drag. The paths in ``points`` move with it; problems under ``owns`` show at it."""

    id: str
    kind: str
    name: str
    at: XY
    radius: float
    line: int
    sliders: list[Slider]
    swatches: list[Swatch]
    points: list[str] = field(default_factory=list)
    owns: list[str] = field(default_factory=list)
    opposite: list[str] = field(default_factory=list)  # the grips at its mirror image


def handles_of(file: Settings, document: Document) -> tuple[list[Grip], float]:
    """All grips, and the x about which they mirror. One on that line is opposite itself."""
    grips = _grips(with_inherited(file), document)
    starts = [grip.at[0] for grip in grips if grip.kind == grips[0].kind]
    axis = max((0.0, fmean(starts or [0])), key=lambda x: sum(map(bool, _opposites(grips, x))))
    for grip, opposite in zip(grips, _opposites(grips, axis), strict=True):
        grip.opposite = opposite
    return grips, axis


def _grips(file: Settings, document: Document) -> list[Grip]:
    grips: dict[object, Grip] = {}
    of_places: dict[str, Grip] = {}
    for path, name, part in parts_in(file):
        prefix, members = f"{dotted(path)}.", {}
        for handle in part.handles(name or dotted(path[1:]), file.marble.diameter):
            at, point = _point_at(part, handle.point), (*path, *handle.point)
            own = point if part.is_listed else path
            controls = part_sliders(part, prefix), list(swatches(part, prefix))
            line = document.position(own)[0]
            new = Grip(dotted(own), handle.noun, handle.name, at, handle.radius, line, *controls)
            # Lines that share a corner stay joined.
            members[own] = grips.setdefault((handle.noun, at) if part.is_listed else own, new)
            members[own].points.append(dotted(point))
            if isinstance(part, Place):
                of_places[name_key(name)] = new
        for reference, place in part.references():
            if grip := of_places.get(name_key(place)):
                members[(*path, *reference)] = grip
        # A problem of the part as a whole is shown at its first grip.
        for k, own in enumerate(sorted(members)):
            members[own].owns += dict.fromkeys([dotted(own), *[dotted(path)] * (k == 0)])
    return list(grips.values())


def _point_at(holder: Any, path: KeyPath) -> XY:
    for step in path:
        holder = holder[step] if isinstance(step, int) else getattr(holder, step)
    return (holder.x, holder.y)


def _opposites(grips: list[Grip], axis: float) -> list[list[str]]:
    def key(grip: Grip, side: int) -> tuple[str, float, float]:
        return (grip.kind, round(side * (grip.at[0] - axis), 2), round(grip.at[1], 2))

    at: dict[object, list[str]] = {}
    for grip in grips:
        at.setdefault(key(grip, 1), []).append(grip.id)
    return [at.get(key(grip, -1), []) for grip in grips]
