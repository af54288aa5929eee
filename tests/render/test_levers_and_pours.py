"""Levers and pours in pictures, the player and films."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import frame_at
from lever_helpers import pour, turning_flight, with_lever
from matplotlib.colors import to_rgb
from PIL import Image
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.render import palette
from murmel_sim.render.board.view import view_of
from murmel_sim.render.scenes.flight import flight_scene


@pytest.fixture
def board(load):
    """At 0° its arm points to the right, at 90° downhill, and at 180° to the left."""
    return load(with_lever("at: [0, 90], arms: [[30, 0]]"))


@pytest.fixture(scope="module")
def galton():
    return ms.load_board("galton")


def arms_in(image, board):
    """Those of the four directions in which the picture shows the arm."""
    (left, top, _, bottom), pixels = view_of(board), np.asarray(image.convert("RGB")) / 255
    scale, found = image.height / (bottom - top), []
    for angle in (0, 90, 180, 270):
        x, y = 20 * math.cos(math.radians(angle)), 90 + 20 * math.sin(math.radians(angle))
        pixel = pixels[int((y - top) * scale), int((x - left) * scale)]
        found += [angle] * (math.dist(pixel, to_rgb(palette.LEVER)) < 0.15)
    return found


def test_a_board_shows_a_levers_own_angle_and_a_flight_its_last(board):
    ms.save(board.with_values({"levers.gate.angle": 90}), "board.png")
    ms.save(turning_flight(board, 0, 540), "flight.png")
    assert arms_in(Image.open("board.png"), board) == [90]
    assert arms_in(Image.open("flight.png"), board) == [180]


def test_a_film_turns_the_lever(board):
    ms.save(turning_flight(board, 90, 180), "flight.gif")
    with Image.open("flight.gif") as film:
        assert arms_in(film, board) == [90]
        film.seek(film.n_frames - 1)
        assert arms_in(film, board) == [180]


def test_the_player_turns_the_lever(page, board):
    ms.save(turning_flight(board, 0, 720), "flight.html")
    page.goto(Path("flight.html").absolute().as_uri())
    page.set_viewport_size({"width": 1600, "height": 1000})
    left, top, right, bottom = view_of(board)
    for time, angle in (("0.125", 90), ("0.75", 180)):
        page.locator("#scrub").fill(time)
        page.locator("#stage").screenshot(path="stage.png")
        image = Image.open("stage.png")
        side = (image.width - image.height * (right - left) / (bottom - top)) / 2
        assert arms_in(image.crop((round(side), 0, image.width, image.height)), board) == [angle]


def test_poured_marbles_appear_at_their_launch(page, galton, tmp_path):
    ms.save(pour(galton, 5, unlaunched=1), path := tmp_path / "pour.html")
    page.goto(path.as_uri())
    for time, count in (("0", 1), ("0.3", 2), ("5", 4), ("0.1", 1)):
        page.locator("#scrub").fill(time)
        expect(page.locator("#pieces circle:visible")).to_have_count(count)
    expect(page.locator("#events li")).to_have_count(8)  # four launches and four scores


def test_a_resting_marble_is_seen_before_a_journey_opens_its_ramp(flicked):
    flight = ms.fly(flicked, start="earth2", resting=["a2"], seed=7)
    opened = ms.Launched(flight.duration, 1, "a2", 200, 0)
    scene = flight_scene(replace(flight, events=(*flight.events, opened)))
    assert scene.pieces[1].is_shown(0)


@pytest.mark.slow
def test_a_long_pour_gives_a_small_page_that_is_true_to_the_paths(galton, tmp_path):
    flight = pour(galton, 500)
    ms.save(flight, path := tmp_path / "pour.html")
    assert path.stat().st_size < 3e6
    scene = flight_scene(flight)
    assert len(scene.captions) == 1 + 500
    for time in (10.02, 60, 120):
        frame = frame_at(flight, time)
        shown = np.array([piece.at(flight.times[frame])[:2] for piece in scene.pieces])
        assert np.linalg.norm(shown - flight.positions[frame, :, :2], axis=1).max() < 0.31


def test_the_plot_of_a_crowd_has_no_numbers(galton):
    def numbers(flight):
        return len(flight.plot().texts) - len(galton.plot().texts)

    assert numbers(pour(galton, 5, unlaunched=2)) == 3
    assert numbers(pour(galton, 60)) == 0
