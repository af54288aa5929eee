"""What the page can do to a board's parts. Each action names handles by their paths.

Each returns the paths of what it has made, so that the page can choose it.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from murmel_sim.board.names import name_key
from murmel_sim.board.parts.lane import Lane
from murmel_sim.board.parts.line import Line
from murmel_sim.board.parts.part import SAME_SPOT, Part, Place
from murmel_sim.board.parts.table import KIND_BY_NOUN
from murmel_sim.board.validation import MAX_PARTS
from murmel_sim.board.values import XY
from murmel_sim.common.files.fields import number, parse_name
from murmel_sim.common.files.problems import InputError, quote, unknown
from murmel_sim.common.files.write_back import as_typed
from murmel_sim.studio.grips import is_item
from murmel_sim.studio.joints import ON_THE_LINE, leave_bends, take_over_bends, thread
from murmel_sim.studio.sketch import Entry, Sketch

MOST_COPIES = 50


class Form(BaseModel):
    """Something that the page sends."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Add(Form):
    """``kind`` is a part's noun, or "bend". ``mirror`` is the x of the axis, if it is to be."""

    do: Literal["add"]
    kind: str
    stroke: Annotated[list[XY], Field(min_length=1, max_length=2)]
    mirror: float | None = None

    def apply(self, sketch: Sketch) -> list[str]:
        if self.kind != "bend" and self.kind not in KIND_BY_NOUN:
            raise InputError(unknown("part", self.kind, KIND_BY_NOUN))
        draw = partial(_draw, KIND_BY_NOUN[self.kind]) if self.kind in KIND_BY_NOUN else _draw_bend
        made = draw(sketch, self.stroke)
        if set(image := [_reflected(p, self.mirror) for p in self.stroke]) != set(self.stroke):
            with suppress(ValueError):  # The other side may have it already, or have no room.
                draw(sketch, image)
        return [made]


class Drag(Form):
    do: Literal["move"]
    to: dict[str, XY]

    def apply(self, sketch: Sketch) -> list[str]:
        for (entry, handle), to in zip(map(sketch.find, self.to), self.to.values(), strict=True):
            if handle.point:
                entry.set(entry.part.moved(handle.point, to, sketch.around))
        return []


class Rename(Form):
    do: Literal["rename"]
    path: str
    name: str

    def apply(self, sketch: Sketch) -> list[str]:
        entry, name = sketch.find(self.path)[0], parse_name(self.name)
        if entry.part.is_listed and "name" not in vars(entry.part):
            raise InputError(f"A {entry.part.noun} has no name.")
        for other in sketch:
            is_rival = other is not entry and other.part.namespace == entry.part.namespace
            if is_rival and name_key(other.name) == name_key(name):
                raise InputError(f"The name {quote(name)} belongs to {sketch.path(other)}.")
        for other in sketch if isinstance(entry.part, Place) else ():
            _repoint(other, {name_key(entry.name): name})
        entry.rename(name)
        sketch.changed()
        return [sketch.path(entry)]


class Delete(Form):
    """A line that is left with one step goes too, and so does what stands by a place that goes."""

    do: Literal["delete"]
    paths: list[str]

    def apply(self, sketch: Sketch) -> list[str]:
        found = list(map(sketch.find, self.paths))
        items: list[tuple[Any, ...]] = [
            (entry, *handle.point) for entry, handle in found if is_item(handle)
        ]
        wholes = list(dict.fromkeys(entry for entry, handle in found if not is_item(handle)))
        places = {parse_name(e.key): e.part for e in wholes if isinstance(e.part, Place)}
        for entry in sketch:
            names = {name for _, name in sketch.resolved(entry).references()}
            if entry not in wholes and not isinstance(entry.part, Line) and names & set(places):
                wholes.append(entry)
        for entry in (entry for entry in wholes if not isinstance(entry.part, Place)):
            sketch.remove(entry)
        for name, place in places.items():
            items += [(entry, "through", k) for entry, k in leave_bends(sketch, name, place)]
        for entry in (entry for entry in wholes if isinstance(entry.part, Place)):
            sketch.remove(entry)
        for entry, key in dict.fromkeys((e, str(key)) for e, key, _ in items if e not in wholes):
            rest = [item for k, item in enumerate(entry.items(key)) if (entry, key, k) not in items]
            try:
                entry.set_items(key, rest)
            except InputError:
                sketch.remove(entry)
        return []


class Repeat(Form):
    """Makes ``copies`` of parts and the lines between them, each ``shift`` beyond the last."""

    do: Literal["repeat"]
    paths: list[str]
    shift: XY
    copies: Annotated[int, number(1, MOST_COPIES, whole=True)] = 1
    mirror: float | None = None

    def apply(self, sketch: Sketch) -> list[str]:
        originals, made = _with_what_joins(sketch, self.paths), []
        if len(originals) * self.copies + len(list(sketch)) > MAX_PARTS:
            raise InputError(f"That would pass the limit of {MAX_PARTS:,} parts.")
        for k in range(1, self.copies + 1):
            shift = (k * self.shift[0], k * self.shift[1])
            made += _copies(sketch, originals, shift, None)
            if self.mirror is not None:
                _copies(sketch, originals, shift, self.mirror)
        if not made:
            raise InputError("There is nothing to copy: choose a part, or a lane with its places.")
        return [sketch.path(entry) for entry in made]


PartAction = Annotated[Add | Drag | Rename | Delete | Repeat, Field(discriminator="do")]


def _draw(kind: type[Part], sketch: Sketch, stroke: Sequence[XY]) -> str:
    typed = as_typed(kind.drawn(stroke, sketch.around))
    for entry in (entry for entry in sketch if type(entry.part) is kind):
        if addition := sketch.resolved(entry).continued(stroke, sketch.around):
            key, index, item = addition
            entry.set_items(key, [*entry.items(key)[:index], item, *entry.items(key)[index:]])
            sketch.changed()
            break
    else:
        name = "" if kind.is_listed else sketch.free_name(kind.stem or kind.noun)
        entry = Entry.new(kind, name, typed)
        if _put(sketch, entry, sketch.around.settings.marble.diameter / 2) is not entry:
            raise InputError(f"There is a {kind.noun} there already.")
    for end in stroke if kind is Lane else ():
        if not sketch.around.place_at(end):  # A lane that ends on another shares a bend with it.
            thread(sketch, Lane, end, end, ON_THE_LINE)
    return sketch.path(entry)


def _draw_bend(sketch: Sketch, stroke: Sequence[XY]) -> str:
    steps = thread(sketch, Line, stroke[0], stroke[0], sketch.around.settings.marble.diameter)
    if not steps:
        raise InputError("Click on a lane, a wall or a field's edge, away from its bends.")
    entry, index = steps[0]
    return sketch.path(entry, (entry.part.list_key, index))


def _put(sketch: Sketch, entry: Entry, reach: float) -> Entry:
    """Add the entry, and join it to the lanes in reach. If it is there already, return that one."""
    sketch.add(entry)
    kind, own = type(entry.part), sorted(_footprint(sketch, entry))
    for other in (other for other in sketch if type(other.part) is kind and other is not entry):
        theirs = sorted(_footprint(sketch, other))
        if len(own) == len(theirs) and max(map(math.dist, own, theirs), default=0) < SAME_SPOT:
            sketch.remove(entry)
            return other
    if isinstance(place := entry.part, Place):
        is_joined = take_over_bends(sketch, Lane, entry.name, place.at.xy)
        if place.is_passed and not is_joined:
            thread(sketch, Lane, entry.name, place.at.xy, reach)
    return entry


def _footprint(sketch: Sketch, entry: Entry) -> list[XY]:
    if isinstance(line := sketch.resolved(entry), Line):
        return line.corners(sketch.around) if line.is_whole(sketch.around) else []
    return [handle.at for handle in sketch.handles(entry)[:1]]


def _with_what_joins(sketch: Sketch, paths: Iterable[str]) -> list[Entry]:
    """Return the chosen parts, and those that lie wholly among the chosen places and corners."""
    found = list(map(sketch.find, paths))
    chosen = {entry for entry, handle in found if not is_item(handle)}
    places = {name_key(entry.name) for entry in chosen if isinstance(entry.part, Place)}

    def is_copied(entry: Entry) -> bool:
        ties = [name_key(name) in places for _, name in entry.part.references()]
        if not isinstance(entry.part, Line):
            return all(ties) if ties else entry in chosen
        corners = (handle for handle in sketch.handles(entry) if is_item(handle))
        is_within = all([*ties, *((entry, handle) in found for handle in corners)])
        return entry in chosen or is_within

    return list(filter(is_copied, sketch))


def _copies(sketch: Sketch, originals: list[Entry], shift: XY, axis: float | None) -> list[Entry]:
    """Add a shifted copy of each, or with an ``axis``, the mirror image of that copy."""
    around, made = sketch.around, []
    # A line may also lead to places that are not copied.
    names: dict[str, str | XY] = {}
    for name, place in around.places.items() if axis is not None else ():
        image = _reflected(place.at.xy, axis)
        names[name_key(name)] = around.place_at(image) or image
    drafts, were_there = [], set[str]()
    for original in originals:
        entry = original.copied()
        for handle in (h for h in sketch.handles(original) if h.point and not h.follows):
            to = (round(handle.at[0] + shift[0], 6), round(handle.at[1] + shift[1], 6))
            entry.set(entry.part.moved(handle.point, _reflected(to, axis), around))
        entry.set({} if axis is None else entry.part.flipped())
        drafts.append(entry)
    for entry in drafts:
        old_name, ties = entry.name, {name_key(name) for _, name in entry.part.references()}
        if ties & were_there and not isinstance(entry.part, Line):
            continue
        _repoint(entry, names)
        if old_name:
            entry.rename(sketch.free_name(old_name))
        made += [entry] if (there := _put(sketch, entry, ON_THE_LINE)) is entry else []
        if isinstance(entry.part, Place):
            names[name_key(old_name)] = there.name
            were_there |= set() if there is entry else {name_key(old_name)}
    return made


def _repoint(entry: Entry, places: Mapping[str, str | XY]) -> None:
    """Replace the names of places in the entry. ``places`` goes by their keys."""
    for path, name in list(entry.part.references()):
        if (new := places.get(name_key(name))) is None:
            continue
        if isinstance(index := path[-1], int):
            items = entry.items(str(path[0]))
            entry.set_items(str(path[0]), [*items[:index], new, *items[index + 1 :]])
        else:
            entry.set({path: new})


def _reflected(point: XY, axis: float | None) -> XY:
    return point if axis is None else (round(2 * axis - point[0], 6), point[1])
