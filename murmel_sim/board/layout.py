"""A board's settings and parts, with defaults and stretch applied."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, TypeVar

from murmel_sim.board import settings
from murmel_sim.board.names import name_key, spellings
from murmel_sim.board.parts.compartment import Compartment
from murmel_sim.board.parts.lane import Lane
from murmel_sim.board.parts.lever import Lever
from murmel_sim.board.parts.part import Part, Place, Surroundings
from murmel_sim.board.parts.planet import Planet
from murmel_sim.board.parts.ramp import Ramp
from murmel_sim.board.parts.slope import profile_around
from murmel_sim.board.parts.start import Start
from murmel_sim.board.parts.table import KINDS
from murmel_sim.board.parts.wall import Wall
from murmel_sim.board.primitives import Globe, Pocket, Primitive
from murmel_sim.board.profile import Profile
from murmel_sim.board.settings import Settings
from murmel_sim.board.values import XY, Point, Stretch
from murmel_sim.common.files.board_base import FileValues
from murmel_sim.common.files.fields import FileModel
from murmel_sim.common.files.problems import KeyPath
from murmel_sim.common.files.value_paths import ValuePaths
from murmel_sim.common.files.yaml_document import dotted

_Kind = TypeVar("_Kind", bound=Primitive)


class Layout(FileValues[Settings]):
    """It has an attribute for each key of the file, and need not have passed the checks.

    Of the parts, only those that the game's rules speak of are declared here.
    """

    tilt: float
    side_tilt: float
    marble: settings.MarbleSettings
    floor: settings.FloorSettings
    wall: settings.WallSettings
    edges: settings.Edges
    hand: settings.Hand
    lift: settings.Lift
    stock: settings.Stock
    rules: settings.Rules
    earth: Mapping[str, Start]
    ramps: Mapping[str, Ramp]
    planets: Mapping[str, Planet]
    milky_way: Mapping[str, Compartment]
    levers: Mapping[str, Lever]
    lanes: Sequence[Lane]

    def _values(self) -> dict[str, Any]:
        values: dict[str, Any] = _stretched(vars(_resolved(self._file)), self._file.stretch)
        return {key: value for key, value in values.items() if key != "stretch"}

    @cached_property
    def _around(self) -> Surroundings:
        return Surroundings(self._file, vars(self)["defaults"], list(parts_in(self)))

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        return {}

    @cached_property
    def _primitives(self) -> list[Primitive]:
        return [
            replace(primitive, path=path, name=name, title=part.title(name or dotted(path[1:])))
            for path, name, part in self._around.parts
            for primitive in part.primitives(name, self._around)
        ]


def primitives(layout: Layout, kind: type[_Kind]) -> list[_Kind]:
    """Those of one kind, from all parts, in the file's order."""
    if kind not in layout._by_kind:
        layout._by_kind[kind] = [each for each in layout._primitives if isinstance(each, kind)]
    return list(layout._by_kind[kind])


def by_name(layout: Layout, kind: type[_Kind]) -> dict[str, _Kind]:
    """For primitives of which a part has only one."""
    return {primitive.name: primitive for primitive in primitives(layout, kind)}


def ramp_pockets(layout: Layout) -> list[Pocket]:
    return [pocket for pocket in primitives(layout, Pocket) if pocket.is_ramp]


def traps_of(layout: Layout) -> list[str]:
    """The ramps that differ in colour from their planets, so that nothing starts there."""
    pockets = by_name(layout, Pocket)
    return [g.pocket for g in primitives(layout, Globe) if g.color != pockets[g.pocket].color]


def parts_in(board: Settings | Layout) -> Iterator[tuple[KeyPath, str, Part]]:
    """Each part of a file or a layout, with its path and its name."""
    for kind in KINDS:
        section = getattr(board, kind.section)
        for key, part in enumerate(section) if kind.is_listed else section.items():
            yield (kind.section, key), part.own_name(key), part


def with_inherited(file: Settings) -> Settings:
    """The same file with every size and hand written out."""
    return _with_each_part(file, lambda part: part.inheriting(file))


def before_stretch(file: Settings) -> Surroundings:
    """Return the parts with all that they inherit, at the points that the file gives."""
    return Surroundings(file, vars(file)["defaults"], list(parts_in(_resolved(file))))


def value_paths(file: Settings) -> ValuePaths:
    """A part in a list also goes by its name, and a wall's points by their numbers alone."""
    aliases: dict[KeyPath, KeyPath] = {}
    stand_ins: dict[KeyPath, tuple[float, ...]] = {}
    for path, name, part in parts_in(file):
        stand_ins |= {(*path, k): items for k, items in part.stand_ins if getattr(part, k) is None}
        if part.is_listed and name:
            aliases[path] = (part.section, name)
        elif isinstance(part, Wall):
            aliases[(*path, part.list_key)] = path
    return ValuePaths(file, with_inherited(file), aliases, stand_ins)


def unused_paths(layout: Layout) -> set[str]:
    """The paths of values that no part uses, such as a default that all of them replace."""
    settings, unused, used = layout._file, set(), set()
    for (path, _, typed), (_, _, part) in zip(parts_in(settings), parts_in(layout), strict=True):
        idle = part.unused_keys()
        unused |= {dotted((*path, key)) for key in idle}
        taken = part.inherited_keys().keys() - idle - typed.model_fields_set
        used |= {f"defaults.{part.inherited_keys()[key].key}" for key in taken}
        used |= {"hand", "lift"} & set(vars(part)) - idle
        used |= {"defaults.wall_thickness"} if isinstance(part, Lever) else set()
    shared = {"hand", "lift", *(f"defaults.{key}" for key in vars(vars(settings)["defaults"]))}
    return unused | shared - used


def places(layout: Layout) -> dict[str, XY]:
    """Where each start, ramp, junction and compartment is."""
    return {name: place.at.xy for name, place in layout._around.places.items()}


@lru_cache(maxsize=8)
def next_places(layout: Layout) -> Mapping[str, list[str]]:
    """For each place that has any, those that follow it on a lane, from left to right."""
    following, where = defaultdict(set), places(layout)
    for lane in layout.lanes:
        for here, after in pairwise(place for _, place in lane.references()):
            following[here].add(after)
    return {name: sorted(later, key=lambda n: (where[n], n)) for name, later in following.items()}


def gravity(layout: Layout) -> tuple[float, float, float]:
    """On the first panel."""
    return layout._file.gravity


def profile_of(layout: Layout) -> Profile:
    return profile_around(layout._around)


def _resolved(file: Settings) -> Settings:
    names = spellings(name for _, name, part in parts_in(file) if isinstance(part, Place))

    def resolved(part: Part) -> Part:
        return part.inheriting(file).respelt(lambda name: names.get(name_key(name), name))

    return _with_each_part(file, resolved)


def _with_each_part(file: Settings, change: Callable[[Part], Part]) -> Settings:
    def changed(section: Any) -> Any:
        if isinstance(section, dict):
            return {name: change(part) for name, part in section.items()}
        return tuple(map(change, section))

    return file.model_copy(update={k.section: changed(getattr(file, k.section)) for k in KINDS})


def _stretched(value: Any, stretch: Stretch) -> Any:
    """The value with every point in it multiplied by the stretch."""
    if isinstance(value, Point):
        return Point.model_construct(x=value.x * stretch.x, y=value.y * stretch.y)
    if isinstance(value, FileModel):
        return value.model_copy(update=_stretched(vars(value), stretch))
    if isinstance(value, dict):
        return {key: _stretched(item, stretch) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(_stretched(item, stretch) for item in value)
    return value
