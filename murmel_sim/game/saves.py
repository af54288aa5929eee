"""Murmel7's saved games. Opening one flies nothing, so it does not depend on the physics."""

import os
from pathlib import Path
from typing import get_args

from murmel_sim.board.board import board_data, board_from_data
from murmel_sim.common.games.saves import SaveFile, save_bytes
from murmel_sim.common.safe_write import replacing
from murmel_sim.game import actions
from murmel_sim.game.record import Game
from murmel_sim.game.state import new_game
from murmel_sim.physics.events import Event
from murmel_sim.physics.position import Rest

FORMAT = 1

_RECORDS = (*get_args(actions.Action), actions.Path, Rest, *Event.__subclasses__())


def encode_game(game: Game) -> bytes:
    return save_bytes("murmel7", FORMAT, board_data(game.board), game)


def write_game(game: Game, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(encode_game(game))


def load_game(path: str | os.PathLike[str]) -> Game:
    """Read a saved game, checking each action by the rules. Raises InputError if it cannot."""
    file = SaveFile(Path(path), "murmel7", FORMAT, _RECORDS)
    board = file.board(board_from_data)
    return file.game(Game, lambda colors: new_game(board, len(colors), colors=colors))
