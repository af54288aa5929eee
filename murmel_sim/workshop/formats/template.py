"""A template of the cuts, for printing at its true size, with a legend of all else to know."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import shapely

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import by_name, gravity, primitives, profile_of
from murmel_sim.board.panels import folds_between, panels_between
from murmel_sim.board.primitives import Pad, Pocket, Post, ScoringArea
from murmel_sim.board.settings import GRAVITY
from murmel_sim.board.values import XY
from murmel_sim.common.drawing.canvas import Backdrop, Box, Canvas, polygons
from murmel_sim.common.files.wording import shortened
from murmel_sim.workshop.formats.paper import INK, LINE, TEXT, draw_bar, draw_cross
from murmel_sim.workshop.pieces.lettering import labels_for
from murmel_sim.workshop.pieces.outlines import rings_of
from murmel_sim.workshop.pieces.sizes import millimetres
from murmel_sim.workshop.pieces.wood import LEVER_NAME_WIDTH, Wood, lifted_pockets

# Lengths on paper, in mm.
_BORDER = 10
_LEGEND_WIDTH, _LEGEND_HEIGHT = 150, 66
_LEGEND_ROWS = 7  # that this height holds
_BAR_ACROSS, _BAR_DOWN = 100, 50
_ROW = 5.2
_COLUMNS = (52, 70, 88, 108, 132)  # where a table's figures end
_LONGEST_NAMES = 20  # letters, in its first column

_WOOD, _LANE, _POCKET = "white", "#f0f0f0", "#d8d8d8"
_BORE, _FOLD = "#b4b4b4", "#1f6fd0"

_Note = str | tuple[str, ...]  # a sentence, or a table's cells


def template_of(wood: Wood) -> Backdrop:
    x0, y0, x1, y1 = _extent(wood)
    names = (lever.outline.bounds[0] + LEVER_NAME_WIDTH for lever in wood.levers)
    width = max([x1 - x0, _LEGEND_WIDTH, *(end - x0 for end in names)]) + 2 * _BORDER
    height = y1 - y0 + _legend_height(wood) + 2 * _BORDER
    left, top = x0 - _BORDER, y0 - _BORDER
    view = (left, top, left + width, top + height)
    return Backdrop(wood.layout.name, view, 1, partial(_draw, wood))


def _draw(wood: Wood, canvas: Canvas) -> None:
    canvas.shape(polygons(rings_of(wood.outline)), edge=INK, width=LINE, gid="outline")
    for index, (depth, area) in enumerate(wood.cuts.items()):
        fill, name = _POCKET if index else _LANE, f"depth-{millimetres(depth)}mm"
        canvas.shape(polygons(rings_of(area)), fill, INK, LINE, gid=name)
    if wood.bores:
        canvas.shape(polygons(rings_of(wood.bores)), _BORE, INK, LINE, gid="bores")
    if wood.rims:
        dotted = (0, (0.1, 3))
        canvas.shape(polygons(rings_of(wood.rims)), "none", INK, LINE, ls=dotted, gid="rims")
    _draw_folds(wood, canvas)
    _draw_labels(wood, canvas)
    _draw_levers(wood, canvas)
    left, _, _, bottom = _extent(wood)
    foot = bottom + _legend_height(wood)
    _draw_legend(wood, canvas, (left, bottom + 9))
    draw_bar(canvas, (left, foot), (1, 0), _BAR_ACROSS)
    draw_bar(canvas, (left + _LEGEND_WIDTH, foot), (0, -1), _BAR_DOWN)


def _extent(wood: Wood) -> Box:
    """Around the wood and the levers beside it."""
    return shapely.GeometryCollection([wood.outline, *(c.outline for c in wood.levers)]).bounds


def _legend_height(wood: Wood) -> float:
    """There is always room for the rows on pockets and on a side tilt."""
    spare = (len(wood.cuts) == 1) + (not wood.layout.side_tilt)
    return _LEGEND_HEIGHT + (len(_legend_rows(wood)) + spare - _LEGEND_ROWS) * _ROW


def _draw_folds(wood: Wood, canvas: Canvas) -> None:
    for number, bend in enumerate(wood.bends, 1):
        canvas.shape(polygons(rings_of(bend)), (_FOLD, 0.1), _FOLD, LINE, gid=f"bend-{number}")
    for number, line in enumerate(wood.fold_lines, 1):
        canvas.line(line.coords, _FOLD, LINE, ls=(0, (15, 8)), gid=f"fold-{number}")
    left, top, _, bottom = wood.box
    for number, panel in enumerate(panels_between(wood.layout, top, bottom), 1):
        label = f"Panel {number}, {panel.tilt:g}°"
        if wood.folds and panel.bottom - panel.top > canvas.text_box(label, TEXT)[0]:
            at = (left - _BORDER / 2, (panel.top + panel.bottom) / 2)
            canvas.text(at, label, TEXT, _FOLD, rotation=90, rotation_mode="anchor")


def _draw_levers(wood: Wood, canvas: Canvas) -> None:
    labels = labels_for((lever.name for lever in wood.levers), 14)
    for number, lever in enumerate(wood.levers, 1):
        name, (x, y) = labels[lever.name], lever.hinge
        canvas.shape(polygons(rings_of(lever.outline)), _WOOD, INK, LINE, gid=f"lever-{number}")
        left, _, _, bottom = lever.outline.bounds
        canvas.text((left, bottom + TEXT), name, TEXT, INK, ha="left")
        canvas.circle((x, y), lever.pin / 2, edge=INK, width=LINE, gid=f"hinge-{number}")
        draw_cross(canvas, (x, y), lever.pin / 2 + 1.5)
        canvas.text((x, y - lever.pin / 2 - 1.2 * TEXT), name, TEXT, INK)


def _draw_labels(wood: Wood, canvas: Canvas) -> None:
    layout, labels, pockets = wood.layout, _place_labels(wood), by_name(wood.layout, Pocket)
    for pocket in pockets.values():
        depth = "through" if pocket.lift else f"{millimetres(wood.depth_of(pocket))} mm"
        _draw_place(canvas, pocket.at, labels[pocket.name], depth, pocket.width)
        if pocket.gradient:
            _draw_arrow(canvas, pocket)
    level: list[Pad | ScoringArea] = [*primitives(layout, Pad), *primitives(layout, ScoringArea)]
    for place in (place for place in level if place.name not in pockets):
        depth = f"{millimetres(layout.stock.lane_depth)} mm"
        _draw_place(canvas, place.at, labels[place.name], depth, place.width)
    for post in primitives(layout, Post):
        draw_cross(canvas, post.at, min(1.5, 2 * post.radius / 3))


def _draw_place(canvas: Canvas, at: XY, name: str, depth: str, width: float) -> None:
    (x, y), size = at, min(TEXT, width / 8)
    draw_cross(canvas, at, size / 2)
    canvas.text((x, y - 1.3 * size), name, size, INK)
    canvas.text((x, y + 1.3 * size), depth, size, INK)


def _draw_arrow(canvas: Canvas, pocket: Pocket) -> None:
    """Across the bore's edge, so that its tip is still on the wood once that is drilled."""
    sin, cos = math.sin(math.radians(pocket.heading)), math.cos(math.radians(pocket.heading))
    (x, y), edge = pocket.at, pocket.radius
    points = [(edge - 3, 0), (edge + 4, 0), (edge + 2, 1), (edge + 4, 0), (edge + 2, -1)]
    canvas.line([(x + a * sin + b * cos, y + a * cos - b * sin) for a, b in points], INK, LINE)


def _draw_legend(wood: Wood, canvas: Canvas, at: XY) -> None:
    (x, y), layout = at, wood.layout
    canvas.text(at, shortened(layout.name, 32), 4.5, INK, ha="left", weight="bold")
    for fill, row in _legend_rows(wood):
        y += _ROW
        if fill:
            swatch = [(x, y - 0.5), (x + 6, y - 0.5), (x + 6, y + 2.9), (x, y + 2.9)]
            canvas.shape(polygons([swatch]), fill, INK, LINE)
        text, *figures = (row,) if isinstance(row, str) else row
        canvas.text((x + (8 if fill else 0), y + 1.2), text, TEXT, INK, ha="left")
        for end, figure in zip(_COLUMNS, figures, strict=False):
            canvas.text((x + end, y + 1.2), figure, TEXT, INK, ha="right")
        if figures:
            rule = y + 1.2 + _ROW / 2
            canvas.line([(x, rule), (x + _COLUMNS[-1], rule)], _BORE, LINE / 2)


def _legend_rows(wood: Wood) -> list[tuple[str | None, _Note]]:
    layout = wood.layout
    lanes, *pockets = map(millimetres, wood.cuts)
    rows: list[tuple[str | None, _Note]] = [
        (_WOOD, f"Wood, {wood.size_text}, seen from above. White stays standing."),
        (_LANE, f"Lanes, {lanes} mm deep, for a cutter of {layout.stock.cutter:g} mm"),
    ]
    if pockets:
        span = " to ".join(dict.fromkeys([pockets[0], pockets[-1]]))
        rows.append((_POCKET, f"Pockets, {span} mm deep. All depths are from the top of the wood."))
    if wood.bores:
        rows.append((_BORE, "Bores, right through the wood"))
    if wood.levers:
        pin, depth = millimetres(wood.levers[0].pin), millimetres(wood.hinge_depth)
        rows.append((None, f"Levers are on the right, at angle 0. Make them {lanes} mm high."))
        hinges = f"Hinges: {pin} mm holes, through the levers and {depth} mm deep in the wood."
        rows.append((None, hinges))
    notes = (*_sanding_notes(wood), *_plunger_notes(wood), *_tilt_notes(wood))
    rows += [(None, note) for note in notes]
    corner = ", ".join(millimetres(value, 1) for value in wood.box[:2])
    rows.append((None, f"The wood's top left corner is the board's point [{corner}]."))
    rows.append((None, "Scale 1:1. Print at 100%, and measure both bars before you cut."))
    return rows


def _place_labels(wood: Wood) -> dict[str, str]:
    kinds = (Pocket, Pad, ScoringArea)
    return labels_for((p.name for kind in kinds for p in primitives(wood.layout, kind)), 10)


def _tilt_notes(wood: Wood) -> Iterator[_Note]:
    layout, (width, length, _), (_, top, _, _) = wood.layout, wood.size, wood.box
    if wood.folds:
        yield from _fold_notes(wood)
    else:  # All folds may lie above the wood.
        tilt, down = profile_of(layout).tilt_at(top), profile_of(layout).gravity_at(top)[1]
        high, low = ("top", "bottom") if down >= 0 else ("bottom", "top")
        rise = (
            f"the {high} edge is {abs(down) / GRAVITY * length:.1f} mm higher than the {low} edge"
        )
        yield f"Tilt {tilt:g}°: {rise if round(tilt, 9) else 'level'}."
    if layout.side_tilt:
        across = gravity(layout)[0] / GRAVITY
        high, low = ("left", "right") if across > 0 else ("right", "left")
        rise = f"the {high} edge is {abs(across) * width:.1f} mm higher than the {low} edge"
        yield f"Side tilt {layout.side_tilt:g}°: {rise}."


def panel_table(wood: Wood) -> list[tuple[str, ...]]:
    """The panels and bends from the top down, under a row of headings."""
    layout, (_, top, _, bottom) = wood.layout, wood.box
    spans = [
        (panel.top, panel.bottom, f"Panel {number}", f"{panel.tilt:g}°")
        for number, panel in enumerate(panels_between(layout, top, bottom), 1)
    ]
    for fold in folds_between(layout, top, bottom):
        kind = "Crest" if fold.turn > 0 else "Hollow"
        title = f"{kind}, radius {fold.radius:g}" if fold.radius else f"{kind}, sharp"
        ends = max(fold.ends[0], top), min(fold.ends[1], bottom)
        spans.append((*ends, title, f"{fold.turn:+.6g}°"))
    heights = {y: profile_of(layout).height_of(0, y) for span in spans for y in span[:2]}
    lowest = min(heights.values())
    rows: list[tuple[str, ...]] = [
        ("In mm", "Begins at", "Length", "Tilt", "Top prop", "Bottom prop")
    ]
    for begin, end, title, tilt in sorted(spans):
        props = (f"{heights[y] - lowest:.1f}" for y in (begin, end))
        rows.append((title, f"{begin - top:.1f}", f"{end - begin:.1f}", tilt, *props))
    return rows


def _sanding_notes(wood: Wood) -> Iterator[_Note]:
    edges = wood.layout.edges
    if wood.rims:
        yield f"Round each pocket's rim to a radius of {edges.rim:g} mm, out to its dotted line."
    if geometry_of(wood.layout).tips:
        yield f"The wood's tips are drawn with their radius of {edges.tip:g} mm. Sand off no more."


def _plunger_notes(wood: Wood) -> Iterator[_Note]:
    alike, labels = defaultdict(list), _place_labels(wood)
    for pocket in lifted_pockets(wood.layout):
        assert pocket.lift
        lengths = (pocket.width, wood.depth_of(pocket), pocket.stroke)
        figures = (f"{pocket.lift.slope:g}°", f"{pocket.lift.seconds:g} s")
        alike[*(millimetres(length, 2) for length in lengths), *figures].append(labels[pocket.name])
    if not alike:
        return
    yield ""
    yield "Each bore takes a plunger with a flat top. An arrow points down the top's slope."
    yield "Depth is from the wood's top to the plunger's middle, when that is down."
    yield ("Plungers, in mm", "Diameter", "Depth", "Stroke", "Slope", "Time")
    for cells, names in alike.items():
        lines = ["All"] if len(alike) == 1 else _lines(names)
        yield from ((line, *cells) for line in lines)


def _fold_notes(wood: Wood) -> Iterator[_Note]:
    yield ""
    yield "The board is shown unrolled. Dashed lines are folds, and blue bands their bends."
    yield "Lengths and radii hold at the lanes' floor, and run from the wood's top edge."
    yield "A prop is the height of the lanes' floor at that end, above the lowest end."
    yield from panel_table(wood)


def _lines(names: list[str]) -> list[str]:
    """The names in lines that fit a table's first column."""
    lines: list[str] = []
    for name in names:
        if lines and len(f"{lines[-1]}, {name}") <= _LONGEST_NAMES:
            lines[-1] += f", {name}"
        else:
            lines.append(name)
    return lines
