"""Boards that differ only in what no marble can feel share all that is known of their flights."""

import json
from dataclasses import dataclass, field
from functools import lru_cache

from murmel_sim.board.board import Board

_UNFELT = ("name", "planets", "rules", "photo", "margins")


@dataclass(frozen=True)
class _Build:
    """Equal for boards on which flights are."""

    description: str
    board: Board = field(compare=False)


def first_like(board: Board) -> Board:
    """Return the first board seen that is the same but for its name, colours, planets and rules.

    Caches go by a board's identity, and a worker process gets a new copy with each batch.
    """
    return _first_with(_build_of(board))


@lru_cache(maxsize=16)
def _build_of(board: Board) -> _Build:
    data = {k: v for k, v in board._data().items() if k not in _UNFELT}
    for part in (*data.get("earth", {}).values(), *data.get("ramps", {}).values()):
        part.pop("color", None)
    return _Build(json.dumps(data), board)


def changes_flights(path: str) -> bool:
    """Whether a marble can feel the value at this path, which has no wildcard."""
    return path.partition(".")[0] not in _UNFELT and not path.endswith(".color")


@lru_cache(maxsize=4)
def _first_with(build: _Build) -> Board:
    return build.board
