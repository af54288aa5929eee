"""The parts that can be dragged. Their points are the file's, before `stretch`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from murmel_sim.board.inheritance import with_inherited
from murmel_sim.board.layout import XY, name_key
from murmel_sim.board.schema import BoardFile, Point
from murmel_sim.common.problems import KeyPath
from murmel_sim.common.yaml_document import Document, dotted
from murmel_sim.studio.controls import Slider, Swatch, ramp_swatches, sliders, start_swatches
from murmel_sim.studio.planets import planets_at

_GRIP = 0.3  # the radius of a point's handle, in marble diameters
_FORK = ("fork_angle", "fork_length")
_SECTIONS = {
    "earth": ("start", ("heading", "hand.speed", *_FORK)),
    "ramps": ("ramp", ("depth", "diameter", "heading", *_FORK)),
    "junctions": ("junction", ()),
    "milky_way": ("compartment", ("points", "length")),
    "pegs": ("peg", ("diameter",)),
}


@dataclass
class Part:
    """``points`` are the paths that move with it, and problems under ``owns`` are shown at it."""

    id: str
    kind: str
    name: str
    at: XY
    radius: float
    line: int
    points: list[str]
    owns: list[str]
    sliders: list[Slider] = field(default_factory=list)
    swatches: list[Swatch] = field(default_factory=list)
    opposite: list[str] = field(default_factory=list)  # the parts at its mirror image


def parts_of(file: BoardFile, document: Document) -> tuple[list[Part], float]:
    """With the x about which they mirror. A part on that line is opposite itself."""
    whole = with_inherited(file)
    named = list(_named_parts(whole, document))
    parts = [*named, *_corners(whole, document, named)]
    middle = fmean(start.at.x for start in file.earth.values()) if file.earth else 0.0
    axis = max((0.0, middle), key=lambda x: sum(map(bool, _opposites(parts, x))))
    for part, opposite in zip(parts, _opposites(parts, axis), strict=True):
        part.opposite = opposite
    return parts, axis


def _named_parts(file: BoardFile, document: Document) -> Iterator[Part]:
    for section, (kind, keys) in _SECTIONS.items():
        for name, entry in getattr(file, section).items():
            path, line = f"{section}.{name}", document.position((section, name))[0]
            least = file.marble.diameter * (0.55 if kind in ("start", "compartment") else _GRIP)
            radius = max(getattr(entry, "diameter", 0) / 2, least)
            part = Part(path, kind, name, entry.at.xy, radius, line, [f"{path}.at"], [path])
            part.sliders = sliders(entry, f"{path}.", *keys)
            if kind == "ramp":
                part.owns += [f"planets.{planet}" for planet in planets_at(file, name)]
                part.swatches = ramp_swatches(file, name)
            elif kind == "start":
                part.swatches = start_swatches(file, name)
            yield part


def _corners(file: BoardFile, document: Document, named: list[Part]) -> list[Part]:
    """Lanes that share a bend stay joined, as do walls. A lane's problems go to its parts."""
    places = {name_key(part.name): part for part in named if part.kind != "peg"}
    corners: dict[tuple[str, XY], Part] = {}

    def corner(kind: str, name: str, path: KeyPath, point: Point) -> Part:
        radius, line = _GRIP * file.marble.diameter, document.position(path)[0]
        new = Part(dotted(path), kind, name, point.xy, radius, line, [], [])
        part = corners.setdefault((kind, point.xy), new)
        part.points.append(dotted(path))
        return part

    for index, lane in enumerate(file.lanes):
        prefix, name = dotted(("lanes", index)), f"lane {lane.name or index + 1}"
        for position, step in enumerate(lane.through):
            path, part = ("lanes", index, "through", position), None
            if isinstance(step, Point):
                part = corner("bend", f"{position + 1} of {name}", path, step)
                part.sliders = part.sliders or sliders(lane, f"{prefix}.", "width", "bend_radius")
            elif not (part := places.get(name_key(step))):
                continue
            part.owns += [dotted(path), *[prefix] * (position == 0)]
    for index, wall in enumerate(file.walls):
        for position, point in enumerate(wall):
            name = f"{position + 1} of wall {index + 1}"
            corner("corner", name, ("walls", index, position), point).owns.append(
                dotted(("walls", index, position))
            )
    return list(corners.values())


def _opposites(parts: list[Part], axis: float) -> list[list[str]]:
    def key(part: Part, side: int) -> tuple[str, float, float]:
        return (part.kind, round(side * (part.at[0] - axis), 2), round(part.at[1], 2))

    at: dict[object, list[str]] = {}
    for part in parts:
        at.setdefault(key(part, 1), []).append(part.id)
    return [at.get(key(part, -1), []) for part in parts]
