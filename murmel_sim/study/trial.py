"""Measure a board."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.files.arguments import Progress, seed_or_new, whole_number
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import counted, listed
from murmel_sim.physics.flight import MAX_FLIGHTS
from murmel_sim.physics.placing import Resting, plan_flights
from murmel_sim.study.balance import Balance, balance
from murmel_sim.study.measures import Estimate, Launches, Measure, MeasureSpec, measure_of
from murmel_sim.study.stops import Stops, stops_of

MOST_GAMES = 100_000

_FEWEST_FROM_A_RAMP = 30  # In fewer flights, chance alone makes one stop much the likeliest.


@dataclass(frozen=True)
class Trial:
    """How much is flown and played. Boards that get the same trial get the same hands and dice."""

    flights: int
    games: int
    seed: int
    jobs: int | None = 1
    costly_share: float = 1.0  # of the flights, for journeys and crowds
    dice: int = 0  # With another number, the same flights go with other games.
    progress_of_games: Progress | None = None

    @classmethod
    def checked(cls, flights: int, games: int, seed: int | None) -> "Trial":
        return cls(
            whole_number("the number of flights", flights, 1, MAX_FLIGHTS),
            whole_number("the number of games", games, 1, MOST_GAMES),
            seed_or_new(seed),
        )

    def run(self, board: Board, measures: Sequence[Measure]) -> list[Estimate]:
        distinct = {measure.experiment: measure for measure in measures}
        samples = {key: self._sample(m.on(board), m) for key, m in distinct.items()}
        return [measure.read(samples[measure.experiment]) for measure in measures]

    def told(self, measures: Sequence[Measure], *measured: str) -> str:
        sizes = (
            counted(self.games, "game") if m.launches is None else self._told(m.launches)
            for m in measures
        )
        return listed([*measured, *dict.fromkeys(sizes)])

    def stops(self, board: Board, launches: Launches) -> Stops:
        experiment = plan_flights(
            board, launches.start, launches.resting, self.seed, launches.journey
        )
        share = self.costly_share if launches.journey or launches.resting else 1
        flights = math.ceil(share * self._flights_of(launches))
        return stops_of(board, experiment, flights, self.jobs)

    def _sample(self, board: Board, measure: Measure) -> Stops | list[Stops] | Balance:
        if launches := measure.launches:
            return self._opened(board) if launches.opens_each else self.stops(board, launches)
        return balance(
            board,
            self.games,
            players=measure.players,
            skill_games=0,
            seed=self.seed + self.dice,
            jobs=self.jobs,
            progress=self.progress_of_games,
        )

    def _opened(self, board: Board) -> list[Stops]:
        """Each ramp has a seed of its own, as like ramps would repeat each other's flights."""
        ramps = [name for name, ramp in board.ramps.items() if ramp.color != "black"]
        if not ramps:
            raise InputError("this measure opens each ramp but the black ones, and there is none")
        each = max(math.ceil(self.flights / len(ramps)), min(self.flights, _FEWEST_FROM_A_RAMP))
        return [
            replace(self, flights=each, seed=self.seed + k).stops(board, Launches(ramp))
            for k, ramp in enumerate(ramps)
        ]

    def _flights_of(self, launches: Launches) -> int:
        return math.ceil(launches.share * self.flights)

    def _told(self, launches: Launches) -> str:
        return counted(self._flights_of(launches), "journey" if launches.share < 1 else "flight")


def check_measure(board: Board, measure: Measure) -> None:
    """Refuse an unknown place now, and not once for each of many boards."""
    if measure.launches is not None:
        Trial(flights=1, games=1, seed=0).run(board, [measure])


def measure(
    board: Board,
    name: MeasureSpec,
    flights: int = 10_000,
    *,
    start: str | None = None,
    resting: Iterable[Resting] | None = None,
    journey: bool = False,
    games: int = 200,
    seed: int | None = None,
    jobs: int | None = None,
) -> Estimate:
    """One figure with its interval. The other arguments are those of `sample_stops`.

    ``name`` is a measure such as "carried_over:2", or your own function of `Stops`.

    >>> from murmel_sim import load_board
    >>> measure(load_board("murmel7"), "stops_at:m*", 50, journey=True, seed=7).value
    1.0
    """
    expect_board(board)
    wanted = measure_of(name, Launches.of(start, resting, journey), board)
    return replace(Trial.checked(flights, games, seed), jobs=jobs).run(board, [wanted])[0]
