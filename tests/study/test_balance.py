import csv
from dataclasses import replace

import pytest
from helpers import CHOICE
from scripted import Script

import murmel_sim as ms
from murmel_sim.study import balance as balance_module
from murmel_sim.study.game_tally import tally_of


def idle(state, rng):
    return state.legal_actions()[-1]


def finding(result, words):
    (found,) = (text for text in result.findings if words in text)
    return found


@pytest.fixture(scope="module")
def board():
    return ms.load_board(CHOICE).with_values({"rules.points_to_win": 3, "rules.idle_rounds": 15})


def test_the_figures_of_a_scripted_game():
    script = Script(points_to_win=5).keep("red", "black")
    script.launch("red", "a1", duration=6).open("red 1", None, "c2").open("red 1", None, "b3")
    script.open("red 1", "black", "m3").end_turn()  # red leads
    script.keep("blue", "exchange").launch("blue", "m2").do(ms.Exchange(("d2", "d3"))).end_turn()
    script.end_turn()  # Red can do nothing.
    script.keep("blue").launch("blue", "a3").end_turn()
    script.keep("exchange").end_turn()  # Red could only exchange.
    push = (ms.Pushed(0, 8, "a3", 13),)
    script.keep("blue").launch("blue", "stalled", ("blue 2", "m1"), special=True, events=push)
    tally = tally_of(script.game)
    assert (tally.turns, tally.idle_turns, tally.turns_without_start) == (6, 1, 2)
    assert (tally.flights, tally.chains) == (7, [3, 1, 1, 1, 1])
    assert (tally.pushes, tally.black_hole_visits, tally.exchanges) == (1, 1, 1)
    assert (tally.lead_changes, tally.lost_marbles, tally.winners) == (1, 1, (1,))
    assert (tally.stranded, tally.timed_out) == (False, False)
    assert tally.minutes * 60 == pytest.approx(6 * 10 + 7 * 4 + 20 + 6)


@pytest.mark.parametrize(("place", "stranded"), [("a1", True), ("a2", False)])
def test_a_player_whose_last_marble_is_trapped_is_stranded(place, stranded):
    script = Script(values={"planets.Mars.color": "green"}, marbles=1, special_marbles=0)
    assert tally_of(script.given(("red", place)).keep().game).stranded is stranded


def test_an_unfair_colour_is_told_apart_from_the_seat(board):
    """Only blue has the lane that scores."""
    unfair = board.with_values({"earth.rich.color": "blue", "earth.poor.color": "red"})
    result = ms.balance(unfair, 20, skill_games=0, seed=1)
    assert result.wins_by_color == {"red": ms.Share(0, 20), "blue": ms.Share(20, 20)}
    assert result.wins_by_seat == [ms.Share(10, 20)] * 2
    assert result.findings[0].startswith("The colour matters: red is behind with 0%")
    assert "lanes are reserved: poor for red and rich for blue" in result.findings[0]
    assert finding(result, "No seat has an edge that these games can show: each wins 50.0%,")


def test_a_better_bot_is_told_apart_from_seat_and_colour(board):
    both_score = board.with_values({"milky_way.*.points": 3})
    result = ms.balance(both_score, 16, bots=[idle, "greedy"], skill_games=0, seed=1)
    assert result.wins_by_bot == {"idle": ms.Share(0, 16), "greedy": ms.Share(16, 16)}
    assert result.wins_by_seat == [ms.Share(8, 16)] * 2
    assert set(result.wins_by_color.values()) == {ms.Share(4, 8)}
    assert any(text.startswith("The strongest bot is greedy") for text in result.findings)


@pytest.mark.parametrize(
    ("wins", "words"),
    [
        ((50, 46, 4), "These games cannot tell a and b apart, but a beats c."),
        ((70, 26, 4), "The strongest bot is a"),
        ((36, 33, 31), "These games cannot tell the bots apart."),
    ],
)
def test_a_bot_is_the_strongest_only_if_it_beats_the_runner_up(board, wins, words):
    result, bots = ms.balance(board, 1, players=3, skill_games=0, seed=1), ("a", "b", "c")
    tallies = [
        replace(result._tallies[0], players=bots, winners=(seat,))
        for seat, count in enumerate(wins)
        for _ in range(count)
    ]
    assert finding(replace(result, bots=bots, _tallies=tallies), words).startswith(words)


def test_even_a_short_run_moves_the_colours_through_the_seats(board):
    result = ms.balance(board, 4, skill_games=0, seed=1)
    assert len({tally.colors[0] for tally in result._tallies}) == 4


def test_the_length_is_judged_by_the_games_that_are_won(board):
    result = ms.balance(board, 1, skill_games=0, seed=1)
    won = replace(result._tallies[0], timed_out=False, turns=40, minutes=10.0)
    result = replace(result, _tallies=[won, replace(won, timed_out=True, turns=240, minutes=50.0)])
    assert "10 minutes: shorter than" in finding(result, "won on points takes 40 turns")


def test_games_that_die_out_split_their_wins(board):
    result = ms.balance(board, 3, bots=idle, players=3, skill_games=0, seed=1)
    assert (result.timed_out.count, result.means["turns"].value) == (3, 45)
    assert result.wins_by_seat == [ms.Share(1, 3)] * 3
    assert any("die out, and end after 15 rounds" in text for text in result.findings)


def test_the_chance_of_a_first_turn_with_nothing_to_do(board):
    """No die shows the colour, the joker or the exchange: (5/6)² · 3/6."""
    result = ms.balance(board, 100, bots=idle, skill_games=0, seed=1)
    for key, chance in (("idle_share", 25 / 36 * 3 / 6), ("no_start_share", 25 / 36 * 4 / 6)):
        assert result.means[key].value == pytest.approx(chance, abs=0.025)


def test_skill_is_the_planner_against_random(board):
    result = ms.balance(board, 1, skill_games=40, seed=1)
    assert result.skill.total == 40
    assert result.skill.low > 0.5
    assert result.findings[-1].startswith("Skill matters")


def test_any_number_of_cores_gives_the_same_and_a_row_repeats_its_game(board, tmp_path):
    tables = []
    for jobs in (1, 3):
        result = ms.balance(board, 10, bots=["planner", "random"], seed=4, jobs=jobs)
        ms.save(result, tmp_path / "games.csv")
        tables.append((tmp_path / "games.csv").read_text(encoding="utf-8"))
    assert tables[0] == tables[1]
    row = list(csv.DictReader(tables[0].splitlines()))[7]
    bots, colors = row["bots"].split(","), row["colors"].split(",")
    end = ms.play(board, bots, colors=colors, seed=int(row["seed"])).state
    assert (str(end.turn), " ".join(map(str, end.scores))) == (row["turns"], row["scores"])


@pytest.mark.slow
def test_processes_play_the_games_that_play_plays(board, monkeypatch):
    monkeypatch.setattr(balance_module, "_GAMES_WORTH_PROCESSES", 1)
    for tally in ms.balance(board, 12, skill_games=0, seed=3, jobs=2)._tallies[::5]:
        game = ms.play(board, "greedy", seed=tally.seed, colors=tally.colors)
        assert tally_of(game) == tally
