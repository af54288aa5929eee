"""The commands, each in a process of its own."""

import json
import os
import re
import shutil
import signal
import subprocess
from functools import partial
from pathlib import Path

import pytest
from helpers import run
from PIL import Image
from rotar_helpers import ROTAR, SAVES

import rotar

command = partial(run, ROTAR)
ALWAYS_THE_FIRST = "1\n" * 2000

pytestmark = pytest.mark.usefixtures("empty_folder")


def test_new_check_draw():
    assert "rotar solve mine.yaml" in command("new -o mine.yaml").stdout
    assert "80 shared fields, 4 pieces each): no errors" in command("check mine.yaml").stdout
    report = json.loads(command("check mine.yaml --set blue.d=4 --json", status=2).stdout)
    assert "D must be 5 or more steps from C" in report["errors"][0]
    command("draw mine.yaml")
    with Image.open("mine.png") as picture:
        assert picture.height > 1000


def test_solve():
    assert re.search(r"never +19.810583 +14.979830", command("solve -o visits.csv").stdout)
    assert len(Path("visits.csv").read_text("utf-8").splitlines()) == 1 + 80 + 4
    data = json.loads(command("solve --json").stdout)
    assert set(data["expected_rolls"]) == set(data["expected_turns"]) == {"never", "always", "best"}
    assert data["expected_rolls"]["best"] == pytest.approx(19.589644571, abs=1e-6)


def test_a_person_plays_and_a_resumed_game_goes_as_it_would_have():
    line = "play --players 3 --bots random --seed 1 --set pieces=2"
    printed = command(f"{line} -o whole.json", typed="9\nb\nh\n" + ALWAYS_THE_FIRST).stdout
    assert "'9' is not one of the choices" in printed
    assert "A 6 or a lucky ring earns another roll." in printed
    game = rotar.load_game("whole.json")
    assert game.state.winners
    assert [text for text in game.commentary if text not in printed] == []

    left = command(f"{line} -o parts.json", typed="1\n" * 9 + "q\n")
    assert "rotar play --resume parts.json" in left.stdout
    command("play --resume parts.json", typed=ALWAYS_THE_FIRST)
    assert Path("parts.json").read_bytes() == Path("whole.json").read_bytes()


def test_a_resumed_game_keeps_people_in_their_seats_and_asks_nothing_once_it_is_over():
    command("play --bots planner,human --seed 3 -o game.json")
    command("play --resume game.json --bots greedy")
    assert rotar.load_game("game.json").players == ("greedy", "human")
    rotar.save(rotar.play(rotar.load_board(), lambda state, _: state.moves[0], seed=1), "own.json")
    assert "Choose" not in command("play --resume own.json").stdout


def test_the_bundled_board_does_not_pass_for_an_edited_copy():
    assert command("check").stderr == ""
    Path("rotar.yaml").write_text("pieces: 3", encoding="utf-8")
    printed = command("check --set blue.fields=8", status=2).stderr
    assert "For the file in this folder, name rotar.yaml" in printed
    assert re.search(r"bundled rotar:\d+:\d+: blue.horseshoe", printed)
    assert command("check rotar.yaml").stderr == ""


@pytest.mark.slow
def test_balance_needs_neither_pymunk_nor_numba_even_for_its_report():
    result = command(
        "balance -n 6 --seed 1 --bots greedy,random --json -o report.html",
        PYTHONPROFILEIMPORTTIME="1",
    )
    data, imported = json.loads(result.stdout), set(re.findall(r"\| +(\w+)$", result.stderr, re.M))
    assert data["games"] == sum(data["wins"]) == sum(data["wins_by_bot"].values()) == 6
    assert data["mean_rolls"] > data["mean_turns"] > 1
    assert data["stranded"] == 0  # A 1 is always playable.
    assert "Where pieces are captured" in Path("report.html").read_text("utf-8")
    assert "matplotlib" in imported
    assert not imported & {"pymunk", "numba"}


@pytest.mark.slow
def test_ctrl_c_ends_the_workers_too():
    line = [*ROTAR, "balance", "-n", "100000", "--jobs", "2"]
    with subprocess.Popen(
        line, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert process.stderr.readline().startswith("Playing: ")
        os.killpg(process.pid, signal.SIGINT)
        # A worker that lived on would keep the pipe open.
        assert process.communicate(timeout=60)[1].strip() == "Interrupted."
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play -o game.json", "game.json: already exists; go on with --resume"),
        ("play --first blue", "first: 'blue' does not play; choose red or yellow"),
        ("play --resume game.json --first red", "leave out --first"),
        ("replay game.json --turns 99", "the first turn"),
        ("solve -o x.gif", "cannot write the ending '.gif'"),
        ("new mine.yaml", "to name the copy, write -o mine.yaml"),
        ("new murmel7", "this is a Murmel7 board"),
    ],
)
def test_bad_input_is_refused_and_the_save_is_kept(line, message):
    shutil.copy(save := SAVES / "unfinished.json", "game.json")
    assert message in command(line, status=2).stderr
    assert [path.read_bytes() for path in Path().iterdir()] == [save.read_bytes()]
