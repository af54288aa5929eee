"""Rotar, a dice race on a discrete track: play it, solve it for one piece, and test its balance.

>>> import rotar
>>> board = rotar.load_board("rotar").with_values({"pieces": 2})
>>> rotar.play(board, ["planner", "random"], seed=7).state.phase
'over'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from murmel_sim.common.problems import InputError
    from rotar.board.board import Board, load_board
    from rotar.board.track import Move
    from rotar.game.record import Game, play
    from rotar.game.saves import load_game
    from rotar.game.state import GameState, Lots, Roll, draw_chance, new_game
    from rotar.render.saving import save
    from rotar.study.balance import Balance, balance
    from rotar.study.solution import Solution, solve

__all__ = [
    "Balance",
    "Board",
    "Game",
    "GameState",
    "InputError",
    "Lots",
    "Move",
    "Roll",
    "Solution",
    "balance",
    "draw_chance",
    "load_board",
    "load_game",
    "new_game",
    "play",
    "save",
    "solve",
]

# Names load on first use, so that `rotar --help` is quick.
_MODULES = {
    "murmel_sim.common.problems": ("InputError",),
    "rotar.board.board": ("Board", "load_board"),
    "rotar.board.track": ("Move",),
    "rotar.game.record": ("Game", "play"),
    "rotar.game.saves": ("load_game",),
    "rotar.game.state": ("GameState", "Lots", "Roll", "draw_chance", "new_game"),
    "rotar.render.saving": ("save",),
    "rotar.study.balance": ("Balance", "balance"),
    "rotar.study.solution": ("Solution", "solve"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'rotar' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
