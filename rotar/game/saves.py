"""Rotar's saved games."""

import os
from pathlib import Path
from typing import get_args

from murmel_sim.common.games.saves import SaveFile, save_bytes
from murmel_sim.common.safe_write import replacing
from rotar.board.board import board_data, board_from_data
from rotar.game.record import Game
from rotar.game.state import Action, new_game

FORMAT = 1


def encode_game(game: Game) -> bytes:
    return save_bytes("rotar", FORMAT, board_data(game.board), game)


def write_game(game: Game, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(encode_game(game))


def load_game(path: str | os.PathLike[str]) -> Game:
    """Read a saved game, checking each action by the rules. Raises InputError if it cannot."""
    file = SaveFile(Path(path), "rotar", FORMAT, get_args(Action))
    board = file.board(board_from_data)
    return file.game(Game, lambda colors: new_game(board, len(colors), colors=colors))
