"""The figures of one game."""

from array import array
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.common.tabletop.contest import BaseTally
from murmel_sim.common.tabletop.record import steps_of
from murmel_sim.game import choices
from murmel_sim.game.actions import Exchange, Keep, Landing, Open
from murmel_sim.game.flight_log import LoggedFlight, logged
from murmel_sim.game.record import Game
from murmel_sim.game.state import GameState
from murmel_sim.physics.jit.kernel import dtype_of
from murmel_sim.physics.model.state import NONE, STATE_NAMES, Ending
from murmel_sim.physics.record.events import CarriedOver

# Estimates of the time that people take, beside the flights themselves. None was measured.
SECONDS_PER_TURN = 10
SECONDS_PER_START = 4
SECONDS_PER_EXCHANGE = 20

ENDING = dtype_of(Ending)


@dataclass(slots=True)
class Tally(BaseTally):
    """It is packed tightly, as there may be very many. Places go by their `place_numbers`."""

    turns_without_start: int = 0
    flights: int = 0
    pushes: int = 0
    black_hole_visits: int = 0
    exchanges: int = 0
    taps: int = 0
    lost_marbles: int = 0  # M14
    chains: list[int] = field(default_factory=list)
    ends: bytes = b""  # an `Ending` for each flight
    rests: "array[int]" = field(default_factory=lambda: array("I"))  # of any marble, anew
    occupied: "array[int]" = field(default_factory=lambda: array("I"))  # in so many flights
    crossed: int = 0  # a bit for each ramp over which a marble was carried


@lru_cache(maxsize=8)
def place_numbers(board: Board) -> dict[str, int]:
    return {name: k for k, name in enumerate((*board.ramps, *board.milky_way, *board.earth))}


def tally_of(game: Game) -> Tally:
    end = game.state
    timed_out = max(end.scores) < end.board.rules.points_to_win
    tally = Tally(game.seed, game.players, end.colors, end.scores, end.winners, end.turn, timed_out)
    numbers, ends = place_numbers(end.board), []
    tally.rests.extend([0] * len(numbers))
    tally.occupied.extend([0] * len(end.board.ramps))
    seconds = float(SECONDS_PER_TURN * end.turn)
    running: dict[int, int] = {}  # for each marble in a chain, the chain's index
    for before, action, after in steps_of(game):
        if isinstance(action, Keep):
            if not choices.starts(before, before.rolled):
                tally.turns_without_start += 1
                tally.idle_turns += not choices.can_exchange(before, before.rolled)
            tally.stranded |= choices.is_stranded(before, before.seat)
            running.clear()
        elif isinstance(action, Landing):
            flight = logged(before, action, after)
            _count_flight(tally, flight, before, action)
            ends.append(_ending(flight, action.duration, end.board))
            _count_chain(tally, running, before, after)
            seconds += SECONDS_PER_START + action.duration
            if after.scores != before.scores:
                tally.note_scores(after.scores)
        elif isinstance(action, Exchange):
            tally.exchanges += 1
            seconds += SECONDS_PER_EXCHANGE
    tally.minutes, tally.ends = seconds / 60, np.array(ends, ENDING).tobytes()
    return tally


def _count_flight(tally: Tally, flight: LoggedFlight, before: GameState, landing: Landing) -> None:
    numbers = place_numbers(before.board)
    tally.flights += 1
    tally.pushes += flight.pushed
    tally.taps += flight.taps > 0
    for ramp in {m.place for m in before._lying if m.place and m.number != flight.end.marble}:
        tally.occupied[numbers[ramp]] += 1
    for event in landing.events:
        if isinstance(event, CarriedOver):
            tally.crossed |= 1 << numbers[event.place]
    for rest in landing.marbles:
        if rest.place is None:
            tally.lost_marbles += 1
        elif rest.place != before.marbles[rest.marble].place:
            tally.rests[numbers[rest.place]] += 1
            tally.black_hole_visits += before._ramps.colors.get(rest.place) == "black"


def _ending(flight: LoggedFlight, seconds: float, board: Board) -> tuple[Any, ...]:
    end, numbers = flight.end, place_numbers(board)
    return (
        *(end.x, end.y, seconds, numbers[flight.start], numbers[end.place] if end.place else NONE),
        *(flight.carried_over, flight.taps, STATE_NAMES.index(end.state)),
        end.place in board.ramps and not flight.carried_over,
        *(flight.hit_seated, flight.pushed > 0),
    )


def _count_chain(
    tally: Tally, running: dict[int, int], before: GameState, after: GameState
) -> None:
    """Count a start into its chain: one marble's start and its chain starts in that turn."""
    start = before.flying
    assert start
    number = before.marble_of(start).number
    is_chain_start = (
        isinstance(start, Open) and not start.die and before._ramps.colors[start.ramp] != "black"
    )
    if not (is_chain_start and number in running):
        running[number] = len(tally.chains)
        tally.chains.append(0)
    tally.chains[running[number]] += 1
    for other in list(running):
        if other != number and before.marbles[other].place != after.marbles[other].place:
            del running[other]
