"""Boards from SVG and DXF drawings. The expected floors are the drawn lines, widened."""

import json
import math
from pathlib import Path

import ezdxf
import numpy as np
import pytest
from drawing_helpers import LANE, STRAIGHT, arc, bezier, dxf, error_of, floor_of, paths, read, svg
from helpers import HOSTILE
from typer.testing import CliRunner

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.cli.main import app

INKSCAPE = Path(__file__).parent / "inkscape"
SAVED = [f"{unit}{ending}" for unit in ("mm", "in") for ending in (".svg", "-plain.svg", ".dxf")]


@pytest.mark.parametrize("name", SAVED)
def test_inkscapes_files_give_the_layout_that_was_drawn(name):
    board, _ = read(((INKSCAPE / name).read_bytes(), name))
    # An arc of radius 50 from (-30, 140) to (-40, 170) has its centre at (10, 170).
    left = [(0, 100), *arc((10, 170), 50, 216.87, 180), (-40, 330)]
    curves = (
        bezier((30, 140), (60, 180), (80, 190), (80, 220)),
        bezier((80, 220), (80, 250), (40, 250), (40, 280)),
    )
    lines = [
        [(-40, 0), (0, 60), (40, 0)],
        [(0, 60), (0, 100)],
        left,
        [(0, 100), *np.vstack(curves), (40, 330)],
    ]
    ramps = [((0, 100), 13), ((-40, 210), 13), ((80, 220), 12)]
    assert error_of(board, floor_of(lines, ramps)) < 0.2
    assert [(r.at.xy, r.diameter / 2) for r in board.ramps.values()] == ramps
    assert [ramp.color for ramp in board.ramps.values()] == ["red", "red", "blue"]
    assert [start.at.xy for start in board.earth.values()] == [(-40, 0), (40, 0)]
    assert [(peg.at.xy, peg.diameter) for peg in board.pegs.values()] == [((-50, 250), 4)]
    assert [[p.xy for p in wall.through] for wall in board.walls] == [[(-28, 250), (-32, 265)]]
    assert (len(board.milky_way), board.warnings) == (2, ())
    assert len(board.lanes) <= 12


def test_inkscapes_files_agree_with_each_other():
    first, *others = (read(((INKSCAPE / name).read_bytes(), name))[0] for name in SAVED)
    assert max(error_of(board, geometry_of(first).milled) for board in others) < 0.2


BEND = np.vstack([[(0, 0)], arc((40, 100), 40, 180, 120), [(20 + 100 * 0.75**0.5, 184.64)]])


def loose_pieces(space):
    for a, b in np.random.default_rng(1).permutation(np.stack([BEND[:-1], BEND[1:]], 1) * (1, -1)):
        space.add_line(*((a, b) if int(a[0] * 100) % 2 else (b, a)))


def bulge(space):
    space.add_lwpolyline(
        [(0, 0, 0), (0, -100, math.tan(math.radians(15))), (20, -134.64, 0), (106.6, -184.64, 0)],
        "xyb",
    )


def turned_block_in_inches(space):
    block = space.doc.blocks.new("bend")
    block.add_line((0, 0), (100, 0))
    block.add_arc((100, 40), 40, -90, -30)
    block.add_line((134.64, 20), (184.64, 106.6))
    space.add_blockref("bend", (3, 4), {"rotation": -90, "xscale": 1 / 25.4, "yscale": 1 / 25.4})


@pytest.mark.parametrize(
    "file",
    [
        svg(f'<polyline points="{" ".join(f"{x:.3f},{y:.3f}" for x, y in BEND)}" {LANE}/>'),
        svg(
            f'<path d="M106.6 184.64L20 134.64A40 40 0 0 1 0 100V0" {LANE}/>',
            'width="50cm" viewBox="-9 9 500 900"',
        ),
        svg(
            f'<symbol id="s"><path d="M0 0V100A40 40 0 0 0 20 134.64L106.6 184.64" {LANE}/>'
            '</symbol><use href="#s" x="7"/>'
        ),
        dxf(loose_pieces),
        dxf(bulge),
        dxf(turned_block_in_inches, units=1),
    ],
    ids=range(6),
)
def test_a_bend_is_one_corner_and_a_radius_however_it_was_drawn(file):
    (lane,) = (board := read(file)[0]).lanes
    assert len(lane.through) == 3
    assert lane.bend_radius == pytest.approx(40, abs=0.5)
    assert error_of(board, floor_of([BEND])) < 0.2


def test_a_spline_becomes_a_few_arcs():
    points = [(0, 0), (60, -80), (-50, -160), (0, -240), (0, -300), (0, -400)]
    spline = ezdxf.math.BSpline(points, order=3, weights=[1, 2, 1, 1, 1, 1])
    board, _ = read(dxf(lambda space: space.add_spline().apply_construction_tool(spline)))
    assert error_of(board, floor_of([[(p.x, -p.y) for p in spline.approximate(900)]])) < 0.2
    assert len(board.lanes) <= 12


def test_a_shaky_line_is_smoothed_and_that_is_said():
    shake = np.random.default_rng(1).uniform(-0.3, 0.3, 300)
    board, notes = read(
        svg(f'<polyline points="{" ".join(f"{x},{y}" for y, x in enumerate(shake))}" {LANE}/>')
    )
    assert sum(len(lane.through) for lane in board.lanes) < 20
    assert "Shaky lines are smoothed" in notes


def test_lines_fork_from_a_peak_a_circles_edge_and_another_lane():
    lines = ("M-60 90L0 0L60 90", "M-60 110V300", "M-59 150L0 230V300", "M60 90V300")
    board, _ = read(svg(f'{paths(*lines)}<circle cx="-60" cy="98" r="12" fill="gold"/>'))
    assert (len(board.earth), len(board.milky_way), board.warnings) == (1, 3, ())
    assert (board.ramps["r1"].at.xy, board.ramps["r1"].color) == ((-60, 98), "gold")


def lattice(across, down):
    """Return the lines and the ramps of a triangle: one start, two rows of ramps, and four ends."""
    rows = [[((k - row / 2) * across, row * down) for k in range(row + 1)] for row in range(4)]
    lines = [
        (at, rows[row + 1][k + j])
        for row in range(3)
        for k, at in enumerate(rows[row])
        for j in (0, 1)
    ]
    lines += [((x, y), (x, y + 100)) for x, y in rows[3]]
    return lines, [*rows[1], *rows[2]]


@pytest.mark.parametrize("spacing", [(60, 80), (50, 90), (80, 60)], ids=str)
def test_a_drawn_lattice_catches_and_can_be_cut_as_it_was_drawn(spacing, tmp_path):
    lines, ramps = lattice(*spacing)
    circles = "".join(f'<circle cx="{x}" cy="{y}" r="12"/>' for x, y in ramps)
    board, _ = read(svg(paths(*(f"M{a} {b}L{c} {d}" for (a, b), (c, d) in lines)) + circles))
    assert (board.earth["start1"].is_lifted, board.warnings) == (True, ())
    drawn = floor_of(lines, [(at, 12) for at in ramps])
    assert geometry_of(board).floor.hausdorff_distance(drawn) < 0.2
    stops = ms.sample_stops(board, 100, seed=1, jobs=1)
    assert sum(stops.shares[name].value for name in board.ramps) > 0.3
    assert ms.export(board, tmp_path / "template.svg", flights=50, seed=1, jobs=1) == ()


def test_a_start_without_room_for_a_plunger_is_launched_by_hand():
    board, notes = read(svg(f'{STRAIGHT}<circle cy="20" r="12"/>'))
    assert (board.earth["start1"].is_lifted, board.warnings) == (False, ())
    assert "launched by hand" in notes


def test_layers_decide_otherwise():
    def draw(space):
        space.add_line((0, 0), (0, -300), {"layer": "Lanes 60"})
        space.add_circle((0, -60), 12, {"layer": "green ramps"})
        space.add_circle((0, -100), 12, {"layer": "PEGS"})
        space.add_circle((50, -60), 8, {"layer": "planets"})
        space.add_line((-25, -150), (-15, -160), {"layer": "levers"})
        space.add_line((-50, -200), (50, -200), {"layer": "slope_5"})
        space.add_circle((0, -230), 12)
        space.add_hatch(color=5).paths.add_edge_path().add_arc((0, -230), 12)
        space.add_line((0, 0), (90, 0), {"layer": "off"})
        space.doc.layers.add("off").off()
        space.add_point((0, 0))

    board, notes = read(dxf(draw))
    assert (board.lanes[0].width, board.pegs["peg1"].diameter) == (60, 24)
    assert [ramp.color for ramp in board.ramps.values()] == ["green", "blue"]
    assert board.planets["planet1"].ramp == "r1"
    assert board.value("levers.lever1.arms.1") == {"x": 10, "y": 10}
    assert (board.value("slopes.1.from"), board.value("slopes.1.tilt")) == (200, 5)
    assert "hidden layer or shape (1)" in notes
    assert "POINT entity (1)" in notes


def test_other_files_are_never_opened_and_labels_stay_text(empty_folder):
    Path("other.svg").write_bytes(svg('<circle id="c" cy="50" r="12"/>')[0])
    label = HOSTILE.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")
    inkscape = 'xmlns:i="http://www.inkscape.org/namespaces/inkscape"'
    links = '<use href="other.svg#c"/><image href="other.svg" width="9" height="9"/>'
    board, notes = read(
        svg(f'{STRAIGHT}{links}<circle {inkscape} i:label="{label}" cy="99" r="12"/>')
    )
    assert list(board.ramps) == [HOSTILE]
    assert "link to something outside the file (1). Skipped: picture (1)" in notes


@pytest.mark.parametrize(
    ("body", "compartments"),
    [
        pytest.param(paths("M0 0V200", "M0 200V0"), 1, id="drawn twice"),
        pytest.param(paths("M0 0V50", "M0 50L40 100L0 150L-40 100Z", "M0 150V250"), 1, id="loop"),
        pytest.param(
            paths("M0 0V50", "M0 150V250") + f'<circle cy="100" r="50" {LANE}/>', 1, id="ring"
        ),
        pytest.param(paths("M0 0V80", "M-70 92L0 80L70 92"), 2, id="shallow fork"),
        pytest.param(paths("M1 1L0 0", "M0 0.5V200", ""), 1, id="specks"),
    ],
)
def test_odd_lines_give_one_start_that_reaches_all(body, compartments):
    board, _ = read(svg(body))
    assert ([start.heading for start in board.earth.values()], board.warnings) == ([0], ())
    assert len(board.milky_way) == compartments


def test_styles_offsets_and_sizes_count_wherever_they_stand():
    ramp = '<svg x="50"><circle class="a" cx="-50" cy="60" r="12"/></svg>'
    gradient = '<circle cy="99" r="12" fill="url(#sky)"/>'
    lever = '<g id="levers"><path d="M0 140l5 5"/><path d="M0 140l-5 5"/></g>'
    body = f"{STRAIGHT}{ramp}{gradient}{lever}<style>.a {{fill: green}}</style>"
    board, _ = read(svg(body, 'width="300mm" height="100%" viewBox="0 0 300 400"'))
    assert [(r.at.xy, r.color) for r in board.ramps.values()] == [
        ((0, 60), "green"),
        ((0, 99), "red"),
    ]
    assert [arm.xy for arm in board.levers["lever1"].arms] == [(5, 5), (-5, 5)]


def test_a_dxf_with_foreign_entities_a_byte_order_mark_and_numbered_layers_is_read():
    def draw(space):
        space.add_line((0, 0), (0, -200), {"layer": "Lane 1"})
        space.add_point((0, 0))

    content = b"\xef\xbb\xbf" + dxf(draw)[0].replace(b"\nPOINT\n", b"\nAEC_WALL\n")
    board, notes = read((content, "a.dxf"))
    assert (board.lanes[0].width, "AEC_WALL entity (1)" in notes) == (22, True)


BARE_DXF = "0 SECTION 2 ENTITIES 0 LINE 10 0 20 0 11 0 21 4 0 ENDSEC 0 EOF ".replace(" ", "\n")


def nested_blocks(space):
    for k in range(12):
        block = space.doc.blocks.new(f"b{k}")
        for _ in range(9):
            block.add_blockref(f"b{k - 1}", (0, 0)) if k else block.add_line((0, 0), (0, 9))
    space.add_blockref("b11", (0, 0))


CLONES = "".join(f'<g id="g{k + 1}">' + f'<use href="#g{k}"/>' * 9 + "</g>" for k in range(12))
PEGS = "".join(f'<circle cx="{k % 50 * 9}" cy="{k // 50 * 9}" r="2"/>' for k in range(2001))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (svg(STRAIGHT, 'width="500" viewBox="0 0 500 500"'), "has no units"),
        (dxf(bulge, units=0), "has no units"),
        ((BARE_DXF.encode(), "a.dxf"), "has no units"),
        (dxf(bulge, units=6), "mm across, more than the limit of 5 m"),
        (svg('<rect width="20" height="200"/>'), "found no lane"),
        (svg(f'<g id="g0"/>{CLONES}'), "limit of 20,000"),
        (dxf(nested_blocks), "limit of 20,000"),
        (svg('<g id="g"><use href="#g"/></g>'), "or within itself"),
        (svg(STRAIGHT + PEGS), "limit of 2,000 parts"),
        (svg(f'<path d="M0 0V1e999" {LANE}/>'), "not a finite number"),
        (svg(f'<path d="M0 0 C 1 2" {LANE}/>'), "damaged"),
        ((b'<!DOCTYPE a [<!ENTITY e SYSTEM "other.svg">]><svg>&e;</svg>', "a.svg"), "not an SVG"),
        ((dxf(bulge)[0][:900], "a.dxf"), "damaged"),
        ((b"", "a.png"), "must be an .svg or a .dxf"),
    ],
    ids=range(14),
)
def test_a_drawing_that_cannot_be_read_says_why(file, message):
    with pytest.raises(ms.InputError, match=f"^{file[1]}: .*{message}"):
        read(file)


def test_the_command_asks_for_a_width_and_spares_a_board_that_is_there(empty_folder):
    Path("plan.svg").write_bytes(svg('<path d="M0 0V20" stroke="red" stroke-width="2"/>', "")[0])

    def new(*more):
        return CliRunner().invoke(app, ["new", "--from", "plan.svg", *more])

    assert "--width 300" in str(new().exception)
    assert not Path("plan.yaml").exists()
    assert json.loads(new("--width", "30", "--json").stdout)["errors"] == []
    assert geometry_of(ms.load_board("plan.yaml")).milled.bounds == pytest.approx(
        (-15, -15, 15, 315)
    )
    assert "already exists" in str(new("--width", "20").exception)
