"""The bots, by name."""

from collections import Counter
from random import Random

from murmel_sim.common.tabletop.protocol import Chooser, random_bot
from rotar.board.chain import rolls_to_go
from rotar.board.schema import FACES
from rotar.board.track import START, Move
from rotar.game.state import GameState, open_moves

Bot = Chooser[GameState]

# A step deeper into the goal makes room for the next piece, and is worth this many rolls.
_GOAL_STEP = 0.1


def greedy(state: GameState, rng: Random) -> Move:
    """Choose a capture, else home, a lucky ring or a brown field; of equals, the furthest piece."""
    track = state.setting.track
    home, size = track.homes[state.color], len(track.sectors)

    def priority(move: Move) -> tuple[int, ...]:
        is_lap = move.start != START and move.start not in track.goal
        return (
            state.victim_of(move) is not None,
            move.end in track.goal and is_lap,
            move.end in track.rings,
            move.start in track.barriers and move.end not in track.barriers,
            move.end not in track.barriers,
            (int(move.start[0]) - home) % size + size * (move.start == f"{home}E")
            if is_lap
            else -1,
        )

    return max(state.moves, key=priority)


def planner(state: GameState, rng: Random) -> Move:
    """Choose the move that saves most rolls, by the solver's figures and the risk of captures."""
    if len(state.moves) == 1:
        return state.moves[0]
    track, seat = state.setting.track, state.seat
    to_go = [rolls_to_go(track)[color] for color in state.colors]

    def lead(move: Move) -> float:
        after = state.apply(move)
        if after.winners:
            return float("inf")
        left = [
            sum(map(table.__getitem__, own)) for table, own in zip(to_go, after.pieces, strict=True)
        ]
        rivals = (sum(left) - left[seat]) / (len(left) - 1)
        at_stake = sum(
            chance * (to_go[seat][START] - to_go[seat][field])
            for field, chance in _risks(after, seat).items()
        )
        depth = sum(track.goal.index(field) for field in after.pieces[seat] if field in track.goal)
        extra = track.extra_rolls(state.rolled, move.end)
        return round(rivals - left[seat] - at_stake + extra + _GOAL_STEP * depth, 9)

    return max(state.moves, key=lead)


def _risks(state: GameState, seat: int) -> dict[str, float]:
    """For each of the seat's pieces on the lap, the chance that a rival's next roll can take it."""
    setting = state.setting
    safety = {f: 1.0 for f in state.pieces[seat] if f != START and f not in setting.goal}
    for rival, own in enumerate(state.pieces):
        if rival != seat:
            faces = Counter(
                end
                for routes in setting.routes[rival].values()
                for end in safety.keys() & [move.end for move in open_moves(routes, own)]
            )
            for field, count in faces.items():
                safety[field] *= 1 - count / len(FACES)
    return {field: 1 - chance for field, chance in safety.items()}


BOTS: dict[str, Bot] = {"random": random_bot, "greedy": greedy, "planner": planner}
