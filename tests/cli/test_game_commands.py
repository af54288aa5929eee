"""`play`, `replay` and `balance`, each in a process of its own."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import CHOICE, HOSTILE, MURMEL, PLAYTHROUGHS, murmel

import murmel_sim as ms

ALWAYS_THE_FIRST = "1\n" * 2000

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.slow
def test_a_person_plays_a_whole_game_and_a_wrong_entry_asks_again():
    printed = murmel(
        "play --bots greedy --seed 7", typed="seven\n99\n\nb\nh\n" + ALWAYS_THE_FIRST
    ).stdout
    assert "'seven' is not one of the choices" in printed
    assert "'99' is not one of the choices" in printed
    assert "d3 black" in printed
    assert "Gold opens a gold ramp." in printed
    a1, a2 = (ms.load_board().ramps[name].color for name in ("a1", "a2"))
    assert f"earth1, to a1 ({a1}) or a2 ({a2})" in printed
    game = ms.load_game("murmel-game.json")
    assert game.players == ("human", "greedy")
    assert game.state.winners
    assert [text for text in game.commentary if text not in printed] == []


@pytest.mark.slow
def test_a_game_that_is_left_and_resumed_goes_as_it_would_have():
    murmel("play --players 3 --bots random --seed 1 -o whole.json", typed=ALWAYS_THE_FIRST)
    left = murmel("play --players 3 --bots random --seed 1 -o parts.json", typed="1\n" * 9 + "q\n")
    assert "murmel play --resume parts.json" in left.stdout
    assert not ms.load_game("parts.json").state.winners
    murmel("play --resume parts.json", typed=ALWAYS_THE_FIRST)
    assert Path("parts.json").read_bytes() == Path("whole.json").read_bytes()


@pytest.mark.parametrize("is_ctrl_c", [False, True])
@pytest.mark.slow
def test_a_game_that_is_killed_has_every_action_saved(is_ctrl_c):
    if is_ctrl_c and sys.platform == "win32":
        pytest.skip("Ctrl-C cannot be sent to one process")
    command = [*MURMEL, "play", "--players", "2", "--seed", "7", "-o", "game.json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        process.stdin.write("1\n" * 20)
        process.stdin.flush()
        told = next(line.strip() for line in process.stdout if " stops in " in line)
        if is_ctrl_c:
            process.send_signal(signal.SIGINT)
        else:
            process.kill()
        assert ("--resume game.json" in process.stderr.read()) == is_ctrl_c
    assert told in ms.load_game("game.json").commentary


def test_bots_play_on_from_a_stored_save_in_mid_flight():
    shutil.copy(PLAYTHROUGHS / "in-flight.json", "game.json")
    before = ms.load_game("game.json")
    data = json.loads(murmel("play --resume game.json --bots greedy,random --json").stdout)
    after = ms.load_game("game.json")
    assert after.actions[: len(before.actions)] == before.actions
    assert data["scores"][data["winners"][0]] == max(data["scores"]) > 0


def test_a_person_exchanges_two_ramps():
    shutil.copy(CHOICE, "board.yaml")
    # Keep the die; exchange; back; exchange; left; right.
    murmel(
        "play board.yaml --players 2 --seed 1 --set rules.dice=[[exchange]]",
        typed="1\n1\n3\n1\n1\n1\n",
    )
    assert ms.load_game("murmel-game.json").state.ramp_colors == {"left": "red", "right": "yellow"}


@pytest.mark.slow
def test_names_stay_text_in_play(hostile_board):
    printed = murmel("play board.yaml --players 2 --seed 1", typed="1\n" * 30, COLUMNS="200").stdout
    assert f"{HOSTILE} blue" in printed


@pytest.mark.slow
def test_replay_writes_the_page_and_tells_the_result():
    save = PLAYTHROUGHS / "four-greedy.json"
    printed = murmel("replay", str(save)).stdout
    assert ms.load_game(save).commentary[-1].rstrip(".").lower() in printed
    assert "<title>Murmel7: A game of 4 players" in Path("four-greedy.html").read_text("utf-8")


@pytest.mark.slow
def test_balance_prints_tables_or_json_and_writes_a_report():
    line = "balance --bots greedy,random -n 6 --skill-games 0 --seed 1"
    printed = murmel(f"{line} -o report.html").stdout
    data = json.loads(murmel(f"{line} --json").stdout)
    assert data["games"] == sum(data["wins"]) == sum(data["wins_by_bot"].values()) == 6
    assert len(data["wins"]) == 2
    assert data["mean_turns"] > 1
    assert 0 <= data["stranded"] <= 6
    assert "Wins by colour" in printed
    assert [finding for finding in data["findings"] if finding not in printed] == []
    assert "Wins by colour" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("line", ["balance -n 2 --skill-games 0", "stops -n 2"])
@pytest.mark.slow
def test_a_closed_pipe_does_not_lose_the_file(line):
    command = [*MURMEL, *line.split(), "-o", "rows.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert len(Path("rows.csv").read_text("utf-8").splitlines()) == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play -o game.json", "game.json: already exists; go on with --resume"),
        ("play --bots plannner", "did you mean 'planner'"),
        ("play --resume game.json --seed 1", "leave out --seed"),
        ("replay game.json --turns 99", "the first turn"),
        ("balance -n 100000 -o x.gif", "cannot write the ending '.gif'"),
    ],
)
def test_bad_input_is_refused_and_the_save_is_kept(line, message):
    shutil.copy(save := PLAYTHROUGHS / "in-flight.json", "game.json")
    assert message in murmel(line, status=2).stderr
    assert [path.read_bytes() for path in Path().iterdir()] == [save.read_bytes()]
