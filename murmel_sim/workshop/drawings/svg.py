"""Read the shapes of an SVG. Nothing outside the file is opened.

svgelements reads single shapes, lengths and transforms. Its reader of whole files is not used, as
that has a CSS of its own, and knows neither a transform's origin nor a symbol's viewBox.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple
from xml.etree import ElementTree as ET

import numpy as np
import svgelements as svg

from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.workshop.drawings.shapes import (
    DASHED,
    HIDDEN,
    OUTSIDE,
    PIECES_IN_A_CIRCLE,
    SAMPLES,
    UNPAINTED,
    Curve,
    Drawing,
    Look,
    Points,
    box_around,
    check_size,
)
from murmel_sim.workshop.drawings.styles import Properties, Stylesheet, is_dashed, is_zero, link_of

_MM_PER_PIXEL = 25.4 / 96
_PHYSICAL = re.compile(r"[\d.]\s*(mm|cm|in|pt|pc)$", re.IGNORECASE)
_LENGTH = re.compile(r"[-+]?(\d*\.\d+|\d+\.?)(e[-+]?\d+)?(mm|cm|in|pt|pc|px|em|%)?")
_TRANSFORM = re.compile(r"(?:matrix|rotate|(?:translate|scale|skew)[xy]?)\s*\([^()]*\)")
_NUMBER = re.compile(r"\d*\.\d+|\d+")
_NUMBERS_IN_A_PIECE = 6
_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
# Inkscape, Affinity, Linearity Curve and Illustrator keep a layer's name as it was typed.
_NAMES = (_LABEL, "{http://www.serif.com/}id", "{http://vectornator.io}layerName", "data-name")
_SHAPES = {
    "circle": svg.Circle,
    "ellipse": svg.Ellipse,
    "line": svg.SimpleLine,
    "path": svg.Path,
    "polygon": svg.Polygon,
    "polyline": svg.Polyline,
    "rect": svg.Rect,
}
_ACROSS, _DOWN = ("x", "x1", "x2", "cx", "rx", "width"), ("y", "y1", "y2", "cy", "ry", "height")
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_NOUNS = {"image": "picture", "text": "text", "flowRoot": "text", "foreignObject": "text"}


class _Placed(NamedTuple):
    """A curve in its own coordinates, and the transform that all around it add up to."""

    curve: Curve
    matrix: Any
    is_stroke_in_pixels: bool

    def within(self, outer: Any) -> "_Placed":
        return self._replace(matrix=self.matrix * outer)

    def flattened(self) -> Curve:
        m = self.matrix
        curve = self.curve.transformed(complex(m.a, m.b), complex(m.c, m.d), complex(m.e, m.f))
        return replace(curve, look=self.curve.look) if self.is_stroke_in_pixels else curve


def read_svg(text: str) -> Drawing:
    try:
        root = ET.fromstring(text.lstrip())
    except (ET.ParseError, ValueError) as error:
        raise InputError(f"this is not an SVG file: {error}") from None
    if _tag(root) != "svg":
        raise InputError("this is XML, but not an SVG file")
    _check_size(root)
    try:
        drawing = _SvgReader(root).drawing
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError):
        message = "a shape or a style in it is damaged; open it in an editor and save it anew"
        raise InputError(message) from None
    drawing.skipped[OUTSIDE] += text.count("<?xml-stylesheet")
    return drawing


def _tag(element: ET.Element) -> str:
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def _check_size(root: ET.Element) -> None:
    by_link = {f"#{element.get('id')}": element for element in root.iter()}

    @cache
    def size(element: ET.Element, depth: int) -> float:
        check_size(0, depth)
        link = link_of(element) if _tag(element) == "use" else ""
        numbers = _NUMBER.findall(element.get("d", "") + " " + element.get("points", ""))
        least = PIECES_IN_A_CIRCLE if _tag(element) in ("circle", "ellipse") else 1
        total = max(len(numbers) / _NUMBERS_IN_A_PIECE, least)
        for child in (*element, *([by_link[link]] if link in by_link else [])):
            check_size(total := total + size(child, depth + 1))
        return total

    check_size(size(root, 1))


class _SvgReader:
    """A ``view`` is the width and the height to which percentages refer, as a complex number."""

    def __init__(self, root: ET.Element) -> None:
        self.drawing = Drawing()
        self._skipped = self.drawing.skipped
        self._styles = Stylesheet(root, self._skipped)
        page = self._styles.properties(root)
        if any(_PHYSICAL.search(page.get(key, "")) for key in ("width", "height")):
            self.drawing.unit = _MM_PER_PIXEL
        size = _page_size(page)
        page |= {"x": "0", "y": "0", "width": str(size.real), "height": str(size.imag)}
        self.drawing.curves = [each.flattened() for each in self._read(root, page, (), size)]

    def _read(
        self, element: ET.Element, own: Properties, layers: tuple[str, ...], view: complex
    ) -> list[_Placed]:
        tag = _tag(element)
        if tag in _NOUNS:
            self._skipped[_NOUNS[tag]] += 1
        if tag not in (*_SHAPES, "svg", "symbol", "g", "a", "switch", "use"):
            return []
        is_unseen = tag in _SHAPES and own["visibility"] in ("hidden", "collapse")
        if is_unseen or own.get("display") == "none" or is_zero(own.get("opacity", "1")):
            self._skipped[HIDDEN] += 1
            return []
        if {own.get("clip-path", "none"), own.get("mask", "none")} != {"none"}:
            self._skipped["clipping or mask, whose shapes are read whole"] += 1
        if tag in _SHAPES:
            found = self._shape(tag, own, layers, view)
        elif tag == "use":
            found = self._clone(element, own, layers, view)
        else:
            found = self._group(element, own, layers, view)
        matrix = _transform(own, found, view)
        return [each.within(matrix) for each in found]

    def _group(
        self, element: ET.Element, own: Properties, layers: tuple[str, ...], view: complex
    ) -> list[_Placed]:
        tag, matrix = _tag(element), svg.Matrix()
        children = [child for child in element if _tag(child) != "symbol"]
        if tag in ("svg", "symbol"):
            matrix, view = _viewport(own, view)
        elif tag == "switch":
            children = [child for child in children if "requiredExtensions" not in child.attrib][:1]
        if tag in ("g", "symbol") and (name := _layer_name(element)):
            layers = (name, *layers)
        return [
            each.within(matrix)
            for child in children
            for each in self._read(child, self._styles.properties(child, own), layers, view)
        ]

    def _clone(
        self, element: ET.Element, own: Properties, layers: tuple[str, ...], view: complex
    ) -> list[_Placed]:
        if (original := self._styles.linked(element)) is None:
            self._skipped[OUTSIDE] += 1
            return []
        properties = self._styles.properties(original, own)
        if _tag(original) in ("svg", "symbol"):
            properties |= {key: own[key] for key in ("width", "height") if key in own}
        shift = svg.Matrix.translate(_length(own, "x", view), _length(own, "y", view))
        return [each.within(shift) for each in self._read(original, properties, layers, view)]

    def _shape(
        self, tag: str, own: Properties, layers: tuple[str, ...], view: complex
    ) -> list[_Placed]:
        fill, stroke = self._styles.paint(own, "fill"), self._styles.paint(own, "stroke")
        has_width = stroke and own.get("-inkscape-stroke") != "hairline"
        width = _length(own, "stroke-width", view) if has_width else 0.0
        aid = "" if fill or stroke else UNPAINTED
        shows_whole = fill and tag in ("circle", "ellipse")
        if stroke and is_dashed(own["stroke-dasharray"]) and not shows_whole:
            aid = DASHED
        look = Look(layers, width, fill, stroke, own.get(_LABEL, ""), aid)
        if tag == "path":
            shape = svg.Path(own.get("d", ""))
        else:
            sizes = {k: _length(own, k, view) for k in (*_ACROSS, *_DOWN, "r") if k in own}
            shape = _SHAPES[tag](sizes | {"points": own.get("points", "")})
        curves = [Curve.of(pieces, look) for pieces in _subpaths(shape) if pieces]
        self._skipped["empty path"] += not curves
        is_in_pixels = own.get("vector-effect") == "non-scaling-stroke"
        return [_Placed(curve, svg.Matrix(), is_in_pixels) for curve in curves]


def _layer_name(group: ET.Element) -> str:
    """In an id, Illustrator and CorelDRAW write a letter such as a comma as _x2C_."""
    typed = next(filter(None, map(group.get, _NAMES)), "") or group.findtext("{*}title")
    return typed or re.sub("_x([0-9A-F]{2,4})_", lambda x: chr(int(x[1], 16)), group.get("id", ""))


def _length(own: Properties, key: str, view: complex, default: str = "0") -> float:
    whole = view.real if key in _ACROSS else view.imag if key in _DOWN else abs(view) / math.sqrt(2)
    text = own.get(key, default).lower().replace(" ", "")
    text = default if text in ("auto", "none") else text
    if not _LENGTH.fullmatch(text) or (text.endswith("em") and own.get("font-size")):
        raise InputError(f"its {key} of {quote(own[key])} cannot be read; give a plain length")
    return float(svg.Length(text).value(ppi=96, relative_length=whole, font_size=16))


def _view_box(own: Properties) -> Any:
    box = svg.Viewbox(own.get("viewBox", "0 0 0 0"))
    return box if box.width and box.height else None


def _page_size(page: Properties) -> complex:
    """A side that is left open, as by `auto` or `100%`, follows from the other and the viewBox."""
    width, height = (_length(page, key, 0j) for key in ("width", "height"))
    if not (box := _view_box(page)):
        return complex(width or height, height or width)
    scale = width / box.width or height / box.height or 1
    return complex(width or scale * box.width, height or scale * box.height)


def _viewport(own: Properties, view: complex) -> tuple[Any, complex]:
    """Return the transform into an `svg` or a `symbol`, and the view within it."""
    x, y = (_length(own, key, view) for key in "xy")
    width, height = (_length(own, key, view, "100%") for key in ("width", "height"))
    if not (box := _view_box(own)):
        return svg.Matrix.translate(x, y), complex(width, height)
    fitted = svg.Viewbox.viewbox_transform(
        x, y, width, height, box.x, box.y, box.width, box.height, own.get("preserveAspectRatio")
    )
    return svg.Matrix(fitted), complex(box.width, box.height)


def _transform(own: Properties, content: list[_Placed], view: complex) -> Any:
    """Return an element's own transform, about its origin."""
    text, matrix, corner = own.get("transform", "none").lower(), svg.Matrix(), 0j
    unread = [key for key in ("translate", "rotate", "scale") if own.get(key, "none") != "none"]
    if unread or _TRANSFORM.sub("", text).strip(", \t\n") not in ("", "none"):
        key = unread[0] if unread else "transform"
        raise InputError(f"its {key} of {quote(own[key])} cannot be read; give a 2D transform")
    if text == "none" or not content:
        return matrix
    if (box := own.get("transform-box", "view-box")) != "view-box":
        curves = (each.flattened() for each in content)
        corner, view = box_around(curves, with_strokes=box not in ("fill-box", "content-box"))
    for step in _TRANSFORM.findall(text):
        matrix = svg.Matrix(step, ppi=96, width=view.real, height=view.imag) * matrix
    origin = corner + _origin(own.get("transform-origin", "0 0"), view)
    there = svg.Matrix.translate(origin.real, origin.imag)
    return ~svg.Matrix(there) * matrix * there


def _origin(text: str, view: complex) -> complex:
    x, y = [*text.lower().split(), "center"][:2]
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    at = {"x": _SIDES.get(x, x), "y": _SIDES.get(y, y)}
    return complex(_length(at, "x", view), _length(at, "y", view))


def _subpaths(shape: Any) -> Iterator[list[Points]]:
    pieces = list[Points]()
    for piece in shape.segments(transformed=False):
        if isinstance(piece, svg.Move):
            yield pieces
            pieces = []
        elif isinstance(piece, svg.Linear) or getattr(piece, "sweep", None) == 0:
            pieces.append(np.array([complex(piece.start), complex(piece.end)]))
        else:
            pieces.append(np.array(piece.npoint(SAMPLES), float) @ np.array([1, 1j]))
    yield pieces
