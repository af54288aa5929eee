"""The library of flights: what it gives was really flown, and fits the position."""

import math
from itertools import islice, repeat
from random import Random

import pytest
from helpers import CHOICE

import murmel_sim as ms
from murmel_sim.game import library
from murmel_sim.game.actions import Landing
from murmel_sim.game.bots import BOTS
from murmel_sim.game.chance import flown_landing
from murmel_sim.game.record import trusted_steps
from murmel_sim.game.twins import twin_of
from murmel_sim.study.drawn_games import drawn_balance

AT_REST = ("seated", "waiting")


def drawn_steps(board, seed, flights):
    """Each state of a drawn game, with the action that follows it."""
    state = ms.new_game(board)
    bots = [BOTS["greedy"]] * len(state.colors)
    for action, after in trusted_steps(state, bots, flights.landing, repeat(Random(seed))):
        yield state, action
        state = after


def drawn_landings(board, seeds, flights):
    steps = (step for seed in seeds for step in drawn_steps(board, seed, flights))
    return [(state, action) for state, action in steps if isinstance(action, Landing)]


def test_the_rules_accept_every_drawn_landing(murmel7):
    landings = drawn_landings(murmel7, range(6), library.FlightLibrary(murmel7, 4))
    for state, landing in landings:
        lying = [(m.x, m.y) for m in state.apply(landing).marbles if m.state in AT_REST]
        assert all(math.dist(a, b) > 13 for k, a in enumerate(lying) for b in lying[:k])
    assert any(isinstance(e, ms.Pushed) for _, landing in landings for e in landing.events)


def test_a_drawn_flight_mostly_ends_as_the_same_throw_does_among_all_marbles(murmel7):
    """With one throw from a ramp and three from Earth, the throw is known from the draw."""
    flights, alike = library.FlightLibrary(murmel7, 1), []
    for state, _ in drawn_landings(murmel7, range(8), flights):
        if isinstance(start := state.flying, ms.Launch):
            drawn = flights.landing(state, Random(1))
            real = flown_landing(state, library._hand(start.lane, int(3 * Random(1).random())))
            ends = [{(m.marble, m.place) for m in each.marbles} for each in (drawn, real)]
            alike.append(ends[0] == ends[1])
    assert sum(alike) > 0.85 * len(alike) > 20


def test_a_flight_is_flown_once_whatever_came_before(murmel7, monkeypatch):
    fresh, used = (library.FlightLibrary(murmel7, 4) for _ in range(2))
    list(islice(drawn_steps(murmel7, 2, used), 80))
    game = [action for _, action in drawn_steps(murmel7, 1, fresh)]
    assert [action for _, action in drawn_steps(murmel7, 1, used)] == game
    monkeypatch.setattr(library, "motions_from", None)
    assert [action for _, action in drawn_steps(murmel7, 1, used)] == game


@pytest.mark.parametrize(
    ("values", "is_twin"),
    [
        ({"ramps.b1.color": "black", "rules.points_to_win": 3}, True),
        ({"wall.bounce": 0.51}, False),
        ({"ramps.b1.depth": 2}, False),
    ],
)
def test_only_what_no_marble_feels_may_differ(murmel7, values, is_twin):
    assert (twin_of(murmel7.with_values(values)) is twin_of(murmel7)) == is_twin


def test_drawn_games_are_as_long_as_real_ones():
    board = ms.load_board(CHOICE).with_values({"rules.points_to_win": 3})
    drawn = drawn_balance(board, 100, throws=30, seed=1, jobs=1).means
    real = ms.balance(board, 100, skill_games=0, seed=2).means
    for name in ("turns", "pushes"):
        assert drawn[name].low <= real[name].high
        assert real[name].low <= drawn[name].high


def test_a_user_s_bot_is_refused(murmel7):
    with pytest.raises(ms.InputError, match="only the bundled bots"):
        drawn_balance(murmel7, 1, bots=lambda state, rng: state.legal_actions()[0])
