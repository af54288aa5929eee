"""A game in plain sentences."""

from murmel_sim.common.files.wording import counted, listed, sentence
from rotar.board.track import START, Move
from rotar.game.state import Action, GameState, Lots, Roll

RING_NAMES = {"G": "clover", "R": "horseshoe"}


def narrate(before: GameState, action: Action, after: GameState) -> list[str]:
    """A sentence on the action, and another if it ends the game."""
    again = ["rolls again"] if after.phase == "roll" and after.turn == before.turn else []
    match action:
        case Lots():
            told = f"{after.color} begins"
        case Roll(face):
            in_vain = [] if after.moves else ["cannot move", *again]
            told = f"{before.color} {listed([f'rolls {face}', *in_vain])}"
        case Move():
            told = f"{before.color} {listed([*_deeds(before, action), *again])}"
    return [sentence(text) for text in (told, after.winners and result(after)) if text]


def result(state: GameState) -> str:
    return f"{state.color} wins with {counted(state.board.pieces, 'piece')} home"


def as_offered(state: GameState, move: Move) -> str:
    """Returns a legal move as a menu words it."""
    is_lucky = ["earns a roll"] if move.end in state.setting.track.rings else []
    return listed([*_deeds(state, move), *is_lucky])


def _deeds(state: GameState, move: Move) -> list[str]:
    """What a legal move does."""
    track = state.setting.track
    reached = track.steps_of(state.color, state.rolled, move)[-1]
    where = f"the {RING_NAMES[reached[1]]} {reached}" if reached in track.rings else reached
    told = [f"moves from {move.start} to {where}"]
    if reached != move.end:
        told.append(f"jumps to {move.end}")
    elif reached in track.goal and move.start not in track.goal:
        told.append("is home" if state.board.pieces == 1 else "has a piece home")
    elif reached in track.barriers and move.start not in track.barriers:
        told.append("enters the barrier circle")
    elif reached not in track.barriers and move.start in track.barriers:
        told.append("leaves the barrier circle")
    if (victim := state.victim_of(move)) is not None:
        told.append(f"sends {state.colors[victim]} back to {START}")
    return told
