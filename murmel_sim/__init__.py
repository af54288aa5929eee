"""Simulate marble boards: watch flights, and plot where marbles stop.

>>> import murmel_sim as ms
>>> board = ms.load_board("murmel7").with_values({"tilt": 3.5})
>>> ms.sample_stops(board, flights=100, seed=7).flights
100
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from murmel_sim.board.board import Board, load_board
    from murmel_sim.common.intervals import Share
    from murmel_sim.common.problems import InputError, Problem
    from murmel_sim.physics.events import (
        CarriedOver,
        Caught,
        Escaped,
        Event,
        Hit,
        Launched,
        Pushed,
        Queued,
        Scored,
        Stalled,
        Tapped,
    )
    from murmel_sim.physics.flight import Flight, MarbleState, fly
    from murmel_sim.render.saving import save
    from murmel_sim.study.stops import Stops, sample_stops

__all__ = [
    "Board",
    "CarriedOver",
    "Caught",
    "Escaped",
    "Event",
    "Flight",
    "Hit",
    "InputError",
    "Launched",
    "MarbleState",
    "Problem",
    "Pushed",
    "Queued",
    "Scored",
    "Share",
    "Stalled",
    "Stops",
    "Tapped",
    "fly",
    "load_board",
    "sample_stops",
    "save",
]

# Names load on first use, so that `murmel --help` imports neither pymunk nor numba.
_MODULES = {
    "Board": "board.board",
    "load_board": "board.board",
    "Share": "common.intervals",
    "InputError": "common.problems",
    "Problem": "common.problems",
    "Flight": "physics.flight",
    "MarbleState": "physics.flight",
    "fly": "physics.flight",
    "save": "render.saving",
    "Stops": "study.stops",
    "sample_stops": "study.stops",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'murmel_sim' has no attribute {name!r}")
    return getattr(import_module(f"murmel_sim.{_MODULES.get(name, 'physics.events')}"), name)


def __dir__() -> list[str]:
    return __all__
