"""Programs and files of a release keep working. Nothing in a release's folder may ever change."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from helpers import MURMEL, run
from release import surface

import murmel_sim as ms
import rotar
from murmel_sim.board.parts.table import KINDS

RELEASES = [path.parent for path in Path(__file__).parent.glob("*/surface.txt")]
# Defaults that have changed since, each with the line in CHANGELOG.md that brings the old one back.
UPGRADE_LINES = {
    r"board\.floor\.bounce = 0\.3": "floor: {bounce: 0.3}",
    r"board\.(wall|pegs\.\w+|walls\[\d\]|levers\.\w+)\.bounce = 0\.5": "wall: {bounce: 0.5,",
    r"board\.wall\.roughness = 0\.0": "roughness: 0}",
    r"board\.(defaults|ramps\.\w+)\.release = flick": "defaults: {release: flick}",
}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def leaves(data, path=()):
    """Each value in a file's data, by its path."""
    if isinstance(data, dict | list):
        items = data.items() if isinstance(data, dict) else enumerate(data, 1)
        return {p: v for key, item in items for p, v in leaves(item, (*path, str(key))).items()}
    return {path: data}


def value_path(steps):
    """A typed list may be a point, or short for a lane's `through`."""
    if steps[0] == "lanes" and steps[2].isdigit():
        steps = (*steps[:2], "through", *steps[2:])
    if steps[0] == "walls" and steps[2] == "through":
        steps = (*steps[:2], *steps[3:])
    is_corner = (steps[0], len(steps)) in [("lanes", 5), ("walls", 4), ("levers", 5)]
    if is_corner or steps[-2:-1] in [("at",), ("stretch",)]:
        steps = (*steps[:-1], "xy"[int(steps[-1]) - 1])
    return ".".join(steps)


@pytest.mark.parametrize(
    "part", [*surface.PARTS[:-1], pytest.param(surface.outputs, marks=pytest.mark.slow)]
)
def test_nothing_that_was_released_has_gone(part):
    released = set()
    for release in RELEASES:
        text = (release / "surface.txt").read_text(encoding="utf-8")
        released |= set(text.split(f"# {part.__name__}\n")[1].split("\n# ")[0].splitlines())
    assert released
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    announced = "|".join(old for old, line in UPGRADE_LINES.items() if line in changelog)
    assert [gone for gone in released - set(part()) if not re.fullmatch(announced, gone)] == []


@each_release
@pytest.mark.parametrize(("package", "name"), [(ms, "board.yaml"), (rotar, "rotar.yaml")])
def test_a_board_opens_whole(release, package, name):
    board, typed = package.load_board(release / name), (release / name).read_text()
    values = {value_path(steps): value for steps, value in leaves(yaml.safe_load(typed)).items()}
    assert {path: board.value(path) for path in values} == values


@each_release
@pytest.mark.slow
def test_goals_and_counts_open_whole(release):
    board = ms.load_board(release / "board.yaml")
    tuning = ms.tune(board, release / "goals.yaml", 4, games=1, generations=0, seed=1)
    assert (tuning.values["tilt"], tuning.values["ramps.left.at.x"]) == ((5, 5), (-45, -45))
    bounds = {verdict.goal: (verdict.low, verdict.high) for verdict in tuning.verdicts}
    # Each measure also with pockets too shallow and too deep; two tilts; two starts' counts.
    assert len(bounds) == (release / "goals.yaml").read_text().count("{measure:") * 3 + 2 + 2
    assert bounds["caught_first, tilt +0.2"] == (0.55, 0.75)
    assert bounds["pushed_out (from top among first)"] == (0.7, 0.9)
    assert bounds["stops_at:left+r* (journeys), defaults.ramp_depth -0.05"][1] == 0.3

    with (release / "counts.csv").open() as file:
        starts = [row["start"] for row in csv.DictReader(file)]
    for start in set(starts):
        assert f"misfit of {starts.count(start)} marbles in counts.csv (from {start})" in bounds


@pytest.mark.slow
def test_goals_with_a_trace_open():
    goals = surface.LATEST / "trace-goals.yaml"
    (verdict,) = ms.tune(ms.load_board("test-piece"), goals, generations=0, seed=1).verdicts
    assert "roll.txt" in verdict.goal
    assert 0 < verdict.before.value < 50


@each_release
@pytest.mark.parametrize(("package", "name"), [(ms, "murmel-game"), (rotar, "rotar-game")])
def test_a_save_opens_whole(release, package, name, tmp_path):
    package.save(package.load_game(release / f"{name}.json"), tmp_path / "again.json")
    old, new = (
        leaves(json.loads(path.read_text()))
        for path in (release / f"{name}.json", tmp_path / "again.json")
    )
    assert {path: new.get(path) for path in old} == old


@each_release
@pytest.mark.parametrize("name", ["murmel-game.json", "murmel-unfinished.json"])
def test_a_save_keeps_the_values_of_its_day_whatever_the_defaults_become(release, name):
    board = ms.load_game(release / name).board
    given = leaves(board._file.model_dump(mode="json", exclude_unset=True))
    parts = {kind.section for kind in KINDS}
    settings = leaves(board._file.model_dump(mode="json", exclude=parts | {"photo"}))
    assert set(settings) <= set(given)

    saved = leaves(json.loads((release / name).read_text())["board"])
    of_its_day = (surface.LATEST / "surface.txt").read_text(encoding="utf-8").splitlines()
    assert board.lift.play == 0  # Plungers had none.
    for path in set(settings) - set(saved) - {("lift", "play")}:
        key = re.sub(r"\.(\d)", lambda item: f"[{int(item[1]) - 1}]", ".".join(path))
        assert f"board.{key} = {settings[path]}" in of_its_day


@each_release
def test_an_unfinished_game_plays_on(release, tmp_path):
    save = shutil.copy(release / "murmel-unfinished.json", tmp_path)
    before = ms.load_game(save)
    run(MURMEL, "play --bots greedy,greedy --resume", save)
    after = ms.load_game(save)
    assert after.actions[: len(before.actions)] == before.actions
    assert (bool(before.state.winners), bool(after.state.winners)) == (False, True)
