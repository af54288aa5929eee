"""Designing and watching, in a real browser."""

import re
from pathlib import Path

import pytest
from helpers import HOSTILE
from page_helpers import button, centre, drag, expect_yaml, wait_for_picture
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.board.board import board_file
from murmel_sim.common.stats.intervals import percent


def share_of(place):
    stops = ms.sample_stops(ms.load_board("board.yaml"), 2000, seed=7)
    return f"{percent(stops.shares[place].value)}%"


def test_the_switch_shows_the_shares_in_games(visit, board_path):
    page = visit()
    page.get_by_label("In games").check()
    expect(page.locator("#run")).to_contain_text("in 100 games", timeout=20_000)
    expect(page.get_by_label("Journeys")).to_be_hidden()
    tag = page.locator(".tag[data-key=left]")
    expect(tag.locator("title")).to_contain_text("Occupied in")
    tag.click()
    expect(page.locator("#flight-title")).to_contain_text("of the game with seed")


def test_a_drag_changes_the_shares_and_is_saved_and_reloaded(visit, board_path):
    text, before, page = board_path.read_text(), share_of("left"), visit()
    tag = page.locator(".tag[data-key=left]")
    expect(page.locator("#run")).to_contain_text("2,000 flights")
    expect(tag.locator(".now")).to_have_text(before)
    wait_for_picture(page)

    x, y = centre(button(page, "Ramp left"))
    drag(page, "Ramp left", (x + 30, y + 60))
    expect(tag.locator("title")).to_contain_text(f"saved board {before}")
    button(page, "Save").click()
    expect(page.locator("#file-state")).to_have_text("Saved in board.yaml")
    at = ms.load_board(board_path).ramps["left"].at
    assert at.x > -25
    assert at.y > 90
    assert board_path.read_text() == text.replace("[-30, 80]", f"[{at.x:g}, {at.y:g}]")
    after = share_of("left")
    assert after != before
    expect(tag.locator(".now")).to_have_text(after)

    page.reload()
    expect(page.locator("#yaml")).to_have_value(board_path.read_text())
    expect(tag.locator(".now")).to_have_text(after)


def test_the_shares_follow_a_drag_and_stay_dimmed_until_it_ends(visit):
    page, held = visit(), []
    tag, body = page.locator(".tag[data-key=left] .now"), page.locator("body")
    expect(page.locator("#run")).to_contain_text("2,000 flights")
    before, text = tag.text_content(), page.locator("#yaml").input_value()

    page.route("**/api/draft", lambda route: held.append(route))
    x, y = centre(button(page, "Ramp left"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y + 60)
    page.mouse.move(x + 30, y + 70)
    while not held:
        page.evaluate("0")
    held[0].continue_()  # The second step stays on its way.
    expect(page.locator("#yaml")).not_to_have_value(text)
    Path("step.yaml").write_text(page.locator("#yaml").input_value())
    share = ms.sample_stops(ms.load_board("step.yaml"), 200, seed=7).shares["left"]
    expect(tag).to_have_text(f"{percent(share.value)}%")
    assert tag.text_content() != before
    expect(body).to_contain_class("stale")

    held[1].continue_()
    expect(page.locator("#run")).to_contain_text("2,000 flights")
    expect(body).not_to_contain_class("stale")


def test_a_stretched_part_follows_the_pointer_and_a_bad_drag_loses_nothing(visit, board_path):
    board_path.write_text(text := board_path.read_text() + "stretch: [2, 1.5]\n")
    page = visit()
    wait_for_picture(page)
    drag(page, "Ramp right", centre(button(page, "Ramp left")))
    expect_yaml(page, "right: {at: [-30, 80]")
    expect(page.locator("#callout")).to_contain_text("the pockets of left and right overlap")
    expect(button(page, "Ramp right")).to_have_class(re.compile("error"))

    page.keyboard.press("Shift+ArrowDown")
    page.keyboard.press("Shift+ArrowDown")
    expect_yaml(page, "right: {at: [-30, 100]")
    expect(page.locator("#callout")).to_be_hidden()
    for _ in range(3):
        page.keyboard.press("Control+z")
    expect(page.locator("#yaml")).to_have_value(text)
    expect(button(page, "Undo")).to_be_disabled()
    button(page, "Redo").click()
    expect_yaml(page, "right: {at: [-30, 80]")

    pile = centre(button(page, "Ramp left"))
    page.mouse.click(*pile)  # A click on the chosen part chooses the one under it.
    drag(page, "Ramp left", (pile[0], pile[1] + 60))
    expect(page.locator("#problems .error")).to_have_count(0)
    expect(page.locator("#part-name")).to_have_text("Ramp left")
    expect_yaml(page, "right: {at: [-30, 80]")

    bend, (x, y) = button(page, "Bend 3 of lane 2"), centre(button(page, "Bend 3 of lane 1"))
    page.mouse.move(*centre(bend))
    page.mouse.down()
    page.mouse.move(x, y)
    expect(bend).to_have_count(0)  # The drag outlasts its handle.
    page.mouse.move(x + 40, y)
    page.mouse.up()
    expect(bend).to_have_count(1)
    wait_for_picture(page)


def test_the_mirror_sliders_and_colours_work_by_keyboard(visit):
    page = visit()
    page.get_by_label("Mirror").press("Space")
    button(page, "Bend 3 of lane 1").press("ArrowLeft")
    expect_yaml(page, "[-41, 140], west]\n  - [top, right, [41, 140], east]")
    page.get_by_role("slider", name="Tilt", exact=True).press("ArrowRight")
    expect_yaml(page, "tilt: 3.1  # gentle")

    button(page, "Ramp left").press("Enter")
    expect(page.get_by_label("x", exact=True)).to_be_focused()
    page.get_by_role("slider", name="Heading").press("ArrowRight")
    expect_yaml(page, "color: blue, heading: -1}")
    button(page, "green").press("Enter")
    expect_yaml(page, "color: green, heading: 1}  # the left one")
    expect_yaml(page, "Mars: {ramp: left, color: green}")
    page.keyboard.press("Escape")
    expect(button(page, "Ramp left")).to_be_focused()

    page.get_by_label("y", exact=True).fill("85")
    page.mouse.click(*centre(button(page, "Start top")))  # The number is still the ramp's.
    expect_yaml(page, "left: {at: [-30, 85]")

    page.set_viewport_size({"width": 1024, "height": 640})
    assert page.locator("#left").evaluate("panel => panel.scrollWidth == panel.clientWidth")


def test_typed_yaml_adds_parts_and_a_change_on_disk_is_asked_about(visit, board_path):
    text, page = board_path.read_text(), visit()
    expect(page.locator("#yaml")).to_have_value(text)
    page.fill("#yaml", text.replace("blue", "bleu"))
    expect(page.locator("#problems")).to_contain_text("line 8: ramps.right.color: unknown colour")
    expect(button(page, "Ramp right")).to_have_class(re.compile("error"))
    page.fill("#yaml", mine := text + f"pegs: {{'{HOSTILE}': {{at: [0, 150]}}}}\n")
    button(page, f"Peg {HOSTILE}").click()
    expect(page.locator("#callout")).to_have_text(f"peg {HOSTILE} stands on no lane")
    expect(page.locator("b")).to_have_count(0)

    board_path.write_text(theirs := text + "# from an editor\n")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#yaml")).to_have_value(mine)
    page.keyboard.press("Control+s")
    expect(page.locator("#dialog")).to_contain_text("board.yaml has changed on disk")
    button(page, "Load it").click()
    expect(page.locator("#yaml")).to_have_value(theirs)
    assert board_path.read_text() == theirs
    button(page, "Undo").click()
    button(page, "Save").click()
    button(page, "Overwrite it").click()
    expect(page.locator("#file-state")).to_have_text("Saved in board.yaml")
    assert board_path.read_text() == mine


def test_marbles_are_placed_and_launched_and_a_share_shows_its_flight(visit, board_path):
    page = visit()
    button(page, "Watch").click()
    page.check("#placing")
    click_all = "all => all.forEach((one) => one.dispatchEvent(new Event('click')))"
    page.locator(".handle.ramp").evaluate_all(click_all)  # faster than the studio answers
    button(page, "Resting marble 2").click()
    expect(page.locator("#resting g")).to_have_count(1)
    page.locator("#overlay").click(position={"x": 5, "y": 5})
    expect(page.locator("#notice")).to_contain_text("would be off the lanes")

    page.check("#launching")
    button(page, "Start top").click()
    flight = ms.fly(ms.load_board(board_path), start="top", resting=["left"], seed=7)
    expect(page.locator("#events :not(.reason) > span")).to_have_text(list(map(str, flight.events)))
    expect(page.locator("#clock")).not_to_have_text("0.00 s")
    page.locator("#scrub").press("End")
    where = page.locator("#pieces g").first.get_attribute("transform")
    x, y = map(float, re.findall(r"-?[\d.]+", where)[:2])
    assert (x, y) == pytest.approx((flight.marbles[0].x, flight.marbles[0].y), abs=0.01)

    button(page, "Ramp left").click()  # It opens for the marble that rests there.
    expect(page.locator("#events")).to_contain_text("Marble 0 is released at left")
    expect(page.locator("#pieces g")).to_have_count(1)

    page.locator(".tag[data-key=right]").click()
    expect(page.locator("#flight-title")).to_contain_text("ending at right")
    expect(page.locator("#events")).to_contain_text("Marble 0 is caught by right")


def test_yaml_typed_while_the_studio_was_away_is_saved_once_it_is_back(visit, board_path):
    page, text = visit(), board_path.read_text().replace("tilt: 3", "tilt: 4")
    expect_yaml(page, "tilt: 3")
    page.route("**/api/**", lambda route: route.abort())
    page.locator("#yaml").fill(text)
    expect(page.locator("#problems")).to_contain_text("does not answer")
    page.evaluate("document.getElementById('notice').textContent = ''")
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text("does not answer")
    expect(page.locator("#dialog")).to_be_hidden()

    page.unroute("**/api/**")
    button(page, "Save").click()
    expect(page.locator("#file-state")).to_have_text("Saved in board.yaml")
    assert board_path.read_text() == text


def type_into(box, text):
    box.select_text()
    box.press_sequentially(text)


def nudge(page, key, times):
    """Waits for each answer, as one does who watches the part move."""
    for _ in range(times):
        before = page.locator("#yaml").input_value()
        page.keyboard.press(key)
        expect(page.locator("#yaml")).not_to_have_value(before)


def test_a_half_typed_number_is_taken_back_and_the_history_stays(visit):
    page = visit()
    button(page, "Ramp left").focus()
    nudge(page, "ArrowDown", 2)
    nudge(page, "Control+z", 1)
    text, box = page.locator("#yaml").input_value(), page.get_by_label("x", exact=True)
    for key in ("Control+z", "Escape"):
        type_into(box, "7")
        box.press("Control+Shift+z")
        box.press(key)
        expect(box).to_have_value("-30")
    button(page, "Redo").click()
    expect(page.locator("#yaml")).to_have_value(text.replace("[-30, 81]", "[-30, 82]"))


def test_a_number_box_reads_numbers_as_a_board_file_does(visit, board_path):
    page = visit()
    box = page.get_by_label("Tilt, exactly", exact=True)
    type_into(box, "2,5\n")
    expect_yaml(page, "tilt: 2.5  # gentle")
    type_into(box, "1,000\n")
    expect(page.locator("#notice")).to_contain_text("Tilt: the comma in '1,000' is ambiguous")
    expect(box).to_have_value("2.5")

    page.get_by_label("Mirror").check()
    button(page, "Ramp left").press("Enter")
    type_into(page.get_by_label("x", exact=True), "-31,5 mm")
    page.keyboard.press("Control+s")
    expect(page.locator("#file-state")).to_have_text("Saved in board.yaml")
    expect_yaml(page, "right: {at: [31.5, 80]")
    assert "left: {at: [-31.5, 80]" in board_path.read_text()


@pytest.mark.parametrize("order", ["abcd", "adbc"])
def test_mirrored_parts_stay_paired_over_other_parts_and_the_axis(visit, board_path, order):
    xs = {"a": -20, "b": -10, "c": 10, "d": 20}
    pegs = "".join(f"  {name}: {{at: [{xs[name]}, 250]}}\n" for name in order)
    board_path.write_text(text := f"{board_path.read_text()}pegs:\n{pegs}")
    page = visit()
    page.get_by_label("Mirror").check()
    button(page, "Peg b").focus()
    for key, times in (("Left", 1), ("Right", 2), ("Left", 1)):
        nudge(page, f"Shift+Arrow{key}", times)
    expect(page.locator("#yaml")).to_have_value(text)


def test_settings_outlast_a_reload(visit):
    page = visit()
    page.get_by_label("Mirror").check()
    page.select_option("#flights", "10000")
    page.reload()
    expect(page.get_by_label("Mirror")).to_be_checked()
    expect(page.locator("#flights")).to_have_value("10000")


def test_a_ramp_opens_for_a_marble_that_rolled_into_it(start):
    studio, text = start(), board_file(ms.load_board("murmel7")).text
    for resting, marbles in ([[-48, 55]], 1), ([[-48, 66]], 1), (["b2", [-48, 82], [-48, 62]], 3):
        form = {"text": text, "setup": {"start": "a2", "resting": resting}}
        flight = studio.post("api/flight", json=form | {"number": 0})
        assert flight.status_code == 200, flight.text
        assert len(flight.json()["scene"]["pieces"]) == marbles
        assert studio.post("api/shares", json=form | {"flights": 1}).status_code == 200


def test_a_click_on_a_marble_in_a_flight_removes_it(visit):
    page = visit("watch")
    page.check("#placing")
    for name in ("Compartment west", "Compartment east"):
        button(page, name).click()
    expect(page.locator("#resting g")).to_have_count(2)
    wait_for_picture(page)
    west = centre(button(page, "Resting marble 1"))
    button(page, "Start top").click()
    expect(page.locator("#pieces g")).to_have_count(3)
    page.locator("#scrub").press("Home")
    page.mouse.click(*centre(page.locator("#pieces g").nth(2)))
    expect(page.locator("#resting g")).to_have_count(1)
    assert centre(button(page, "Resting marble 1")) == pytest.approx(west, abs=1)


def test_a_row_of_the_table_plays_a_flight(visit):
    page = visit("watch")
    page.locator("#places tr", has_text="right").locator(".now").click()
    expect(page.locator("#flight-title")).to_contain_text("ending at right")
    page.locator("#places").get_by_role("button", name="left").press("Enter")
    expect(page.locator("#flight-title")).to_contain_text("ending at left")


def test_a_click_on_a_ramp_shows_what_decides_there_and_a_point_plays_its_flight(visit, board_path):
    page = visit()
    button(page, "Ramp left").click()
    expect(page.locator("#why-title")).to_have_text("What decides at left")
    point = page.locator("#why-points path").last
    number, sentence = re.fullmatch(r"Flight (\d+)\. (.*)", point.text_content()).groups()
    assert sentence == str(ms.fly(ms.load_board(board_path), seed=7, flight=int(number)).why[0])
    point.click()
    expect(page.locator("#flight-title")).to_contain_text(f"Flight {number} of seed 7")
    expect(page.locator("#events")).to_contain_text(sentence)

    with page.expect_response("**/api/solid"):
        page.get_by_role("button", name="3D").click()
    expect(page.locator("#solid")).to_be_visible()
    page.get_by_role("button", name="Design").click()
    expect(button(page, "Ramp left")).to_be_visible()
    page.locator("#why-close").click()
    expect(page.locator("#why")).to_be_hidden()
    button(page, "Ramp left").click()
    expect(page.locator("#why-plots:not([inert])")).to_be_visible()
    page.locator("#yaml").fill(board_path.read_text().replace("tilt: 3", "tilt: steep"))
    expect(page.locator("#why-plots[inert]")).to_be_visible()


LEVERS = """\
defaults: {lane_width: 40}
levers:
  west_gate: {at: [-35, 170], arms: [[0, 9]], swing: [-10, 40]}
  east_gate: {at: [35, 170], arms: [[0, 9]], swing: [-40, 10]}
"""


def test_a_lever_and_its_mirror_image_are_dragged_and_turned(visit, board_path):
    board_path.write_text(board_path.read_text() + LEVERS)
    page = visit()
    wait_for_picture(page)
    page.check("#mirror")
    button(page, "Lever west_gate").press("ArrowLeft")
    expect_yaml(page, "east_gate: {at: [36, 170], arms: [[0, 9]]")
    page.get_by_label("Swing 2", exact=True).fill("50")
    expect_yaml(page, "swing: [-50, 10]")
    page.get_by_label("Angle", exact=True).fill("30")
    expect(page.locator("#levers > g").last).to_have_attribute(
        "transform", "translate(36,170) rotate(-30)"
    )


def test_a_flight_brings_its_own_levers(visit, board_path):
    board_path.write_text(board_path.read_text() + LEVERS)
    page = visit("watch")
    expect(page.locator("#levers circle:visible")).to_have_count(2)
    button(page, "Start top").click()
    expect(page.locator("#swivels circle:visible")).to_have_count(2)
    expect(page.locator("#levers")).to_be_hidden()


def test_levers_stand_on_the_board_before_a_game_begins(visit, board_path):
    board_path.write_text(board_path.read_text() + LEVERS)
    page = visit("play")
    hinges = page.locator("#levers circle:visible")
    expect(hinges).to_have_count(2)
    middle = (centre(hinges.first)[0] + centre(hinges.last)[0]) / 2
    assert middle == pytest.approx(centre(page.locator("#board"))[0], abs=1)


def test_slopes_plungers_and_sanding_have_sliders(visit, board_path):
    text = board_path.read_text().replace("color: blue}", "color: blue, release: flick}")
    board_path.write_text(text + "slopes:\n  - {from: 30, tilt: 5}  # steeper\n")
    page = visit()
    wait_for_picture(page)

    def raise_slider(name, within="#left"):
        page.locator(within).get_by_role("slider", name=name, exact=True).press("ArrowRight")

    for name in ("Slope 1 from", "Slope 1 tilt", "Slope 1 radius"):
        raise_slider(name)
    expect_yaml(page, "{from: 31, tilt: 5.1, bend_radius: 105}  # steeper")
    for name in ("Lift slope", "Rim radius", "Wall roughness"):
        raise_slider(name)
    expect_yaml(page, "lift: {slope: 0.5}\nedges: {rim: 0.05}\nwall: {roughness: 2.1}")

    page.get_by_label("Mirror").check()
    button(page, "Ramp left").press("Enter")
    raise_slider("Lift rise", "#part")  # Its mirror image has no plunger.
    expect_yaml(page, "lift: {rise: 0.1}}  # the left one\n  right: {at: [30, 80], color: blue,")
    expect_yaml(page, "release: flick}\n")
    page.locator("#yaml").fill(text + "defaults: {release: flick}\n")
    expect(page.get_by_role("slider", name=re.compile("Lift|Slope"))).to_have_count(0)
