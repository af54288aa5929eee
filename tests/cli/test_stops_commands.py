"""`stops --games` and `stops --against`, as users run them."""

import csv
import json
from pathlib import Path

import pytest
from helpers import ELBOW, HOSTILE
from typer.testing import CliRunner

import murmel_sim as ms
from murmel_sim.cli.main import app

pytestmark = pytest.mark.usefixtures("empty_folder")


def stops(*words):
    return CliRunner().invoke(app, ["stops", "--seed", "7", *words], catch_exceptions=False).stdout


def test_games_give_the_stops_of_balance():
    data = json.loads(stops("--games", "3", "--players", "2", "--json", "-o", "stops.csv"))
    result = ms.balance(ms.load_board("murmel7"), 3, players=2, skill_games=0, seed=7)
    assert data["stops"] == {name: share.count for name, share in result.stops.shares.items()}
    assert (data["games"], data["bots"]) == (3, ["greedy"] * 2)
    assert sum(data["launches"].values()) + sum(data["opened"].values()) == data["flights"]
    rows = list(csv.DictReader(Path("stops.csv").read_text().splitlines()))
    assert (len(rows), rows[-1]["game"]) == (data["flights"], "2")


@pytest.mark.parametrize("how", [["-n", "50"], ["-n", "20", "--journey"], ["--games", "2"]])
def test_both_boards_get_the_same_seed(how):
    words = ["stops", "--against", "murmel7", "--json", *how]
    against = json.loads(CliRunner().invoke(app, words).stdout)["against"]
    assert list(against["a1"]) == ["change", "low", "high", "beyond_chance"]
    assert {(each["change"], each["beyond_chance"]) for each in against.values()} == {(0, False)}


def test_set_changes_only_the_first_board():
    text = stops("--set", "side_tilt=1", "--against", "murmel7", "-n", "300")
    assert "murmel7 with side_tilt=1.0, and the other is bundled murmel7." in text
    assert any(line.startswith("a1 ") and line.endswith("yes") for line in text.splitlines())


@pytest.mark.slow
def test_pictures_and_the_report_keep_names_as_text():
    Path("odd.yaml").write_text(ELBOW.read_text().replace("first", json.dumps(HOSTILE)))
    text = stops("odd.yaml", "--against", "single-ramp", "-n", "30", "-o", "change.svg")
    assert f"Only this board has {HOSTILE}" in text
    stops("odd.yaml", "--games", "2", "-o", "games.svg")
    named = ms.load_board("odd.yaml").with_values({"name": HOSTILE})
    ms.save(ms.balance(named, 4, skill_games=0, seed=1), "report.html")
    for file in ("change.svg", "games.svg", "report.html"):
        assert "<b>" not in Path(file).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--games 5 --journey", "--journey does not go with --games"),
        ("--games 5 -n 10", "--flights does not go with --games"),
        ("--players 2", "--players goes with --games"),
        ("--games 0", "the number of games"),
        ("--why a2 --against murmel7", "not both"),
        ("--against single-ramp --start a2", "single-ramp.*'a2'"),
    ],
)
def test_what_does_not_go_together_is_refused(words, message):
    with pytest.raises(ms.InputError, match=message):
        stops(*words.split())
