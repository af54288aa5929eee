"""A kit's files are read back as a machine's software would, and compared with its pieces."""

import csv
import json
import re
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import ezdxf
import ezdxf.path
import numpy as np
import pytest
import shapely
import trimesh
from helpers import HOSTILE, SMALL
from kit_helpers import WHOLE_GAME, export_command, kit_of, whole_game
from pypdf import PdfReader
from shapely import affinity

import murmel_sim as ms
from murmel_sim.study.builds import builds_of
from murmel_sim.study.trial import Trial
from murmel_sim.workshop.checks.shortfalls import shortfalls_of
from murmel_sim.workshop.checks.tries import tries_for
from murmel_sim.workshop.formats.paper import write_pages
from murmel_sim.workshop.formats.rules_sheet import rules_sheet
from murmel_sim.workshop.pieces.kit import KITS
from murmel_sim.workshop.pieces.lettering import lettering
from murmel_sim.workshop.pieces.solids import solid_of

PLAIN = SMALL + "defaults: {release: flick}\n"
each_kit = pytest.mark.parametrize("kind", ["cnc", "laser", "print"])


@pytest.fixture(scope="module")
def kits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kits")
    for kind in ("cnc", "laser", "print"):
        kit = kit_of(whole_game(), kind)
        with mock.patch.dict(KITS, {kind: mock.Mock(return_value=kit)}):  # It is designed once.
            ms.export(whole_game(), folder / kind, kit=kind, flights=0)
    return folder


def layers_of(path):
    """Each layer's area. An outline inside another is an island."""
    layers = defaultdict(shapely.Polygon)
    for entity in ezdxf.readfile(path).modelspace():
        line = ezdxf.path.make_path(entity)
        assert line.is_closed
        layers[entity.dxf.layer] ^= shapely.Polygon(
            [p.vec2 for p in line.flattening(0.002)]
        ).buffer(0)
    return layers


def on_machine(piece, area):
    left, _, _, bottom = piece.outline.bounds
    return affinity.affine_transform(area, [1, 0, 0, -1, -left, bottom])


def differ(a, b):
    """By over 0.03 mm anywhere."""
    return not (a ^ b).buffer(-0.015).is_empty


def parts_in(folder):
    with (folder / "parts.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def text_of(path):
    return " ".join(word for page in PdfReader(path).pages for word in page.extract_text().split())


def piece_named(kind, name):
    return next(piece for piece in kit_of(whole_game(), kind).pieces if piece.name == name)


@pytest.mark.parametrize("kind", ["cnc", "laser"])
@pytest.mark.slow
def test_every_dxf_passes_the_audit(kits, kind):
    paths = list((kits / kind).glob("*.dxf"))
    assert len(paths) >= 9
    for path in paths:
        document = ezdxf.readfile(path)
        audit = document.audit()
        assert (audit.errors, audit.fixes, document.units) == ([], [], ezdxf.units.MM)


@each_kit
def test_every_solid_is_watertight_and_lies_on_the_bed(kits, kind):
    paths = [path for path in (kits / kind).iterdir() if path.suffix in (".3mf", ".stl")]
    assert len(paths) >= 2
    for path in paths:
        bodies = trimesh.load_scene(path).dump()
        assert all(body.is_watertight and body.is_volume for body in bodies), path.name
        low, high = trimesh.util.concatenate(bodies).bounds
        assert low == pytest.approx((5, 5, 0), abs=0.01)
        assert kind != "print" or (high[0] <= 145 and high[1] <= 165), path.name


def test_printed_files_hold_the_pieces(kits):
    bodies = {}
    for path in (kits / "print").glob("*.3mf"):
        scene = trimesh.load_scene(path)
        assert scene.units in ("millimeter", "millimeters")
        bodies |= {name: (path.name, body.volume) for name, body in scene.geometry.items()}
    listed = {row["part"]: row["file"] for row in parts_in(kits / "print")}
    for piece in kit_of(whole_game(), "print").pieces:
        if piece.group and not piece.is_bent:
            volume = pytest.approx(solid_of(piece).volume(), rel=1e-3)
            assert bodies[piece.name][0] in listed[piece.listed_as].split("; ")
            assert bodies[piece.name][1] == volume


@pytest.mark.parametrize("name", ["board panel 1", "board panel 2", "base panel 1"])
def test_milling_by_the_layers_names_gives_the_piece(kits, name):
    piece = piece_named("cnc", name)
    layers = layers_of(kits / "cnc" / f"{name.replace(' ', '-')}.dxf")
    for height in np.arange(0.25, piece.thickness, 1):
        left = layers["OUTLINE"] - layers["THROUGH"]
        for layer, area in layers.items():
            if cut := re.fullmatch(r"(TOP|BOTTOM)_([\d.]+)MM", layer):
                if cut[1] == "BOTTOM":  # The wood is turned over, left to right.
                    area = affinity.scale(area, -1, origin=layers["OUTLINE"].envelope.centroid)
                if float(cut[2]) > (height if cut[1] == "BOTTOM" else piece.thickness - height):
                    left -= area
        if "base" in name:  # It is milled upside down.
            left = affinity.scale(left, -1, origin=layers["OUTLINE"].envelope.centroid)
        assert not differ(left, on_machine(piece, piece.section(height))), height
    assert layers["ENGRAVE"].area > 5


def test_a_mills_outlines_have_true_arcs(load):
    ms.export(load(PLAIN), "kit", kit="cnc", flights=0)
    (lane,) = ezdxf.readfile("kit/board.dxf").query("LWPOLYLINE[layer=='TOP_10MM']")
    bulges = [bulge for *_, bulge in lane.get_points("xyb")]
    # Its two round ends, and the two sides of each ramp.
    assert len(bulges) <= 16
    assert sum(abs(bulge) == pytest.approx(1, abs=0.01) for bulge in bulges) >= 1


def test_a_lasers_beam_runs_half_the_kerf_outside_the_piece(kits):
    piece = piece_named("laser", "board layer 7 panel 1")
    layers = layers_of(kits / "laser" / "board-layer-7-panel-1.dxf")
    burnt = layers["CUT"].boundary.buffer(0.15 / 2)
    assert not differ(layers["CUT"] - burnt, on_machine(piece, piece.outline))
    assert differ(layers["CUT"], on_machine(piece, piece.outline))


def test_a_lasers_svg_is_in_mm_and_in_the_usual_colours(kits):
    root = ElementTree.parse(kits / "laser" / "base-panel-1.svg").getroot()
    assert root.get("width") == f"{root.get('viewBox').split()[2]}mm"
    engrave, cut = root
    assert (engrave.get("fill"), cut.get("stroke"), cut.get("fill")) == (
        "#000000",
        "#ff0000",
        "none",
    )
    rings = [np.array(re.findall(r"-?[\d.]+", path.get("d")), float) for path in cut]
    drawn = shapely.build_area(
        shapely.MultiPolygon([shapely.Polygon(r.reshape(-1, 2) * (1, -1)) for r in rings]).boundary
    )
    assert not differ(drawn, layers_of(kits / "laser" / "base-panel-1.dxf")["CUT"])


@each_kit
def test_the_parts_list_has_every_file_and_what_the_rules_need(kits, kind):
    parts = parts_in(kits / kind)
    stems = {path.stem for path in (kits / kind).iterdir()} - {
        "parts",
        "artwork",
        "assembly",
        "rules",
    }
    assert {Path(file).stem for row in parts for file in row["file"].split("; ") if file} == stems
    assert sum(int(row["quantity"]) for row in parts if row["part"].endswith("marble")) == 4 * 7
    assert [row["quantity"] for row in parts if row["part"] == "blank die"] == ["3"]
    assert any(row["part"] == "pin of gate" for row in parts)


@each_kit
def test_the_guide_tells_what_to_sand_and_the_artwork_has_planets_and_points(kits, kind):
    guide = text_of(kits / kind / "assembly.pdf")
    assert "Nobody has built such a kit yet" in guide
    assert "The tips of forks come rounded to 1 mm" in guide
    assert ("Round each pocket's rim to a radius of 0.5 mm" in guide) == (kind != "print")
    assert ("Sand the slope" in guide) == (kind == "cnc")
    words = PdfReader(kits / kind / "artwork.pdf").pages[0].extract_text().split()
    assert {"Mars", "7", "start"} <= set(words)


def test_like_plungers_and_chips_are_one_part_and_level_ones_need_no_sanding(empty_folder):
    ms.export(
        ms.load_board("murmel7").with_values({"ramps.d*.lift.slope": 0}),
        "kit",
        kit="cnc",
        flights=0,
    )
    counts = {row["part"]: int(row["quantity"]) for row in parts_in(Path("kit"))}
    # Plain ramps, starts, and the Black Hole.
    assert [counts[f"plunger {letter}"] for letter in "ABC"] == [31, 4, 2]
    assert (counts["chip"], counts["rail"], "plunger D" in counts) == (33, 2, False)
    assert "Sand the slope" not in text_of("kit/assembly.pdf")


def test_a_sloping_plunger_is_printed_with_its_top_flat_on_the_bed(kits):
    body = trimesh.load_scene(kits / "print" / "plungers.3mf").geometry["plunger a"]
    on_the_bed = body.area_faces[(body.triangles[:, :, 2] < 0.002).all(axis=1)].sum()
    # The ellipse that a slope of 4° cuts from its head.
    assert on_the_bed == pytest.approx(np.pi * 11.8**2 / np.cos(np.radians(4)), rel=0.005)


def test_the_underside_reads_each_plungers_ramp_and_colour_from_below(kits):
    base, layers = piece_named("cnc", "base panel 1"), layers_of(kits / "cnc" / "base-panel-1.dxf")
    _, _, right, bottom = base.outline.bounds
    for words, (x, y), radius in (("a red", (-35, 105), 12), ("b black", (50, 95), 12)):
        letters = affinity.scale(lettering(words, (0, 0), 4), 1, -1, origin=(0, 0))
        expected = affinity.translate(letters, right - x, bottom - y + radius + 2)
        assert not differ(layers["ENGRAVE"] & expected.envelope.buffer(1), expected)


@pytest.mark.parametrize("name", ["board-layer-7-panel-1", "base-panel-1", "levers"])
def test_a_laser_cuts_nothing_inside_an_outline_that_it_has_cut(kits, name):
    paths = ElementTree.parse(kits / "laser" / f"{name}.svg").getroot()[1]
    in_svg = [np.array(re.findall(r"-?[\d.]+", p.get("d")), float).reshape(-1, 2) for p in paths]
    entities = ezdxf.readfile(kits / "laser" / f"{name}.dxf").query("*[layer=='CUT']")
    in_dxf = [[p.vec2 for p in ezdxf.path.make_path(e).flattening(0.01)] for e in entities]
    for rings in (in_svg, in_dxf):
        pairs = list(combinations(map(shapely.Polygon, rings), 2))
        assert not any(first.contains(later) for first, later in pairs)
        assert any(later.contains(first) for first, later in pairs)


def test_a_short_guide_gives_much_play_and_that_is_flown(load):
    board = load(SMALL + "lift: {play: 1}\nstock: {lane_depth: 10, thickness: 19}\n")
    told = export_command("board.yaml --kit cnc -n 40 --seed 1 --jobs 1")
    plunger = kit_of(board, "cnc").design.plungers[0]
    play = np.degrees(np.arctan(0.4 / (9 - plunger.pocket.stroke)))
    assert plunger.pocket.lift.play == pytest.approx(play, abs=0.06)
    assert play > 3
    assert re.search(r"plungers have a play of [3-9].* in 40 flights", told.stdout + told.stderr)


@pytest.mark.slow
def test_the_guides_counts_hold_for_boards_as_they_are_built():
    board = ms.load_board("murmel7")
    caught, tapped, pushed = tries_for(board, Trial(100, 1, seed=1))
    assert caught.high - caught.low < 15
    assert tapped.high <= 3
    assert pushed.low >= 7
    builds = (board.with_values(builds_of(board, {}).draw(5, n)) for n in range(20))
    counts = [ms.sample_stops(b, 20, seed=n).caught_first.count for n, b in enumerate(builds)]
    assert sum(caught.low <= count <= caught.high for count in counts) >= 17


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        ({}, "A launch costs a die of your colour", "first launch"),
        ({"launch_cost": "free"}, "first launch in a turn is free", "A launch costs"),
        ({"die_starts": "any"}, "starts one of theirs", "only your own"),
        ({"points_to_win": 3, "idle_rounds": 9}, "have 3 points wins", "50 rounds"),
        ({"special_marbles": 0, "marbles": 5}, "takes 5 marbles", "special"),
        ({"dice": [["red", "joker"]]}, "Throw the die.", "exchange"),
        ({"dice": [["red"], ["exchange"]]}, "swap the chips", "joker"),
    ],
)
def test_the_sheet_of_rules_follows_the_switches(load, rules, said, unsaid):
    write_pages([rules_sheet(load(SMALL).with_values({"rules": rules}))], Path("rules.pdf"))
    assert said in text_of("rules.pdf")
    assert unsaid not in text_of("rules.pdf")


def test_depths_rounded_to_sheets_are_flown(load):
    load(PLAIN.replace("depth: 2.5", "depth: 0.4") + "hand: {speed: 120}\n")
    told = json.loads(
        export_command("board.yaml --kit laser -n 200 --seed 1 --jobs 1 --json").stdout
    )
    moves = {move["measure"]: move for move in told["shift"]["moves"]}
    # The pocket becomes 3 mm deep, and only then can it hold a marble.
    assert moves["stops_at:a1"]["as_drawn"]["value"] == 0
    assert moves["stops_at:a1"]["changed"]["value"] > 0.2
    assert any("whole sheets of 3 mm" in warning for warning in told["warnings"])


@pytest.mark.slow
def test_wood_that_a_wide_cutter_leaves_is_flown(load):
    slot = "walls: [[[-10, 60], [-10, 90]], [[10, 60], [10, 90]]]\n"
    lane = "earth: {s: {at: [0, 0]}}\nmilky_way: {end: {at: [0, 150], points: 1}}\n"
    board = load(f"{lane}defaults: {{lane_width: 30}}\nlanes: [[s, end]]\n{slot}")
    options = {"kit": "cnc", "flights": 60, "seed": 1, "jobs": 1}
    assert not [w for w in ms.export(board, "fine", **options) if "stops_at" in str(w)]
    warnings = ms.export(board.with_values({"stock.cutter": 20}), "coarse", **options)
    assert re.search(r"stops_at:end from \d+(\.\d)?% to 0(\.0)?%", str(warnings[-1]))


def peg_in_a_lane(x, y):
    """The same board for any stretch. A marble passes the peg, but the cutter does not."""
    return ms.load_board(
        {
            "stretch": [x, y],
            "marble": {"diameter": 8},
            "defaults": {"lane_width": 26},
            "stock": {"cutter": 12},
            "earth": {"top": {"at": [40 / x, 0]}},
            "pegs": {"p": {"at": [40 / x, 100 / y], "diameter": 6}},
            "walls": [[[30 / x, 40 / y], [30 / x, 60 / y]]],
            "milky_way": {"goal": {"at": [40 / x, 160 / y], "points": 1}},
            "lanes": [["top", "goal"]],
        }
    )


@pytest.mark.slow
def test_a_stretched_board_gets_the_kit_and_the_shift_of_its_typed_out_twin(empty_folder):
    options = {"kit": "cnc", "flights": 12, "seed": 1, "jobs": 1}
    plain = ms.export(peg_in_a_lane(1, 1), "plain", **options)
    assert re.search(r"stops_at:goal from [\d.]+% to 0(\.0)?%", str(plain[-1]))
    assert ms.export(peg_in_a_lane(0.5, 4), "stretched", **options) == plain
    assert layers_of("stretched/board.dxf") == layers_of("plain/board.dxf")


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [
        ("cnc", {"stock.thickness": 20}, "stock.thickness: plungers and levers need wood 24 mm"),
        ("cnc", {"stock.cutter": 30}, "stock.cutter: the cutter is wider than the pocket of a"),
        ("laser", {"stock.sheet": 0.5}, "stock.sheet: .* limit of 40 sheets"),
        ("print", {"stock.bed": [10, 10]}, "stock.bed"),
        (
            "print",
            {"slopes.1.bend_radius": 16, "stock.lane_depth": 16},
            "bend_radius: a kit is too thick",
        ),
        ("lazer", {}, "did you mean 'laser'"),
    ],
)
def test_what_cannot_be_built_is_refused_and_leaves_nothing(load, kind, values, message):
    with pytest.raises(ms.InputError, match=message):
        ms.export(load(WHOLE_GAME).with_values(values), "kit", kit=kind, flights=0)
    assert [path.name for path in Path().iterdir()] == ["board.yaml"]


LIFTED = SMALL + "defaults: {release: lift, wall_thickness: 4}\nstock: {thickness: 24}\n"
LEVER = "levers: {gate: {at: [0, 78], arms: [[0, 9]], swing: [-20, 20]}}\n"


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize(
    ("text", "values", "warning"),
    [
        (LIFTED, {}, "^$"),
        (LIFTED, {"earth.start.release": "lift"}, "^$"),
        (LIFTED, {"earth.start.release": "lift", "ramps.a1.release": "flick"}, "for 1 ramp,"),
        (LIFTED, {"stock.margin": 0}, "no room for the dowels"),
        (LIFTED, {"stock.margin": 2}, "keeps a finger from the plunger of a1"),
        (LIFTED, {"stock.cutter": 12}, "wider than the chips' recesses"),
        (LIFTED + LEVER, {"levers.gate.at.y": 73}, "a1 and gate collide"),
        (LIFTED.replace("a2", "火星"), {}, "lacks letters of 火星"),
    ],
    ids=["none", "start", "flicked", "dowels", "rail", "recess", "lever", "font"],
)
def test_what_would_not_work_is_warned_of(load, text, values, warning):
    design = KITS["cnc"](load(text).with_values(values)).design
    assert re.search(warning, "\n".join(fault.message for fault in shortfalls_of(design)))


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_kit_that_is_stopped_half_written_leaves_nothing(load, fault):
    with (
        mock.patch("pypdf.PdfWriter.write", side_effect=fault),
        pytest.raises((KeyboardInterrupt, ms.InputError)),
    ):
        ms.export(load(PLAIN), "new/kit", kit="cnc", flights=0)
    assert [path.name for path in Path().iterdir()] == ["board.yaml"]


def test_a_folder_with_files_in_it_is_left_alone(load):
    Path("kit").mkdir()
    Path("kit/board.dxf").write_text("mine")
    with pytest.raises(ms.InputError, match="kit"):
        ms.export(load(PLAIN), "kit", kit="cnc", flights=0)
    assert Path("kit/board.dxf").read_text() == "mine"


@each_kit
def test_names_stay_text(load, kind):
    name = json.dumps(HOSTILE)
    text = (
        SMALL.replace("Café", name).replace("a2", name)
        + "planets: {'/..': {ramp: a1, color: red}}\n"
    )
    ms.export(
        load(f"{text}defaults: {{release: lift}}\nstock: {{thickness: 24}}\n"),
        "kit",
        kit=kind,
        flights=0,
    )
    assert any(
        row["note"].endswith(f"For a1 and {HOSTILE}") or row["note"].endswith(f"For {HOSTILE}")
        for row in parts_in(Path("kit"))
    )
    assert HOSTILE in PdfReader("kit/assembly.pdf").pages[0].extract_text()
    for path in Path("kit").glob("*.3mf"):
        assert trimesh.load_scene(path).geometry
