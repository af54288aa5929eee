"""Floor of any outline."""

import numpy as np
import pytest
import shapely

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.studio.actions import Add, Delete
from murmel_sim.studio.draft import draft_of
from murmel_sim.workshop.drawings.reading import board_from_drawing
from murmel_sim.workshop.pieces.kit import KITS

AROUND = """\
tilt: 3
hand: {aim_spread: 40}
earth: {top: {at: [0, 20]}}
pegs: {p: {at: [0, 70]}}
ramps: {left: {at: [-20, 130], color: red}, right: {at: [20, 130], color: blue}}
milky_way: {end: {at: [0, 200], points: 1}}
"""
SQUARE = "fields: {table: {outline: [[-40, 0], [40, 0], [40, 160], [0, 210], [-40, 160]]}}\n"


def test_a_field_gives_the_stops_of_the_same_floor_made_of_lanes(load):
    lanes = "lanes:\n" + "".join(
        f"  - {{through: [[{x}, 20], [{x}, 160], end], width: 40}}\n" for x in (-25, 0, 25)
    )
    of_lanes = load(AROUND + lanes)
    outline = geometry_of(of_lanes).floor.simplify(0.02).exterior.coords[:-1]
    field = f"defaults: {{lane_width: 40}}\nfields: {{f: {np.round(outline, 3).tolist()}}}\n"
    of_a_field = load(AROUND + field)
    assert of_a_field.warnings == ()
    one, other = (
        ms.sample_stops(b, 4000, seed=k).shares for k, b in enumerate((of_lanes, of_a_field))
    )
    assert min(share.value for share in one.values()) > 0.01
    assert sum(abs(one[place].value - other[place].value) for place in one) / 2 < 0.03


def test_a_game_is_played_on_a_board_without_lanes_and_its_save_opens(load):
    game = ms.play(
        load(AROUND + SQUARE + "rules: {points_to_win: 2}\n"), ["greedy", "planner"], seed=1
    )
    ms.save(game, "game.json")
    assert ms.load_game("game.json").board.value("fields.table.outline.4.y") == 210


def test_a_place_that_no_field_leads_to_is_warned_of(load):
    board = load(AROUND + SQUARE).with_values({"ramps.left.at": [-90, 130]})
    assert [warning.message.split(":")[0] for warning in board.warnings] == [
        "nothing reaches left",
        "left is a dead end",
    ]


@pytest.mark.parametrize(
    ("outline", "message"),
    [
        ("[[0, 0], [50, 0]]", "needs at least three corners"),
        ("[[0, 0], [0, 50], [0, 90]]", "lie on one line"),
        ("[[-40, 0], [40, 0], [-40, 200], [40, 200]]", "crosses itself"),
        (str([[k, k % 2] for k in range(2100)]), "more than the limit of 2,000"),
    ],
    ids=["two", "line", "crossed", "many"],
)
def test_a_bad_outline_is_refused(load, outline, message):
    with pytest.raises(ms.InputError, match=message):
        load(f"{AROUND}fields: {{table: {{outline: {outline}}}}}\n")


def test_a_kit_cuts_the_field(load):
    (board,) = (
        p
        for p in KITS["cnc"](load(AROUND + SQUARE + "stock: {thickness: 28}")).pieces
        if p.name == "board"
    )
    is_wood = shapely.contains_xy(board.section(27), [-35, 35, -45], [20, 100, 100])
    assert is_wood.tolist() == [False, False, True]


def test_the_studio_draws_one_and_adds_and_deletes_its_corners():
    draft = draft_of(AROUND, "board")
    for action in (
        Add(do="add", kind="field", stroke=[(40, 210), (-40, 0)]),
        Add(do="add", kind="bend", stroke=[(-40, 100)]),
        Delete(do="delete", paths=["fields.field1.outline.4"]),
    ):
        draft = draft.with_text(draft.text_after(action)[0])
    assert "field1: {outline: [[-40, 0], [40, 0], [40, 210], [-40, 100]]}" in draft.text
    assert (draft.needs, draft.errors) == ((), ())


def test_a_closed_shape_on_a_layer_of_fields_is_one_and_lanes_end_on_it(load):
    svg = """<svg xmlns="http://www.w3.org/2000/svg" width="200mm" viewBox="0 0 200 400">
      <g id="playing field"><path d="M50,100H150V200L100,250L50,200Z" fill="tan"/>
      <circle cx="80" cy="160" r="13" fill="red"/></g>
      <path d="M100,20V110M100,240V380" stroke="black" stroke-width="24" fill="none"/></svg>"""
    board = load(board_from_drawing(svg.encode(), "x.svg").text)
    (field,) = board.fields.values()
    assert {corner.xy for corner in field.outline} == {
        (-50, 80),
        (50, 80),
        (50, 180),
        (0, 230),
        (-50, 180),
    }
    assert (len(board.earth), len(board.ramps), len(board.milky_way)) == (1, 1, 1)
    assert board.warnings == ()
