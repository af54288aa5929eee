"""Read the shapes of a DXF's model space. Nothing outside the file is opened."""

import io
import logging
import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from ezdxf import document, path, recover
from ezdxf.addons.drawing.properties import RenderContext
from ezdxf.audit import AuditError
from ezdxf.lldxf.const import VTX_SPLINE_FRAME_CONTROL_POINT, DXFError
from ezdxf.lldxf.encoding import decode_dxf_unicode
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.math import Bezier3P, Bezier4P, Matrix44

from murmel_sim.common.files.problems import InputError, printable
from murmel_sim.workshop.drawings.shapes import (
    DASHED,
    HIDDEN,
    OUTSIDE,
    PIECES_IN_A_CIRCLE,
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

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # It would print all that it mends.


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
        _DxfReader(file, drawing).read(file.modelspace(), (), Matrix44())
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


class _DxfReader:
    """ezdxf tells the layer, the colour and the linetype that a block's content inherits."""

    def __init__(self, file: Any, drawing: Drawing) -> None:
        self._file, self._drawing, self._skipped = file, drawing, drawing.skipped
        self._context = context = RenderContext()  # Given the file, it would open fonts and more.
        for layer in file.layers:
            context.layers[layer.dxf.name.lower()] = context.resolve_layer_properties(layer)

    def read(self, entities: Iterable[Any], layers: tuple[str, ...], matrix: Any) -> None:
        for entity in entities:
            if (kind := entity.dxftype()) not in _READ or (kind == "POLYLINE" and _is_mesh(entity)):
                self._skipped[_NOUNS.get(kind, f"{kind} entity")] += 1
            else:
                self._add(entity, layers, matrix)

    def _add(self, entity: Any, layers: tuple[str, ...], matrix: Any) -> None:
        kind, shown = entity.dxftype(), self._context.resolve_all(entity)
        layer = self._file.layers.get(shown.layer) if shown.layer in self._file.layers else None
        if entity.dxf.layer != "0":
            layers = (decode_dxf_unicode(entity.dxf.layer), *layers)
        if not shown.is_visible or (layer and layer.is_frozen()):
            self._skipped[HIDDEN] += 1
        elif kind == "INSERT" and (entity.block() is None or entity.is_xref()):
            self._skipped[OUTSIDE] += 1
        elif kind == "INSERT":
            self._context.push_state(shown)
            for each in entity.multi_insert() if entity.mcount > 1 else [entity]:
                self.read(entity.block(), (*layers, entity.dxf.name), each.matrix44() * matrix)
            self._context.pop_state()
        else:
            aid = DASHED if kind != "HATCH" and _is_dashed(self._file, shown.linetype_name) else ""
            if shown.layer.casefold() == "defpoints" or (layer and not layer.dxf.plot):
                aid = "line that is not printed"
            fill, stroke = (shown.rgb, None) if kind == "HATCH" else (None, shown.rgb)
            curves = list(_curves(entity, Look(layers, fill=fill, stroke=stroke, aid=aid)))
            self._skipped[f"empty {kind} entity"] += not curves
            axes = _points([matrix.ux, matrix.uy, matrix.origin]).conj()  # A DXF's +y is up.
            self._drawing.curves += [curve.transformed(*axes) for curve in curves]


def _is_mesh(polyline: Any) -> bool:
    return bool(polyline.is_polygon_mesh or polyline.is_poly_face_mesh)


def _is_dashed(file: Any, linetype: str) -> bool:
    """A file may name a linetype and leave its pattern to the reader."""
    if linetype in file.linetypes:
        tags = file.linetypes.get(linetype).pattern_tags.tags
        return any(tag.code == 49 and tag.value < 0 for tag in tags)
    return linetype not in ("", "SOLID", "STANDARD", "CONTINUOUS")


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
        rows = []
        for v in (vertex.dxf for vertex in entity.vertices):
            if not v.flags & VTX_SPLINE_FRAME_CONTROL_POINT:
                start = v.get("start_width", first)
                end = v.get("end_width", last or start)
                rows.append((complex(*v.location.vec2), start, end, v.bulge))
    segments = pairwise(rows + rows[:1] if entity.is_closed else rows)
    x_axis, y_axis = _points([entity.ocs().ux, entity.ocs().uy])
    for (first, last), alike in groupby(segments, lambda ends: ends[0][1:3]):
        pieces = [_bulged(start[0], end[0], start[3]) for start, end in alike]
        taper = float(last - first)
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
