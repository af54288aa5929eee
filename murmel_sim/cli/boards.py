"""The board commands, for Murmel7."""

from murmel_sim.board.board import Board
from murmel_sim.common.files.wording import counted
from murmel_sim.common.terminal.boards import BoardCommands


def _parts(board: Board) -> str:
    sections = {"start": board.earth, "ramp": board.ramps, "compartment": board.milky_way}
    return ", ".join(counted(len(section), noun) for noun, section in sections.items())


BOARDS = BoardCommands(Board, _parts, "murmel stops", "tilt=3.5")
