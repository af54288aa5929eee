"""From a drawing's bytes to a board file's text."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import PurePath

import chardet
import numpy as np

from murmel_sim.board.settings import FORMAT, Settings
from murmel_sim.board.validation import refusals
from murmel_sim.board.values import MAX_ACROSS, parse_length
from murmel_sim.common.files.problems import InputError, printable
from murmel_sim.common.files.write_back import as_typed
from murmel_sim.common.files.yaml_edit import edited
from murmel_sim.workshop.drawings.parts import DrawnParts
from murmel_sim.workshop.drawings.plungers import with_plungers
from murmel_sim.workshop.drawings.shapes import (
    UNPAINTED,
    Drawing,
    box_around,
    check_parts,
    check_size,
)
from murmel_sim.workshop.drawings.sorting import Sorted
from murmel_sim.workshop.extra import needing_the_extra

MOST_MEGABYTES = 10

_HEADER = """\
# Made from {}. Lengths are in mm and angles in degrees. +y is downhill.
format: {}

tilt: {:g}
"""
_UNSAID = "Assumed: The tilt, the depths and the materials are the defaults."
_LIFTED = "Assumed: Starts have plungers, as ramps do, and the pockets' rims are sanded."
_BY_HAND = (
    "Assumed: Marbles are launched by hand, as the board would have errors with plungers there."
)
_NO_PUSHES = (
    "Pockets that catch by their rim are too deep for most hits to push a marble out. "
    "The ramps of `murmel new --size` do both."
)


class NoUnitsError(InputError):
    """The drawing can be read once its width is given."""


@dataclass(frozen=True)
class DrawnBoard:
    """The board may still have errors. ``notes`` tells all that was skipped or assumed."""

    text: str
    notes: list[str]


def board_from_drawing(content: bytes, name: str, width: str | None = None) -> DrawnBoard:
    """``width`` is that of all that is drawn, in mm. It overrules the drawing's own units."""
    try:
        return _board_of(_drawing_of(content, name), name, width)
    except InputError as error:
        raise type(error)(*(replace(problem, source=name) for problem in error.problems)) from None


def _drawing_of(content: bytes, name: str) -> Drawing:
    if (ending := PurePath(name).suffix.lower()) not in (".svg", ".dxf"):
        raise InputError("a drawing must be an .svg or a .dxf file")
    if len(content) > MOST_MEGABYTES * 10**6:
        raise InputError(f"the file is larger than the limit of {MOST_MEGABYTES} MB")
    with needing_the_extra(), np.errstate(invalid="ignore"):  # Infinity is refused later.
        if ending == ".svg":
            from murmel_sim.workshop.drawings.svg import read_svg

            return read_svg(_text_of(content))
        from murmel_sim.workshop.drawings.dxf import BINARY, read_dxf

        return read_dxf(content if content.startswith(BINARY) else _text_of(content))


def _text_of(content: bytes) -> str:
    """An editor that saves a drawing anew leaves the encoding that is named in it as it was."""
    found = chardet.detect(content, prefer_superset=True, max_bytes=len(content) + 1)
    return content.decode(found["encoding"] or "utf-8", errors="replace")


def _board_of(drawing: Drawing, name: str, width: str | None) -> DrawnBoard:
    check_size(sum(int(curve.knots.sum()) - 1 for curve in drawing.curves))
    unit = _unit_of(drawing, width)
    shapes = Sorted([curve.scaled(unit) for curve in drawing.curves], drawing.skipped)
    check_parts(sum(map(len, shapes.lines.values())) + sum(map(len, shapes.discs.values())))
    if not (parts := DrawnParts(shapes).data()).keys() & {"lanes", "fields"}:
        message = "found no lane; draw each as an open line, and not as its outline"
        raise InputError(message, *_notes(drawing.skipped, Counter()))
    header = _HEADER.format(printable(PurePath(name).name), FORMAT, Settings().tilt)
    data = as_typed({"format": FORMAT, "tilt": Settings().tilt} | parts)
    if refusal := next(refusals(data), None):
        raise InputError(refusal.message)
    notes = [*_notes(drawing.skipped, shapes.assumed), _UNSAID]
    if "ramps" in data:
        lifted = with_plungers(data)
        data, notes = lifted or data, [*notes, _LIFTED if lifted else _BY_HAND, _NO_PUSHES]
    return DrawnBoard(edited(header, data), notes)


def _unit_of(drawing: Drawing, width: str | None) -> float:
    """Return the mm in one of the drawing's units."""
    if not drawing.curves:
        return 1.0
    if not np.isfinite(whole := box_around(drawing.curves)[1]):
        raise InputError("a coordinate in it is not a finite number")
    seen = [curve for curve in drawing.curves if curve.look.aid != UNPAINTED]
    across = box_around(seen or drawing.curves)[1].real
    if width is None and drawing.unit is None:
        raise NoUnitsError("the drawing has no units; give the width of all that is drawn, in mm")
    if width is not None and not across:
        raise InputError("what is drawn has no width to scale by; save it with units")
    try:
        unit = float(drawing.unit or 0 if width is None else parse_length(width) / across)
    except ValueError as error:
        raise InputError(f"its width: {error}") from None
    if (most := unit * max(whole.real, whole.imag)) > MAX_ACROSS:
        raise InputError(f"the drawing is {most:,.0f} mm across, more than the limit of 5 m")
    return unit


def _notes(skipped: Counter[str], assumed: Counter[str]) -> list[str]:
    return [
        *(f"Skipped: {printable(what)} ({number:,})." for what, number in (+skipped).items()),
        *(f"Assumed: {what} ({number:,})." for what, number in (+assumed).items()),
    ]
