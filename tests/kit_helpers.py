import atexit
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from manifold3d import Manifold
from typer.testing import CliRunner

import murmel_sim as ms
from murmel_sim.board.layout import profile_of
from murmel_sim.cli.main import app
from murmel_sim.workshop.pieces.kit import KITS
from murmel_sim.workshop.pieces.solids import in_place

# It has one of everything, none of it on an axis, and is too wide and too long for its bed.
WHOLE_GAME = """\
name: Everything
tilt: 9
side_tilt: 1
slopes: [{from: 190, tilt: 3, bend_radius: 150}]
edges: {rim: 0.5, tip: 1}
defaults: {release: lift, wall_thickness: 4}
lift: {slope: 4}
stock: {thickness: 27, lane_depth: 12, bed: [150, 170]}
earth: {start: {at: [10, 0], release: lift, diameter: 31}}
junctions: {fork: {at: [10, 40]}, join: {at: [0, 170]}}
ramps:
  a: {at: [-35, 105], color: red, heading: 20}
  b: {at: [50, 95], color: black, depth: 3.3}
  c: {at: [0, 235], color: blue, depth: 3, release: flick}
planets: {Mars: {ramp: a, color: red}}
levers: {gate: {at: [14, 285], arms: [[0, -12], [-9, 6]], swing: [-10, 30]}}
milky_way: {end: {at: [0, 330], points: 7, length: 20}}
lanes:
  - [start, fork, a, join, c, [0, 265]]
  - [fork, b, [45, 135], join]
  - {through: [[5, 280], [5, 300]], width: 56}
  - [[0, 265], end]
"""


def export_command(line):
    """Runs `murmel export` in this process."""
    result = CliRunner().invoke(app, f"export {line}", catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


@cache
def whole_game():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "board.yaml").write_text(WHOLE_GAME)
        return ms.load_board(path)


@cache
def kit_of(board, kind):
    return KITS[kind](board)


@cache
def assembled(board, kind):
    profile = profile_of(board)
    return {piece: in_place(piece, profile) for piece in kit_of(board, kind).pieces}


# manifold3d complains of solids that outlive the interpreter.
atexit.register(kit_of.cache_clear)
atexit.register(assembled.cache_clear)


def in_game(board, x, y, z):
    """A point over the unrolled floor, in the axes of the assembled solids."""
    return np.multiply(profile_of(board).in_space(x, y, z), (1, -1, 1))


def near(solids, box, reach=0.0):
    boxes = ((piece, np.array(solid.bounding_box())) for piece, solid in solids.items())
    low, high = np.subtract(box[:3], reach), np.add(box[3:], reach)
    return {p: solids[p] for p, b in boxes if (b[:3] < high).all() and (b[3:] > low).all()}


def overlaps(name, solid, others):
    """What is shared must be thinner than 0.02 mm, which is twice what a bend's faces may sag."""
    shared = {p.name: solid ^ other for p, other in near(others, solid.bounding_box()).items()}
    return [(name, k) for k, both in shared.items() if both.volume() > 0.01 * both.surface_area()]


def distance(point, solids, reach):
    speck = Manifold.cube((1e-4,) * 3, True).translate(point)
    return min(speck.min_gap(s, reach) for s in near(solids, (*point, *point), reach).values())
