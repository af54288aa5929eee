"""What the planner knows of a board: flights that it has sampled, with seeds of its own."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random
from threading import Lock

from murmel_sim.board.board import Board
from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Rotor
from murmel_sim.board.turning import stops_of
from murmel_sim.common.files.problems import InputError
from murmel_sim.game.like_boards import first_like
from murmel_sim.physics.game_flight import Motion, fly_from, position_for
from murmel_sim.physics.record.events import CarriedOver, Hit

_FLIGHTS_FROM_EARTH = 200
_FLIGHTS_FROM_A_RAMP = 60
_HITS = 24
_MOST_TRIES_FOR_HITS = 150
_ANGLE_STEP = 30  # degrees

# The ramps that a marble rolls over, and last where it stops: None if that is no place.
Route = tuple[str | None, ...]
# Where the striker stops, and where the marble that it hit does.
Push = tuple[str | None, str | None]


class Forecast:
    """Sampled flights on one board. Each answer is the same whoever asks first."""

    def __init__(self, board: Board, angles: Mapping[str, float] | None = None) -> None:
        self._board, self._angles = board, angles
        self._routes: dict[str, dict[Route, float]] = {}
        self._pushes: dict[tuple[str, str], dict[Push, float]] = {}
        self._locks: dict[object, Lock] = {}

    def routes(self, origin: str) -> dict[Route, float]:
        """The share of each route that a marble from here takes over the empty board."""
        with self._locks.setdefault(origin, Lock()):
            if origin not in self._routes:
                count = _FLIGHTS_FROM_EARTH if origin in self._board.earth else _FLIGHTS_FROM_A_RAMP
                found = Counter(map(_route, self._flights(origin, [], count)))
                self._routes[origin] = {route: n / count for route, n in found.items()}
            return self._routes[origin]

    def pushes(self, origin: str, ramp: str) -> dict[Push, float]:
        """The share of each outcome, when a marble from here hits one seated in the ramp."""
        with self._locks.setdefault((origin, ramp), Lock()):
            if (origin, ramp) not in self._pushes:
                found: Counter[Push] = Counter()
                for motion in self._flights(origin, [ramp], _MOST_TRIES_FOR_HITS):
                    if any(isinstance(event, Hit) for event in motion.events):
                        found[motion.marbles[0].place, motion.marbles[1].place] += 1
                    if found.total() == _HITS:
                        break
                self._pushes[origin, ramp] = {push: n / found.total() for push, n in found.items()}
            return self._pushes[origin, ramp]

    def _flights(self, origin: str, resting: list[str], count: int) -> Iterator[Motion]:
        try:
            marbles = position_for(self._board, origin, resting)
        except InputError:
            return  # No marble stays there, or one that does blocks the launch.
        rng = Random(f"planner/{origin}/{resting}")
        for _ in range(count):
            throw = int(rng.random() * 2**53)
            yield fly_from(self._board, marbles, origin, throw, frames=False, angles=self._angles)


def forecast_of(board: Board, angles: Mapping[str, float] | None = None) -> Forecast:
    """Return the forecast that the board shares with all like it."""
    typical = tuple((name, _typical(board, name, a)) for name, a in (angles or {}).items())
    return _forecast(first_like(board), typical)


@lru_cache(maxsize=1024)
def _typical(board: Board, lever: str, angle: float) -> float:
    """The nearest of a few angles, as each new position of the levers takes many flights."""
    rotor = by_name(board, Rotor)[lever]
    rounded = rotor.angle + _ANGLE_STEP * round((angle - rotor.angle) / _ANGLE_STEP)
    if stops := stops_of(board, rotor):
        between = [rounded] if stops[0] < rounded < stops[1] else []
        return min([*stops, *between], key=lambda typical: abs(typical - angle))
    return rounded if rotor.spring else round(rounded % 360, 6)


@lru_cache(maxsize=256)
def _forecast(board: Board, angles: tuple[tuple[str, float], ...]) -> Forecast:
    return Forecast(board, dict(angles))


def _route(motion: Motion) -> Route:
    passed = (event.place for event in motion.events if isinstance(event, CarriedOver))
    return (*passed, motion.marbles[0].place)
