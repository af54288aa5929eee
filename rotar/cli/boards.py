"""The board commands, for Rotar."""

from pathlib import Path

from murmel_sim.common.commands.boards import BoardCommands
from murmel_sim.common.wording import counted
from rotar.board.board import Board, load_board


def _parts(board: Board) -> str:
    pieces = counted(board.pieces, "piece")
    return f"{board.sectors} sectors, {len(board.fields)} shared fields, {pieces} each"


def _save_picture(board: Board, path: Path) -> None:
    from rotar.render.saving import save

    save(board, path)


BOARDS = BoardCommands("rotar", load_board, _parts, _save_picture, "rotar solve", "pieces=3")
