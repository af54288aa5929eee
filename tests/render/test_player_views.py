"""The player's cameras, its cut from the side and its 3D view, by what a browser shows."""

import io
import math
import os
import re
import socket
from dataclasses import replace

import numpy as np
import pytest
from helpers import frame_at, open_lane, program
from PIL import Image
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import profile_of
from murmel_sim.render import palette

expect.set_options(timeout=30_000)  # Without a graphics card, WebGL takes the processor.

RADIUS = 8
DISTANCE, FILLED = 3, 0.96  # as in orbit_camera.js


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    """Saves a result's page, with marbles in a colour that no board has."""

    def save(result, **options):
        path = tmp_path_factory.mktemp("views") / "page.html"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(palette, "marble_color", lambda is_launched: "#ff00ff")
            ms.save(result, path, **options)
        return path

    return save


@pytest.fixture(scope="module")
def flight():
    return ms.fly(ms.load_board("cascade"), seed=7, journey=True)


@pytest.fixture(scope="module")
def saved(flight, save):
    return save(flight).as_uri()


@pytest.fixture
def player(page, saved):
    page.set_viewport_size({"width": 900, "height": 700})
    page.goto(saved)
    return page


def seek(page, time):
    page.locator("#scrub").fill(f"{round(time, 3):g}")


def stage_pixels(page):
    shot = page.locator("#stage").screenshot()
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), float)


def marble_in(pixels):
    """Where the marble's glass is. Its swirl is paler."""
    red, green, blue = pixels.transpose(2, 0, 1)
    return (green < 0.65 * blue) & (abs(red - blue) < 0.15 * blue) & (red > 70)


def middle_of(mask):
    rows, columns = np.nonzero(mask)
    return np.array([columns.min() + columns.max() + 1, rows.min() + rows.max() + 1]) / 2


def seen_from_above(board, point, width, height):
    """The pixel at which a pinhole camera that frames the wood from above sees a point."""
    profile, stock, tilt = profile_of(board), board.stock, math.radians(board.tilt)

    def in_room(x, y, z):
        _, ahead, up = profile.in_space(x, y, z)
        return (x, ahead * math.cos(tilt) + up * math.sin(tilt), profile.height_of(x, y, z))

    left, top, right, bottom = geometry_of(board).floor.envelope.buffer(stock.margin).bounds
    heights = (stock.lane_depth, stock.lane_depth - stock.thickness)
    ys = np.linspace(top, bottom, 50)
    wood = np.array([in_room(x, y, z) for x in (left, right) for y in ys for z in heights])
    middle = (wood.min(axis=0) + wood.max(axis=0)) / 2
    eye = DISTANCE * np.linalg.norm(np.ptp(wood, axis=0)) / 2
    points = np.vstack([wood, in_room(*point)]) - middle
    *corners, seen = points[:, :2] / (eye - points[:, 2:])
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    scale = FILLED * min((width, height) / (high - low))
    return np.array([width, height]) / 2 + scale * (seen - (low + high) / 2)


def expect_marble_where_the_flight_has_it(page, flight, time):
    seek(page, time)
    pixels, point = stage_pixels(page), flight.positions[frame_at(flight, round(time, 3)), 0]
    expected = seen_from_above(flight.board, point, pixels.shape[1], pixels.shape[0])
    assert middle_of(marble_in(pixels)) == pytest.approx(expected, abs=1.5)


def time_at(flight, y):
    return flight.times[np.argmax(flight.positions[:, 0, 1] > y)]


def test_in_3d_a_marble_is_drawn_where_the_flight_has_it_on_each_panel(player, flight):
    player.uncheck("#show-trails")
    player.add_style_tag(content="#cues { display: none }")
    for key in "3t":
        player.keyboard.press(key)
    for y in (40, 300, 580, 640):
        expect_marble_where_the_flight_has_it(player, flight, time_at(flight, y))


def test_a_marble_looks_the_same_again_after_rolling_its_circumference(page, save):
    flight = ms.fly(open_lane(tilt=1, hand__speed=100), seed=1, duration=2)
    page.goto(save(flight).as_uri())
    page.uncheck("#show-trails")
    for key in "3f":
        page.keyboard.press(key)

    def view_after(turns):
        seek(page, time_at(flight, 60 + turns * math.tau * RADIUS))
        return stage_pixels(page)

    first, quarter, whole = map(view_after, (0, 0.25, 1))
    glass = marble_in(first)
    assert glass.sum() > 100
    assert abs(whole - first)[glass].mean() < 0.25 * abs(quarter - first)[glass].mean()


def test_a_plunger_rises_in_the_cut_and_in_3d(player, flight, saved, save):
    heights = next(iter(flight.plungers.values()))
    begin = flight.times[np.argmax(heights > 0) - 1]
    raised = flight.times[np.argmax(heights == heights.max())]
    player.check("#show-closeup")

    def length_of_plunger(time):
        seek(player, time)
        corners = player.locator("#cut .bottom").get_attribute("points").split()
        top_left, *_, top_right, bottom_right, bottom_left = (
            float(c.split(",")[1]) for c in corners
        )
        return (bottom_left + bottom_right - top_left - top_right) / 2

    assert length_of_plunger(raised) - length_of_plunger(begin) == pytest.approx(
        heights.max(), abs=0.3
    )

    def in_3d(address):
        player.goto(address)
        seek(player, raised)
        for key in "3f":
            player.keyboard.press(key)
        return stage_pixels(player)

    change = in_3d(saved) - in_3d(save(replace(flight, plungers={})).as_uri())
    assert (abs(change).max(axis=2) > 40).sum() > 100


def test_the_charts_read_the_flights_speed_and_height(player, flight):
    expect(player.locator("#closeup")).to_be_hidden()
    player.keyboard.press("x")
    for time in (0.4, flight.why[0].time + 0.5):
        seek(player, time)
        frame = frame_at(flight, round(time, 3))
        texts = player.locator(".chart text.now").all_text_contents()
        speed, height = (float(re.search(r"−?[\d.]+", t)[0].replace("−", "-")) for t in texts)
        assert speed == pytest.approx(np.linalg.norm(flight.velocities[frame, 0]), abs=10)
        assert height == pytest.approx(flight.positions[frame, 0, 2] - RADIUS, abs=0.1)


def test_contacts_are_marked_when_asked_for_and_once_they_have_happened(player, flight):
    seek(player, 1)
    expect(player.locator("#marks circle:visible")).to_have_count(0)
    player.keyboard.press("c")
    so_far = [hit for hit in flight.contacts if hit.time <= 1]
    expect(player.locator("#marks circle:visible")).to_have_count(len(so_far))
    expect(player.locator("#legend")).to_contain_text(so_far[0].on)
    expect(player.locator("#events")).to_contain_text(str(flight.why[0]))


def marble_box(page):
    box = page.locator("#pieces circle").first.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]), box["width"]


def test_the_wheel_zooms_about_the_pointer_and_a_drag_or_a_key_pans(player):
    seek(player, 1)
    at, size = marble_box(player)
    player.mouse.move(*at)
    player.mouse.wheel(0, -700)
    expect(player.locator("#overlay")).to_have_attribute("style", re.compile("width: 400%"))
    assert marble_box(player)[0] == pytest.approx(at, abs=3)
    assert marble_box(player)[1] == pytest.approx(4 * size, rel=0.02)
    at = marble_box(player)[0]
    player.mouse.down()
    player.mouse.move(at[0] + 30, at[1] - 20, steps=3)
    player.mouse.up()
    player.keyboard.press("d")
    assert marble_box(player)[0] - at == pytest.approx([30 - 40, -20], abs=3)
    player.keyboard.press("0")
    assert marble_box(player)[1] == pytest.approx(size)


def test_the_camera_follows_the_marble(player, flight):
    player.get_by_role("button", name="Follow").press("Enter")
    stage = player.locator("#stage").bounding_box()
    for y in (300, 450):
        seek(player, time_at(flight, y))
        at, size = marble_box(player)
        assert at == pytest.approx([stage["width"] / 2, stage["height"] / 2], abs=size / 2)


def test_by_touch_on_a_phone(browser, saved):
    phone = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone, offline=True, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(saved)
        touch = context.new_cdp_session(page)

        def swipe(*fingers):
            for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
                points = [{"x": a + share * (b - a), "y": 200} for a, b in fingers]
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        size = marble_box(page)[1]
        swipe((160, 100), (220, 280))
        page.wait_for_function("parseFloat(document.getElementById('board').style.width) > 280")
        assert marble_box(page)[1] == pytest.approx(3 * size, rel=0.05)
        page.get_by_label("Side view").tap()
        expect(page.locator("#cut circle")).to_be_visible()
        page.get_by_role("button", name="3D").tap()
        before = stage_pixels(page)
        swipe((100, 250))
        assert abs(stage_pixels(page) - before).mean() > 5
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_without_webgl_the_view_stays_flat_and_says_so(page, saved):
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(saved)
    page.get_by_role("button", name="3D").click()
    expect(page.get_by_role("status")).to_contain_text("no WebGL")
    expect(page.locator("#pieces circle")).to_be_visible()


def test_levers_turn_in_3d_and_in_a_notebook(page, monkeypatch):
    monkeypatch.setattr(palette, "LEVER", "#ff0000")
    page.set_content(ms.fly(ms.load_board("counter"), seed=1)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="3D").click()

    def levers_at(key):
        frame.locator("#scrub").press(key)
        red, green, _ = stage_pixels(frame).transpose(2, 0, 1)
        return red > 2 * green + 40

    first, last = levers_at("Home"), levers_at("End")
    # One marble tips one lever of three.
    assert 0.1 < (first & ~last).sum() / first.sum() < 0.5


def test_a_replay_has_the_3d_view_and_follows_the_marble_that_is_started(page, save, flicked):
    page.goto(save(ms.play(flicked, seed=7), turns=(1, 4)).as_uri())
    page.keyboard.press("f")
    page.locator("#events button", has_text="launches").first.click()
    page.keyboard.press("Shift+ArrowRight")
    stage = page.locator("#stage").bounding_box()
    box = page.locator("#pieces circle:visible").first.bounding_box()
    assert 0.2 * stage["width"] < box["x"] < 0.8 * stage["width"]
    assert box["width"] > 25
    page.keyboard.press("3")
    red, green, blue = stage_pixels(page).transpose(2, 0, 1)
    assert ((red > green) & (green > blue + 20)).mean() > 0.1  # wood


def test_a_long_journeys_page_stays_under_3_mb(save):
    resting = ["a2", "a4", "f2", "f4", "c2", "c4"]
    path = save(ms.fly(ms.load_board(), seed=7, flight=12, journey=True, resting=resting))
    assert path.stat().st_size < 3e6


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox, so this is Mozilla's driver."""
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = {"port": port, "headless": True, "workspace": str(tmp_path), "gecko_log": os.devnull}
    driver = Marionette(bin=program("firefox-esr", "firefox"), **options)
    driver.start_session()
    yield driver
    driver.cleanup()


def test_in_firefox(firefox, flight, saved):
    def press(keys):
        firefox.find_element("id", "play").send_keys(keys)
        shot = firefox.screenshot(firefox.find_element("id", "stage"), "binary")
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), float)

    time = round(time_at(flight, 300), 3)
    firefox.navigate(saved)
    firefox.find_element("id", "show-trails").click()
    firefox.execute_script(
        "const bar = document.getElementById('scrub');"
        f"bar.value = {time}; bar.dispatchEvent(new Event('input'));"
    )
    flat = press("fx")
    height, width, _ = flat.shape
    assert middle_of(marble_in(flat)) == pytest.approx([width / 2, height / 2], abs=height / 20)
    assert firefox.find_element("css selector", "#cut circle").is_displayed()
    solid = press("3t")
    if firefox.find_element("id", "no-webgl").is_displayed():  # as without a screen
        assert middle_of(marble_in(solid)) == pytest.approx(middle_of(marble_in(flat)), abs=1)
    else:
        point = flight.positions[frame_at(flight, time), 0]
        expected = seen_from_above(flight.board, point, width, height)
        assert middle_of(marble_in(solid)) == pytest.approx(expected, abs=1.5)
