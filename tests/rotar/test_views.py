"""Pictures and pages. The pages are opened in a real browser."""

import xml.etree.ElementTree as ET

import pytest
from helpers import HOSTILE
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect
from rotar_helpers import SAVES, board_with

import rotar
from rotar.board.board import track_of
from rotar.render.plan import plan_of, xy


@pytest.fixture(scope="module")
def game():
    return rotar.load_game(SAVES / "four-bots.json")


def test_the_drawing_has_every_letter_and_the_name_stays_text(tmp_path):
    rotar.save(board_with(name=HOSTILE), tmp_path / "board.svg")
    texts = [node.text for node in ET.parse(tmp_path / "board.svg").iterfind(".//{*}text")]
    assert [texts.count(label) for label in ("A", "B", "C", "D", "E", "F4")] == [16, 4, 4, 4, 4, 4]
    assert HOSTILE in texts
    assert any("reconstruction" in text for text in texts)


@pytest.mark.parametrize("heat", ["stops", "captures"])
def test_a_heat_map_writes_each_figure_on_its_field(heat):
    result = rotar.balance(board := board_with(), 4, skill_games=0, seed=1)
    ax = result.plot(Figure().add_subplot(), heat=heat)
    for field, point in plan_of(track_of(board), 4).shared.items():
        name, figure = (
            t.get_text() for t in ax.texts if abs(complex(*t.get_position()) - point) < 10
        )
        assert (name, float(figure)) == (
            field,
            pytest.approx(getattr(result, heat)[field].value, abs=0.051),
        )


def test_each_turn_begins_with_the_pieces_where_the_rules_have_them(game):
    scene, plan = game._scene(), plan_of(track_of(game.board), 4)
    for entry in (entry for entry in scene.captions if entry.label):
        state = next(state for state in game.states if f"Turn {state.turn}" == entry.label)
        places = [
            pytest.approx(xy(plan.at(color, piece, field)), abs=0.01)
            for color, own in zip(state.colors, state.pieces, strict=True)
            for piece, field in enumerate(own)
        ]
        assert [piece.at(entry.time)[:2] for piece in scene.pieces] == places


def test_a_replay_shows_the_die_the_scores_and_the_commentary(page, game, tmp_path):
    rotar.save(game, tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    expect(page.locator("#events span")).to_have_text(game.commentary)
    expect(page.locator("#pieces g")).to_have_count(16)
    page.get_by_role("button", name="Blue wins").click()
    expect(page.locator("#scores b")).to_have_text(["2", "4", "0", "1"])
    expect(page.locator(".die b")).to_have_text("⚄5")


@pytest.mark.slow
def test_a_film_of_a_turn_moves(game, tmp_path):
    rotar.save(game, tmp_path / "game.gif", turns=(2, 2))
    with Image.open(tmp_path / "game.gif") as film:
        assert film.n_frames > 10


def test_the_solvers_page(page, tmp_path):
    rotar.save(solution := rotar.solve(board_with(name=HOSTILE)), tmp_path / "solution.html")
    page.goto((tmp_path / "solution.html").as_uri())
    expect(page.locator("h1")).to_have_text(f"Solution of {HOSTILE}")
    expect(page.locator("#findings li")).to_have_text(solution.findings)
    expect(page.get_by_role("cell", name="19.810583")).to_have_count(1)
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth).length") == 4
