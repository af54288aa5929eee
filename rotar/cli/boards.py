"""The board commands, for Rotar."""

from murmel_sim.common.files.wording import counted
from murmel_sim.common.terminal.boards import BoardCommands
from rotar.board.board import Board


def _parts(board: Board) -> str:
    pieces = counted(board.pieces, "piece")
    return f"{board.sectors} sectors, {len(board.fields)} shared fields, {pieces} each"


BOARDS = BoardCommands(Board, _parts, "rotar solve", "pieces=3")
