"""Each kit is put together from its pieces' solids, and measured."""

import math
from itertools import combinations
from unittest import mock

import numpy as np
import pytest
import shapely
from kit_helpers import assembled, distance, in_game, kit_of, near, overlaps, whole_game

import murmel_sim as ms
from murmel_sim.board.geometry import free_space, geometry_of
from murmel_sim.board.layout import gravity, primitives
from murmel_sim.board.primitives import Pocket
from murmel_sim.physics.placing import centre_at
from murmel_sim.workshop.pieces.kit import KITS
from murmel_sim.workshop.pieces.solids import union

CLEARANCE = 0.2  # as the docs state it
each_kit = pytest.mark.parametrize("kind", ["cnc", "laser", "print"])


@pytest.fixture
def board():
    return whole_game()


def split(solids, *names):
    """Return the pieces of these names, with all their layers, as one solid, and the others."""
    own = [piece for piece in solids if piece.name.partition(" layer")[0] in names]
    return union(solids[piece] for piece in own), {p: s for p, s in solids.items() if p not in own}


@each_kit
def test_nothing_overlaps(board, kind):
    others, found = dict(assembled(board, kind)), []
    while others:
        piece, solid = others.popitem()
        assert solid.volume() > 1, piece.name
        found += overlaps(piece.name, solid, others)
    assert found == []


@each_kit
def test_a_plunger_moves_through_just_its_stroke_with_its_clearance(board, kind):
    lifted = [p for p in primitives(kit_of(board, kind).design.board, Pocket) if p.lift]
    assert [pocket.name for pocket in lifted] == ["start", "a", "b"]
    for pocket in lifted:
        plunger, others = split(assembled(board, kind), f"plunger {pocket.name}")
        around = union(near(others, plunger.bounding_box(), 1).values())
        up = in_game(board, *pocket.at, 1) - in_game(board, *pocket.at, 0)
        for share in (0.1, 0.5, 0.9):
            gap = plunger.translate(up * share * pocket.stroke).min_gap(around, 1)
            assert gap == pytest.approx(CLEARANCE, abs=0.01)
        heights = (-0.05, 0, pocket.stroke, pocket.stroke + 0.05)
        jams = [(plunger.translate(up * z) ^ around).volume() > 0.1 for z in heights]
        assert jams == [True, False, False, True]


@each_kit
def test_a_raised_plunger_leans_as_far_as_the_play_that_is_flown(board, kind):
    kit = kit_of(board, kind)
    pocket = next(p for p in primitives(kit.design.board, Pocket) if p.name == "a")
    play = board.with_values(kit.changes).value("ramps.a.lift.play")
    plunger, others = split(assembled(board, kind), "plunger a")
    wood = union(near(others, plunger.bounding_box(), 2).values())
    raised = pocket.stroke - 0.8  # Its ears must have room to tip.
    middle = in_game(board, *pocket.at, (raised - kit.design.under) / 2)

    def jams(lean):
        tipped = plunger.translate(-middle + (0, 0, raised)).rotate((0, lean, 0)).translate(middle)
        return (tipped ^ wood).volume() > 1e-3

    assert [jams(share * play) for share in (0.8, 1.3)] == [False, True]


@each_kit
def test_the_board_slides_off_the_stand_neither_sideways_nor_downhill(board, kind):
    solids = assembled(board, kind)
    stand = union(solid for piece, solid in solids.items() if piece.group == "stand")
    wood = {p: s for p, s in solids.items() if p.group in ("board", "base", "bends")}
    for shift in ((0.5, 0, 0), (-0.5, 0, 0)):
        assert len(overlaps("stand", stand.translate(shift), wood)) >= 2
    downhill = in_game(board, 0, 300, 0) - in_game(board, 0, 299, 0)
    assert overlaps("stand", stand.translate(-downhill), wood)


@pytest.mark.slow
@each_kit
def test_the_bundled_boards_kit_has_no_warning_and_goes_together(kind, empty_folder):
    board = ms.load_board("murmel7")
    kit = kit_of(board, kind)
    with mock.patch.dict(KITS, {kind: mock.Mock(return_value=kit)}):
        assert ms.export(board, "kit", kit=kind, flights=400, seed=1, jobs=1) == ()
    others, found = dict(assembled(board, kind)), []
    boxes = {piece: np.array(solid.bounding_box()) for piece, solid in others.items()}
    while others:
        piece, solid = others.popitem()
        low, high = boxes[piece][:3] + 1e-6, boxes[piece][3:] - 1e-6
        close = (p for p in others if (boxes[p][:3] < high).all() and (boxes[p][3:] > low).all())
        found += overlaps(piece.name, solid, {p: others[p] for p in close})
    assert found == []


@each_kit
def test_a_plunger_fits_one_way_round(board, kind):
    plunger, others = split(assembled(board, kind), "plunger a")
    for angle in (10, -10, 180):
        turned = plunger.translate((35, 105, 0)).rotate((0, 0, angle)).translate((-35, -105, 0))
        assert overlaps("a", turned, others)


@each_kit
def test_the_simulated_marble_rests_on_the_built_floor_wherever_it_can_be(board, kind):
    random, space, spots = np.random.default_rng(1), free_space(board), []
    boxes = [
        (*np.subtract(p.at, p.mouth), *np.add(p.at, p.mouth)) for p in primitives(board, Pocket)
    ]
    for box, count in ((space.bounds, 400), *((box, 40) for box in boxes)):
        tried = random.uniform(box[:2], box[2:], (count, 2))
        spots += map(tuple, tried[shapely.contains_xy(space, *tried.T)])
    solids = {p: s for p, s in assembled(board, kind).items() if p.group not in ("levers", "")}
    radius = board.marble.diameter / 2
    gaps = [distance(in_game(board, *centre_at(board, s)), solids, radius + 1) for s in spots]
    assert len(gaps) > 80
    assert gaps == pytest.approx([radius] * len(gaps), abs=0.05)


@each_kit
def test_walls_stand_where_the_simulated_marble_touches_them(board, kind):
    edge, radius = free_space(board).boundary, board.marble.diameter / 2
    for spot in shapely.line_interpolate_point(edge, np.linspace(0, 1, 40), normalized=True):
        # At the wood's top, the floor is too far to be the nearest.
        centre = in_game(board, spot.x, spot.y, board.stock.lane_depth - 2)
        solids = {p: s for p, s in assembled(board, kind).items() if p.group in ("board", "bends")}
        assert distance(centre, solids, radius + 1) == pytest.approx(radius, abs=0.05)


@each_kit
def test_a_lever_swings_as_far_as_simulated(board, kind):
    tail, others = split(assembled(board, kind), "tail of gate", "lever gate")
    hinge = in_game(board, 14, 285, 0)
    upright = tail.translate(-hinge).rotate((6, 0, 0))  # Its panel is 6° less steep than the first.

    def jams(angle):
        swung = upright.rotate((0, 0, -angle)).rotate((-6, 0, 0)).translate(hinge)
        return bool(overlaps("gate", swung, {p: s for p, s in others.items() if p.group}))

    assert [jams(angle) for angle in (-11, -10, 10, 30, 31)] == [True, False, False, False, True]


@each_kit
def test_the_stand_is_level_and_bears_the_board(board, kind):
    solids, down = assembled(board, kind), np.multiply(gravity(board), (1, -1, 1))
    names = {" ".join(p.name.split()[:2]) for p in solids if p.group == "stand"}
    parts = {n: union(s for p, s in solids.items() if p.name.startswith(n)) for n in names}
    depths = [s.to_mesh64().vert_properties @ down / np.linalg.norm(down) for s in parts.values()]
    assert len(parts) >= 4
    assert np.ptp([depth.max() for depth in depths]) < 0.3  # A rail's foot is square to its side.
    under = {p: s for p, s in solids.items() if p.group in ("base", "bends", "board")}
    for name in ("left rail", "right rail"):
        pressed = parts[name].translate(-0.1 * down / np.linalg.norm(down))
        borne = sum((pressed ^ solid).volume() for solid in under.values())
        plate = kit_of(board, kind).design.sizes.plate
        assert borne > 0.5 * 0.1 * plate * kit_of(board, kind).design.wood.size[1]


@each_kit
def test_any_chip_fits_any_ramps_recess_and_can_be_gripped(board, kind):
    solids, names = assembled(board, kind), list(board.ramps)
    assert {p.name.split()[1] for p in solids if p.group == "chips"} == set(names)  # No start's.
    volumes = [split(solids, f"chip {name}")[0].volume() for name in names]
    assert volumes == pytest.approx([volumes[0]] * len(names))
    chip, others = split(solids, "chip a")
    assert chip.bounding_box()[5] >= board.stock.lane_depth + 1.5
    assert overlaps("a", chip.translate((0, 0, -0.1)), others)
    assert [bool(overlaps("a", chip.translate((x, 0, 0)), others)) for x in (0.19, 0.3)] == [0, 1]


def test_no_seam_crosses_a_pocket_or_a_tip(board):
    tiles = [p for p in kit_of(board, "print").pieces if p.group in ("board", "bends")]
    floors = [tile.section(-tile.z - 0.01).buffer(0.01) for tile in tiles]
    seams = shapely.union_all([a & b for a, b in combinations(floors, 2)])
    assert seams.length > 500
    for pocket in primitives(board, Pocket):
        assert seams.distance(shapely.Point(pocket.at)) > pocket.mouth
    tips = sharp_corners(board)
    assert len(tips) >= 2
    assert min(seams.distance(tip) for tip in tips) > 1
    assert kit_of(board, "print").warnings == []


def sharp_corners(board):
    """Of the wood, where its edge turns by over 60° within 3 mm to each side."""
    floor, found = geometry_of(board).milled, []
    for ring in shapely.get_rings(shapely.get_parts(floor)):
        along = np.arange(0, ring.length, 0.5)
        a, b, c = (
            shapely.get_coordinates(ring.interpolate((along + shift) % ring.length)) @ (1, 1j)
            for shift in (-3, 0, 3)
        )
        found += [
            shapely.Point(p.real, p.imag)
            for p in b[abs(np.angle((c - b) / (b - a))) > math.radians(60)]
        ]
    return found


@pytest.mark.slow
def test_printed_pieces_hold_each_other(board):
    solids = {p: s for p, s in assembled(board, "print").items() if p.group in ("board", "bends")}
    for piece, solid in solids.items():
        others = {p: s for p, s in solids.items() if p is not piece}
        for shift in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
            assert overlaps(piece.name, solid.translate(shift), others), (piece.name, shift)


def test_each_island_of_a_stack_has_its_dowels(board):
    pieces = kit_of(board, "laser").pieces
    top = max((p for p in pieces if p.name.endswith("panel 1")), key=lambda p: p.z)
    dowels = [p for p in pieces if p.name == "dowel"]
    island = min(top.outline.geoms, key=lambda part: part.area)
    inside = [d for d in dowels if shapely.Polygon(island.exterior).contains(d.outline)]
    assert [dowel.z for dowel in inside] == [-3, -3]  # They reach into the floor's sheet.
