"""A DXF in millimetres, with the wood's outline and a layer for each cutting depth."""

from itertools import cycle
from pathlib import Path

import numpy as np
import shapely
from ezdxf import colors, units, zoom
from ezdxf.filemanagement import new

from murmel_sim.board.centre_line import PIECES_PER_HALF_CIRCLE
from murmel_sim.board.values import XY
from murmel_sim.workshop.workpiece import Workpiece, millimetres, rings_of

_CUT_COLORS = (colors.BLUE, colors.RED, colors.GREEN, colors.MAGENTA, colors.CYAN)
_SAME_POINT = 1e-5


def write_dxf(piece: Workpiece, path: Path) -> None:
    document = new("R2000", units=units.MM)  # the oldest with units, and so the most widely read
    space = document.modelspace()
    layers = [("OUTLINE", colors.WHITE, shapely.MultiPolygon([piece.outline]))]
    for (depth, area), color in zip(piece.cuts.items(), cycle(_CUT_COLORS)):
        layers.append((f"DEPTH_{millimetres(depth)}MM", color, area))
    for name, color, area in layers:
        document.layers.add(name, color=color)
        # Points that all but coincide would read as zero-length lines in a CAM program.
        for ring in rings_of(piece.on_machine(area).simplify(_SAME_POINT)):
            if circle := _as_circle(ring):
                space.add_circle(*circle, dxfattribs={"layer": name})
            else:
                space.add_lwpolyline(ring, format="xy", close=True, dxfattribs={"layer": name})
    width, length, _ = piece.size
    document.header["$EXTMIN"], document.header["$EXTMAX"] = (0, 0, 0), (width, length, 0)
    space.reset_extents((0, 0, 0), (width, length, 0))
    zoom.window(space, (0, 0), (width, length))
    document.saveas(path)


def _as_circle(ring: list[XY]) -> tuple[XY, float] | None:
    """The centre and radius of a whole pocket or peg, which the simulation takes as round."""
    if len(ring) != 2 * PIECES_PER_HALF_CIRCLE:
        return None
    x, y = centre = np.mean(ring, axis=0)
    radii = np.linalg.norm(ring - centre, axis=1)
    return ((x, y), float(radii.mean())) if np.ptp(radii) < _SAME_POINT else None
