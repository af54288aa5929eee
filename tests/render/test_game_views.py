"""Replays and balance reports. The pages are opened in a real browser."""

import numpy as np
import pytest
from helpers import HOSTILE, PLAYTHROUGHS
from PIL import Image
from playwright.sync_api import expect
from scripted import Script

import murmel_sim as ms
from murmel_sim.render.game_scene import game_scene


@pytest.fixture(scope="module")
def game():
    return ms.load_game(PLAYTHROUGHS / "four-greedy.json")


def show(page, result, path, **options):
    ms.save(result, path, **options)
    page.goto(path.as_uri())


def test_a_replay_shows_dice_scores_commentary_and_exchanged_ramps(page, tmp_path):
    script = Script().keep("red", "joker").launch("red", "m2", special=True, duration=1)
    script.launch("joker", "a3", duration=1).end_turn()
    script.keep("exchange").do(ms.Exchange(("a1", "a2"))).end_turn()
    show(page, script.game, tmp_path / "game.html")
    expect(page.locator("#events span")).to_have_text(script.game.commentary)
    expect(page.locator("#scores b")).to_have_text(["0", "0"])
    board_at_first = page.locator("#board").get_attribute("src")

    page.get_by_role("button", name="scores 4 points in m2").click()
    expect(page.locator("#scores b")).to_have_text(["4", "0"])
    expect(page.locator(".die small")).to_have_text(["spent", "kept", "dropped"])
    expect(page.locator(".die b")).to_contain_text(["red", "joker", "green"])

    page.get_by_role("button", name="exchanges two ramps").click()
    expect(page.locator("#turn")).to_have_text("Turn 2: blue")
    expect(page.locator("#pieces g:visible")).to_have_text(["R1"])
    assert page.locator("#board").get_attribute("src") != board_at_first


def test_each_turn_begins_with_the_marbles_where_the_rules_have_them(game):
    scene = game_scene(game)
    rolls = {entry.label: entry.time for entry in scene.entries if entry.label}
    for state in (state for state in game.states if state.phase == "roll"):
        time = rolls[f"Turn {state.turn}"] + 1e-6
        shown = sorted(piece.at(time)[:2] for piece in scene.pieces if piece.is_shown(time))
        lying = sorted((round(m.x, 2), round(m.y, 2)) for m in state.on_board)
        np.testing.assert_allclose(shown, lying, atol=0.011)


def test_a_film_of_some_turns_lasts_as_long_as_they_do(game, tmp_path):
    ms.save(game, tmp_path / "game.gif", turns=(3, 3))
    with Image.open(tmp_path / "game.gif") as film:
        milliseconds = sum(film.seek(k) or film.info["duration"] for k in range(film.n_frames))
    held = 0.4 + 4  # before the beginning, and to read the end
    assert milliseconds / 1000 == pytest.approx(game_scene(game, (3, 3)).duration + held, abs=0.05)


def test_the_report_holds_findings_charts_and_tables_and_names_stay_text(
    page, hostile_board, tmp_path
):
    def bot(state, rng):
        return state.legal_actions()[0]

    bot.__name__ = HOSTILE
    result = ms.balance(hostile_board, 4, bots=[bot, "random"], skill_games=0, seed=1)
    show(page, result, tmp_path / "report.html")
    expect(page.locator("h1")).to_have_text(f"Balance of {HOSTILE}")
    expect(page.locator("#findings li")).to_have_text(result.findings)
    expect(page.get_by_role("cell", name=HOSTILE)).to_have_count(1)
    expect(page.locator("b")).to_have_count(0)
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert len(widths) >= 4
    assert min(widths) > 0
