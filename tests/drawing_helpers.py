"""Small SVG and DXF drawings, and the floors that their lines stand for."""

import io
import math
from itertools import pairwise

import ezdxf
import numpy as np
import shapely
import yaml

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.workshop.drawings.reading import board_from_drawing

PAGE = 'width="500mm" height="500mm" viewBox="0 0 500 500"'
LANE = 'fill="none" stroke="grey" stroke-width="22"'
STRAIGHT = f'<path d="M0 0V200" {LANE}/>'
T = np.linspace(0, 1, 200)


def paths(*lines):
    return "".join(f'<path d="{d}" {LANE}/>' for d in lines)


def svg(body, page=PAGE):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{body}</svg>'.encode(), "drawing.svg"


def dxf(draw, units=4):
    document, stream = ezdxf.new(units=units), io.StringIO()
    draw(document.modelspace())
    document.write(stream)
    return stream.getvalue().encode(), "drawing.dxf"


def read(file, width=None):
    drawn = board_from_drawing(*file, width)
    return ms.load_board(yaml.safe_load(drawn.text)), " ".join(drawn.notes)


def bezier(*points):
    return sum(
        math.comb(3, k) * np.outer(T**k * (1 - T) ** (3 - k), p) for k, p in enumerate(points)
    )


def arc(centre, radius, first, last):
    angles = np.radians(first + T * (last - first))
    return centre + radius * np.c_[np.cos(angles), np.sin(angles)]


def floor_of(lines, discs=(), width=22):
    areas = [
        shapely.LineString(ab).buffer(width / 2, 32) for line in lines for ab in pairwise(line)
    ]
    return shapely.union_all([*areas, *(shapely.Point(at).buffer(r, 32) for at, r in discs)])


def error_of(board, floor):
    return shapely.hausdorff_distance(
        geometry_of(board).milled.boundary, floor.boundary, densify=0.5
    )
