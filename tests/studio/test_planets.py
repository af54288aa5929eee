"""A planet goes when its ramp turns black or gold, and comes back with a player's colour."""

import re
from random import Random

import pytest

import murmel_sim as ms
from murmel_sim.common.files.tracks import bundled_tracks

MARS = "planets:\n  Mars: {ramp: left, color: red}\n"
_MARS, _VENUS = "Mars: {ramp: left, color: red}", "Venus: {ramp: right, color: blue}"
STYLES = (
    f"planets:\n  {_MARS}  # warm\n  {_VENUS}\n",
    f"Planets:\n  Mars:\n    ramp: LEFT  # here\n\n    # so\n    color: red\n  {_VENUS}\n",
    f"planets: {{{_MARS}, {_VENUS}}}  # both\n",
    f"planets: {{\n  {_VENUS},\n  {_MARS},\n}}\n",
)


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


@pytest.mark.parametrize("planets", STYLES)
def test_planets_come_back_however_they_were_written(start, board_path, planets):
    studio = start()
    text = original = board_path.read_text().replace(MARS, planets)
    steps = [("left", "gold"), ("right", "black"), ("left", "black"), ("left", "green")]
    for (ramp, color), count in zip(steps, (1, 0, 0, 1), strict=True):
        text = painted(studio, text, ramp, color)["text"]
        assert len(studio.workspace.draft(text).checked().planets) == count
    text = painted(studio, text, "right", "blue")["text"]
    assert text == original.replace("color: red", "color: green")


def acted(studio, text, **action):
    return studio.post("api/draft", json={"text": text, "action": action}).json()["text"]


def test_a_planet_that_is_off_goes_with_its_ramp_as_one_that_is_on_does(start, board_path):
    studio, text = start(), board_path.read_text().replace(MARS, STYLES[0])
    on, off = (
        acted(studio, each, do="delete", paths=["ramps.left.at"])
        for each in (text, painted(studio, text, "left", "gold")["text"])
    )
    assert "Mars" not in off
    assert off == on


def test_a_planet_comes_back_though_its_name_is_taken(start, board_path):
    studio, text = start(), board_path.read_text().replace(MARS, STYLES[0])
    text = painted(studio, text, "left", "gold")["text"]
    text = acted(studio, text, do="rename", path="planets.Venus.at", name="Mars")
    board = studio.workspace.draft(painted(studio, text, "left", "red")["text"]).checked()
    assert {name: p.ramp for name, p in board.planets.items()} == {"Mars": "right", "Mars1": "left"}


def test_a_planet_comes_back_though_its_section_and_its_anchor_have_gone(start, board_path):
    planets = "planets:\n  Venus: &v {ramp: right, color: blue}\n  Mars: {<<: *v, ramp: left}\n"
    studio = start()
    text = painted(studio, board_path.read_text().replace(MARS, planets), "left", "gold")["text"]
    text = acted(studio, text, do="delete", paths=["ramps.right.at"])
    text = painted(studio, text, "left", "red")["text"]
    assert studio.workspace.draft(text).file.planets["Mars"].color == "red"


def test_a_planet_that_others_merge_is_left_to_the_yaml(start, board_path):
    planets = MARS.replace("{", "&m {") + "  Venus: {<<: *m, ramp: right}\n"
    answer = painted(start(), board_path.read_text().replace(MARS, planets), "left", "gold")
    assert answer == {"detail": "planets.Mars shares YAML with other parts; remove it there"}


@pytest.mark.parametrize("planets", STYLES)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_planets_keep_step_through_any_order_of_edits(start, board_path, planets, seed):
    studio, random = start(), Random(seed)
    text = board_path.read_text().replace(MARS, planets)
    comments = set(re.findall(r"# \w+", text))
    colors = {"left": "red", "right": "blue"}  # of the ramps that have a planet, on or off

    def edit(**form):
        answer = studio.post("api/draft", json={"text": text, **form}).json()
        assert "text" in answer, (answer, form, text)
        return answer["text"]

    for count in range(14):
        ramp, kind = random.choice(list(colors)), random.choice("cccccrrad")
        if kind == "c":
            colors[ramp] = random.choice(["gold", "black", "green"])
            text = edit(values={f"ramps.{ramp}.color": colors[ramp]})
        elif kind == "r":
            name = random.choice(["Ä {}.at", "#{}", "on{}", "{}"]).format(count)
            text = edit(action={"do": "rename", "path": f"ramps.{ramp}.at", "name": name})
            colors[name] = colors.pop(ramp)
        elif kind == "d" and len(colors) > 1:
            text = edit(action={"do": "delete", "paths": [f"ramps.{ramp}.at"]})
            del colors[ramp]
        else:
            for part in ("ramp", "planet"):
                text = edit(action={"do": "add", "kind": part, "stroke": [[99 + 40 * count, 0]]})
            ramps = studio.workspace.draft(text).file.ramps
            colors |= {name: ramps[name].color for name in ramps.keys() - colors.keys()}
        on = {ramp: color for ramp, color in colors.items() if color not in ("gold", "black")}
        found = studio.workspace.draft(text).file.planets.values()
        assert {planet.ramp.lower(): planet.color for planet in found} == {
            ramp.lower(): color for ramp, color in on.items()
        }, text
        assert text.count("#off") == len(colors) - len(on), text
        assert comments <= set(re.findall(r"# \w+", text))


def test_a_planet_that_is_off_follows_what_is_typed(start, board_path):
    studio, fork = start(), board_path.read_text()
    text = painted(studio, fork, "left", "gold")["text"]

    def typed(before, old, new):
        form = {"text": before.replace(old, new), "typed_over": before}
        return studio.post("api/draft", json=form).json()["text"]

    assert typed(fork, "80], color: red", "80], color: gold") == text
    assert typed(text, "gold", "red") == fork
    assert "#off Mars: {ramp: port," in typed(text, "left: {", "port: {")
    cut = typed(text, "left: {at: [-30, 80], color: gold}", "")
    assert "#off Mars" in cut  # A lane still leads there, so the ramp may be pasted again.
    assert "Mars" not in typed(cut, "top, left,", "top,")
