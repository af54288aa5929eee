"""Workshop files, read back without the libraries that wrote them."""

import json
import math
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
import shapely
from helpers import HOSTILE, SMALL, program, run
from kit_helpers import export_command
from PIL import Image

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of

pytestmark = pytest.mark.usefixtures("empty_folder")

SVG = "{http://www.w3.org/2000/svg}"

# The wood runs from (-30, -30) to (30, 230). The only pocket and the peg lie off both its axes.
STRAIGHT = """\
defaults: {lane_width: 40, release: flick}
stock: {margin: 10, thickness: 18, lane_depth: 10, cutter: 6}
earth: {start: {at: [0, 0]}}
ramps: {a: {at: [5, 50], color: red, diameter: 20, depth: 3}}
milky_way: {end: {at: [0, 150], points: 1, length: 50}}
lanes: [[start, end]]
"""
PEG = "pegs: {p: {at: [-8, 120], diameter: 6}}\n"
WALL = "walls: [[[0, 90], [0, 130]]]\n"
# Under the simulated floor's curves, which have 96 sides to a circle.
PI = 48 * math.sin(math.pi / 48)
LANE, POCKET, PEG_AREA = 40 * 200 + PI * 20**2, PI * 10**2, PI * 3**2
PLAIN_CUT = LANE * 10 + POCKET * 3
WOOD = 60 * 260 * 18


def export(board, name="x.dxf", flights=0, **options):
    return [str(warning) for warning in ms.export(board, name, flights=flights, **options)]


def stl_triangles(board):
    export(board, "x.stl")
    record = [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")]
    return np.fromfile("x.stl", record, offset=84)["corners"].astype(float)


def solid_volume(triangles):
    """In a watertight, consistently wound mesh, each edge is run once in each direction."""
    corners = [list(map(tuple, triangle)) for triangle in triangles.tolist()]
    edges = Counter((t[k - 1], t[k]) for t in corners for k in range(3))
    assert all(a != b and count == 1 == edges[b, a] for (a, b), count in edges.items())
    return np.linalg.det(triangles).sum() / 6


def height_at(triangles, x, y):
    level = triangles[np.ptp(triangles[..., 2], axis=1) == 0]
    return level[shapely.intersects_xy(shapely.polygons(level[..., :2]), x, y), 0, 2].max()


def dxf_records():
    lines, records = [line.strip() for line in Path("x.dxf").read_text().splitlines()], []
    for code, value in zip(map(int, lines[::2]), lines[1::2], strict=True):
        if code in (0, 9):
            records.append((value, defaultdict(list)))
        else:
            records[-1][1][code].append(value)
    return records


def dxf_layers():
    """Circles as (x, y, radius), and polylines as polygons."""
    layers = defaultdict(list)
    for kind, tags in dxf_records():
        if kind == "CIRCLE":
            layers[tags[8][0]].append(tuple(round(float(tags[k][0]), 6) for k in (10, 20, 40)))
        elif kind == "LWPOLYLINE":
            assert tags[70] == ["1"], "not closed"
            layers[tags[8][0]].append(shapely.Polygon(np.array([tags[10], tags[20]], float).T))
    return layers


def svg_points(root, name):
    path = root.find(f".//*[@id='{name}']/{SVG}path").get("d")
    return np.array(re.findall(r"-?[\d.]+", path), float).reshape(-1, 2)


def svg_text(board):
    export(board, "x.svg")
    return [text.text for text in ElementTree.parse("x.svg").iter(f"{SVG}text")]


@pytest.mark.parametrize(
    "track", ["single-ramp", "galton", "counter", "serpentine", "cascade", "test-piece"]
)
def test_bundled_tracks_export_without_a_warning(track):
    assert export(ms.load_board(track), "x.svg", flights=30, seed=1, jobs=1) == []


@pytest.mark.parametrize(
    "track",
    [pytest.param("murmel7", marks=pytest.mark.slow), "galton", "serpentine", "single-ramp"],
)
def test_bundled_tracks_make_solids_of_the_simulated_floor(track):
    board = ms.load_board(track).with_values({"stock.thickness": 30})
    floor, stock = geometry_of(board).floor, board.stock
    left, top, right, bottom = np.add(floor.bounds, np.array([-1, -1, 1, 1]) * stock.margin)
    for peg in board.pegs.values():
        floor -= shapely.Point(peg.at.xy).buffer(peg.diameter / 2)
    bore = stock.thickness - stock.lane_depth
    pockets = sum(
        math.pi * ramp.diameter**2 / 4 * (bore if ramp.release == "lift" else ramp.depth)
        for ramp in board.ramps.values()
    )
    starts = [start for start in board.earth.values() if start.release == "lift"]
    pockets += sum(math.pi * start.diameter**2 / 4 * bore for start in starts)
    cut = (right - left) * (bottom - top) * stock.thickness - solid_volume(stl_triangles(board))
    assert cut == pytest.approx(floor.area * stock.lane_depth + pockets, rel=2e-4)


@pytest.mark.parametrize(
    ("more", "values", "volume"),
    [
        pytest.param("", {}, WOOD - PLAIN_CUT, id="plain"),
        pytest.param("", {"stock.margin": 0}, 40 * 240 * 18 - PLAIN_CUT, id="no margin"),
        pytest.param("", {"ramps.a.at.x": 10}, WOOD - PLAIN_CUT, id="tangent pocket"),
        pytest.param(
            "",
            {"ramps.a.at.x": 0, "ramps.a.diameter": 40},
            WOOD - LANE * 10 - PI * 20**2 * 3,
            id="pocket as wide as its lane",
        ),
        pytest.param(
            PEG, {"pegs.p.at": [5, 50]}, WOOD - PLAIN_CUT + PEG_AREA * 13, id="peg in a pocket"
        ),
        pytest.param(
            PEG, {"pegs.p.at.x": 20}, WOOD - PLAIN_CUT + PEG_AREA * 5, id="peg half in the side"
        ),
        pytest.param(
            PEG, {"pegs.p.at.x": 17}, WOOD - PLAIN_CUT + PEG_AREA * 10, id="peg touching the side"
        ),
        pytest.param(
            PEG + WALL,
            {"pegs.p.at.x": 0},
            WOOD - PLAIN_CUT + (80 + PI + PEG_AREA - 2 * (8**0.5 + 9 * math.asin(1 / 3))) * 10,
            id="peg astride a wall",
        ),
    ],
)
def test_awkward_boards_make_solids(load, more, values, volume):
    board = load(STRAIGHT + more).with_values(values)
    assert solid_volume(stl_triangles(board)) == pytest.approx(volume, abs=3)


@pytest.mark.parametrize("gap", [30, 0.0004])
def test_separate_floors_with_touching_pockets_of_two_depths(load, gap):
    x = 40 + gap
    board = load(f"""\
defaults: {{lane_width: 40, ramp_diameter: 20, release: flick}}
stock: {{margin: 10}}
earth: {{s: {{at: [0, 0]}}, t: {{at: [{x}, 0]}}}}
ramps: {{a: {{at: [0, 50], color: red, depth: 3}}, b: {{at: [0, 70], color: red, depth: 2}}}}
milky_way: {{m: {{at: [0, 150], points: 1}}, n: {{at: [{x}, 150], points: 1}}}}
lanes: [[s, m], [t, n]]
""")
    volume = (60 + x) * 260 * 18 - 2 * LANE * 10 - POCKET * (3 + 2)
    assert solid_volume(stl_triangles(board)) == pytest.approx(volume, abs=10)


def test_parts_that_all_but_touch_make_a_watertight_stl(load):
    """Also at the far end of a long board, where 32 bits cannot tell 0.0002 mm apart."""
    random = Random(1)
    board = load(STRAIGHT + "pegs: {p: {at: [-17, 120]}, q: {at: [-11, 120]}}\n")
    for _ in range(12):
        gaps = random.choices([0, 1e-7, 1e-5, -1e-5, 4e-4, -4e-4, 2e-3], k=3)
        values = {
            "pegs.*.diameter": 6,
            "pegs.p.at.x": gaps[0] - 17,
            "pegs.q.at.x": gaps[1] - 11,
            "ramps.a.at.x": gaps[2] + 10,
            "ramps.a.release": random.choice(["lift", "flick"]),
            "edges.rim": random.choice([0, 0.003, 2]),
            "stock.margin": random.choice([0, 10]),
            "milky_way.end.at.y": random.choice([150, 4500]),
        }
        assert solid_volume(stl_triangles(board.with_values(values))) > 0


def test_the_stl_is_not_mirrored(load):
    """From above, with the start at the far end, the pocket is right and the peg left."""
    triangles = stl_triangles(load(STRAIGHT + PEG))
    assert triangles.min(axis=(0, 1)).tolist() == [0, 0, 0]
    assert triangles.max(axis=(0, 1)).tolist() == [60, 260, 18]
    spots = [(41, 180), (19, 180), (41, 80), (22, 110), (38, 110)]
    assert [height_at(triangles, *spot) for spot in spots] == [5, 8, 8, 18, 8]


def test_the_dxf_is_in_millimetres_and_not_mirrored(load):
    export(load(STRAIGHT + PEG).with_values({"ramps.a.depth": 2.45}))
    assert dict(dxf_records())["$INSUNITS"][70] == ["4"]
    layers = dxf_layers()
    assert list(layers) == ["OUTLINE", "DEPTH_10MM", "DEPTH_12.45MM"]
    assert layers["OUTLINE"][0].equals(shapely.box(0, 0, 60, 260))
    lane, peg = layers["DEPTH_10MM"]
    assert (lane.area, lane.bounds) == (pytest.approx(LANE), pytest.approx((10, 10, 50, 250)))
    assert (peg, layers["DEPTH_12.45MM"]) == ((22, 110, 3), [(35, 180, 10)])


def test_the_dxf_shares_layers_by_depth_and_keeps_a_peg_in_a_pocket(load, starter):
    export(starter)
    layers = dxf_layers()
    assert (len(layers["DEPTH_12.45MM"]), len(layers["DEPTH_14MM"])) == (20, 2)
    export(load(STRAIGHT + PEG).with_values({"pegs.p.at": [5, 50]}))
    assert dxf_layers()["DEPTH_13MM"] == [(35, 180, 10), (35, 180, 3)]


def test_the_svg_is_true_to_scale(load):
    export(load(STRAIGHT), "x.svg")
    root = ElementTree.parse("x.svg").getroot()
    assert root.get("viewBox") == f"0 0 {root.get('width')} {root.get('height')}".replace("mm", "")
    assert root.get("width").endswith("mm")
    assert root.get("height").endswith("mm")
    outline = svg_points(root, "outline")
    assert np.ptp(outline, axis=0) == pytest.approx([60, 260])
    assert shapely.Polygon(svg_points(root, "depth-10mm")).area == pytest.approx(LANE)
    pocket = svg_points(root, "depth-13mm") - outline.min(axis=0)
    assert np.hypot(*(pocket - [35, 80]).T) == pytest.approx(10)
    assert np.ptp(svg_points(root, "bar-100mm"), axis=0) == pytest.approx([100, 0])
    assert np.ptp(svg_points(root, "bar-50mm"), axis=0) == pytest.approx([0, 50])


def test_the_pdf_is_true_to_scale_whatever_the_users_style(load):
    with matplotlib.rc_context({"savefig.bbox": "tight", "figure.facecolor": "black"}):
        export(load(STRAIGHT), "x.pdf")
    subprocess.run([program("pdftoppm"), "-r", "127", "-gray", "-singlefile", "x.pdf", "x"])
    page = np.asarray(Image.open("x.pgm"))  # 5 pixels to the mm
    assert page.shape[1] / 5 == pytest.approx(170, abs=0.3)
    assert page[0, 0] == 255

    def lines(pixels):
        dark = pixels < 150
        return np.flatnonzero(dark[1:] & ~dark[:-1]) / 5 - 10  # from the wood's corner

    assert lines(page[5 * 130]) == pytest.approx([0, 10, 50, 60], abs=0.45)
    # 8 mm right of the pocket's centre, where its half chord is 6 mm.
    end = math.sqrt(20**2 - 13**2)
    assert lines(page[: 5 * 272, 5 * 53]) == pytest.approx(
        [0, 30 - end, 74, 86, 230 + end, 260], abs=0.6
    )


def test_the_template_states_depths_and_tilt(load):
    text = svg_text(load(STRAIGHT + "tilt: 30\nside_tilt: -30"))
    assert {"13 mm", "10 mm"} <= set(text)
    assert "Tilt 30°: the top edge is 130.0 mm higher than the bottom edge." in text
    assert "Side tilt -30°: the right edge is 26.0 mm higher than the left edge." in text


def test_names_stay_text(hostile_board):
    assert HOSTILE in svg_text(hostile_board)


def test_thin_stock_is_refused_at_its_line(load):
    with pytest.raises(ms.InputError) as caught:
        export(load(STRAIGHT.replace("thickness: 18", "thickness: 13")))
    assert str(caught.value).startswith("board.yaml:2:32: stock.thickness: wood 13 mm thick is too")
    assert "pocket of a (lane_depth 10 + its own 3) is cut 13 mm deep" in str(caught.value)
    assert not Path("x.dxf").exists()


def test_a_cutter_that_just_fits_is_not_warned_of(load, starter):
    assert export(load(STRAIGHT).with_values({"stock.cutter": 20})) == []
    assert export(starter.with_values({"stock.cutter": 22})) == []


def test_a_cutter_wider_than_a_pocket_is_warned_of_there(load):
    (warning,) = export(load(STRAIGHT).with_values({"stock.cutter": 21}))
    assert f"cannot reach {POCKET:.1f} mm² of the cut 13 mm deep, at [5, " in warning
    assert "near a;" in warning


def test_a_gap_matters_only_if_a_marble_fits_it(load):
    """The peg leaves 17 mm to each side, or 4 mm to the left."""
    board = load(STRAIGHT + PEG)
    warnings = export(board.with_values({"pegs.p.at.x": 0, "stock.cutter": 18}))
    # Coming from above and below, the cutter misses a cusp on either side of each gap.
    spots = [re.search(r"at \[(.*), (.*)\] near peg p; marbles would run", w) for w in warnings]
    found = np.array(sorted((float(spot[1]), float(spot[2])) for spot in spots))
    assert found == pytest.approx(np.array([(x, 120) for x in (-20, -3, 3, 20)]), abs=1.5)
    (summary,) = export(board.with_values({"pegs.p.at.x": -13}))
    assert "1 tight spot that no marble can touch" in summary
    assert export(board.with_values({"pegs.p.at.x": -10})) == []


def test_many_leftovers_are_summed_up(starter):
    warnings = export(starter.with_values({"defaults.ramp_diameter": 20, "stock.cutter": 21}))
    assert len(warnings) == 9
    assert f"14 more spots, of {14 * POCKET:,.1f} mm²" in warnings[-1]


def test_shallow_lanes_and_no_margin_are_warned_of(load):
    board = load(STRAIGHT)
    margin, depth = export(board.with_values({"stock.lane_depth": 7.9, "stock.margin": 0}))
    assert "break through the wood's edge" in margin
    assert "shallower than the marble's radius of 8 mm" in depth
    assert export(board.with_values({"stock.lane_depth": 8})) == []


def test_rolling_is_no_hop(load):
    """With no pocket in its way and no wall to climb, the centre stays at the marble's radius."""
    values = {"ramps.a.at.x": 100, "wall.friction": 0, "stock.lane_depth": 8}
    board = load(STRAIGHT).with_values(values)
    assert export(board, flights=10, seed=1) == []


def test_wood_that_the_file_leaves_open_is_chosen_for_hops_and_plungers(load):
    board = load(SMALL).with_values({"hand.speed": 700})
    told = json.loads(
        export_command("board.yaml --set hand.speed=700 -n 80 --seed 1 --json").stdout
    )
    assert told["warnings"] == []
    assert told["depths"][0] == math.ceil(told["highest_centre"]) > 10
    assert ms.export(board, "kit", kit="cnc", flights=0) == ()
    (hops,) = ms.export(board.with_values({"stock.lane_depth": 10}), "x.svg", flights=80, seed=1)
    assert "marbles hop" in hops.message


def test_hops_that_only_marbles_among_others_make_are_found(load):
    """A lone marble rolls down a plain lane. One that runs into another's back climbs it."""
    lane = "earth: {s: {at: [0, 0]}}\nmilky_way: {end: {at: [0, 400], points: 1}}\n"
    board = load(f"{lane}lanes: [[s, end]]\ntilt: 8\nwall: {{friction: 0}}\n")
    board = board.with_values({"marble.friction": 0.5, "stock.lane_depth": 8})
    assert ms.export(board, "x.svg", flights=20, seed=1) == ()
    (hops,) = ms.export(board, "x.svg", flights=160, seed=1)
    flight, height = (
        re.search(r"--flight (\d+)", hops.message),
        re.search(r"is ([\d.]+) mm", hops.message),
    )
    assert "pours" in hops.message
    pour = ms.fly(board, marbles=20, seed=1, flight=int(flight[1]))
    assert np.nanmax(pour.positions[..., 2]) == pytest.approx(float(height[1]), abs=0.01)


def test_a_hop_is_told_with_the_flight_that_shows_it(load):
    stock = {"stock.thickness": 200, "stock.lane_depth": 10}
    board = load(SMALL).with_values({"hand.speed": 700} | stock)
    (warning,) = export(board, flights=60, seed=3, jobs=2)
    flights = [ms.fly(board, seed=3, flight=k, journey=True) for k in range(60)]
    heights = np.array([flight.positions[:, 0, 2].max() for flight in flights])
    assert f"in {ms.Share((heights > 10.01).sum(), 60)} of 60 journeys" in warning
    assert f"the highest is {heights.max():.2f} mm" in warning
    assert warning.endswith(f"--seed 3 --flight {heights.argmax()})")
    deep = board.with_values({"stock.lane_depth": heights.max() + 0.1})
    assert export(deep, flights=60, seed=3) == []


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("x.png", {}, "use .svg, .pdf, .dxf, .stl"),
        ("x.svg", {"flights": -1}, "number of flights must be a whole number from 0"),
        ("board.svg", {}, "this is the board itself"),
    ],
)
def test_bad_arguments(name, options, message):
    Path("board.svg").write_text(STRAIGHT)
    with pytest.raises(ms.InputError, match=message):
        export(ms.load_board("board.svg"), name, **options)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("board.svg", STRAIGHT)]


def test_the_command_reports_as_json(load):
    load(STRAIGHT)
    result = export_command("board.yaml -o x.stl -n 5 --seed 4 --json --set stock.margin=0")
    report = json.loads(result.stdout)
    assert (report["output"], report["size"], report["seed"]) == ("x.stl", [40, 240, 18], 4)
    assert report["warnings"] == re.findall("warning: (.*)", result.stderr)
    assert any("stock.margin" in warning for warning in report["warnings"])


def test_without_the_extra_a_template_is_written_and_a_dxf_gets_a_hint(load):
    load(STRAIGHT)
    extra = ["ezdxf", "lxml", "manifold3d", "networkx", "svgelements", "trimesh"]
    hide = f"import sys; sys.modules.update(dict.fromkeys({extra}))"
    bare = [sys.executable, "-c", f"{hide}; from murmel_sim.cli.main import main; main()"]
    Path("board-template.pdf").write_text("mine")
    assert "Wrote board-template-2.pdf" in run(bare, "export board.yaml -n 0").stdout
    assert Path("board-template-2.pdf").read_bytes().startswith(b"%PDF")
    (hint,) = run(bare, "export single-ramp -o x.dxf", status=2).stderr.splitlines()
    assert hint.endswith("pip install '.[workshop]'")


# An L, with its long arm to the right and its short one uphill.
LEVER = "levers: {gate: {at: [-5, 100], arms: [[20, 0], [0, -10]], swing: [-10, 10], angle: 5}}\n"
# Two bars that share a square of 1 mm², two round ends and a round corner, less the hole.
LEVER_AREA = 2 * 20 + 2 * 10 - 1 + 1.25 * PI - PI * 0.5**2


def test_a_lever_is_a_solid_of_its_own_beside_the_wood(load):
    triangles = stl_triangles(load(STRAIGHT + LEVER))
    is_lever = triangles[..., 0].min(axis=1) > 60
    lever, wood = triangles[is_lever], triangles[~is_lever]
    assert solid_volume(lever) == pytest.approx(LEVER_AREA * 10, rel=1e-3)
    assert solid_volume(wood) == pytest.approx(WOOD - PLAIN_CUT - PI * 0.5**2 * 5.5, abs=1)
    assert height_at(wood, 25, 130) == 2.5  # half of what is left under the pocket
    # It is not mirrored: the corner of the L is at the lower left.
    (x, y, _), size = lever.min(axis=(0, 1)), np.ptp(lever, axis=(0, 1))
    assert size == pytest.approx([22, 12, 10], abs=0.01)
    assert height_at(lever, x + 20, y + 1) == height_at(lever, x + 1, y + 10) == 10


def test_the_dxf_has_layers_for_levers_and_their_hinges(load):
    export(load(STRAIGHT + LEVER))
    layers = dxf_layers()
    outline, hole = layers["LEVERS"]
    left, bottom, _, _ = outline.bounds
    assert layers["DRILL_15.5MM"] == [(25, 130, 0.5)]
    assert hole == pytest.approx((left + 1, bottom + 1, 0.5))
    assert outline.area == pytest.approx(LEVER_AREA + PI * 0.5**2, rel=1e-3)
    assert left > 60


def test_levers_lie_apart_on_the_template_under_their_names(load):
    names = [HOSTILE[:14], *(f"gate{k}" for k in range(11))]
    rows = (f"  '{n}': {{at: [{3 * k - 17}, 100], arms: [[0, 30]]}}\n" for k, n in enumerate(names))
    board = load(f"{STRAIGHT}levers:\n{''.join(rows)}")
    export(board, "x.svg")
    root = ElementTree.parse("x.svg").getroot()
    texts = Counter(text.text for text in root.iter(f"{SVG}text"))
    assert [texts[name] for name in names] == [2] * 12  # at the outline, and at the hinge
    boxes = []
    for group in root.iter(f"{SVG}g"):
        if re.fullmatch(r"lever-\d+|outline", group.get("id", "")):
            points = np.array(re.findall(r"[\d.]+", group[0].get("d")), float).reshape(-1, 2)
            boxes.append(shapely.MultiPoint(points).envelope)
    assert shapely.union_all(boxes).area == pytest.approx(60 * 260 + 12 * 2 * 32, abs=0.1)
    assert shapely.box(*map(float, root.get("viewBox").split())).contains(shapely.union_all(boxes))


def test_levers_too_thin_for_their_holes_are_a_warning(load):
    board = load(STRAIGHT + LEVER)
    (warning,) = export(board)
    assert "keep only 0.5 mm on each side of the 1 mm hole" in warning
    assert export(board.with_values({"defaults.wall_thickness": 3})) == []


LIFTED = {"ramps.a.release": "lift", "lift.slope": 10, "lift.rise": 1}
# On the wood, a sharp crest lies 50 mm down, and a hollow from 130 to 170 mm.
FOLDED = f"""\
{STRAIGHT}tilt: 10
slopes:
  - {{from: 20, tilt: 30, bend_radius: 0}}
  - {{from: 120, tilt: 0, bend_radius: {240 / math.pi}}}
"""


def rim_volume(radius, rim):
    """By Pappus: the corner outside a quarter circle, turned about the pocket's axis."""
    centroid = rim * (10 - 3 * math.pi) / (12 - 3 * math.pi)
    return (1 - math.pi / 4) * rim**2 * math.tau * (radius + centroid)


@pytest.mark.parametrize(
    ("values", "cut"),
    [
        ({"edges.rim": 2}, PLAIN_CUT + rim_volume(10, 2)),
        ({"edges.rim": 3}, PLAIN_CUT + rim_volume(10, 3)),  # as deep as the pocket
        ({"edges.rim": 0.003}, PLAIN_CUT),
        (LIFTED, LANE * 10 + POCKET * 8),
        (LIFTED | {"edges.rim": 2}, LANE * 10 + POCKET * 8 + rim_volume(10, 2)),
        (LIFTED | {"ramps.a.at.x": 10}, LANE * 10 + POCKET * 8),  # tangent to the lane's side
    ],
)
def test_solids_have_rounded_rims_and_bores(load, values, cut):
    """A rim's nine chords lie inside its arc, by 2.5 mm³ in all at a radius of 3 mm."""
    triangles = stl_triangles(load(STRAIGHT).with_values(values))
    assert solid_volume(triangles) == pytest.approx(WOOD - cut, abs=3)


def test_a_rim_that_runs_into_a_wall_leaves_the_wall_upright(load):
    triangles = stl_triangles(load(STRAIGHT).with_values({"edges.rim": 2, "ramps.a.at.x": 10}))
    assert 0 < WOOD - PLAIN_CUT - solid_volume(triangles) < rim_volume(10, 2)
    assert height_at(triangles, 50.1, 180) == 18


def test_a_sanded_tip_is_cut_round_and_troubles_no_cutter(load):
    """A radius r takes r (√2 - 1) off a right-angled tip."""
    board = load("""\
earth: {top: {at: [0, 0]}}
milky_way: {west: {at: [-60, 60], points: 1}, east: {at: [60, 60], points: 1}}
lanes: [[top, west], [top, east]]
""")
    reaches = []
    for tip in (0, 0.5, 4):
        assert export(board.with_values({"edges.tip": tip})) == []
        layers = dxf_layers()
        x = layers["OUTLINE"][0].centroid.x
        reaches.append((layers["DEPTH_10MM"][0] & shapely.LineString([(x, 0), (x, 999)])).length)
    assert np.diff(reaches) == pytest.approx(np.diff([0, 0.5, 4]) * (2**0.5 - 1), abs=0.01)


def test_sanding_cuts_no_notch_beside_a_slight_corner(load):
    board = load("""\
edges: {tip: 5}
defaults: {lane_width: 22, fork_length: 26}
earth: {top: {at: [0, 0]}}
ramps: {a: {at: [0, 140], color: red}, b: {at: [-60, 220], color: red}}
milky_way: {end: {at: [-60, 300], points: 1}}
lanes: [[top, a, b, end]]
""")
    assert export(board) == []


def test_a_lifted_ramp_is_a_bore_with_its_plungers_figures(load):
    board = load(STRAIGHT).with_values(LIFTED | {"edges.rim": 0.5})
    assert export(board) == []
    layers = dxf_layers()
    assert list(layers) == ["OUTLINE", "DEPTH_10MM", "BORE_THROUGH", "ROUND_OVER_0.5MM"]
    assert layers["BORE_THROUGH"] + layers["ROUND_OVER_0.5MM"] == [(35, 180, 10), (35, 180, 10.5)]
    texts = svg_text(board)
    assert "through" in texts
    # The stroke is 3 + 1 + 10 tan 10°, and 10 tan 2.4° for the play.
    assert texts[texts.index("All") :][:6] == ["All", "20", "13", "6.18", "10°", "0.15 s"]


def test_a_start_that_lifts_is_a_bore_too(load):
    values = {"release": "lift", "diameter": 20, "depth": 2, "lift.play": 5}
    board = load(STRAIGHT).with_values({f"earth.start.{k}": value for k, value in values.items()})
    assert export(board) == []
    assert dxf_layers()["BORE_THROUGH"] == [(30, 230, 10)]
    volume = WOOD - PLAIN_CUT - POCKET * 8
    assert solid_volume(stl_triangles(board)) == pytest.approx(volume, abs=3)
    texts = svg_text(board)
    assert (texts.count("start"), texts[texts.index("start") + 1]) == (1, "through")
    assert texts[texts.index("All") :][:4] == ["All", "20", "12", "2.87"]  # 2 + 10 tan 5°


def test_what_keeps_a_plunger_from_fitting_is_told(load):
    board = load(STRAIGHT + PEG).with_values(LIFTED)
    (warning,) = export(board.with_values({"pegs.p.at": [-5, 50], "stock.cutter": 0.1}))
    assert "ramps.a: a peg or a wall stands in the bore of a" in warning
    warnings = export(load(STRAIGHT).with_values(LIFTED | {"stock.cutter": 22}))
    assert f"cannot reach {POCKET:.1f} mm² of the cut 18 mm deep" in warnings[0]
    with pytest.raises(ms.InputError, match=r"cut 14\.763 mm deep"):  # 13 + 10 tan 10°
        export(board.with_values({"stock.thickness": 14}))


def test_folds_have_a_layer_and_the_stl_is_said_to_be_unrolled(load):
    board = load(FOLDED)
    assert export(board) == []
    assert dxf_layers()["FOLDS"][0].bounds == pytest.approx((0, 90, 60, 130))
    lines = [(tags[8][0], float(tags[20][0])) for kind, tags in dxf_records() if kind == "LINE"]
    assert lines == [("FOLDS", 210), ("FOLDS", 110)]
    (warning,) = export(board, "x.stl")
    assert "slopes: the STL is the board unrolled and flat" in warning
    assert solid_volume(stl_triangles(board)) == pytest.approx(WOOD - PLAIN_CUT, abs=3)


def test_the_template_tells_how_high_to_prop_each_panel(load):
    """The bend drops by R (1 - cos 30°), and the panels by 80 sin 30° and 50 sin 10°."""
    texts = svg_text(load(FOLDED))
    table = np.reshape(texts[texts.index("Panel 1") :][:30], (5, 6))
    assert table[:, 1:].tolist() == [
        ["0.0", "50.0", "10°", "58.9", "50.2"],
        ["50.0", "0.0", "+20°", "50.2", "50.2"],
        ["50.0", "80.0", "30°", "50.2", "10.2"],
        ["130.0", "40.0", "-30°", "10.2", "0.0"],
        ["170.0", "90.0", "0°", "0.0", "0.0"],
    ]
    assert not any(text.startswith("Tilt 10°") for text in texts)


def test_a_fold_above_the_wood_only_sets_its_tilt(load):
    texts = svg_text(load(STRAIGHT + "slopes: [{from: -200, tilt: 30}]"))
    assert "Tilt 30°: the top edge is 130.0 mm higher than the bottom edge." in texts


def test_a_hop_over_a_crest_or_on_a_plunger_is_told_as_such(load):
    crest = STRAIGHT + "slopes: [{from: 90, tilt: 30, bend_radius: 0}]\nwall: {friction: 0}"
    straight_on = {"ramps.a.at.x": 100, "hand.speed": 1000, "hand.aim_spread": 0}
    board = load(crest).with_values(straight_on | {"wall.bounce": 0})
    (warning,) = export(board, flights=3, seed=1)
    assert "after it takes off at the crest of the slope from 90" in warning
    slow = {"ramps.a.at.x": 0, "ramps.a.depth": 5, "hand.speed": 0, "hand.speed_spread": 0}
    board = load(STRAIGHT).with_values(LIFTED | slow | {"lift.rise": 6})
    (warning,) = export(board, flights=3, seed=1)
    assert "where the plunger of a lifts it" in warning


def two_lanes(apart):
    return f"""\
earth: {{s1: {{at: [0, 0]}}, s2: {{at: [{apart}, 0]}}}}
milky_way: {{g1: {{at: [0, 200], points: 1}}, g2: {{at: [{apart}, 200], points: 2}}}}
lanes: [[s1, g1], [s2, g2]]
"""


def test_weak_wood_is_warned_of(load):
    warnings = "\n".join(export(load(two_lanes(22.2)).with_values({"stock.thickness": 10.1})))
    assert "a wall of wood about 0.2 mm thick stands at [11.1, " in warnings
    assert "only 0.1 mm of wood is left" in warnings
    assert export(load(two_lanes(23.6)).with_values({"stock.thickness": 12})) == []


def test_a_thin_peg_is_weak_wood(load):
    (warning,) = export(load(STRAIGHT + PEG.replace("6", "1")))
    assert "near peg p" in warning
