"""SVG as editors write it. The expected values follow from the standards of SVG and CSS."""

import pytest
from drawing_helpers import LANE, PAGE, STRAIGHT, read, svg

import murmel_sim as ms

INKSCAPE = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
SLOPE = '<path d="M-50 120H50" stroke="#000" stroke-width=".2"/>'


@pytest.mark.parametrize(
    ("css", "own"),
    [
        (".a{stroke-width:40} .b{stroke-width:26}", ""),
        ("#track path{stroke-width:26} path{stroke-width:40}", ""),
        ("g > .a.b:first-child{stroke-width:26} g > g > .a{stroke-width:40}", ""),
        ("[class~=a]{STROKE-WIDTH:/* wide */26PX}", 'stroke-width="40"'),
        (".a{stroke-width:26 !important}", 'style="stroke-width:40"'),
        ("#track .a{stroke-width:40}", 'style="stroke-width:26"'),
        ("#track{stroke-width:26} .a{stroke-width:inherit}", 'stroke-width="40"'),
        ("@media screen{.a{stroke-width:26}} @media print{.a{stroke-width:40}}", ""),
        ("<![CDATA[ .a::after, .c{stroke-width:40} .a{stroke-width:5.2%} ]]>", ""),
        (".a{stroke-width:13; transform:scale(2, 1)}", ""),
        (".a{stroke-width:26mm; vector-effect:non-scaling-stroke}", ""),
        (".a{stroke-width:26; stroke:url(#wood); stroke-dasharray:9}", ""),
    ],
)
def test_the_cascade_gives_a_lane_its_width(css, own):
    lane = f'<g id="track" stroke="#999" fill="none"><path class="b a" d="M0 0V200" {own}/></g>'
    board, _ = read(svg(f"{lane}<style>{css}</style>"))
    assert [lane.width for lane in board.lanes] == [26]


@pytest.mark.parametrize(
    "paint",
    [
        'style="fill:#0000ff icc-color(cmyk,1,1,0,0)"',
        'fill="#00f device-cmyk(1,1,0,0)"',
        'style="fill:#00f;fill:color(display-p3 0 0 1)"',
        'fill="rgb(0 0 255 / 50%)"',
        'fill="hsl(240,100%,50%)"',
        'fill="currentColor" color="Blue"',
        'fill="url(#lost) blue"',
        "style=\"fill:url('#use')\"",
        'fill="red" fill-opacity="0" stroke="blue"',
        'fill="blue" stroke="red" stroke-dasharray="2"',
    ],
)
def test_a_ramp_has_its_colour_however_that_is_written(paint):
    swatch = '<linearGradient id="swatch"><stop style="stop-color:blue"/></linearGradient>'
    definitions = f'<defs>{swatch}<linearGradient id="use" href="#swatch"/></defs>'
    board, _ = read(svg(f'{definitions}{STRAIGHT}<circle cy="99" r="12" {paint}/>'))
    assert board.ramps["r1"].color == "blue"


def test_an_unseen_artboard_is_no_part_of_the_width():
    artboard = '<rect x="-250" width="500" height="500" style="fill:none"/>'
    board, _ = read(svg(artboard + STRAIGHT, 'width="100%" viewBox="0 0 500 500"'), "33")
    assert board.lanes[0].width == 33


def test_a_symbols_name_counts_as_a_layers_does():
    pegs = '<symbol id="peg"><circle r="9"/></symbol><use href="#peg" x="30" y="50"/>'
    assert read(svg(STRAIGHT + pegs))[0].pegs["peg1"].diameter == 18


def test_a_slope_whose_line_is_aslant_begins_at_its_middle_and_that_is_said():
    board, notes = read(svg(f'{STRAIGHT}<g id="slope 5"><path d="M-50 100L50 140"/></g>'))
    assert (board.value("slopes.1.from"), "is not level" in notes) == (120, True)


def test_an_arc_without_a_radius_is_straight():
    board, _ = read(svg(f'<path d="M0 0V100A0 0 0 0 0 0 200" {LANE}/>'))
    assert board.milky_way["m1"].at.xy == (0, 150)


def test_a_colour_that_cannot_be_read_is_named():
    _, notes = read(svg(f'{STRAIGHT}<circle cy="99" r="12" fill="var(--sky)"/>'))
    assert "the colour var(--sky), which cannot be read" in notes
    assert "Ramps without a colour" in notes


OWN_BOX = "transform-box:fill-box;transform-origin:"


@pytest.mark.parametrize(
    "ramp",
    [
        f'<circle cy="100" r="6" style="{OWN_BOX}50% 50%" transform="matrix(2,0,0,2,0,0)"/>',
        f'<circle cx="6" cy="94" r="6" style="{OWN_BOX}top right;transform:scale(2)"/>',
        f'<g style="{OWN_BOX}center" transform="scale(2)"><circle cy="100" r="6"/></g>',
        '<circle cx="-10" cy="90" r="12" transform-origin="0 90" transform="rotate(-90)"/>',
        '<circle cx="500" cy="400" r="12" '
        'style="transform-origin:center;transform:rotate(.5turn)"/>',
        '<circle cy="4" r="12" style="transform:translateY(1in)"/>',
        '<circle cx="-24" cy="88" r="12" '
        'style="transform-box:fill-box;transform:translate(100%,50%)"/>',
        '<circle r="1" style="r:12px;cy:100px"/>',
        '<symbol id="s" viewBox="-1 -1 2 2"><circle r="1"/></symbol>'
        '<use href="#s" x="-12" y="88" width="24" height="24"/>',
        '<svg x="-24" y="88" width="48" height="24" viewBox="0 0 2 2">'
        '<circle cx="1" cy="1" r="1"/></svg>',
        '<switch><foreignObject requiredExtensions="x"/>'
        '<circle cy="100" r="12"/><circle cy="50" r="12"/></switch>',
        '<g visibility="hidden"><circle cy="50" r="12"/>'
        '<circle cy="100" r="12" visibility="visible"/></g>',
        '<circle cy="100" r="12"/><circle cy="50" r="12" style="opacity:0.0"/>',
        '<path d="m12 100a12 12 0 1 1-.0004-.1"/>',
        '<circle cy="100" r="6" fill="none" stroke="red" stroke-width="12"/>',
    ],
    ids=range(15),
)
def test_a_ramp_lies_where_a_browser_shows_it(ramp):
    board, _ = read(svg(STRAIGHT + ramp))
    assert [(r.at.xy, r.diameter) for r in board.ramps.values()] == [((0, 100), 24)]


@pytest.mark.parametrize(
    ("look", "note"),
    [
        (
            "stroke-width:1px;vector-effect:non-scaling-stroke;-inkscape-stroke:hairline",
            "thin line",
        ),
        ("stroke-width:2;vector-effect:non-scaling-stroke", "thin line"),
        ("stroke-width:2;stroke-dasharray:4,2", "dashed line"),
    ],
)
def test_a_hairline_or_a_dashed_line_across_a_lane_is_no_wall(look, note):
    board, notes = read(svg(f'{STRAIGHT}<path d="M-40 99H40" stroke="#000" style="{look}"/>'))
    assert (len(board.walls), f"Skipped: {note}" in notes) == (0, True)


@pytest.mark.parametrize(
    "size",
    [
        'width="200mm" height="auto"',
        'width="auto" height="30cm"',
        'width="200MM" height=""',
        'width="100%" height="100%" style="width:200mm;height:300mm"',
    ],
)
def test_a_side_of_the_page_follows_from_the_other(size):
    board, _ = read(svg(STRAIGHT, f'{size} viewBox="0 0 200 300"'))
    assert (board.lanes[0].width, board.milky_way["m1"].at.xy) == (22, (0, 150))


@pytest.mark.parametrize(
    ("name", "tilt"),
    [
        ('id="slope-5" xmlns:serif="http://www.serif.com/" serif:id="slope 5"', 5),
        ('id="slope-2-5" xmlns:serif="http://www.serif.com/" serif:id="slope 2,5"', 2.5),
        ('id="slope-5"', 5),
        ('id="slope--5"', -5),
        ('id="slope_2_x2C_5"', 2.5),
        ('id="slope_x0020_5"', 5),
        ('id="slope_5_1_"', 5),
        ('id="slope_5-2" data-name="slope 5"', 5),
        ('id="slope 5_2"', 5),
        ('id="slope 5&#194;&#176;"', 5),
        ('inkscape:label="slope 2,5"', 2.5),
        ('inkscape:label="Slope .5 deg"', 0.5),
        ('inkscape:label="slope −2°"', -2),
        ('inkscape:label="slope - 2"', 2),
        ('inkscape:label="slope 5 copy 1"', 5),
        ('inkscape:label="slope 5 (2)"', 5),
        ('inkscape:label="slope 5 #1"', 5),
        ('inkscape:label="slope 5° 2"', 5),
        ('inkscape:label="slope (5)"', 5),
        ('inkscape:label="slope 2 7.5"', 7.5),
        ('inkscape:label="slope 3.5%"', 2),
    ],
)
def test_a_layers_name_gives_the_tilt_however_an_editor_writes_it(name, tilt):
    board, _ = read(svg(f"{STRAIGHT}<g {INKSCAPE} {name}>{SLOPE}</g>"))
    assert board.value("slopes.1.tilt") == tilt


@pytest.mark.parametrize("name", ["lanes-25.4", "lanes 25,4mm", "lanes 2.54 cm", "lanes 1in"])
def test_a_layers_name_gives_the_width(name):
    board, _ = read(svg(f'<g id="{name}"><path d="M0 0V200" stroke="#000"/></g>'))
    assert board.lanes[0].width == 25.4


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f'<g id="slope_2_5">{SLOPE}</g>', "layer name .slope_2_5. is unclear"),
        (f'<g id="slope 1:20">{SLOPE}</g>', "is unclear"),
        (f'<path d="M9 0V9" {LANE} style="stroke-width:calc(2*13px)"/>', "stroke-width of .calc"),
        ('<circle r="9" style="transform:translate3d(9px,0,0)"/>', "transform of .translate3d"),
        (f'<path d="M9 0V9" {LANE} style="font-size:13px;stroke-width:2em"/>', "width of .2em"),
    ],
    ids=range(5),
)
def test_what_is_unclear_is_not_guessed(body, message):
    with pytest.raises(ms.InputError, match=message):
        read(svg(STRAIGHT + body))


@pytest.mark.parametrize("declared", ["UTF-8", "iso-8859-1", "UTF-16"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_an_svg_reads_the_same_however_it_was_saved_again(declared, encoding):
    ramp = '<circle inkscape:label="Südpol" cy="60" r="12"/>'
    body = f'\r\n{STRAIGHT}\r\n{ramp}<g inkscape:label="slope 5°">{SLOPE}</g>'
    text = f'<?xml version="1.0" encoding="{declared}"?>\r\n'
    text += svg(body, f"{PAGE} {INKSCAPE}")[0].decode()
    board, _ = read((text.encode(encoding), "a.svg"))
    assert (list(board.ramps), board.value("slopes.1.tilt")) == (["Südpol"], 5)
