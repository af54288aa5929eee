"""A planet goes when its ramp turns black or gold, and comes back with a player's colour."""

import pytest

import murmel_sim as ms
from murmel_sim.common.files.tracks import bundled_tracks

MARS = "planets:\n  Mars: {ramp: left, color: red}\n"


def painted(studio, text, ramp, color):
    """Returns the studio's answer to a click on that colour's button."""
    parts = studio.post("api/draft", json={"text": text}).json()["layout"]["parts"]
    swatches = next(part["swatches"] for part in parts if part["id"] == f"ramps.{ramp}")
    values = next(swatch["values"] for swatch in swatches if swatch["name"] == color)
    return studio.post("api/draft", json={"text": text, "values": values}).json()


@pytest.mark.parametrize(
    ("track", "ramp"), [("murmel7", "a2"), ("single-ramp", "pocket"), ("serpentine", "fork")]
)
def test_a_bundled_board_stays_valid_and_comes_back_whole(start, track, ramp):
    color = ms.load_board(track).ramps[ramp].color
    studio, text = start(), bundled_tracks()[track].read_text(encoding="utf-8")
    gold = painted(studio, text, ramp, "gold")
    assert gold["errors"] == []
    assert sum(a != b for a, b in zip(text.split("\n"), gold["text"].split("\n"), strict=True)) == 2
    assert painted(studio, gold["text"], ramp, color)["text"] == text


def test_planets_come_back_however_they_were_written(start, board_path):
    studio, fork = start(), board_path.read_text()
    mars, venus = "Mars: {ramp: left, color: red}", "Venus: {ramp: right, color: blue}"
    for planets in (
        f"planets:\n  {mars}  # warm\n  {venus}\n",
        f"Planets:\n  Mars:\n    ramp: LEFT  # here\n\n    # so\n    color: red\n  {venus}\n",
        f"planets: {{{mars}, {venus}}}  # both\n",
        f"planets: {{\n  {venus},\n  {mars},\n}}\n",
    ):
        text = original = fork.replace(MARS, planets)
        steps = [("left", "gold"), ("right", "black"), ("left", "black"), ("left", "green")]
        for (ramp, color), count in zip(steps, (1, 0, 0, 1), strict=True):
            text = painted(studio, text, ramp, color)["text"]
            assert len(studio.workspace.draft(text).checked().planets) == count
        text = painted(studio, text, "right", "blue")["text"]
        assert text == original.replace("color: red", "color: green")


def test_a_planet_that_others_merge_is_left_to_the_yaml(start, board_path):
    planets = MARS.replace("{", "&m {") + "  Venus: {<<: *m, ramp: right}\n"
    answer = painted(start(), board_path.read_text().replace(MARS, planets), "left", "gold")
    assert answer == {"detail": "planets.Mars shares YAML with other parts; remove it there"}
