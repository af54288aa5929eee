"""The figures of one game."""

from dataclasses import dataclass, field

from murmel_sim.common.tabletop.contest import BaseTally
from murmel_sim.common.tabletop.record import steps_of
from murmel_sim.game import choices
from murmel_sim.game.actions import EndTurn, Exchange, Keep, Landing, Open
from murmel_sim.game.record import Game
from murmel_sim.game.state import GameState
from murmel_sim.physics.events import Pushed, Tapped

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


def tally_of(game: Game) -> Tally:
    end = game.state
    timed_out = max(end.scores) < end.board.rules.points_to_win
    tally = Tally(game.seed, game.players, end.colors, end.scores, end.winners, end.turn, timed_out)
    seconds = float(SECONDS_PER_TURN * end.turn)
    running: dict[int, int] = {}  # for each marble in a chain, the chain's index
    for before, action, after in steps_of(game):
        match action:
            case Keep():
                tally.idle_turns += not choices.can_act(before)
                tally.turns_without_start += not choices.starts(before, before.rolled)
                tally.stranded |= choices.is_stranded(before, before.seat)
            case Exchange():
                tally.exchanges += 1
                seconds += SECONDS_PER_EXCHANGE
            case EndTurn():
                running.clear()
            case Landing():
                _count_flight(tally, before, action, after)
                _count_chain(tally, running, before, after)
                seconds += SECONDS_PER_START + action.duration
                tally.note_scores(after.scores)
    tally.minutes = seconds / 60
    return tally


def _count_flight(tally: Tally, before: GameState, landing: Landing, after: GameState) -> None:
    tally.flights += 1
    tally.pushes += sum(isinstance(event, Pushed) for event in landing.events)
    tally.taps += any(isinstance(event, Tapped) for event in landing.events)
    for rest in landing.marbles:
        tally.lost_marbles += rest.place is None
        is_new_there = rest.place != before.marbles[rest.marble].place
        tally.black_hole_visits += (
            is_new_there and after.ramp_colors.get(rest.place or "") == "black"
        )


def _count_chain(
    tally: Tally, running: dict[int, int], before: GameState, after: GameState
) -> None:
    """Count a start into its chain: one marble's start and its chain starts in that turn."""
    start = before.flying
    assert start
    number = before.marble_of(start).number
    is_chain_start = (
        isinstance(start, Open) and not start.die and before.ramp_colors[start.ramp] != "black"
    )
    if not (is_chain_start and number in running):
        running[number] = len(tally.chains)
        tally.chains.append(0)
    tally.chains[running[number]] += 1
    for other in list(running):
        if other != number and before.marbles[other].place != after.marbles[other].place:
            del running[other]
