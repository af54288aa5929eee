import csv
import json
import math
import threading
from functools import partial
from itertools import combinations
from random import Random
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rotar_helpers import SAVES, SWITCHES, board_with, position

import murmel_sim as ms
import rotar
from murmel_sim.common.tabletop.record import extended
from rotar import Move, Roll
from rotar.board.board import track_of
from rotar.game import record
from rotar.game.bots import BOTS
from rotar.render.plan import FIELD_RADIUS, plan_of
from rotar.study.game_tally import tally_of


@st.composite
def boards(draw):
    brown, blue = draw(st.integers(4, 14)), draw(st.integers(7, 16))
    c, to_d, pieces = (
        draw(st.integers(2, brown - 2)),
        draw(st.integers(5, blue - 1)),
        draw(st.integers(1, 3)),
    )
    return board_with(
        sectors=draw(st.integers(2, 8)),
        pieces=pieces,
        goal_fields=draw(st.integers(pieces, 8)),
        brown={"fields": brown, "c": c, "d": draw(st.integers(c + 1, brown - 1))},
        blue={
            "fields": blue,
            "d": to_d,
            "horseshoe": draw(st.sampled_from(sorted(set(range(1, blue)) - {3, to_d}))),
        },
        **{switch: draw(st.booleans()) for switch in SWITCHES},
    )


@settings(max_examples=25)
@given(boards())
@pytest.mark.slow
def test_on_any_layout_play_keeps_the_invariants_and_ends_and_no_fields_overlap(board):
    game = rotar.play(board, ["random", "planner"], seed=1)
    for state in game.states:
        shared = [field for own in state.pieces for field in own if field in board.fields]
        assert len(shared) == len(set(shared))
        for own in state.pieces:
            assert len(own) == board.pieces == own.count("A") + len(set(own) - {"A"})
    assert game.state.scores[game.state.winners[0]] == board.pieces
    points = plan_of(track_of(board), board.pieces).points
    assert min(abs(a - b) for a, b in combinations(points, 2)) > 2 * FIELD_RADIUS


@pytest.mark.parametrize(
    ("colors", "must_capture", "games", "their_games", "rolls", "turns", "wins"),
    [
        ("red,yellow", False, 600, 4000, 190, 139, [51.0, 49.0]),
        ("red,blue,yellow,green", False, 300, 4000, 572, 413, [24.6, 25.2, 25.8, 24.4]),
        ("red,blue", False, 600, 2000, 192, 141, [47.1, 52.9]),
        ("red,blue,yellow,green", True, 60, 1000, 2032, 1452, [24.9, 23.5, 25.1, 26.5]),
    ],
)
@pytest.mark.slow
def test_random_play_agrees_with_the_reference(
    colors, must_capture, games, their_games, rolls, turns, wins
):
    board, lengths, winners = board_with(must_capture=must_capture), [], []
    for seed in range(games):
        game = rotar.play(board, "random", colors=colors, first="red", seed=seed)
        lengths.append((sum(type(action) is Roll for action in game.actions), game.state.turn))
        winners += game.state.winners
    margin = 3 * math.sqrt(1 / games + 1 / their_games)
    for values, mean in zip(zip(*lengths, strict=True), (rolls, turns), strict=True):
        assert fmean(values) == pytest.approx(mean, abs=margin * stdev(values) + 0.5)
    for seat, share in enumerate(percent / 100 for percent in wins):
        assert winners.count(seat) / games == pytest.approx(
            share, abs=margin * math.sqrt(share * (1 - share))
        )


def choice(bot, face, red, yellow=""):
    return BOTS[bot](position(red, yellow).apply(Roll(face)), Random(1))


def test_greedy_captures_then_goes_home_then_leaves_a_circle():
    assert choice("greedy", 2, "0m1 3m3 1b4", "0m3") == Move("0m1", "0m3")
    assert choice("greedy", 2, "0m1 3m3 1b4") == Move("3m3", "F1")
    assert choice("greedy", 2, "2m1 1b4") == Move("1b4", "1D")


def test_the_planner_takes_the_clover_except_in_the_last_circle():
    assert choice("planner", 3, "0C F2 F3 F4") == Move("0C", "1G")
    assert choice("planner", 3, "3C F2 F3 F4") == Move("3C", "3i3")


def test_the_planner_saves_the_piece_that_is_in_danger():
    pieces = "3m2 1G F3 F4"
    assert choice("planner", 3, pieces) == Move("1G", "1D")
    assert choice("planner", 3, pieces, "3D 3i3 3i2") == Move("3m2", "F1")


def test_the_planner_beats_random():
    result = rotar.balance(board_with(), 1, skill_games=60, seed=1, jobs=1)
    assert result.skill.low > 0.7


def test_a_bot_that_uses_random_numbers_does_not_change_the_dice():
    def eager(state, rng):
        return state.legal_actions()[0]

    def curious(state, rng):
        rng.random()
        return Move(*eager(state, rng))

    plain, other = (rotar.play(board_with(), bot, seed=5) for bot in (eager, curious))
    assert plain.actions == other.actions


def scripted(*actions):
    game = record.begun_by(
        "red", rotar.Game._begun(board_with(pieces=1), 0, ("human", "human"), [])
    )
    for action in actions:
        game = extended(game, [(action, game.state.apply(action))])
    return game


SHORT_GAME = (
    *(Roll(5), Move("A", "1G"), Roll(6), Move("1G", "2R"), Roll(3), Move("2R", "2C")),
    *(Roll(2), Move("A", "2C")),  # Yellow captures.
    *(Roll(1), Move("A", "0B")),
    *(Roll(3), Move("2C", "3G"), Roll(6), Move("3G", "0R"), Roll(6), Move("0R", "1G")),
    *(Roll(3), Move("1G", "1D"), Roll(1), Move("0B", "0C"), Roll(4), Move("1D", "2E")),
    *(Roll(1), Move("0C", "0i1"), Roll(6), Roll(1), Move("0i1", "0i2"), Roll(2), Move("2E", "F2")),
)


def test_the_commentary_of_a_scripted_game():
    told = scripted(*SHORT_GAME).commentary
    assert told[:3] == [
        "Red begins.",
        "Red rolls 5.",
        "Red moves from A to the clover 0G, jumps to 1G and rolls again.",
    ]
    assert "Yellow moves from A to 2C and sends red back to A." in told
    assert "Yellow rolls 6 and cannot move." in told
    assert told[-1] == "Yellow wins with 1 piece home."


def test_the_figures_of_a_scripted_game():
    game = scripted(*SHORT_GAME)
    tally, fields = tally_of(game), game.board.fields
    assert (tally.rolls, tally.turns, tally.idle_turns, tally.choices) == (15, 10, 1, 1)
    assert (tally.lucky_rings, tally.rolls_in_circles, tally.winners) == (5, 5, (1,))
    assert [fields[k] for k, count in enumerate(tally.captures_at) if count] == ["2C"]
    assert (tally.stops_at[fields.index("1G")], sum(tally.stops_at)) == (2, 13)


def test_a_game_that_will_not_end_is_broken_off(monkeypatch):
    monkeypatch.setattr(record, "MOST_STEPS", 50)
    assert not rotar.play(board_with(), seed=1).state.winners
    result = rotar.balance(board_with(), 3, skill_games=0, seed=1)
    assert result.timed_out == ms.Share(3, 3)
    assert any("broken off" in finding for finding in result.findings)


def test_balance_moves_bots_and_colours_evenly_on_any_number_of_cores(tmp_path):
    def last(state, rng):
        return state.legal_actions()[-1]

    tables = []
    for jobs in (1, 2):
        result = rotar.balance(
            board_with(), 48, bots=[last, "random"], skill_games=0, seed=4, jobs=jobs
        )
        rotar.save(result, tmp_path / "games.csv")
        tables.append(
            list(csv.DictReader((tmp_path / "games.csv").read_text("utf-8").splitlines()))
        )
    assert tables[0] == tables[1]
    assert len({(row["bots"], row["colors"]) for row in tables[0][:4]}) == 4
    captures = sum(mean.value for mean in result.captures.values())
    assert captures == pytest.approx(fmean(int(row["captures"]) for row in tables[0]))

    row = tables[0][7]
    bots, colors = (
        [last if n == "last" else n for n in row["bots"].split(",")],
        row["colors"].split(","),
    )
    game = rotar.play(board_with(), bots, colors=colors, first=colors[0], seed=int(row["seed"]))
    assert game.state.turn == int(row["turns"])


def test_bots_sit_in_every_order():
    bots = [partial(BOTS["random"]) for _ in range(4)]
    result = rotar.balance(board_with(pieces=1), 96, bots=bots, skill_games=0, seed=1, jobs=1)
    assert len({(tally.players, tally.colors) for tally in result._tallies}) == 24 * 4


def test_a_bot_that_fails_is_named_or_explained():
    with pytest.raises(rotar.InputError, match=r"bot playing yellow could have chosen Move\(start"):
        rotar.play(board_with(), ["random", lambda state, rng: None], seed=1)
    lock = threading.Lock()
    with pytest.raises(rotar.InputError, match="use jobs=1"):
        rotar.balance(board_with(), 50, bots=lambda state, rng: lock and state.moves[0], jobs=2)


@pytest.mark.parametrize("path", sorted(SAVES.glob("*.json")), ids=lambda path: path.stem)
def test_a_stored_playthrough_opens_whole(path, tmp_path):
    game, written = rotar.load_game(path), json.loads(path.read_text("utf-8"))
    assert len(game.actions) == len(written["actions"])
    assert (list(game.state.scores), game.state.turn) == (written["scores"], written["turns"])
    rotar.save(game, tmp_path / "again.json")
    assert rotar.load_game(tmp_path / "again.json").states == game.states


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"end":"2B"',
            '"end":"2C"',
            r"actions.3: the save is damaged: turn 1: .* not among the legal",
        ),
        ('"face":1', '"face":"one"', r"actions.2.face: the save is damaged"),
        ('"start":"A"', '"start":7', r"actions.3.start: the save is damaged"),
        ('"seat":1', '"seat":4', r"actions.1: the save is damaged: .* lots are to be drawn"),
        ('"clover": 3', '"clover": 2', r"board.blue.clover: the save is damaged: the clover must"),
        ('"format": 1', '"format": 2', r"format 2 is newer"),
        ('"game": "rotar"', '"game": "murmel7"', r"open it with `murmel`"),
    ],
)
def test_a_damaged_save_is_refused_with_the_place(old, new, message, tmp_path):
    text = (SAVES / "unfinished.json").read_text("utf-8")
    (path := tmp_path / "game.json").write_text(text.replace(old, new, 1), "utf-8")
    with pytest.raises(rotar.InputError, match=message):
        rotar.load_game(path)
