import sys
from pathlib import Path

import rotar

ROTAR = [sys.executable, "-m", "rotar"]
SAVES = Path(__file__).parent / "rotar" / "playthroughs"
SWITCHES = ("must_capture", "stack_extra_rolls", "reroll_unplayable_six")

_BOARD = rotar.load_board()


def board_with(**values):
    """`blue__d=7` sets `blue.d`, and a switch's name sets that switch."""
    paths = {f"rules.{k}" if k in SWITCHES else k.replace("__", "."): v for k, v in values.items()}
    return _BOARD.with_values(paths)


def position(red, yellow="", **values):
    """Red is to roll. Pieces that are not named are on A."""
    state = rotar.new_game(board_with(**values)).apply(rotar.Lots(0))
    return state._replace(pieces=tuple((*own.split(), *"AAAA")[:4] for own in (red, yellow)))


def ends(state, face, start):
    moves = state.apply(rotar.Roll(face)).legal_actions()
    return [move.end for move in moves if move.start == start]


def after(state, face, start, end):
    return state.apply(rotar.Roll(face)).apply(rotar.Move(start, end))
