"""Drawing a board in a real browser, with the pointer and with the keyboard."""

import base64
import math
import re
from itertools import product
from pathlib import Path
from random import Random

import pytest
from helpers import HOSTILE
from page_helpers import button, centre, drag, expect_yaml, wait_for_picture
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.board.cell import ACROSS, DOWN
from murmel_sim.board.parts.table import KINDS
from murmel_sim.board.whole_game import whole_game

DRAWING = Path(__file__).parents[1] / "workshop" / "inkscape" / "mm.svg"

# A first lattice. Each is a tool, and the points of a click or a drag, which need not be exact.
START, LEFT, RIGHT, ENDS = (0, 0), (-20, 90), (20, 90), [(-50, 170), (0, 170), (50, 170)]
STROKES = [
    ("Start", START),
    *(("Compartment", end) for end in ENDS),
    ("Ramp", LEFT),
    ("Lane", START, LEFT),
    ("Lane", START, RIGHT),
    ("Lane", LEFT, ENDS[0]),
    ("Lane", LEFT, ENDS[1]),
    ("Lane", RIGHT, ENDS[1]),
    ("Lane", RIGHT, ENDS[2]),
    ("Ramp", RIGHT),  # on the lanes' bend
    ("Peg", (-60, 200)),
    ("Lever", (60, 190), (60, 200)),
]


def on_screen(page, point):
    script = "([x, y]) => new DOMPoint(x, y).matrixTransform(overlay.getScreenCTM()).toJSON()"
    found = page.evaluate(script, list(point))
    return found["x"], found["y"]


def after_edit(page, action):
    before = page.locator("#yaml").input_value()
    action()
    expect(page.locator("#yaml")).not_to_have_value(before)


def stroke(page, *points):
    page.mouse.move(*on_screen(page, points[0]))
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*on_screen(page, point), steps=2)
    page.mouse.up()


def take(page, tool):
    page.get_by_role("radio", name=tool, exact=True).click()


def assert_is_the_planned_board(page):
    expect(page.locator("#file-state")).to_have_text("Saved in new.yaml")
    board = ms.load_board("new.yaml")
    assert board.warnings == ()
    assert [ramp.at.xy for ramp in board.ramps.values()] == [
        (-ACROSS / 2, DOWN),
        (ACROSS / 2, DOWN),
    ]
    assert (board.pegs["peg1"].at.xy, board.levers["lever1"].at.xy) == ((-60, 200), (60, 190))
    assert board.earth["start1"].is_lifted
    assert 0.4 < ms.measure(board, "caught_first", 300, seed=1).value < 0.8
    assert ms.measure(board, "pushed_out", 100, seed=1).value > 0.6
    expect(page.locator("#run")).to_contain_text("flights from start1")


def test_a_board_is_drawn_with_the_pointer_alone(visit):
    page = visit(board="new.yaml")
    button(page, "A blank board").click()
    expect(page.locator("#advice")).to_contain_text("needs a start, a compartment and a lane")
    expect(page.locator("#problems li")).to_have_count(0)
    for tool, *points in STROKES:
        take(page, tool)
        after_edit(page, lambda points=points: stroke(page, *points))
    button(page, "Save").click()
    assert_is_the_planned_board(page)


def test_the_same_board_is_drawn_with_the_keyboard_alone(visit):
    page = visit(board="new.yaml")
    press, tools = page.keyboard.press, page.get_by_role("radio")

    def press_until(key, locator):
        for _ in range(40):
            if locator.evaluate("element => element === document.activeElement"):
                return
            press(key)
        pytest.fail(f"{key} does not reach {locator}")

    expect(button(page, "A blank board")).to_be_focused()
    after_edit(page, lambda: press("Enter"))
    expect(tools.first).to_be_focused()
    for tool, *points in STROKES:
        press_until("Shift+Tab", page.locator("#palette :checked"))
        press_until("ArrowDown", page.get_by_role("radio", name=tool, exact=True))
        press("b")
        before = page.locator("#yaml").input_value()
        for point in points:
            cursor = re.findall(r"-?[\d.]+", page.locator("#cursor").get_attribute("transform"))
            for axis, keys in enumerate((("Left", "Right"), ("Up", "Down"))):
                way = point[axis] - float(cursor[axis])
                for _ in range(math.ceil(abs(way) / 10)):
                    press(f"Arrow{keys[way > 0]}")
            press("Enter")
        expect(page.locator("#yaml")).not_to_have_value(before)
    press("Control+s")
    assert_is_the_planned_board(page)


def test_a_whole_game_is_made_for_the_size_that_is_asked_for(visit):
    page = visit(board="new.yaml", flies=False)

    def answer(size):
        button(page, "A whole game…").click()
        page.locator("#dialog input").fill(size)
        page.keyboard.press("Enter")

    answer("30x45")
    expect(page.locator("#notice")).to_contain_text("holds no game")
    answer("300x450")
    expect(page.locator("#yaml")).to_have_value(whole_game(300, 450).board)
    expect(page.locator("#board-notes")).to_contain_text("Left out for lack of room")


def test_the_palette_has_every_kind_and_mirrors_what_it_adds(visit):
    page = visit()
    expect_yaml(page, "Fork")
    names = page.locator("#palette label").all_text_contents()
    assert set(names) == {kind.noun.capitalize() for kind in KINDS} | {"Select", "Bend"}
    page.check("#mirror")
    take(page, "Bend")
    stroke(page, (-15, 40))
    expect_yaml(page, "[top, [-15, 40], left, [-40, 140], west]\n  - [top, [15, 40], right")
    take(page, "Wall")
    stroke(page, (-50, 110), (-60, 130))
    expect_yaml(page, "walls:\n  - [[-50, 110], [-60, 130]]\n  - [[50, 110], [60, 130]]")
    take(page, "Planet")
    stroke(page, (30, 80))
    expect_yaml(page, "planet1: {ramp: right, color: blue}")


def test_a_clicked_lane_takes_a_ramp_which_is_renamed_and_deleted(visit, board_path):
    text, page = board_path.read_text(), visit()
    wait_for_picture(page)
    stroke(page, (35, 110))
    expect(page.locator("#part-name")).to_have_text("Lane 2")
    button(page, "Add a ramp").click()
    expect_yaml(page, "[top, right, r1, [40, 140], east]")
    page.keyboard.press("F2")
    page.keyboard.type(f"{HOSTILE}\n")
    expect(button(page, f"Ramp {HOSTILE}")).to_be_visible()
    expect(page.locator("#problems .error")).to_have_count(0)
    button(page, "Delete").click()
    expect(page.locator("#yaml")).to_have_value(text)


def test_several_parts_are_boxed_moved_with_snapping_and_repeated(visit):
    page = visit()
    wait_for_picture(page)
    stroke(page, (-45, 180), (60, 215))
    expect(page.locator("#part-name")).to_have_text("Compartment east and 1 more")
    drag(page, "Compartment west", on_screen(page, (-39.4, 221.5)))  # in line with a bend
    expect_yaml(page, "west: {at: [-40, 220], points: 1}\n  east: {at: [20, 220]")
    page.get_by_label("Copies").fill("2")
    page.get_by_label("Across, in mm").fill("150")
    button(page, "Repeat").click()
    expect_yaml(page, "west2: {at: [260, 220], points: 1}\n  east2: {at: [320, 220]")
    stage, (x, _) = page.locator("#stage").bounding_box(), centre(button(page, "Compartment east2"))
    assert x < stage["x"] + stage["width"]  # The view has widened.
    button(page, "Undo").click()
    expect(page.locator(".handle.compartment")).to_have_count(2)


def test_the_selection_never_passes_to_another_part(visit):
    page = visit()
    button(page, "Ramp left").focus()
    page.get_by_label("Name").fill("first")
    button(page, "Ramp right").click(delay=50)
    expect_yaml(page, "[top, first,")
    expect(page.locator("#part-name")).to_have_text("Ramp right")

    button(page, "Lane 1").focus()
    after_edit(page, lambda: page.keyboard.press("Delete"))
    button(page, "Lane 1").focus()  # which was the second
    after_edit(page, button(page, "Undo").click)
    expect(page.locator("#part-name")).to_have_text("One part")


def test_a_slope_is_added_and_dragged_in_the_side_view(visit):
    page = visit()
    wait_for_picture(page)
    take(page, "Slope")
    stroke(page, (60, 120))
    expect_yaml(page, "slopes:\n  - {from: 120, tilt: 5}")
    x, y = centre(button(page, "Lower end of panel 1"))
    drag(page, "Lower end of panel 1", (x + 20, y + 10))
    expect(page.locator("#yaml")).to_have_value(
        re.compile(r"tilt: [45]\.\d  #[\s\S]*from: 13\d, tilt: 5}")
    )


def test_random_actions_are_undone_to_the_first_bytes(visit, board_path):
    board_path.write_bytes(
        first := board_path.read_text()
        .replace("Fork", "Café")
        .replace("\n", "\r\n")
        .encode("cp1252")
    )
    page, random = visit(), Random(7)
    wait_for_picture(page)
    page.check("#mirror")
    with page.expect_response("**/api/save"):
        for tool in random.sample([kind.noun.capitalize() for kind in KINDS], len(KINDS)):
            take(page, tool)
            ends = 2 if tool in ("Lane", "Wall", "Lever") else 1
            stroke(page, *((random.uniform(10, 80), random.uniform(0, 200)) for _ in range(ends)))
            page.keyboard.press(random.choice(["Control+d", "Delete", "Escape"]))
        page.keyboard.press("Control+s")
        page.locator("#dialog[open] button, #file-state:text('Saved in')").first.click()
    assert board_path.read_bytes() != first
    while button(page, "Undo").is_enabled():
        after_edit(page, button(page, "Undo").click)
    button(page, "Save").click()
    expect(page.locator("#file-state")).to_have_text("Saved in board.yaml")
    assert board_path.read_bytes() == first


def test_a_dropped_drawing_is_one_edit_and_one_without_units_is_asked_about(visit, board_path):
    text, page = board_path.read_text(), visit()
    expect_yaml(page, "Fork")
    drop = """(content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([atob(content)], "layout.svg"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, base64.b64encode(DRAWING.read_bytes()).decode())
    expect_yaml(page, "r3: {at: [80, 220], color: blue")
    expect(page.locator("#board-notes")).to_contain_text("Skipped: text (1)")
    button(page, "Undo").click()
    expect(page.locator("#yaml")).to_have_value(text)

    Path("bare.svg").write_text('<svg><path d="M0 0V100" stroke="red" stroke-width="10"/></svg>')
    page.set_input_files("#drawing", "bare.svg")
    page.locator("#dialog input").fill("30")
    page.keyboard.press("Enter")
    expect_yaml(page, "m1: {at: [0, 250]")


def test_the_bundled_board_has_room_in_a_narrow_window_and_clear_planets(visit):
    page = visit(board="murmel7")
    page.set_viewport_size({"width": 683, "height": 768})
    expect(page.locator(".tag[data-key=f1]")).to_be_visible()
    wait_for_picture(page)
    assert page.locator("#view").bounding_box()["width"] > 550
    assert page.evaluate("bar.scrollWidth <= innerWidth")
    boxes = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    tags, planets = (page.locator(s).evaluate_all(boxes) for s in (".tag rect", ".planet .body"))
    assert len(planets) == len(ms.load_board("murmel7").planets)
    for a, b in product(tags, planets):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1

    for key in ("b", "ArrowDown", "ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#part-name")).to_have_text("Ramp a2")
    expect(page.get_by_label("x", exact=True)).to_be_focused()  # Its panel has unfolded.
