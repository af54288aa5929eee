"""Read the shapes of a DXF's model space. Nothing outside the file is opened."""

import io
import logging
import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from ezdxf import colors, document, path, recover
from ezdxf.audit import AuditError
from ezdxf.lldxf.const import BYBLOCK, BYLAYER, VTX_SPLINE_FRAME_CONTROL_POINT, DXFError
from ezdxf.lldxf.encoding import decode_dxf_unicode
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.math import Bezier3P, Bezier4P, Matrix44

from murmel_sim.common.files.problems import InputError, printable
from murmel_sim.workshop.drawings.shapes import (
    DASHED,
    HIDDEN,
    OUTSIDE,
    PIECES_IN_A_CIRCLE,
    RGB,
    SAMPLES,
    Curve,
    Drawing,
    Look,
    Points,
    check_size,
)

BINARY = b"AutoCAD Binary DXF"

_READ = ("LINE", "ARC", "CIRCLE", "ELLIPSE", "LWPOLYLINE", "POLYLINE", "SPLINE", "HATCH", "INSERT")
_MILLIMETRES = {1: 25.4, 2: 304.8, 4: 1.0, 5: 10.0, 6: 1000.0, 9: 0.0254, 13: 0.001, 14: 100.0}
_DAMAGE = (
    AttributeError,
    DXFError,
    StopIteration,
    ValueError,
    TypeError,
    LookupError,
    struct.error,
    ArithmeticError,
)
_NOUNS = {"TEXT": "text", "MTEXT": "text", "ATTDEF": "text", "IMAGE": "picture"}
_LOSSES = ("FOUND_TAG_OUTSIDE", "REMOVED_INVALID_GRAPHIC", "INVALID_SPLINE", "UNDEFINED_BLOCK_NAME")
_INK = 7  # black or white, whichever the background is not

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # It would print all that it mends.


class _Inherited(NamedTuple):
    """What a block's content takes from the entity that inserts it."""

    layers: tuple[str, ...] = ()
    layer: str = "0"
    color: RGB | None = None
    linetype: str = "continuous"
    matrix: Any = Matrix44()


def read_dxf(content: str | bytes) -> Drawing:
    """Bytes are those of a binary DXF."""
    drawing = Drawing()
    try:
        if isinstance(content, bytes):
            file: Any = document.Drawing.load(binary_tags_loader(content))
        else:
            file = _from_text(content, drawing)
        _check_size(file)
        # For a file without the variable, ezdxf makes one up.
        if b"$INSUNITS" in (content.encode() if isinstance(content, str) else content):
            drawing.unit = _MILLIMETRES.get(file.units)
        _collect(file, file.modelspace(), _Inherited(), drawing)
    except InputError:
        raise
    except _DAMAGE as error:
        cause = f": {printable(str(error))[:100]}" if isinstance(error, DXFError) else ""
        raise InputError(f"this is not a DXF file, or it is damaged{cause}") from None
    return drawing


def _from_text(text: str, drawing: Drawing) -> Any:
    text = "".join(f"{line.strip()}\n" for line in re.split("\r{0,2}\n|\r", text.strip()))
    try:
        return document.Drawing.read(io.StringIO(text))
    except _DAMAGE:
        return _recovered(text, drawing)


def _recovered(text: str, drawing: Drawing) -> Any:
    """Let ezdxf mend the file, but neither guess at a number nor drop a shape in silence."""
    if "AcDb" in text and "$ACADVER" not in text:  # It would take the file for an old one.
        text = f"0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1015\n0\nENDSEC\n{text}"
    # With DXF's own escapes, the text reads the same under any code page that its header names.
    escaped = re.sub("[^\0-\x7f]", lambda letter: rf"\U+{ord(letter[0]):04X}", text)
    file, audit = recover.read(io.BytesIO(escaped.encode()))
    for fault in (*audit.errors, *audit.fixes):
        if fault.code == AuditError.INVALID_FLOATING_POINT_VALUE:
            place = "".join(re.findall(r" near line \d+", fault.message)[-1:])
            raise DXFError(f"a number{place} cannot be read; has it a decimal comma?")
        if fault.code == AuditError.UNDEFINED_LINETYPE and fault.entity and fault.entity.is_alive:
            fault.entity.dxf.linetype = fault.data
        elif fault.code == AuditError.UNDEFINED_BLOCK:
            drawing.skipped[OUTSIDE] += 1
        elif AuditError(fault.code).name.startswith(_LOSSES):
            drawing.skipped["damaged part of the file"] += 1
    if not len(file.modelspace()) and not text.rstrip().endswith("EOF"):
        raise DXFError("it ends before its shapes do")
    return file


def _check_size(file: Any) -> None:
    @cache
    def size(block: str, depth: int) -> int:
        check_size(0, depth)
        total = 0
        for entity in file.blocks.get(block) or ():
            if entity.dxftype() == "INSERT":
                total += entity.mcount * max(size(entity.dxf.name, depth + 1), 1)
            elif entity.dxftype() == "SPLINE":
                total += _spans(entity)
            elif entity.dxftype() in ("CIRCLE", "ELLIPSE", "HATCH"):
                total += PIECES_IN_A_CIRCLE
            else:
                total += len(entity) if entity.dxftype().endswith("POLYLINE") else 1
            check_size(total)
        return total

    size(file.modelspace().block_record_name, 1)


def _spans(spline: Any) -> int:
    return int(max(spline.control_point_count() - 3, spline.fit_point_count() - 1, 1))


def _collect(file: Any, entities: Iterable[Any], outer: _Inherited, drawing: Drawing) -> None:
    for entity in entities:
        if (kind := entity.dxftype()) not in _READ or (kind == "POLYLINE" and _is_mesh(entity)):
            drawing.skipped[_NOUNS.get(kind, f"{kind} entity")] += 1
            continue
        name, layers = entity.dxf.get("layer", "0"), outer.layers
        name, layers = (
            (outer.layer, layers) if name == "0" else (name, (decode_dxf_unicode(name), *layers))
        )
        layer = file.layers.get(name) if name in file.layers else None
        color, linetype = _color(entity, layer, outer), _linetype(entity, layer, outer)
        # A layer that is only off leaves those parts of its blocks on that have other layers.
        is_off = layer and (layer.is_frozen() or (layer.is_off() and kind != "INSERT"))
        if is_off or entity.dxf.get("invisible"):
            drawing.skipped[HIDDEN] += 1
        elif kind == "INSERT" and (entity.block() is None or entity.is_xref()):
            drawing.skipped[OUTSIDE] += 1
        elif kind == "INSERT":
            for each in entity.multi_insert() if entity.mcount > 1 else [entity]:
                matrix = each.matrix44() * outer.matrix
                inside = _Inherited((*layers, entity.dxf.name), name, color, linetype, matrix)
                _collect(file, entity.block(), inside, drawing)
        else:
            aid = DASHED if kind != "HATCH" and _is_dashed(file, linetype) else ""
            if name.casefold() == "defpoints" or (layer and not layer.dxf.plot):
                aid = "line that is not printed"
            look = Look(layers, fill=color) if kind == "HATCH" else Look(layers, stroke=color)
            curves = list(_curves(entity, replace(look, aid=aid)))
            drawing.skipped[f"empty {kind} entity"] += not curves
            m = outer.matrix
            axes = _points([m.ux, m.uy, m.origin]).conj()  # A DXF's +y is up.
            drawing.curves += [curve.transformed(*axes) for curve in curves]


def _is_mesh(polyline: Any) -> bool:
    return bool(polyline.is_polygon_mesh or polyline.is_poly_face_mesh)


def _color(entity: Any, layer: Any, outer: _Inherited) -> RGB | None:
    owner, index = entity, entity.dxf.get("color", BYLAYER)
    if not entity.rgb and index == BYLAYER and layer:
        owner, index = layer, layer.color
    if not owner.rgb and not (0 < index < BYLAYER and index != _INK):
        is_handed_down = index == BYBLOCK or (index != _INK and entity.dxf.layer == "0")
        return outer.color if is_handed_down else None
    red, green, blue = owner.rgb or colors.aci2rgb(index)
    return red, green, blue


def _linetype(entity: Any, layer: Any, outer: _Inherited) -> str:
    name: str = entity.dxf.get("linetype", "bylayer").casefold()
    if name == "bylayer" and layer:
        return str(layer.dxf.linetype).casefold()
    return outer.linetype if name == "byblock" else name


def _is_dashed(file: Any, linetype: str) -> bool:
    """A file may name a linetype and leave its pattern to the reader."""
    if linetype in file.linetypes:
        return any(
            tag.code == 49 and tag.value < 0
            for tag in file.linetypes.get(linetype).pattern_tags.tags
        )
    return linetype not in ("", "solid")


def _curves(entity: Any, look: Look) -> Iterator[Curve]:
    kind = entity.dxftype()
    if kind.endswith("POLYLINE"):
        yield from _polyline(entity, look)
    elif kind == "SPLINE":
        yield Curve.of(_spline(entity.construction_tool()), look)
    elif kind == "ARC":
        yield Curve.of([_points(entity.vertices(entity.angles(len(SAMPLES))))], look)
    else:
        paths = path.from_hatch(entity) if kind == "HATCH" else [path.make_path(entity)]
        for each in (sub for whole in paths for sub in whole.sub_paths() if len(sub)):
            yield Curve.of(_pieces(each), look)


def _polyline(entity: Any, look: Look) -> Iterator[Curve]:
    """Yield a curve for each part that has a width of its own. A spline's frame is not drawn."""
    if entity.dxftype() == "LWPOLYLINE":
        const = entity.dxf.const_width
        rows = [(complex(x, y), a or const, b or const, bulge) for x, y, a, b, bulge in entity]
    else:
        first, last = entity.dxf.default_start_width, entity.dxf.default_end_width
        rows = [
            (
                complex(*v.location.vec2),
                v.get("start_width", first),
                v.get("end_width", last),
                v.bulge,
            )
            for v in (vertex.dxf for vertex in entity.vertices)
            if not v.flags & VTX_SPLINE_FRAME_CONTROL_POINT
        ]
    segments = pairwise(rows + rows[:1] if entity.is_closed else rows)
    x_axis, y_axis = _points([entity.ocs().ux, entity.ocs().uy])
    for (first, last), alike in groupby(segments, lambda ends: ends[0][1:3]):
        pieces = [_bulged(start[0], end[0], start[3]) for start, end in alike]
        taper = float(last - first) if last else 0.0
        own = replace(look, width=float(first) + taper / 2, taper=taper)
        for part in [[piece] for piece in pieces] if taper else [pieces]:
            yield Curve.of(part, own).transformed(x_axis, y_axis, 0)


def _bulged(start: complex, end: complex, bulge: float) -> Points:
    """A bulge is the tangent of a quarter of the arc's turn."""
    if abs(bulge) < 1e-6:
        return np.array([start, end])
    around = np.exp(4j * np.arctan(bulge) * SAMPLES) - 1
    return np.array(start + (end - start) * around / around[-1])


def _spline(spline: Any) -> Iterator[Points]:
    """Yield its pieces from corner to corner. It can have one where a knot is repeated."""
    knots = spline.knots()[spline.degree : spline.count + 1]
    along = [knots[0]]
    for first, last in pairwise(sorted(set(knots))):
        along += np.linspace(first, last, len(SAMPLES))[1:].tolist()
        if last == knots[-1] or knots.count(last) >= spline.degree:
            yield _points(spline.points(along))
            along = [last]


def _pieces(line: Any) -> Iterator[Points]:
    start = line.start
    for command in line.commands():
        defining = [start, *command[1:], command.end]  # A command begins with its end.
        bezier = {3: Bezier3P, 4: Bezier4P}.get(len(defining))
        yield _points(bezier(defining).approximate(len(SAMPLES) - 1) if bezier else defining)
        start = command.end


def _points(vectors: Iterable[Any]) -> Points:
    return np.array([complex(vector.x, vector.y) for vector in vectors])
