"""Folds, rounded rims and plungers in pictures, the player and films."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from lever_helpers import scripted_flight
from matplotlib.colors import to_rgb, to_rgba
from PIL import Image
from scripted import Script

import murmel_sim as ms
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.frames import frames_of
from murmel_sim.game.actions import Path as MarblePath
from murmel_sim.render import palette
from murmel_sim.render.board.view import view_of

# The floor runs from y = -20 to 320.
LANE = """\
defaults: {lane_width: 40, release: flick}
earth: {top: {at: [0, 0]}}
ramps: {a: {at: [0, 150], color: red, diameter: 24, depth: 3}}
milky_way: {end: {at: [0, 250], points: 1, length: 50}}
lanes: [[top, a, end]]
"""
LIFTED = {"ramps.a.release": "lift", "lift.slope": 5, "lift.play": 0}


def texts_of(board):
    return [text.get_text() for text in board.plot().texts]


def shows(image, board, x, y, color):
    left, top, right, bottom = view_of(board)
    scale = image.height / (bottom - top)
    side = (image.width - scale * (right - left)) / 2
    pixel = image.convert("RGB").getpixel((int(side + (x - left) * scale), int((y - top) * scale)))
    return math.dist(np.divide(pixel, 255), to_rgb(color)) < 0.15


def picture_of(board):
    ms.save(board, "board.png")
    return Image.open("board.png").copy()


@pytest.mark.parametrize(
    ("slopes", "caption", "tags"),
    [
        ("{from: 80, tilt: 4}, {from: 220, tilt: 7.5}", "Tilts 4° to 20°", ["20°", "4°", "7.5°"]),
        ("{from: -200, tilt: 4}", "Tilt 4°", ["4°"]),
        ("{from: 900, tilt: 4}", "Tilt 20°", ["20°"]),
        ("{from: 320, tilt: 4}", "Tilts 12° to 20°", ["20°"]),  # It ends halfway round the bend.
        ("{from: 80, tilt: 20}", "Tilt 20°", []),
    ],
)
def test_a_picture_gives_the_tilts_that_the_floor_has(load, slopes, caption, tags):
    texts = texts_of(load(f"{LANE}tilt: 20\nslopes: [{slopes}]"))
    assert f"{caption}, 16 mm marbles" in texts
    assert [text for text in texts if text.endswith("°")] == 2 * tags  # margin, then side view


def test_the_side_view_has_the_true_angles_and_height(load):
    board = load(LANE + "tilt: 5\nslopes: [{from: 80, tilt: 30, bend_radius: 0}]")
    edge = to_rgba(palette.FOLD)
    (surface,) = (
        patch.get_path().vertices @ (1, 1j)
        for patch in board.plot().patches
        if patch.get_edgecolor() == edge and patch.get_facecolor()[3] == 0
    )
    first, last = surface[1] - surface[0], surface[-1] - surface[-2]
    assert np.angle([first, last], deg=True) == pytest.approx([5, 30], abs=0.01)
    assert abs(last / first) == pytest.approx(240 / 100, rel=1e-3)
    assert "129 mm high" in texts_of(board)  # 100 sin 5° + 240 sin 30°


def test_a_rounded_rim_is_a_ring_and_a_sloping_plunger_points_downhill(load):
    board = load(LANE).with_values({"edges.rim": 3, "ramps.a.heading": 90})
    image = picture_of(board)
    assert [shows(image, board, x, 150, palette.RIM) for x in (-16.5, -13.5, 13.5)] == [0, 1, 1]
    image, red = picture_of(board.with_values(LIFTED)), palette.COLORS["red"]
    assert [shows(image, board, x, 150, red) for x in (-13.5, 13.5)] == [False, True]


@pytest.fixture
def lifting(load):
    """The plunger is up from 0.4 to 0.6 s, and down at either end of the second."""
    board, times = load(LANE).with_values(LIFTED), np.linspace(0, 1, 501)
    flight = scripted_flight(board, times, [np.zeros((501, 2))], [ms.Launched(0, 0, "top", 0, 0)])
    stroke = 3 + 12 * math.tan(math.radians(5))
    return replace(
        flight, plungers={"a": np.interp(times, [0, 0.4, 0.6, 1], [0, 1, 1, 0]) * stroke}
    )


def is_up(image, board):
    return shows(image, board, -6, 157, palette.COLORS["red"]) and shows(
        image, board, 0, 153, theme.SKY
    )


def test_a_film_raises_and_lowers_the_plunger(lifting):
    ms.save(lifting, "flight.gif")
    with Image.open("flight.gif") as film:
        seen = [film.seek(k) or is_up(film, lifting.board) for k in range(film.n_frames)]
    assert (seen[0], any(seen), seen[-1]) == (False, True, False)


def test_the_player_raises_and_lowers_the_plunger(page, lifting):
    ms.save(lifting, "flight.html")
    page.goto(Path("flight.html").absolute().as_uri())
    page.set_viewport_size({"width": 1600, "height": 1000})
    for time, expected in (("0.5", True), ("1", False)):
        page.locator("#scrub").fill(time)
        page.locator("#stage").screenshot(path="stage.png")
        assert is_up(Image.open("stage.png"), lifting.board) == expected


def test_a_replay_keeps_the_plunger_up_until_its_marble_is_clear():
    """The marble lies 4 mm below the middle, and is clear at 12 + 8 mm, after 0.8 s."""
    script = Script(values={"defaults.release": "lift", "lift.seconds": 0.2}).given(("red 1", "a1"))
    marble = script.keep("red").marble("red 1")
    points = tuple((t, marble.x, marble.y + 20 * t, 8) for t in (0, 2))
    events = (ms.Launched(0, marble.number, "a1", 0, 0), ms.Scored(2, marble.number, "m1", 1))
    details = {"events": events, "duration": 2, "paths": (MarblePath(marble.number, points),)}
    game = script.open("red 1", None, "m1", **details).game
    (riser,) = game._scene(range(len(game.actions) - 1, len(game.actions))).risers
    heights = [riser.state_at(time)[0] for time in (0, 0.1, 0.2, 0.8, 1.05)]
    assert heights == pytest.approx([0, 0.5, 1, 1, 0], abs=0.01)


def test_a_start_that_lifts_has_a_pointer_but_nothing_of_a_ramp(load):
    board = load(LANE).with_values({"earth.top.release": "lift", "earth.top.lift.slope": 5})
    image = picture_of(board)
    assert [shows(image, board, 0, y, theme.ACCENT) for y in (-13, -11.2, 13)] == [0, 0, 1]
    plot = ms.sample_stops(board, flights=4, seed=1, jobs=1).plot()
    for texts in (texts_of(board), [text.get_text() for text in plot.texts]):
        assert (texts.count("top"), texts.count("lifts")) == (1, 1)


def test_each_marble_of_a_pour_appears_with_a_stroke_that_has_its_own_lean(load):
    board = load(LANE).with_values({"earth.top.release": "lift", "tilt": 8})
    flight = ms.fly(board, marbles=3, every=1, seed=1, duration=3)
    launches = [event for event in flight.events if isinstance(event, ms.Launched)]
    scene = flight._scene()
    assert [piece.appears for piece in scene.pieces] == pytest.approx([-1, 1, 2], abs=0.01)
    (riser,) = scene.risers
    assert len({launch.lean for launch in launches}) == 3
    for launch in launches:
        _, *falls = riser.state_at(launch.time + 0.15)
        assert np.degrees(np.arctan(falls)) == pytest.approx(launch.lean, abs=0.1)


def test_a_replay_lifts_a_start_with_its_lean_and_the_marble_in_its_pocket():
    script = Script(values={"earth.earth1.release": "lift"}).keep("red")
    number = script.state.marble_of(ms.Launch("earth1", False, "red")).number
    events = (ms.Launched(0, number, "earth1", 0, 0, (2, -1)), ms.Caught(1, number, "a1"))
    scene = script.launch("red", "a1", events=events, duration=1).game._scene(range(4))
    (riser,), (piece,) = scene.risers, scene.pieces
    assert riser.at == (-90, 0)
    assert riser.track[8] == pytest.approx([1, *np.tan(np.radians([2, -1]))])
    # It lies on the bottom, against the front of the rim.
    assert piece.track[0, 1] == pytest.approx(12 - math.sqrt(8**2 - (8 - 2.45) ** 2), abs=0.01)
    assert piece.motion[0, 0] == pytest.approx(8 - 2.45)


LEANS = {0.5: (6, 8), 1.5: (-3, -9)}  # by the time at which the plunger is up


@pytest.fixture
def leaning(load):
    """A level plunger is up twice. A marble lies below it, for the cameras to look at."""
    board = load(LANE).with_values({"ramps.a.release": "lift", "lift.play": 10, "tilt": 0})
    times, stroke = np.linspace(0, 2, 1001), 3 + 12 * math.tan(math.radians(10))
    events = [ms.Launched(time - 0.5, 0, "a", 0, 0, lean) for time, lean in LEANS.items()]
    flight = scripted_flight(board, times, [np.full((1001, 2), (0, 180))], events)
    return replace(flight, plungers={"a": stroke * (1 - abs(2 * (times % 1) - 1))})


def spikes_in(image, board):
    """For each lean, whether gold lies 30 mm and 60 mm that way. Its tip is at about 57 mm."""
    ways = [np.divide(lean, np.hypot(*lean)) for lean in LEANS.values()]
    return [shows(image, board, *(0, 150) + mm * w, theme.GOLD) for w in ways for mm in (30, 60)]


def test_a_plunger_tips_about_its_edge_before_it_rises(leaning):
    (riser,) = leaning._scene().risers
    stroke, full = leaning.plungers["a"].max(), np.hypot(*np.tan(np.radians([6, 8])))
    for time in (0.05, 0.15, 0.3, 0.9):
        height, *falls = riser.state_at(time)
        assert math.hypot(*falls) == pytest.approx(min(stroke * height / 12, full), abs=0.002)


def test_a_film_shows_each_strokes_lean(leaning):
    frames = list(frames_of(replace(leaning._scene(), duration=1), 10, 500, None))
    seen = [spikes_in(frames[k], leaning.board) for k in (9, 19)]  # It begins 0.4 s early.
    assert seen == [[1, 0, 0, 0], [0, 0, 1, 0]]


def test_the_player_shows_each_strokes_lean_flat_in_the_cut_and_in_3d(page, leaning):
    ms.save(leaning, "flight.html")
    page.set_viewport_size({"width": 1300, "height": 700})
    page.goto(Path("flight.html").absolute().as_uri())

    def stages():
        for time in LEANS:
            page.locator("#scrub").fill(str(time))
            page.locator("#stage").screenshot(path="stage.png")
            yield Image.open("stage.png").convert("RGB")

    assert [spikes_in(image, leaning.board) for image in stages()] == [[1, 0, 0, 0], [0, 0, 1, 0]]
    page.keyboard.press("x")
    for time, (_, downhill) in LEANS.items():
        page.locator("#scrub").fill(str(time))
        corners = page.locator("#cut .bottom").get_attribute("points").split()
        first, last = (complex(*map(float, corners[k].split(","))) for k in (0, -3))
        assert np.angle(last - first, deg=True) == pytest.approx(downhill, abs=0.1)
    for key in "3f":
        page.keyboard.press(key)
    # The camera stands downhill, so it sees more of a top that leans that way.
    reds = (np.asarray(image, float) for image in stages())
    towards, away = ((rgb[..., 0] > 1.6 * rgb[..., 1]).sum() for rgb in reds)
    assert towards > 1.15 * away > 500
