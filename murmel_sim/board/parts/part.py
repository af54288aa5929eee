"""What every kind of part offers, and what it may know of the board around it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, Self, TypeVar

from murmel_sim.board.primitives import Handle, Primitive
from murmel_sim.board.settings import Settings
from murmel_sim.board.values import XY, Point
from murmel_sim.common.files.fields import Fault, FileModel
from murmel_sim.common.files.problems import KeyPath

GRIP = 0.3  # the least radius of a handle, in marble diameters
SAME_SPOT = 0.5  # mm

_MATERIAL = ("bounce", "friction")

_Kind = TypeVar("_Kind", bound="Part")


@dataclass(frozen=True)
class Default:
    """Annotates a key that falls back on this one under `defaults`, which it thereby declares."""

    key: str
    narrower_type: Any = None  # for the default, if that may not be all that the key may


class Part(FileModel):
    """Its fields are its keys. The paths in its faults and handles are within the part."""

    section: ClassVar[str]
    noun: ClassVar[str]
    is_listed: ClassVar[bool] = False  # or else named
    is_required: ClassVar[bool] = False
    sliders: ClassVar[tuple[str, ...]] = ()  # the keys that the studio offers; each has a Dial
    colors: ClassVar[tuple[str | None, ...]] = ()  # that the studio offers for its `color`
    # For keys that hold a list or None: what a value path finds in the list while it is None.
    stand_ins: ClassVar[tuple[tuple[str, tuple[float, ...]], ...]] = ()
    how_to_draw: ClassVar[str] = "Click where it should stand."
    is_dragged: ClassVar[bool] = False  # whether it is drawn from one point to another
    stem: ClassVar[str] = ""  # of the names that new ones get; by default, its noun

    def primitives(self, name: str, around: "Surroundings") -> Iterable[Primitive]:
        return ()

    def handles(self, name: str, around: "Surroundings") -> Iterable[Handle]:
        return ()

    @classmethod
    def drawn(cls, stroke: Sequence[XY], around: "Surroundings") -> Any:
        """Return what a new one holds, from the point of a click or the two ends of a drag."""
        raise NotImplementedError

    def continued(
        self, stroke: Sequence[XY], around: "Surroundings"
    ) -> tuple[str, int, Any] | None:
        """If the stroke adds to this part, return a list's key, an index, and the new item."""
        return None

    def moved(self, point: KeyPath, to: XY, around: "Surroundings") -> dict[KeyPath, Any]:
        """Return the values that bring a handle there."""
        return {point: to}

    def flipped(self) -> dict[KeyPath, Any]:
        """Return the values in which its mirror image differs, other than its points."""
        return {("heading",): -heading} if (heading := vars(self).get("heading")) else {}

    @property
    def namespace(self) -> str:
        """Parts that share it need different names. Measures name places and lanes alike."""
        return "" if self.is_listed or isinstance(self, Place) else self.section

    @property
    def rank(self) -> float:
        """Parts of a kind are written in the order of this."""
        return 0.0

    def references(self) -> Iterable[tuple[KeyPath, str]]:
        """The places that it names, each with the path where it does."""
        return ()

    def name_errors(self, name: str, around: "Surroundings") -> Iterable[Fault]:
        return ()

    def size_errors(self, around: "Surroundings") -> Iterable[Fault]:
        return ()

    def warnings(self, name: str, around: "Surroundings") -> Iterable[Fault]:
        return ()

    def unused_keys(self) -> set[str]:
        """Those that have no effect on this part, once it has inherited the others."""
        return set()

    def title(self, name: str) -> str:
        """What messages call it."""
        return f"{self.noun} {name}"

    def own_name(self, key: str | int) -> str:
        """Its key in a section of names, and by default nothing in a list."""
        return key if isinstance(key, str) else ""

    def inheriting(self, settings: Any) -> Self:
        """The same part with all that it leaves to the board's settings written out."""
        keys = self.inherited_keys().items()
        unset = ((key, default.key) for key, default in keys if key not in self.model_fields_set)
        return self.model_copy(
            update={key: getattr(settings.defaults, name) for key, name in unset}
        )

    def respelt(self, spelling: Callable[[str], str]) -> Self:
        """The same part with its references spelt as the places themselves are."""
        return self

    @classmethod
    @cache
    def inherited_keys(cls) -> dict[str, Default]:
        """For each key that has one, its counterpart under `defaults`."""
        fields = cls.model_fields.items()
        return {key: m for key, field in fields for m in field.metadata if isinstance(m, Default)}


class Located(Part):
    """A part that stands at one point, and is dragged by it."""

    at: Point

    def handles(self, name: str, around: "Surroundings") -> Iterator[Handle]:
        radius = self.handle_radius(around.settings.marble.diameter)
        yield Handle(self.noun, name, ("at",), self.at.xy, radius)

    @classmethod
    def drawn(cls, stroke: Sequence[XY], around: "Surroundings") -> Any:
        return {"at": stroke[0]}

    def handle_radius(self, marble_diameter: float) -> float:
        return max(getattr(self, "diameter", 0) / 2, GRIP * marble_diameter)


class Obstacle(Part):
    """A part that marbles hit. Its keys `bounce` and `friction` fall back on the board's `wall`."""

    def inheriting(self, settings: Any) -> Self:
        unset = {k: getattr(settings.wall, k) for k in _MATERIAL if getattr(self, k) is None}
        return super().inheriting(settings).model_copy(update=unset)

    def material(self, around: "Surroundings") -> dict[str, Any]:
        """For its primitives: the values in which it differs from the board's `wall`."""
        own = {key: getattr(self, key) for key in _MATERIAL}
        return {k: value for k, value in own.items() if value != getattr(around.settings.wall, k)}


class Place(Located):
    """A part that lanes can lead through. No two places have the same name."""

    is_end: ClassVar[bool] = False  # Marbles are meant to stay, so no lane need lead on.
    is_passed: ClassVar[bool] = False  # One that is put on a lane becomes a step of it.


@dataclass(frozen=True, eq=False)
class Surroundings:
    """A board's settings and parts. ``unreadable`` has the keys of names that could not be read."""

    settings: Settings
    defaults: Any
    parts: Sequence[tuple[KeyPath, str, Part]]  # path, name, part
    unreadable: Set[str] = frozenset()

    def of_kind(self, kind: type[_Kind]) -> Sequence[tuple[str, _Kind]]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [(n, part) for _, n, part in self.parts if isinstance(part, kind)]
        return self._by_kind[kind]

    @cached_property
    def places(self) -> Mapping[str, Place]:
        return dict(self.of_kind(Place))

    def place_at(self, point: XY) -> str | None:
        near = (name for name, p in self.places.items() if math.dist(p.at.xy, point) < SAME_SPOT)
        return next(near, None)

    @cached_property
    def _by_kind(self) -> dict[type, list[tuple[str, Any]]]:
        """Each part may ask for all others, so they are sorted out only once."""
        return {}
