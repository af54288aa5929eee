"""What a maker must know beyond the outlines: how to prop, fold and sand, and the plungers."""

from collections import defaultdict
from collections.abc import Iterator

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import gravity, primitives, profile_of
from murmel_sim.board.panels import folds_between, panels_between
from murmel_sim.board.primitives import Pad, Pocket, ScoringArea
from murmel_sim.board.settings import GRAVITY
from murmel_sim.workshop.pieces.lettering import labels_for
from murmel_sim.workshop.pieces.sizes import millimetres
from murmel_sim.workshop.pieces.wood import Wood, lifted_pockets

Note = str | tuple[str, ...]  # a sentence, or a table's cells

_LONGEST_NAMES = 20


def place_labels(wood: Wood) -> dict[str, str]:
    kinds = (Pocket, Pad, ScoringArea)
    return labels_for((p.name for kind in kinds for p in primitives(wood.layout, kind)), 10)


def tilt_notes(wood: Wood) -> Iterator[Note]:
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


def sanding_notes(wood: Wood) -> Iterator[Note]:
    edges = wood.layout.edges
    if wood.rims:
        yield f"Round each pocket's rim to a radius of {edges.rim:g} mm, out to its dotted line."
    if geometry_of(wood.layout).tips:
        yield f"The wood's tips are drawn with their radius of {edges.tip:g} mm. Sand off no more."


def plunger_notes(wood: Wood) -> Iterator[Note]:
    alike, labels = defaultdict(list), place_labels(wood)
    for pocket in lifted_pockets(wood.layout):
        assert pocket.lift
        lengths = (pocket.width, wood.depth_of(pocket), pocket.stroke)
        figures = (f"{pocket.lift.slope:g}°", f"{pocket.lift.seconds:g} s")
        alike[*(millimetres(length, 2) for length in lengths), *figures].append(labels[pocket.name])
    if not alike:
        return
    yield ""
    yield "Each bore takes a plunger with a flat top. An arrow points down the top's slope."
    yield "Depth is from the wood's top to the plunger's middle, when the ramp is closed."
    yield ("Plungers, in mm", "Diameter", "Depth", "Stroke", "Slope", "Time")
    for cells, names in alike.items():
        lines = ["All"] if len(alike) == 1 else _lines(names)
        yield from ((line, *cells) for line in lines)


def _fold_notes(wood: Wood) -> Iterator[Note]:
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
