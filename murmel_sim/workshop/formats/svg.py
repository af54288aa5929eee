"""Layers as an SVG in mm, in the colours that a laser's software expects."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree as ET

import shapely

from murmel_sim.workshop.formats.layers import BEAM, Layer
from murmel_sim.workshop.pieces.outlines import areas_of, inner_first, rings_of


def write_svg(layers: Sequence[Layer], path: Path) -> None:
    everything = shapely.GeometryCollection([layer.area for layer in layers])
    left, low, right, high = everything.envelope.buffer(2).bounds
    size = {"width": f"{right - left:.3f}mm", "height": f"{high - low:.3f}mm"}
    box = f"{left:.3f} {-high:.3f} {right - left:.3f} {high - low:.3f}"
    root = ET.Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=box)
    looks = {
        BEAM: {"fill": "none", "stroke": "#ff0000", "stroke-width": "0.025"},
        "ENGRAVE": {"fill": "#000000", "fill-rule": "evenodd"},
    }
    for name, _, area in layers:
        group = ET.SubElement(root, "g", looks[name], id=name.lower())
        # A filled shape needs its holes in the same path, and a cut its order.
        filled = map(rings_of, areas_of(area, 0).geoms)
        for rings in [[ring] for ring in inner_first(area)] if name == BEAM else filled:
            points = (" ".join(f"{x:.3f},{-y:.3f}" for x, y in ring) for ring in rings)
            ET.SubElement(group, "path", d="".join(f"M{ring}Z" for ring in points))
    ET.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
