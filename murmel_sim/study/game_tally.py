"""The figures of one game."""

from collections import Counter
from dataclasses import dataclass, field

from murmel_sim.common.tabletop.contest import BaseTally
from murmel_sim.common.tabletop.record import steps_of
from murmel_sim.game import choices
from murmel_sim.game.actions import Exchange, Keep, Landing, Open
from murmel_sim.game.record import Game
from murmel_sim.game.state import GameState
from murmel_sim.physics.record.events import Pushed, Tapped

# Estimates of the time that people take, beside the flights themselves. None was measured.
SECONDS_PER_TURN = 10
SECONDS_PER_START = 4
SECONDS_PER_EXCHANGE = 20


@dataclass
class Tally(BaseTally):
    turns_without_start: int = 0
    flights: int = 0
    pushes: int = 0
    black_hole_visits: int = 0
    exchanges: int = 0
    taps: int = 0
    lost_marbles: int = 0  # M14
    chains: list[int] = field(default_factory=list)
    arrivals: Counter[str] = field(default_factory=Counter)  # by compartment


def tally_of(game: Game) -> Tally:
    end = game.state
    timed_out = max(end.scores) < end.board.rules.points_to_win
    tally = Tally(game.seed, game.players, end.colors, end.scores, end.winners, end.turn, timed_out)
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
            _count_flight(tally, before, action, after)
            _count_chain(tally, running, before, after)
            seconds += SECONDS_PER_START + action.duration
            if after.scores != before.scores:
                tally.note_scores(after.scores)
        elif isinstance(action, Exchange):
            tally.exchanges += 1
            seconds += SECONDS_PER_EXCHANGE
    tally.minutes = seconds / 60
    return tally


def _count_flight(tally: Tally, before: GameState, landing: Landing, after: GameState) -> None:
    tally.flights += 1
    kinds = list(map(type, landing.events))
    tally.pushes += kinds.count(Pushed)
    tally.taps += Tapped in kinds
    for rest in landing.marbles:
        if rest.place is None:
            tally.lost_marbles += 1
        elif rest.state == "scored":
            tally.arrivals[rest.place] += 1
        elif after._ramps.colors.get(rest.place) == "black":
            tally.black_hole_visits += rest.place != before.marbles[rest.marble].place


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
