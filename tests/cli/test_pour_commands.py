"""`--marbles` and `--every`."""

import json

import pytest
from helpers import murmel
from typer.testing import CliRunner

from murmel_sim.cli import options
from murmel_sim.cli.main import app
from murmel_sim.physics.placing import EVERY

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize("command", ["fly", "watch -o x.html"])
def test_five_marbles_leave_101_on_the_levers(command):
    data = json.loads(murmel(f"{command} counter --marbles 5 --every 0.5 --seed 1 --json").stdout)
    assert data["levers"] == pytest.approx({"fours": 35, "twos": -35, "ones": 35}, abs=0.5)
    launches = [event["time"] for event in data["events"] if event["type"] == "Launched"]
    assert launches == pytest.approx([0, 0.5, 1, 1.5, 2])


def test_a_large_pour_is_summed_up():
    lines = murmel("fly counter --marbles 12 --resting bin8 --seed 1").stdout.splitlines()
    assert [line.strip() for line in lines[3:]] == [
        *("6 scored at bin1", "3 scored at bin2", "2 scored at bin4", "2 scored at bin8"),
        *("lever ones: -35.0°", "lever twos: -35.0°", "lever fours: 35.0°"),
    ]


def test_stops_count_every_marble():
    data = json.loads(murmel("stops counter --marbles 4 -n 2 --seed 1 --json").stdout)
    assert (data["flights"], data["marbles"], data["unlaunched"]) == (2, 4, 0)
    assert data["stops"] == {"bin1": 4, "bin2": 2, "bin4": 2, "bin8": 0}


@pytest.mark.parametrize(
    ("line", "flights"), [("", 10_000), ("--marbles 100", 100), ("--marbles 100 -n 10000", 10_000)]
)
def test_stops_fly_10_000_marbles_unless_told_otherwise(line, flights, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "murmel_sim.cli.stops.count_stops", lambda _, n, *rest: asked.append(n.flights)
    )
    CliRunner().invoke(app, ["stops", *line.split()], catch_exceptions=False)
    assert asked == [flights]


def test_commands_pour_at_the_pace_that_python_does():
    assert options.EVERY == EVERY
