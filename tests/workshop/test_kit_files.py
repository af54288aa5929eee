"""A kit's files are read back as a machine's software would, and compared with its pieces."""

import csv
import json
import re
from collections import defaultdict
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
from murmel_sim.workshop.checks.shortfalls import shortfalls_of
from murmel_sim.workshop.pieces.kit import KITS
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
        assert low == pytest.approx(0, abs=0.01)
        assert kind != "print" or (high[0] <= 150 and high[1] <= 170), path.name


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
            assert bodies[piece.name] == (listed[piece.name], volume)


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
        assert not differ(left, on_machine(piece, piece.section(height))), height
    assert "board" not in name or layers["ENGRAVE"].area > 5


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
    rings = [np.array(re.findall(r"-?[\d.]+", r), float) for r in cut[0].get("d").split("Z")[:-1]]
    drawn = shapely.build_area(
        shapely.MultiPolygon([shapely.Polygon(r.reshape(-1, 2) * (1, -1)) for r in rings]).boundary
    )
    assert not differ(drawn, layers_of(kits / "laser" / "base-panel-1.dxf")["CUT"])


@each_kit
def test_the_parts_list_has_every_file_and_what_the_rules_need(kits, kind):
    parts = parts_in(kits / kind)
    stems = {path.stem for path in (kits / kind).iterdir()} - {"parts", "artwork", "assembly"}
    assert {Path(row["file"]).stem for row in parts if row["file"]} == stems
    assert sum(int(row["quantity"]) for row in parts if row["part"].endswith("marble")) == 4 * 7
    assert [row["quantity"] for row in parts if row["part"] == "blank die"] == ["3"]
    assert any(row["part"] == "pin of gate" for row in parts)


@each_kit
def test_the_guide_is_one_page_and_the_artwork_has_planets_and_points(kits, kind):
    (page,) = PdfReader(kits / kind / "assembly.pdf").pages
    assert "Nobody has built such a kit yet" in page.extract_text()
    assert ("Sand each plunger" in page.extract_text()) == (kind != "print")
    words = PdfReader(kits / kind / "artwork.pdf").pages[0].extract_text().split()
    assert {"Mars", "7", "start"} <= set(words)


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
    assert f"plunger {HOSTILE}" in [
        row["part"].partition(" layer")[0] for row in parts_in(Path("kit"))
    ]
    assert HOSTILE in PdfReader("kit/assembly.pdf").pages[0].extract_text()
    for path in Path("kit").glob("*.3mf"):
        assert trimesh.load_scene(path).geometry
