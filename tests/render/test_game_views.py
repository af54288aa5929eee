"""Replays and balance reports. The pages are opened in a real browser."""

import math

import numpy as np
import pytest
from helpers import HOSTILE, PLAYTHROUGHS
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect
from scripted import Script

import murmel_sim as ms
from murmel_sim.common.drawing.figures import plot_backdrop
from murmel_sim.common.tabletop.record import steps_in_turns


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
    scene = game._scene()
    rolls = {entry.label: entry.time for entry in scene.captions if entry.label}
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
    assert milliseconds / 1000 == pytest.approx(
        game._scene(steps_in_turns(game, (3, 3))).duration + held, abs=0.05
    )


def test_the_report_holds_findings_charts_and_tables_and_names_stay_text(
    page, hostile_board, tmp_path
):
    def bot(state, rng):
        return state.legal_actions()[0]

    bot.__name__ = HOSTILE
    result = ms.balance(hostile_board, 4, bots=[bot, "random"], skill_games=0, seed=1)
    show(page, result, tmp_path / "report.html")
    expect(page.locator("h1")).to_have_text(f"Balance of {HOSTILE}")
    expect(page.locator("#findings li")).to_have_text([f.replace("`", "") for f in result.findings])
    expect(page.get_by_role("cell", name=HOSTILE)).to_have_count(1)
    expect(page.locator("b")).to_have_count(0)
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert len(widths) >= 4
    assert min(widths) > 0


def test_ramps_that_an_exchange_makes_traps_are_marked():
    script = Script().keep("exchange").do(ms.Exchange(("a1", "a2")))
    marks = []
    for _, board in script.game._scene().boards:
        texts = plot_backdrop(board, Figure().add_subplot()).ax.texts
        marks.append([text.get_position() for text in texts if text.get_text() == "!"])
    ramps = script.board.ramps
    marked = [n for n in ramps for at in marks[1] if math.dist(at, ramps[n].at.xy) < 20]
    assert (marks[0], marked) == ([], ["a1", "a2"])


def test_the_entry_of_a_push_jumps_to_the_push(page, tmp_path):
    script = Script().given(("blue", "a1")).keep("red")
    red, blue = (script.marble(name).number for name in ("red 1", "blue 1"))
    events = (ms.Pushed(1, blue, "a1", red), ms.Caught(3, blue, "b1"))
    script.launch("red", "a1", ("blue 1", "b1"), events=events, duration=4)
    show(page, script.game, tmp_path / "game.html")
    page.get_by_role("button", name="pushes blue 1 out of a1").click()
    assert "push!" in page.text_content("#signals")


@pytest.mark.parametrize(("width", "height"), [(740, 340), (600, 340), (1000, 560)])
def test_a_low_window_has_room_for_the_events(page, game, tmp_path, width, height):
    page.set_viewport_size({"width": width, "height": height})
    show(page, game, tmp_path / "game.html", turns=(1, 2))
    assert page.locator("#events").bounding_box()["height"] >= 100
    if width == 740:
        for part in ("#events", "#scores", "#play"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_the_report_keeps_words_whole_on_a_phone(page, flicked, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    show(page, ms.balance(flicked, 2, skill_games=0, seed=1), tmp_path / "report.html")
    broken = page.evaluate("""() => [...document.querySelectorAll("td, th")].flatMap((cell) =>
      [...cell.textContent.matchAll(/[a-z]+/gi)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(cell.firstChild, index);
        range.setEnd(cell.firstChild, index + word.length);
        return range.getClientRects().length > 1;
      }))""")
    assert broken == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
