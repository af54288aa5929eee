"""The player page, in a real browser."""

import pytest
from helpers import HOSTILE, frame_at
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.render.board.view import view_of


@pytest.fixture(scope="module")
def flight(flicked):
    return ms.fly(flicked, start="earth2", resting=["a2", "a3"], seed=7, journey=True)


@pytest.fixture(scope="module")
def saved(flight, tmp_path_factory):
    path = tmp_path_factory.mktemp("player") / "flight.html"
    ms.save(flight, path)
    return path.as_uri()


@pytest.fixture
def player(page, saved):
    page.goto(saved)
    return page


def clock(page):
    return float(page.locator("#scrub").input_value())


def test_play_and_pause(player):
    player.get_by_role("button", name="Play").click()
    player.wait_for_function("document.getElementById('scrub').value > 0.05")
    player.get_by_role("button", name="Pause").click()
    paused_at = clock(player)
    player.wait_for_timeout(150)
    assert clock(player) == paused_at


def test_slow_motion(page, saved):
    page.clock.install(time=0)
    page.goto(saved)
    page.clock.pause_at(60)
    page.select_option("#speed", "0.1")
    page.click("#play")
    page.clock.run_for(2000)
    assert clock(page) == pytest.approx(0.2, abs=0.01)


def test_single_steps_by_button_and_key(player):
    player.click("#forward")
    player.click("#forward")
    player.keyboard.press("ArrowRight")
    player.click("#back")
    assert clock(player) == pytest.approx(0.02)


def test_scrubbing_puts_the_marble_where_it_was_on_the_board(player, flight):
    player.locator("#scrub").fill("0.2")
    marble = player.locator("#pieces circle").first.bounding_box()
    picture = player.locator("#board").bounding_box()
    left, top, _, bottom = view_of(flight.board)
    scale = picture["height"] / (bottom - top)
    x = (marble["x"] + marble["width"] / 2 - picture["x"]) / scale + left
    y = (marble["y"] + marble["height"] / 2) / scale + top
    assert [x, y] == pytest.approx(flight.positions[frame_at(flight, 0.2), 0, :2], abs=0.5)
    assert player.evaluate("document.getElementById('board').naturalWidth") > 0


def test_trails_can_be_hidden(player):
    player.locator("#scrub").fill("0.3")
    expect(player.locator("#trails polyline").first).to_be_visible()
    player.uncheck("#show-trails")
    expect(player.locator("#trails polyline").first).to_be_hidden()


def test_an_event_jumps_to_its_moment_and_shows_the_push(player, flight):
    pushed = next(event for event in flight.events if isinstance(event, ms.Pushed))
    player.get_by_role("button", name=str(pushed)).click()
    assert clock(player) == pytest.approx(pushed.time, abs=1e-4)
    expect(player.locator("#signals")).to_contain_text("push!")


@pytest.mark.parametrize("clicked", ["#events button", "#forward"])
def test_space_plays_on_after_a_click(player, clicked):
    player.select_option("#speed", "0.1")
    player.locator(clicked).first.click()
    for label in ("Pause", "Play"):
        player.keyboard.press("Space")
        assert player.inner_text("#play") == label


def test_a_ramp_opens_visibly(player, flight):
    opened = [event for event in flight.events if isinstance(event, ms.Launched)][1]
    expect(player.locator("#discs circle")).to_have_count(0)
    player.get_by_role("button", name=str(opened)).click()
    expect(player.locator("#discs circle")).to_be_visible()


def test_two_players_in_one_notebook_keep_apart(page, flight):
    page.set_content(flight._repr_html_() * 2)
    first, second = (page.frame_locator("iframe").nth(k) for k in (0, 1))
    first.locator("#forward").click()
    expect(first.locator("#clock")).to_have_text("0.01 s")
    expect(second.locator("#clock")).to_have_text("0.00 s")


def test_names_stay_text(page, hostile_board):
    page.set_content(ms.fly(hostile_board, start=HOSTILE, seed=1)._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.locator("h1")).to_have_text(HOSTILE)
    expect(frame.locator("#events")).to_contain_text(f"released at {HOSTILE}")
    expect(frame.locator("b")).to_have_count(0)
