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
from murmel_sim.game.actions import Path as MarblePath
from murmel_sim.render import palette
from murmel_sim.render.board.view import view_of

# The floor runs from y = -20 to 320.
LANE = """\
defaults: {lane_width: 40}
earth: {top: {at: [0, 0]}}
ramps: {a: {at: [0, 150], color: red, diameter: 24, depth: 3}}
milky_way: {end: {at: [0, 250], points: 1, length: 50}}
lanes: [[top, a, end]]
"""
LIFTED = {"ramps.a.release": "lift", "lift.slope": 5}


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
    heights = [riser.height_at(time) for time in (0, 0.1, 0.2, 0.8, 1.05)]
    assert heights == pytest.approx([0, 0.5, 1, 1, 0], abs=0.01)
