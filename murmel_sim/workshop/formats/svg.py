"""Layers as an SVG in mm, in the colours that a laser's software expects."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree as ET

import shapely

from murmel_sim.workshop.formats.layers import Layer
from murmel_sim.workshop.pieces.outlines import areas_of, rings_of


def write_svg(layers: Sequence[Layer], path: Path) -> None:
    everything = shapely.GeometryCollection([layer.area for layer in layers])
    left, low, right, high = everything.envelope.buffer(2).bounds
    size = {"width": f"{right - left:.3f}mm", "height": f"{high - low:.3f}mm"}
    box = f"{left:.3f} {-high:.3f} {right - left:.3f} {high - low:.3f}"
    root = ET.Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=box)
    looks = {
        "CUT": {"fill": "none", "stroke": "#ff0000", "stroke-width": "0.025"},
        "ENGRAVE": {"fill": "#000000", "fill-rule": "evenodd"},
    }
    for name, _, area in layers:
        group = ET.SubElement(root, "g", looks[name], id=name.lower())
        for polygon in areas_of(area, 0).geoms:
            rings = (" ".join(f"{x:.3f},{-y:.3f}" for x, y in ring) for ring in rings_of(polygon))
            ET.SubElement(group, "path", d="".join(f"M{ring}Z" for ring in rings))
    ET.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
