"""The grips by which parts are chosen and dragged, at the file's points, before `stretch`."""

from dataclasses import dataclass, field
from statistics import fmean

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, before_stretch, by_name
from murmel_sim.board.parts.line import Line
from murmel_sim.board.parts.part import Place, Surroundings
from murmel_sim.board.primitives import Globe, Handle, Pocket
from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import KeyPath
from murmel_sim.common.files.yaml_document import Document, dotted
from murmel_sim.render.board.free_spots import place_planets, planet_radius_of
from murmel_sim.studio.controls import Slider, Swatch, Switch, part_sliders, swatches, switches


@dataclass
class Grip:
    """It stands for the handles in ``points``, and problems under ``owns`` show at it.

    ``own_name`` is None if it cannot have one. A grip that ``follows`` another moves with that.
    """

    id: str
    kind: str
    name: str
    own_name: str | None
    at: XY
    radius: float
    course: tuple[XY, ...]
    follows: str | None
    line: int
    sliders: list[Slider]
    swatches: list[Swatch]
    switches: list[Switch]
    is_place: bool
    points: list[str] = field(default_factory=list)
    owns: list[str] = field(default_factory=list)
    opposite: list[str] = field(default_factory=list)  # the grips at its mirror image


def is_item(handle: Handle) -> bool:
    """Whether it is one of a part's several, as a bend is, rather than the part itself."""
    return any(isinstance(step, int) for step in handle.point)


def grips_of(layout: Layout, document: Document) -> tuple[list[Grip], float]:
    """All grips, and the x about which they mirror. One on that line is opposite itself."""
    grips = _grips(before_stretch(layout._file), document)
    _put_on_planets(grips, layout)
    starts = [grip.at[0] for grip in grips if grip.kind == grips[0].kind and grip.is_place]
    axis = max((0.0, fmean(starts or [0])), key=lambda x: sum(map(bool, _opposites(grips, x))))
    for grip, opposite in zip(grips, _opposites(grips, axis), strict=True):
        grip.opposite = opposite
    return grips, axis


def _grips(around: Surroundings, document: Document) -> list[Grip]:
    grips: dict[object, Grip] = {}
    place_paths = {name: path for path, name, part in around.parts if isinstance(part, Place)}
    owners: list[tuple[KeyPath, dict[KeyPath, object]]] = []
    for path, name, part in around.parts:
        prefix, members = f"{dotted(path)}.", dict[KeyPath, object]()
        sliders, colors = part_sliders(part, prefix), list(swatches(part, prefix))
        named = {(*path, *key): place_paths.get(place) for key, place in part.references()}
        has_name = not part.is_listed or "name" in vars(part)
        for handle in part.handles(name or dotted(path[1:]), around):
            own = (*path, *handle.point) if is_item(handle) else path
            leader = path if is_item(handle) else next(iter(named.values()), None)
            new = Grip(
                id=dotted(own),
                kind=handle.noun,
                name=handle.name,
                own_name=name if has_name and not is_item(handle) else None,
                at=handle.at,
                radius=handle.radius,
                course=handle.line,
                follows=dotted(leader) if handle.follows and leader else None,
                line=document.position(own)[0],
                sliders=sliders,
                swatches=colors,
                switches=list(switches(part, prefix)),
                is_place=isinstance(part, Place),
            )
            # Lines that share a corner stay joined.
            is_corner = isinstance(part, Line) and is_item(handle)
            members[own] = key = (handle.noun, handle.at) if is_corner else own
            grips.setdefault(key, new).points.append(dotted((*path, *handle.point)))
        owners.append((path, members | {key: place for key, place in named.items() if place}))
    for path, members in owners:
        # A problem of the part as a whole is shown at its first grip.
        for k, own in enumerate(sorted(members)):
            grips[members[own]].owns += dict.fromkeys([dotted(own), *[dotted(path)] * (k == 0)])
    return list(grips.values())


def _put_on_planets(grips: list[Grip], layout: Layout) -> None:
    """Give planets' grips the spots and the size that the picture gives them."""
    if not (planets := by_name(layout, Globe)) or geometry_of(layout).floor.is_empty:
        return
    radius, stretch = planet_radius_of(layout), layout._file.stretch
    radii = {name: pocket.radius for name, pocket in by_name(layout, Pocket).items()}
    spots = place_planets(layout, radii, radius)[1]
    by_id = {dotted(planets[name].path): spot for name, spot in spots.items()}
    for grip in (grip for grip in grips if grip.id in by_id):
        (x, y), grip.radius = by_id[grip.id], radius
        if grip.follows:
            grip.at = (round(x / stretch.x), round(y / stretch.y))


def _opposites(grips: list[Grip], axis: float) -> list[list[str]]:
    def key(grip: Grip, side: int) -> tuple[str, float, float]:
        return (grip.kind, round(side * (grip.at[0] - axis), 2), round(grip.at[1], 2))

    at: dict[object, list[str]] = {}
    for grip in grips:
        at.setdefault(key(grip, 1), []).append(grip.id)
    return [at.get(key(grip, -1), []) for grip in grips]
