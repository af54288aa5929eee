import json
from pathlib import Path

import pytest
from helpers import HOSTILE, PLAYTHROUGHS, murmel

import murmel_sim as ms
from murmel_sim.game import chance

STORED = sorted(PLAYTHROUGHS.glob("*.json"))


@pytest.fixture(scope="module")
def game(flicked):
    board = flicked.with_values({"stretch.y": 1.05, "rules.points_to_win": 4})
    return ms.play(board, ["greedy", "random", "greedy"], colors=["green"], seed=2)


@pytest.fixture
def save(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ms.save(game, "game.json")
    return Path("game.json")


def test_a_save_opens_whole_and_without_the_physics(game, save, monkeypatch):
    monkeypatch.delattr(chance, "fly_from")
    loaded = ms.load_game(save)
    assert (loaded.seed, loaded.players) == (2, ("greedy", "random", "greedy"))
    assert (loaded.actions, loaded.states) == (game.actions, game.states)
    assert loaded.board._data() == game.board._data()
    assert loaded.board.ramps["a1"].at.y == pytest.approx(85 * 1.05)


def test_there_are_stored_playthroughs_of_every_kind_of_action():
    kinds = {type(action) for path in STORED for action in ms.load_game(path).actions}
    assert kinds == {ms.Roll, ms.Keep, ms.Launch, ms.Open, ms.Exchange, ms.EndTurn, ms.Landing}


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_playthrough_replays(path):
    """These files never change: they stand for the saves that users have."""
    stored, game = json.loads(path.read_text(encoding="utf-8")), ms.load_game(path)
    assert len(game.actions) == len(stored["actions"])
    end = game.state
    assert [end.turn, [*end.scores], [*end.winners]] == [
        stored[key] for key in ("turns", "scores", "winners")
    ]


def test_a_save_from_before_plungers_had_play_goes_on_without_any(tmp_path):
    released = Path(__file__).parents[1] / "release" / "0.1.0-62febc0" / "murmel-unfinished.json"
    data = json.loads(released.read_text(encoding="utf-8"))
    data["board"]["defaults"] |= {"release": "lift", "ramp_depth": 5}
    (save := tmp_path / "game.json").write_text(json.dumps(data))
    before = len(ms.load_game(save).actions)
    murmel("play --bots greedy,greedy --resume", save)
    landings = [a for a in ms.load_game(save).actions[before:] if isinstance(a, ms.Landing)]
    lifts = [landing.events[0] for landing in landings if landing.events[0].speed == 0]
    assert {lift.lean for lift in lifts} == {(0, 0)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_save_that_an_editor_has_rewritten_opens(game, save, encoding):
    text = json.dumps(json.loads(save.read_text()), indent=2, sort_keys=True)
    save.write_text(text, encoding=encoding, newline="\r\n")
    assert ms.load_game(save).states == game.states


def test_names_survive_a_save(hostile_board):
    ms.save(game := ms.play(hostile_board, seed=1), "game.json")
    loaded = ms.load_game("game.json")
    assert (loaded.board.name, loaded.commentary) == (HOSTILE, game.commentary)


def first(data, kind):
    return next(action for action in data["actions"] if action["type"] == kind)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d.update(format=2), "format 2 is newer than this program's 1; upgrade"),
        (lambda d: d.update(game="rotar"), "a saved game of 'rotar', not of 'murmel7'"),
        (lambda d: d.pop("board"), "board: the save is damaged: this is missing"),
        (lambda d: d.update(seed="x"), "seed: the save is damaged: this should be a valid integer"),
        (lambda d: d["board"].update(tilt=-1), "board.tilt: the save is damaged"),
        (lambda d: d["colors"].pop(), "colors: .* one for each player"),
        (lambda d: d.update(scores=[9, 9, 9]), r"scores: .* it says \[9, 9, 9\], but the actions"),
        (lambda d: d["actions"].pop(), "the actions give"),
        (lambda d: d["actions"].pop(0), "actions.1: .* the dice are to be rolled"),
        (lambda d: d["actions"].insert(0, None), "actions.1: .* an object with a 'type'"),
        (lambda d: first(d, "Roll").update(type="Rol"), "did you mean 'Roll'"),
        (lambda d: first(d, "Roll").update(faces=["joker"] * 3), "the dice cannot show"),
        (lambda d: first(d, "Launch").pop("lane"), r"actions.\d+.lane: .* missing"),
        (lambda d: first(d, "Launch").update(lane="mars"), "not among the legal actions"),
        (lambda d: first(d, "Landing").update(marbles=[]), "does not say where marble"),
        (lambda d: first(d, "Landing").update(duration=1e9), "cannot last"),
        (lambda d: first(d, "Landing")["marbles"][0].update(place="z9"), "cannot be .* at 'z9'"),
        (lambda d: first(d, "Landing")["marbles"][0].update(x=1e6), "lies off the board"),
        (lambda d: first(d, "Landing")["marbles"][0].update(x=float("nan")), "not a finite"),
        (lambda d: first(d, "Landing")["events"][0].update(marble=99), "99 is not on the board"),
        (lambda d: first(d, "Landing")["paths"][0]["points"].reverse(), "not in order of time"),
    ],
)
def test_a_damaged_save_names_the_place_and_the_cause(save, damage, message):
    damage(data := json.loads(save.read_text()))
    save.write_text(json.dumps(data))
    with pytest.raises(ms.InputError, match=f"^game.json: .*{message}"):
        ms.load_game(save)


def test_a_save_that_is_cut_off_anywhere_says_so(save):
    whole = save.read_bytes().rstrip()
    for length in [*range(1, 400, 3), *range(400, len(whole), 997), len(whole) - 1]:
        save.write_bytes(whole[:length])
        with pytest.raises(ms.InputError, match=r"^game.json:\d+:\d+: .* it ends too soon"):
            ms.load_game(save)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "the file is empty"), ("tilt: 3", "a saved game is JSON"), ("{}", "not a saved game")],
)
def test_another_file_is_not_taken_for_a_save(save, content, message):
    save.write_text(content)
    with pytest.raises(ms.InputError, match=message):
        ms.load_game(save)
