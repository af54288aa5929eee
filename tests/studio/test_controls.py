"""Each control takes its own value, and a click plays a flight of the shares that it stands by."""

import json
from collections import Counter
from pathlib import Path

import pytest
import yaml
from page_helpers import button, expect_yaml
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.board.board import board_file
from murmel_sim.board.parts.table import KINDS
from murmel_sim.common.drawing.player import scene_data

EVERY_KIND = """\
earth:
  top: {at: [0, 0], heading: 0}
junctions:
  fork: {at: [0, 40]}
ramps:
  left: {at: [-30, 100], color: red, release: lift, heading: 5}
planets:
  Mars: {ramp: left, color: red}
milky_way:
  west: {at: [-30, 260], points: 1}
  east: {at: [30, 260], points: 2}
lanes:
  - [top, fork, left, [-40, 160], west]
  - {through: [fork, east], width: [44, 40]}
fields:
  bay: [[-60, 150], [-30, 150], [-30, 190], [-60, 190]]
pegs:
  pin: {at: [30, 150]}
walls:
  - [[60, 100], [60, 140]]
levers:
  gate: {at: [20, 200], arms: [[0, 9]], swing: [-10, 40]}
slopes:
  - {from: 220, tilt: 5}
lift: {seconds: 0.2 s}
"""


def sliders_of(studio, **edit):
    answer = studio.post("api/draft", json={"text": EVERY_KIND, **edit})
    assert answer.status_code == 200, answer.text
    layout = answer.json()["layout"]
    assert {kind.noun for kind in KINDS} <= {part["kind"] for part in layout["parts"]}
    lists = [
        layout["sliders"],
        *layout["groups"].values(),
        *(p["sliders"] for p in layout["parts"]),
    ]
    return {slider["path"]: slider for sliders in lists for slider in sliders}


def test_each_slider_takes_its_value_and_its_ends_with_and_without_its_unit(start):
    studio = start()
    sliders = sliders_of(studio)
    assert {"Mass", "Hinge friction", "Lift time"} <= {each["label"] for each in sliders.values()}
    for which in ("value", "low", "high"):
        values = {}
        for path, slider in sliders.items():
            unit = slider["unit"] if which == "value" else ""
            form = {"text": f"{slider[which]} {unit}", "label": "", "unit": slider["unit"]}
            values[path] = studio.post("api/number", json=form).json()
        assert values == {path: slider[which] for path, slider in sliders.items()}
        # Once all parts have values of their own, the defaults have no sliders.
        for are_defaults in (True, False):
            some = {p: v for p, v in values.items() if p.startswith("defaults.") == are_defaults}
            taken = sliders_of(studio, values=some)
            assert {path: taken[path]["value"] for path in some} == some


def test_each_box_on_the_page_takes_a_number(visit, board_path):
    board_path.write_text(EVERY_KIND)
    page = visit(flies=False)
    expect(page.locator("#yaml")).to_have_value(EVERY_KIND)
    type_into_each = """async (panel) => {
      const { settled } = await import("./web/core/editing.js");
      const refused = [];
      for (const box of panel.querySelectorAll(".slider .number, .point .number")) {
        const step = box.parentElement.querySelector("[type=range]")?.step ?? 1;
        const wanted = (box.value = Number((Number(box.value) + Number(step)).toFixed(3)));
        box.dispatchEvent(new Event("input"));
        box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
        await settled();
        if (Number(box.value) !== wanted) refused.push([box.ariaLabel, wanted, box.value]);
      }
      return refused;
    }"""
    assert page.locator("#left").evaluate(type_into_each) == []
    for kind in ("bend", "arm", *(kind.noun for kind in KINDS)):
        page.locator(f".handle.{kind}").first.focus()
        expect(page.locator("#part-name")).to_contain_text(kind.capitalize())
        assert page.locator("#part").evaluate(type_into_each) == [], kind


def test_only_values_that_have_an_effect_get_sliders(start):
    studio = start()
    flicking = {"hand.speed", "earth.top.hand.speed"}
    lifting = {"earth.top.depth", "earth.top.diameter", "earth.top.lift.play", "lift.play"}
    for release, expected in (("flick", flicking), ("lift", lifting)):
        values = {"earth.top.release": release, "ramps.left.release": release}
        assert sliders_of(studio, values=values).keys() & (flicking | lifting) == expected


def test_a_start_is_switched_to_its_plunger_and_launches_from_there(visit):
    page = visit()
    page.locator(".handle.start").focus()
    depth, speed = (page.locator("#part .slider", has_text=word) for word in ("Depth", "speed"))
    expect(button(page, "Hand")).to_have_attribute("aria-pressed", "true")
    button(page, "Lift").click()
    expect_yaml(page, "top: {at: [0, 0], release: lift}")
    expect(button(page, "Lift")).to_have_attribute("aria-pressed", "true")
    expect(depth).to_be_visible()
    expect(speed).to_have_count(0)
    expect(page.locator("#tags .tag").first).to_be_visible()

    button(page, "Watch").click()
    page.locator(".handle.start").click()
    expect(page.locator("#flight-title")).to_contain_text("from top")
    expect(page.locator("#risers > g")).to_have_count(1)

    button(page, "Design").click()
    page.locator(".handle.start").focus()
    button(page, "Hand").click()
    expect_yaml(page, "top: {at: [0, 0], release: flick}")
    expect(speed).to_be_visible()
    expect(depth).to_have_count(0)


ON_THE_WAY_TO_A2 = [-48, 62]


@pytest.mark.parametrize(
    ("start_at", "resting", "others"),
    [
        ("a2", ["a2"], []),
        ("a2", [ON_THE_WAY_TO_A2], []),
        ("a2", ["b2", "a2", "a2"], ["b2", "a2"]),
        ("a2", ["b2"], ["b2"]),
        ("earth2", ["a2"], ["a2"]),
        (None, [ON_THE_WAY_TO_A2], [ON_THE_WAY_TO_A2]),
    ],
)
@pytest.mark.parametrize("journey", [False, True])
@pytest.mark.slow
def test_clicks_shares_and_goals_are_one_experiment(start, start_at, resting, others, journey):
    """A ramp opens for the marble that rests in it, so only the ``others`` are left to rest."""
    studio, board, flights = start(), ms.load_board("murmel7"), 4
    text, setup = board_file(board).text, {"start": start_at, "journey": journey}
    form = {"text": text, "setup": setup | {"resting": resting}}
    ends = Counter()
    for number in range(flights):
        flight = ms.fly(board, resting=others, seed=7, flight=number, **setup)
        clicked = studio.post("api/flight", json=form | {"number": number}).json()
        assert clicked["scene"] == json.loads(json.dumps(scene_data(flight._scene())))
        ends[flight.marbles[0].place] += 1
    shares = studio.post("api/shares", json=form | {"flights": flights}).json()
    assert {place["name"]: place["count"] for place in shares["places"] if place["count"]} == ends
    assert len(studio.post("api/resting", json=form).json()) == len(resting)

    goal = {"place": "e2", "target": "50", "within": "5", **form["setup"]}
    task = {"goals": [goal], "vary": {"tilt": {"low": "2", "high": "9"}}}
    path = studio.post("api/tune/save", json={"text": text, "task": task}).json()
    assert yaml.safe_load(Path(path).read_text())["goals"][0].get("resting", []) == others
