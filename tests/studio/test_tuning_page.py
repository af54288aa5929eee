"""Tuning from the page."""

from pathlib import Path

import pytest
from page_helpers import button
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.board.board import board_file

FLIGHTS = 1000


@pytest.fixture(autouse=True)
def small_search(board_path, monkeypatch):
    board_path.write_text(board_file(ms.load_board("single-ramp")).text)
    monkeypatch.setattr("murmel_sim.studio.tuner.FLIGHTS", FLIGHTS)


def set_goal(page, share):
    page.get_by_text("Tune", exact=True).click()
    button(page, "Ramp pocket").click()
    button(page, "Set its share").click()
    page.keyboard.type(share)
    page.get_by_label("Margin of pocket").fill("10")
    page.locator("#part").get_by_label("Let Depth change").check()


def test_a_verdict_goes_with_its_board_and_asks_for_no_share_over_100(visit):
    page = visit()
    set_goal(page, "97")
    button(page, "Search").click()
    expect(page.locator("#verdict")).to_contain_text("87% to 100%", timeout=60_000)
    expect(page.locator("#search-state")).to_contain_text("Undo takes the change back")
    button(page, "Undo").click()
    expect(page.locator("#search-state")).to_be_empty()
    expect(page.locator("#verdict")).to_be_empty()


def test_a_search_gives_one_edit_which_is_what_its_saved_goals_give(visit, board_path):
    Path("board.goals.yaml").write_text("mine")
    text, page = board_path.read_text(), visit()
    set_goal(page, "30")
    button(page, "Save goals").click()
    expect(page.locator("#search-state")).to_have_text("Saved the goals in board.goals-2.yaml")
    button(page, "Search").click()
    expect(page.locator("#search-state")).to_contain_text("All goals are met")
    tuned = ms.tune(ms.load_board(board_path), "board.goals-2.yaml", FLIGHTS, seed=7).board
    expect(page.locator("#yaml")).to_have_value(board_file(tuned).text)
    assert ms.measure(tuned, "stops_at:pocket", 1000).value == pytest.approx(0.3, abs=0.11)
    assert page.locator("#search-charts circle").count() >= 12
    button(page, "Undo").click()
    expect(page.locator("#yaml")).to_have_value(text)
    assert Path("board.goals.yaml").read_text() == "mine"


def test_stop_keeps_the_best_so_far_and_a_bad_range_is_explained(visit):
    page = visit()
    set_goal(page, "100")
    page.get_by_label("Margin of pocket").fill("0,01")  # too fine ever to be clearly met
    page.get_by_label("Highest ramps.pocket.depth").fill("deep")
    button(page, "Search").click()
    expect(page.locator("#search-state")).to_contain_text("expected a number, found 'deep'")
    page.get_by_label("Highest ramps.pocket.depth").fill("5")
    button(page, "Search").click()
    expect(page.locator("#search-charts circle").first).to_be_attached()
    button(page, "Stop").click()
    expect(page.locator("#search-state")).to_contain_text("goals are met")
    assert page.locator("#search-charts circle").count() < 24 * 12
    expect(button(page, "Undo")).to_be_enabled()
