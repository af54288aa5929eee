"""Murmel7's saved games. Opening one flies nothing, so it does not depend on the physics."""

import os
from pathlib import Path
from typing import Any, get_args

from murmel_sim.board.board import Board, board_data, board_from_data
from murmel_sim.common.problems import InputError, printable
from murmel_sim.common.saves import SaveFile, write_save
from murmel_sim.game import actions
from murmel_sim.game.record import Game
from murmel_sim.game.state import new_game
from murmel_sim.physics.events import Event
from murmel_sim.physics.position import Rest

FORMAT = 1

_RECORDS = (*get_args(actions.Action), actions.Path, Rest, *Event.__subclasses__())


def write_game(game: Game, path: Path) -> None:
    facts = {"game": "murmel7", "format": FORMAT, **summary(game), "board": board_data(game.board)}
    write_save(path, facts, game.actions)


def summary(game: Game) -> dict[str, Any]:
    state = game.state
    return {
        "seed": game.seed,
        "players": list(game.players),
        "colors": list(state.colors),
        "turns": state.turn,
        "scores": list(state.scores),
        "winners": list(state.winners),
    }


def load_game(path: str | os.PathLike[str]) -> Game:
    """Read a saved game, checking each action by the rules. Raises InputError if it cannot."""
    file = SaveFile(Path(path), "murmel7", FORMAT, _RECORDS)
    board, players = _board(file), tuple(map(printable, file.fact("players", list[str])))
    if len(colors := file.fact("colors", list[str])) != len(players):
        raise file.damaged(("colors",), "there must be one for each player")
    try:
        states = [new_game(board, len(players), colors=colors)]
    except InputError as error:
        raise file.damaged(("players",), str(error)) from None
    history = file.actions()
    for index, action in enumerate(history):
        try:
            states.append(states[-1].apply(action))
        except InputError as error:
            raise file.damaged(("actions", index), str(error)) from None

    game = Game(file.fact("seed", int), players, tuple(states), tuple(history))
    outcome = summary(game)
    for key, kind in (("turns", int), ("scores", list[int]), ("winners", list[int])):
        if (written := file.fact(key, kind)) != outcome[key]:
            raise file.damaged((key,), f"it says {written}, but the actions give {outcome[key]}")
    return game


def _board(file: SaveFile) -> Board:
    data = file.fact("board", dict)
    try:
        return board_from_data(data, file.source)
    except InputError as error:
        first = error.problems[0]
        raise file.damaged(
            ("board", first.path) if first.path else ("board",), first.message
        ) from None
