"""What makes a flight or a game easy to follow: cues, counts, steps, keys and small screens."""

import io
import itertools
from dataclasses import replace

import numpy as np
import pytest
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect
from scripted import Script

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.common.drawing.figures import plot_backdrop
from murmel_sim.game.dice_uses import best_keeps, use_of
from murmel_sim.render import palette
from murmel_sim.render.board import artwork
from murmel_sim.render.board.drawing import backdrop_of
from murmel_sim.render.board.solid import block_of

PHONES = [(390, 844), (740, 340)]


@pytest.fixture(scope="module")
def board():
    return ms.load_board("murmel7")


@pytest.fixture(scope="module")
def push(board):
    flights = (ms.fly(board, start="earth2", resting=["a2", "a3"], seed=k) for k in range(20))
    return next(f for f in flights if any(isinstance(event, ms.Pushed) for event in f.events))


@pytest.fixture(scope="module")
def game(board):
    return ms.play(board, players=4, seed=7)


@pytest.fixture(scope="module")
def pages(push, game, tmp_path_factory):
    folder = tmp_path_factory.mktemp("watching")
    ms.save(push, folder / "push.html")
    ms.save(game, folder / "game.html", turns=(5, 6))
    return {name: (folder / f"{name}.html").as_uri() for name in ("push", "game")}


def text_boxes(backdrop):
    ax = plot_backdrop(backdrop, Figure((12, 20)).add_subplot()).ax
    FigureCanvasAgg(ax.figure).draw()
    to_board = ax.transData.inverted()
    return {
        text.get_text(): shapely.box(*to_board.transform(text.get_window_extent()).ravel())
        for text in ax.texts
    }


def seek(page, time):
    page.locator("#scrub").fill(f"{time:.3f}".rstrip("0").rstrip("."))


@pytest.mark.slow
@pytest.mark.parametrize("track", ["murmel7", "cascade", "serpentine"])
def test_no_lane_or_edge_cuts_what_is_printed_on_the_wood(track, monkeypatch):
    board, discs = ms.load_board(track), []
    for name in ("draw_earth", "draw_planet"):
        monkeypatch.setattr(
            artwork, name, lambda _, at, r, *rest: discs.append(shapely.Point(at).buffer(r))
        )
    wood = shapely.box(*block_of(board)).difference(geometry_of(board).floor)
    boxes = {n: box for n, box in text_boxes(backdrop_of(board).printed).items() if not n.isdigit()}
    assert [name for name, box in boxes.items() if not wood.contains(box)] == []
    assert all(map(wood.contains, discs))
    assert len(discs) == 1 + len(board.planets)
    assert set(board.ramps) <= set(boxes)


def test_in_a_game_no_marble_covers_a_ramps_name(board, game):
    boxes = text_boxes(game._scene(range(0)).board)
    lying = {(m.x, m.y) for state in game.states for m in state.on_board}
    marbles = shapely.MultiPoint(list(lying)).buffer(1.45 * board.marble.diameter / 2)
    assert [name for name in board.ramps if boxes[name].intersects(marbles)] == []


def test_the_marbles_that_can_move_are_marked():
    script = Script().given(("red", "a2"), ("blue", "a3")).keep("red")
    now = len(script.game.actions)
    halos = [e for e in script.game._scene(range(now, now)).effects if e.kind == "halo"]
    red = script.marble("red 1")
    assert [(halo.x, halo.y) for halo in halos] == [(red.x, red.y)]


def test_the_best_dice_come_first_though_the_first_launch_is_free(board):
    state = ms.new_game(board).apply(ms.Roll(("red", "black", "joker")))
    assert best_keeps(state)[0] == ms.Keep(("red", "joker"))
    assert use_of(state, "red").text == "launches a marble or sends one on"
    assert [use_of(state, face).is_sure for face in ("joker", "black", "blue")] == [
        True,
        False,
        False,
    ]


def test_a_push_and_a_queue_have_colours_of_their_own():
    endings = [(outcome, "marble") for outcome in ("caught", "queued", "carried_over")]
    endings += [("caught", cause) for cause in ("rim", "tip", "wall", "blocked", "slope")]
    assert len({palette.ending_color(*ending) for ending in endings}) == len(endings)


@pytest.mark.parametrize("key", ["0", "3"])
def test_the_counter_shows_its_bits_and_its_bins_counts(page, tmp_path, key):
    ms.save(flight := ms.fly(ms.load_board("counter"), marbles=6, seed=7), tmp_path / "pour.html")
    page.goto((tmp_path / "pour.html").as_uri())
    page.keyboard.press(key)
    shown = page.locator(".readout text:visible")
    expect(shown).to_have_text(["0"] * 7)
    seek(page, flight.duration - 0.01)
    # The bins of 1, 2, 4 and 8, and then the ones, the twos and the fours of 6.
    expect(shown).to_have_text(["3", "2", "1", "0", "0", "1", "1"])


def test_the_3d_view_has_numbers_and_marks_and_the_board_fills_it(page, pages, push):
    page.set_viewport_size({"width": 900, "height": 500})
    page.goto(pages["push"])
    page.keyboard.press("3")
    for kind, label in ((ms.Pushed, "push!"), (ms.Caught, "caught")):
        seek(page, next(e.time for e in push.events if isinstance(e, kind)) + 0.01)
        expect(page.locator("#cues .signals")).to_contain_text(label)
    expect(page.locator("#cues .numbers text:visible")).to_have_text(["0", "1", "2"])
    for key in "0t":
        page.keyboard.press(key)
        shot = Image.open(io.BytesIO(page.locator("#stage").screenshot())).convert("RGB")
        red, _, blue = np.asarray(shot, float).transpose(2, 0, 1)
        is_wood = red > blue + 40
        assert max(is_wood.any(axis=0).mean(), is_wood.any(axis=1).mean()) > 0.9


def test_the_special_marble_lets_the_board_show_through(page, tmp_path, monkeypatch, push):
    def middle_of_marble(is_special):
        scene = push._scene()
        scene.pieces[0] = replace(scene.pieces[0], color="#0000ff", translucent=is_special)
        with monkeypatch.context() as patch:
            patch.setattr(ms.Flight, "_scene", lambda _: scene)
            ms.save(push, path := tmp_path / f"{is_special}.html")
        page.goto(path.as_uri())
        seek(page, 0.5)
        for key in "3f":
            page.keyboard.press(key)
        pixels = np.asarray(Image.open(io.BytesIO(page.locator("#stage").screenshot())), float)
        row, column = (size // 2 for size in pixels.shape[:2])
        return np.percentile(pixels[row - 18 : row + 18, column - 18 : column + 18, 0], 15)

    page.set_viewport_size({"width": 800, "height": 540})
    assert middle_of_marble(is_special=True) > middle_of_marble(is_special=False) + 20


def test_a_replay_steps_by_move(page, pages):
    page.goto(pages["game"])
    events = page.locator("#events button")
    for number in (1, 2, 3):
        page.keyboard.press("ArrowRight")
        expect(events.nth(number)).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="Step back").click()
    expect(events.nth(2)).to_have_attribute("aria-current", "true")


@pytest.mark.parametrize(
    "control", ["#show-trails", "#speed", "#scrub", "#play", "#zoom-in", "#lead"]
)
def test_space_and_the_arrows_work_after_a_click_on_any_control(page, pages, control):
    page.goto(pages["push"])
    page.click(control)
    if control in ("#speed", "#lead"):
        page.keyboard.press("Escape")
    seek_to_start = (
        "const bar = document.getElementById('scrub'); bar.value = 0; "
        "bar.dispatchEvent(new Event('input'))"
    )
    page.evaluate(f"() => {{ {seek_to_start} }}")
    before = page.is_checked("#show-trails"), page.input_value("#speed"), page.input_value("#lead")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#clock")).to_have_text("0.01 s")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    after = page.is_checked("#show-trails"), page.input_value("#speed"), page.input_value("#lead")
    assert after == before


def test_a_control_that_the_keyboard_went_to_keeps_its_keys(page, pages):
    page.goto(pages["push"])
    page.locator("#speed").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#show-trails")).not_to_be_checked()
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize("name", ["push", "game"])
@pytest.mark.parametrize(("width", "height"), PHONES)
def test_on_a_phone_nothing_overlaps_and_the_events_are_in_view(page, pages, name, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(pages[name])
    parts = page.locator(
        ":is(#stage, #cameras, #dice, #scores, #play, #clock, #scrub, #speed, #events):visible"
    )
    boxes = [part.bounding_box() for part in parts.all()]
    boxes = [shapely.box(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in boxes]
    assert all(shapely.box(0, 0, width, height).buffer(0.5).contains(box) for box in boxes)
    assert max(a.intersection(b).area for a, b in itertools.combinations(boxes, 2)) < 1
    assert page.locator("#events").bounding_box()["height"] >= 100
