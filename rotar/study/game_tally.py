"""The figures of one game."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from murmel_sim.common.tabletop.contest import BaseTally
from murmel_sim.common.tabletop.record import steps_of
from rotar.board.track import Move
from rotar.game.record import Game
from rotar.game.state import GameState, open_moves

SECONDS_PER_ROLL = 5  # an estimate, with the move; no people were timed


@dataclass
class Tally(BaseTally):
    """One game's figures. ``stops_at`` and ``captures_at`` have a count for each shared field."""

    rolls: int = 0
    choices: int = 0
    captures: int = 0
    lucky_rings: int = 0
    rolls_in_circles: int = 0
    stops_at: Sequence[int] = ()
    captures_at: Sequence[int] = ()


def tally_of(game: Game) -> Tally:
    """Count a game's figures. One that was broken off goes to those with most pieces home."""
    end, track = game.state, game.state.setting.track
    leaders = tuple(seat for seat, score in enumerate(end.scores) if score == max(end.scores))
    tally = Tally(
        game.seed, game.players, end.colors, end.scores, leaders, end.turn, not end.winners
    )
    stops: list[str] = []
    captures: list[str] = []
    turn_of_last_move = 0
    for before, action, after in steps_of(game):
        if before.phase == "roll":
            tally.rolls += 1
            if not after.moves:
                tally.idle_turns += turn_of_last_move != before.turn != after.turn
                tally.stranded |= _is_stranded(before)
        elif isinstance(action, Move):
            turn_of_last_move = before.turn
            tally.choices += len(before.moves) > 1
            tally.rolls_in_circles += action.start in track.barriers
            stops.append(action.end)
            if action.end in track.goal:
                tally.note_scores(after.scores)
            elif before.victim_of(action) is not None:
                captures.append(action.end)
    stopped, captured = Counter(stops), Counter(captures)
    tally.stops_at = array("H", (stopped[field] for field in track.fields))
    tally.captures_at = array("H", (captured[field] for field in track.fields))
    tally.captures, tally.lucky_rings = len(captures), sum(stopped[ring] for ring in track.rings)
    tally.minutes = SECONDS_PER_ROLL * tally.rolls / 60
    return tally


def _is_stranded(state: GameState) -> bool:
    """Whether the player could play no face of the die."""
    faces = state.setting.routes[state.seat].values()
    return not any(open_moves(routes, state.pieces[state.seat]) for routes in faces)
