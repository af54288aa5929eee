"""What the studio lets in, flies and writes."""

import json
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from helpers import MURMEL

import murmel_sim as ms
from murmel_sim.cli.studio import Opening, open_workspace, run_studio
from murmel_sim.studio.sampling import FlightSetup


def save(studio, text, version=None, **more):
    version = version or studio.post("api/open").json()["saved"]["version"]
    return studio.post("api/save", json={"text": text, "version": version, **more})


def test_only_its_own_page_is_answered(start, board_path):
    studio, text = start(), board_path.read_text()
    url, form = studio.base_url, {"text": "", "version": "", "overwrite": True}
    for path in ("/api/save", "/wrong/api/save", f"{url.path[:-2]}/api/save", "/é/api/save"):
        assert studio.post(url.join(path), json=form).status_code == 403
    for header in ({"Host": f"other.test:{url.port}"}, {"Origin": "http://127.0.0.1:1"}):
        assert studio.post("api/save", json=form, headers=header).status_code == 403
    assert studio.post("api/save", json=form | {"path": "other.yaml"}).status_code == 400
    assert studio.get("web/..%2Fserver.py").status_code == 404
    assert [path.name for path in Path().iterdir()] == ["board.yaml"]
    assert board_path.read_text() == text
    assert studio.get("", headers={"Origin": f"http://127.0.0.1:{url.port}"}).status_code == 200


def test_shares_come_in_rounds_and_are_those_of_sample_stops(start, board_path):
    setup = {"start": "top", "resting": ["left"], "journey": True}
    form = {"text": board_path.read_text(), "flights": 150, "setup": setup}
    first, *_, last = map(json.loads, start().post("api/shares", json=form).iter_lines())
    stops = ms.sample_stops(ms.load_board(board_path), 150, seed=7, **setup)
    assert first["flights"] < last["flights"] == 150
    assert {p["name"]: p["count"] for p in last["places"]} == {
        name: share.count for name, share in stops.shares.items()
    }


def test_a_run_ends_when_the_page_hangs_up(start, board_path):
    studio, text = start(), board_path.read_text()
    with studio.stream("POST", "api/shares", json={"text": text, "flights": 100_000}) as run:
        next(run.iter_lines())
    sample, flown = studio.workspace.sample(text, FlightSetup()), None
    while flown != (flown := sample.flown):
        time.sleep(0.5)
    assert 0 < flown < 10_000


def test_saving_keeps_the_encoding_and_asks_before_replacing_another_edit(start, board_path):
    text = board_path.read_text().replace("Fork", "Café").replace("\n", "\r\n")
    board_path.write_bytes(text.encode("cp1252"))
    studio = start()
    opened = studio.post("api/open").json()["saved"]
    edit = {"text": opened["text"], "values": {"tilt": 4}}
    saved = save(studio, studio.post("api/draft", json=edit).json()["text"]).json()
    assert board_path.read_bytes() == text.replace("tilt: 3", "tilt: 4").encode("cp1252")

    board_path.write_text("theirs")
    assert save(studio, "mine", saved["version"]).status_code == 409
    assert board_path.read_text() == "theirs"
    save(studio, "mine", saved["version"], overwrite=True)
    assert board_path.read_text() == "mine"


def test_set_values_never_hide_a_change_on_disk(start, board_path):
    studio = start(settings=["tilt=4"])
    board_path.write_text("theirs")
    assert save(studio, studio.post("api/open").json()["firstEdit"]).status_code == 409


def test_a_start_is_reserved_and_freed_again(start, board_path):
    studio, text = start(), board_path.read_text()
    for color in ("blue", None):
        edit = {"text": text, "values": {"earth.top.color": color}}
        text = studio.post("api/draft", json=edit).json()["text"]
        assert studio.workspace.draft(text).checked().earth["top"].color == color
    assert text == board_path.read_text()


def test_a_bundled_track_is_saved_to_a_new_file(start):
    Path("single-ramp.yaml").write_text("older")
    studio = start("single-ramp")
    assert "Save writes single-ramp-2.yaml" in next(studio.workspace.notices())
    save(studio, "mine")
    assert [Path(f"single-ramp{n}.yaml").read_text() for n in ("", "-2")] == ["older", "mine"]


def test_an_output_that_exists_is_asked_about(start):
    Path("out.yaml").write_text("older")
    assert save(start(output=Path("out.yaml")), "mine").json() == {
        "detail": "out.yaml already exists."
    }


@pytest.mark.parametrize(
    ("old", "new", "message", "can_be_dragged"),
    [
        ("tilt: 3", "tilt: [", "bracket", False),
        ("tilt: 3", "tilt: steep", "expected a number", False),
        ("[top, left", "[top, lefty", "unknown place", True),
        ("[30, 80]", "[30, 80000]", "limit of 5 m", True),
    ],
)
def test_a_board_with_errors_opens(start, board_path, old, new, message, can_be_dragged):
    board_path.write_text(text := board_path.read_text().replace(old, new))
    studio = start()
    assert message in studio.post("api/draft", json={"text": text}).json()["errors"][0]["message"]
    moved = studio.post("api/draft", json={"text": text, "values": {"earth.top.at.x": 1}})
    assert moved.status_code == (200 if can_be_dragged else 400)
    assert "has errors" in studio.post("api/shares", json={"text": text, "flights": 1}).text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"board": "rotar"}, "this is a Rotar board"),
        ({"output": Path("out.png")}, "use .yaml, .yml"),
        ({"output": Path(ms.__file__).parents[1] / "tracks/galton.yaml"}, "never written"),
        ({"murmel_save": Path("a.json"), "rotar_save": Path("a.json")}, "a file of their own"),
        ({"murmel_save": Path("notes.json")}, "not a saved game"),
        ({"jobs": 0}, "jobs must be"),
    ],
)
def test_bad_options_are_refused_at_the_start(empty_folder, options, message):
    Path("notes.json").write_text("{}")
    with pytest.raises(ms.InputError, match=message):
        open_workspace(Opening(**options))


def test_a_port_that_is_taken_and_a_missing_extra_are_explained(empty_folder, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ms.InputError, match="use"):
        run_studio(Opening(), taken.getsockname()[1], no_browser=True)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(ms.InputError, match=r"pip install '\.\[studio\]'$"):
        run_studio(Opening(), 0, no_browser=True)


@pytest.mark.slow
def test_the_command_prints_its_address_and_ends_on_ctrl_c(board_path):
    command = [*MURMEL, "studio", "board.yaml", "--no-browser", "--set", "tilt=4"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            address = run.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            opened = httpx.post(f"{address}api/open", trust_env=False).json()
        finally:
            run.send_signal(signal.SIGINT)
        # The painter shares these pipes, so they close only when it has ended too.
        rest, errors = run.communicate(timeout=60)
    assert opened["firstEdit"] == board_path.read_text().replace("tilt: 3", "tilt: 4")
    assert (run.returncode, rest) == (130, "")
    assert "Save writes board.yaml" in errors
    assert "Traceback" not in errors


def test_shares_are_compared_with_the_saved_boards_as_against_does(start, board_path):
    saved = board_path.read_text()
    form = {"text": f"{saved}\nside_tilt: 2\n", "saved": saved, "flights": 300}
    *_, last = map(json.loads, start().post("api/shares", json=form).iter_lines())
    board = ms.load_board(board_path)
    now, before = (
        ms.sample_stops(board.with_values({"side_tilt": k}), 300, seed=7) for k in (2, 0)
    )
    changes = now.against(before).changes
    trends = {place["name"]: place["trend"] for place in last["places"] if place["trend"]}
    assert trends["left"] == "down"
    assert set(trends) == {name for name, gap in changes.items() if gap.beyond_chance}


def test_shares_in_games_are_those_of_balance_and_their_flights_can_be_watched(start, board_path):
    studio, form = start(), {"text": board_path.read_text(), "games": "launches"}
    *_, last = map(json.loads, studio.post("api/shares", json=form | {"flights": 9}).iter_lines())
    stops = ms.balance(ms.load_board(board_path), 9, skill_games=0, seed=7).stops.launches
    assert [p["count"] for p in last["places"]] == [s.count for s in stops.shares.values()]
    for number in (0, 5):
        shown = studio.post("api/flight", json=form | {"place": "left", "number": number}).json()
        assert any("left" in event["text"] for event in shown["scene"]["events"])
