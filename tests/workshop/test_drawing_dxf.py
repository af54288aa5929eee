"""DXF as CAD programs write it. The expected values follow from what those programs show."""

import io

import ezdxf
import pytest
from drawing_helpers import dxf, read

import murmel_sim as ms

LINE = "0 LINE 8 0 10 0 20 260 11 0 21 0"


def bare(entities, tables="", end="0 ENDSEC 0 EOF"):
    """A file with no more than the format asks for, as small programs write it."""
    header = "0 SECTION 2 HEADER 9 $INSUNITS 70 4 0 ENDSEC"
    tables = tables and f"0 SECTION 2 TABLES 0 TABLE 2 LAYER {tables} 0 ENDTAB 0 ENDSEC"
    tags = f"{header} {tables} 0 SECTION 2 ENTITIES {entities} {end}"
    return "\n".join([*tags.split(), ""]).encode(), "a.dxf"


@pytest.mark.parametrize(
    ("look", "layer", "note"),
    [
        ("8 0 6 DASHED", "", "dashed line"),
        ("8 axes", "0 LAYER 2 AXES 70 0 62 7 6 CENTER", "dashed line"),
        ("8 Defpoints", "", "line that is not printed"),
        ("8 aids", "0 LAYER 2 aids 70 0 62 7 290 0", "line that is not printed"),
    ],
)
@pytest.mark.parametrize("end", ["0 ENDSEC 0 EOF", "0 ENDSEC"])
def test_dashed_and_unprinted_lines_are_named_as_skipped(look, layer, note, end):
    board, notes = read(bare(f"{LINE} 0 LINE {look} 10 50 20 260 11 50 21 0", layer, end))
    assert (len(board.lanes), f"Skipped: {note} (1)" in notes) == (1, True)


def test_a_linetype_is_dashed_by_its_pattern_and_a_layer_of_parts_may_be_so_as_a_whole():
    def draw(space):
        space.doc.linetypes.add("middle", [3, 2, -1])
        space.doc.linetypes.add("plain", [0])
        space.doc.layers.add("lanes", linetype="middle")
        space.add_line((0, 0), (0, -200), {"layer": "lanes"})
        space.add_circle((0, -50), 12, {"linetype": "plain"})
        space.doc.blocks.new("aid").add_circle((0, 0), 12, {"linetype": "BYBLOCK"})
        space.add_blockref("aid", (0, -99), {"linetype": "middle"})

    board, notes = read(dxf(draw))
    assert (len(board.lanes), len(board.ramps), "dashed line (1)" in notes) == (1, 1, True)


def test_centre_lines_are_lanes_where_there_are_no_others():
    board, notes = read(bare(f"{LINE} 6 CENTER 0 CIRCLE 10 0 20 160 40 12"))
    assert (len(board.lanes), board.ramps["r1"].at.xy) == (1, (0, 100))
    assert "Dashed lines are lanes" in notes


@pytest.mark.parametrize(("across", "section"), [(4, "pegs"), (24, "ramps"), (40, "ramps")])
def test_a_donut_without_a_hole_is_as_wide_as_its_outer_edge(across, section):
    def draw(space):
        space.add_line((0, 0), (0, -200))
        halves = [(x * across / 4, -99, 1) for x in (-1, 1)]
        space.add_lwpolyline(halves, "xyb", close=True, dxfattribs={"const_width": across / 2})

    assert [part.diameter for part in getattr(read(dxf(draw))[0], section).values()] == [across]


def test_an_arrow_that_tapers_to_a_point_is_no_lane():
    def draw(space):
        space.add_lwpolyline([(0, 0), (0, -200)], dxfattribs={"const_width": 26})
        space.add_lwpolyline([(50, 0, 0, 0), (50, -50, 20, 0), (50, -80, 0, 0)], "xyse")

    assert [lane.width for lane in read(dxf(draw))[0].lanes] == [26]


def test_the_frame_of_a_polyline_that_is_fitted_to_a_spline_is_not_drawn():
    frame, curve = [(0, 260), (80, 130), (0, 0)], [(0, 260), (30, 195), (40, 130), (30, 65), (0, 0)]
    rows = [(frame[0], 16), *((point, 8) for point in curve), *((point, 16) for point in frame[1:])]
    vertices = " ".join(f"0 VERTEX 10 {x} 20 {y} 70 {flags}" for (x, y), flags in rows)
    (lane,) = read(bare(f"0 POLYLINE 66 1 70 4 {vertices} 0 SEQEND"))[0].lanes
    assert [step.xy for step in lane.through[1:-1]] == [(30, 65), (40, 130), (30, 195)]


@pytest.mark.parametrize(
    ("polyline", "widths"),
    [
        ("0 POLYLINE 66 1 0 VERTEX 10 0 20 260 40 30 41 30 0 VERTEX 10 0 20 0 0 SEQEND", [30]),
        ("0 POLYLINE 66 1 40 30 41 30 0 VERTEX 10 0 20 260 0 VERTEX 10 0 20 0 0 SEQEND", [30]),
        ("10 0 20 260 40 30 41 30 10 0 20 130 40 24 41 24 10 0 20 0", [30, 24]),
        ("10 0 20 260 40 40 41 20 10 0 20 160 40 20 41 20 10 0 20 0", [(40, 20), 20]),
        ("10 0 20 0 40 20 41 20 10 0 20 160 40 20 41 40 10 0 20 260", [(40, 20), 20]),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("end", ["0 ENDSEC 0 EOF", "0 ENDSEC"])
def test_each_part_of_a_polyline_has_its_own_width(polyline, widths, end):
    if "POLYLINE" not in polyline:
        polyline = f"0 LWPOLYLINE 100 AcDbEntity 100 AcDbPolyline 90 3 {polyline}"
    assert [lane.width for lane in read(bare(polyline, end=end))[0].lanes] == widths


def test_a_block_scales_and_mirrors_a_wide_polyline():
    def draw(space):
        block = space.doc.blocks.new("part", base_point=(5, 5))
        line = [(0, 0), (20, -40), (20, -150)]
        block.add_polyline2d(line, dxfattribs={"default_start_width": 15, "default_end_width": 15})
        block.add_circle((-20, -70), 6, {"extrusion": (0, 0, -1)})
        space.add_blockref("part", (7, 9), {"xscale": -2, "yscale": 2})

    board, _ = read(dxf(draw))
    assert (board.lanes[0].width, board.ramps["r1"].at.xy) == (30, (-40, 140))


@pytest.mark.parametrize(
    ("layer", "state", "ramps"),
    [("0", "off", [50, 99]), ("0", "freeze", [50, 99]), ("a", "off", [99]), ("a", "freeze", [])],
)
def test_what_is_on_layer_0_in_a_block_takes_the_layer_of_its_insertion(layer, state, ramps):
    def draw(space):
        space.doc.layers.add("a", color=5)
        space.doc.layers.add("b", color=5)
        getattr(space.doc.layers.get(layer), state)()
        space.add_line((0, 0), (0, -200), {"layer": "b"})
        block = space.doc.blocks.new("pair")
        block.add_circle((0, -50), 12)
        block.add_circle((0, -99), 12, {"layer": "b"})
        space.add_blockref("pair", (0, 0), {"layer": "a"})

    board, _ = read(dxf(draw))
    assert [(r.at.y, r.color) for r in board.ramps.values()] == [(y, "blue") for y in ramps]


def test_what_mending_drops_is_named():
    _, notes = read(
        bare(
            f"{LINE} 0 INSERT 2 lost 10 0 20 0 0 SPLINE 100 AcDbEntity 100 AcDbSpline",
            end="0 ENDSEC",
        )
    )
    assert "link to something outside the file (1)" in notes
    assert "damaged part of the file (1)" in notes


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (bare(f"{LINE} 0 CIRCLE 10 0 20 130,5 40 12"), r"near line \d+ .* decimal comma"),
        (bare(f"{LINE} 0 CIRCLE 10 0", end=""), "it ends before its shapes do"),
    ],
    ids=range(2),
)
def test_a_file_that_could_only_be_guessed_at_is_refused(file, message):
    with pytest.raises(ms.InputError, match=message):
        read(file)


@pytest.mark.parametrize("lost", ["", "  0\nEOF\n"])
@pytest.mark.parametrize("version", ["R2000", "R2018"])
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", " \n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r"), ("binary", "")],
)
def test_a_dxf_reads_the_same_however_it_was_saved_again(lost, version, encoding, line_end):
    document = ezdxf.new(version, units=5)
    document.modelspace().add_line((0, 0), (0, -20), {"layer": "Süd lanes 26"})
    document.modelspace().add_line((-5, -12), (5, -12), {"layer": "slope 5°"})
    if encoding == "binary":
        document.write(stream := io.BytesIO(), "bin")
        content = stream.getvalue()
    else:
        document.write(stream := io.StringIO())
        content = stream.getvalue().removesuffix(lost).replace("\n", line_end).encode(encoding)
    board, _ = read((content, "a.dxf"))
    assert (board.lanes[0].width, board.value("slopes.1.from")) == (26, 120)
    assert board.value("slopes.1.tilt") == 5
