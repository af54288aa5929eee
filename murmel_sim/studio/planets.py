"""A planet follows its ramp. Beside a black or gold one it is off, and waits in a comment."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from murmel_sim.board.layout import parts_in
from murmel_sim.board.names import name_key
from murmel_sim.board.parts.planet import Planet
from murmel_sim.board.parts.ramp import Ramp
from murmel_sim.common.files.fields import parse_name
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.yaml_document import fold, parse_yaml
from murmel_sim.common.files.yaml_edit import edited, root_of
from murmel_sim.common.files.yaml_nodes import Alias, comments_in, end_of, leaves_of, start_of
from murmel_sim.common.files.yaml_style import flow_of_node
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.studio.draft import Draft
from murmel_sim.studio.sketch import Entry

# These begin the first line of a planet that is off, and its further lines. A backslash at its
# end says that the line break is ours: more stood on that line.
_OFF, _MORE = "#off ", "#... "
_COMMENTED = re.compile(
    r"(?:(?<=\{) )?#off (.*?(?:\n *#\.\.\. .*?)*)(?:\\\n *|$(?!\n *#\.\.\. ))", re.M
)


@dataclass(frozen=True)
class _OffPlanet:
    """``comments`` are those of the user that stand among its lines."""

    found: re.Match[str]
    name: str
    typed: Any
    ramp: str
    comments: list[str]


def with_planets_in_step(before: Draft, after: Draft, is_typed: bool = False) -> Draft:
    """Return ``after`` with planets that follow the ramps that were recoloured, renamed or deleted.

    If the edit ``is_typed``, a planet that is on keeps the colour that the text gives it.
    """
    if before is after or not (before.file and after.file):
        return after
    old, new = _ramps(before), _ramps(after)
    for name, ramp in new.items():
        # A ramp that is new where another has gone is that one, renamed.
        gone = (other for other in old if other not in new and old[other].at == ramp.at)
        was = name if name in old else next(gone, None)
        if was is None or (was == name and old[was].color == ramp.color):
            continue
        if is_off := not (_planets_at(after, was) or _planets_at(after, name)):
            after = _brought_back(after, was)
        for planet in _planets_at(after, was) if is_off and was != name else ():
            after = after.with_values({f"planets.{planet}.ramp": name})
        for planet in _planets_at(after, name):
            if ramp.color not in PLAYER_COLORS:
                after = _taken_off(after, planet, is_typed)
            elif is_off or (old[was].color != ramp.color and not is_typed):
                after = after.with_values({f"planets.{planet}.color": ramp.color})
    # While a lane still names a ramp, that may only have been cut out to be pasted elsewhere.
    for name in _names_in(before) - _names_in(after):
        after = _without_planets_at(_brought_back(after, name), name)
    return after


def _ramps(draft: Draft) -> dict[str, Ramp]:
    return dict(vars(draft.file)[Ramp.section])


def _planets_at(draft: Draft, ramp: str) -> list[str]:
    planets = vars(draft.file)[Planet.section] if draft.file else {}
    return [name for name, planet in planets.items() if name_key(planet.ramp) == name_key(ramp)]


def _names_in(draft: Draft) -> set[str]:
    """Return the keys of its ramps' names, and of all names that its parts refer to."""
    parts = parts_in(draft.file) if draft.file else ()
    referred = (name for _, _, part in parts for _, name in part.references())
    return set(map(name_key, [*_ramps(draft), *referred]))


def _without_planets_at(draft: Draft, ramp: str) -> Draft:
    if not (planets := _planets_at(draft, ramp)):
        return draft
    sketch = draft.sketch()
    for entry in sketch:
        if isinstance(entry.part, Planet) and parse_name(entry.key) in planets:
            sketch.remove(entry)
    return draft.with_text(edited(draft.text, sketch.data()))


def _taken_off(draft: Draft, planet: str, is_typed: bool) -> Draft:
    off = draft.with_text(_commented_out(draft.text, planet))
    if off.file and planet not in vars(off.file)[Planet.section]:
        return off
    if is_typed:
        return draft  # What was typed is never refused, and the board's error says what to do.
    raise InputError(f"planets.{planet} shares YAML with other parts; remove it there")


def _commented_out(text: str, planet: str) -> str:
    """Return the text with the planet as a comment, or unchanged if it comes through an alias."""
    sections = {fold(key.value): value for key, value in root_of(text).value}
    section = sections.get(Planet.section)
    for key, value in section.value if isinstance(section, yaml.MappingNode) else ():
        if name_key(key.value) != name_key(planet):
            continue
        # Its aliases are written out, as their anchors may be gone when it comes back.
        if alias := next((leaf for leaf in leaves_of(value) if isinstance(leaf, Alias)), None):
            text = text[: start_of(alias)] + flow_of_node(alias) + text[end_of(alias) :]
            return _commented_out(text, planet)
        return _as_comment(text, start_of(key), end_of(value), key.start_mark.column)
    return text


def _as_comment(text: str, start: int, end: int, column: int) -> str:
    rest = re.sub(r"^\s*,", "", text[end:])
    shares_its_line = re.match(rf" *([^\s#]|{_OFF})", rest)
    rest = rest.lstrip(" ") if shares_its_line else rest
    entry = re.sub(rf"\n {{0,{column}}}", rf"\g<0>{_MORE}", text[start : len(text) - len(rest)])
    line_break = "\\\n" + " " * column if shares_its_line else ""
    gap = " " if text.endswith("{", 0, start) else ""
    return text[:start] + gap + _OFF + entry + line_break + rest


def _off_planets(text: str) -> Iterator[_OffPlanet]:
    for found in _COMMENTED.finditer(text):
        column = found.start(1) - len(_OFF) - text.rfind("\n", 0, found.start(1)) - 1
        entry = " " * column + found[1].replace(_MORE, "")
        for source in (entry, f"{{{entry}\n}}"):  # It stood in a block, or between braces.
            with suppress(InputError, ValueError, AttributeError):
                ((name, typed),) = parse_yaml(source, "").root.data().items()
                comments = [comment[0] for comment in comments_in(source, root_of(source))]
                yield _OffPlanet(found, name, typed, Planet.model_validate(typed).ramp, comments)
                break


def _brought_back(draft: Draft, ramp: str) -> Draft:
    """Return the draft with this ramp's planet on again: where it stood, if that can still be."""
    text = draft.text
    off = next((off for off in _off_planets(text) if name_key(off.ramp) == name_key(ramp)), None)
    if off is None:
        return draft
    start, end = off.found.span()
    in_place = draft.with_text(text[:start] + off.found[1].replace(_MORE, "") + text[end:])
    if _planets_at(in_place, ramp):
        return in_place
    # Its section has gone or changed its style meanwhile, or another planet has taken its name.
    head, rest = text[:start], text[off.found.end(1) :].removeprefix("\\")
    indent = head.rpartition("\n")[2]
    if not (off.comments or indent.strip()):
        head, rest = head.removesuffix(indent), rest.removeprefix("\n")
    draft = draft.with_text(head + ("\n" + " " * len(indent)).join(off.comments) + rest)
    sketch = draft.sketch()
    is_taken = any(name_key(entry.name) == name_key(off.name) for entry in sketch)
    sketch.add(Entry.new(Planet, sketch.free_name(off.name) if is_taken else off.name, off.typed))
    return draft.with_text(edited(draft.text, sketch.data()))
