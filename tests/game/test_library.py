"""The library of flights: what it gives was really flown, and fits the position."""

from collections import Counter
from itertools import islice, repeat
from random import Random
from types import SimpleNamespace

import pytest
from helpers import CHOICE, FLICKED

import murmel_sim as ms
from murmel_sim.game import library
from murmel_sim.game.actions import Landing
from murmel_sim.game.bots import BOTS
from murmel_sim.game.chance import flown_landing
from murmel_sim.game.like_boards import first_like
from murmel_sim.game.record import trusted_steps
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


@pytest.mark.parametrize(("board", "games"), [(FLICKED, 6), ("murmel7", 2)])
def test_the_rules_accept_every_drawn_landing(board, games):
    board = ms.load_board(board)
    landings = drawn_landings(board, range(games), library.FlightLibrary(board, 4))
    for state, landing in landings:
        lying = [m for m in state.apply(landing).marbles if m.state in AT_REST]
        seats = sorted(m.place for m in lying if m.state == "seated")
        assert seats == sorted({m.place for m in lying})
    assert any(isinstance(e, ms.Pushed) for _, landing in landings for e in landing.events)


def test_a_drawn_flight_mostly_ends_as_the_same_throw_does_among_all_marbles(flicked):
    """The dice always draw throw 0, for which no other throw stands in."""
    flights, alike = library.FlightLibrary(flicked, 1), []
    for state, _ in drawn_landings(flicked, range(8), flights):
        if isinstance(start := state.flying, ms.Launch):
            drawn = flights.landing(state, SimpleNamespace(random=lambda: 0.0))
            real = flown_landing(state, library._hand(start.lane, 0))
            ends = [{(m.marble, m.place) for m in each.marbles} for each in (drawn, real)]
            alike.append(ends[0] == ends[1])
    assert sum(alike) > 0.85 * len(alike) > 20


def test_a_stand_in_takes_the_same_route_as_its_throw(flicked):
    flights = library.FlightLibrary(flicked, 32)

    def route(throw):
        return flights._flight("earth1", throw, ()).ramps

    stand_ins = [flights._stand_in("earth1", throw) for throw in range(100)]
    assert list(map(route, stand_ins)) == list(map(route, range(100)))
    assert max(Counter(map(route, set(stand_ins))).values()) == 2


def test_a_flight_is_flown_once_whatever_came_before(flicked, monkeypatch):
    fresh, used = (library.FlightLibrary(flicked, 4) for _ in range(2))
    list(islice(drawn_steps(flicked, 2, used), 80))
    game = [action for _, action in drawn_steps(flicked, 1, fresh)]
    assert [action for _, action in drawn_steps(flicked, 1, used)] == game
    monkeypatch.setattr(library, "motions_from", None)
    assert [action for _, action in drawn_steps(flicked, 1, used)] == game


@pytest.mark.parametrize(
    ("values", "is_like"),
    [
        ({"ramps.b1.color": "black", "rules.points_to_win": 3}, True),
        ({"wall.bounce": 0.51}, False),
        ({"ramps.b1.depth": 2}, False),
    ],
)
def test_only_what_no_marble_feels_may_differ(flicked, values, is_like):
    assert (first_like(flicked.with_values(values)) is first_like(flicked)) == is_like


def test_like_boards_stay_so_after_many_other_boards(starter):
    first_like(starter)
    for tilt in range(10, 16):
        first_like(starter.with_values({"tilt": tilt}))
    assert first_like(starter.with_values({"name": "Another"})) is first_like(starter)


def test_drawn_games_are_as_long_as_real_ones():
    board = ms.load_board(CHOICE).with_values({"rules.points_to_win": 3})
    drawn = drawn_balance(board, 100, throws=30, seed=1, jobs=1).means
    real = ms.balance(board, 100, skill_games=0, seed=2).means
    for name in ("turns", "pushes"):
        assert drawn[name].low <= real[name].high
        assert real[name].low <= drawn[name].high


def test_a_user_s_bot_is_refused(flicked):
    with pytest.raises(ms.InputError, match="only the bundled bots"):
        drawn_balance(flicked, 1, bots=lambda state, rng: state.legal_actions()[0])
