"""What one ramp did with the marbles of many flights."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.names import name_key, spellings
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.files.problems import InputError, unknown
from murmel_sim.common.stats.intervals import Share
from murmel_sim.physics.experiment import Experiment, record_flight
from murmel_sim.physics.flight import Flight, flight_from
from murmel_sim.physics.record.encounters import Encounter

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEAD_IN, _LONGEST_TRACK = 0.2, 0.6  # seconds before and after the entry


@dataclass(frozen=True, eq=False, repr=False)
class RampSample(ShownAsPicture, TabularByRows):
    """The result of `Stops.why`. ``encounters`` are the launched marble's, by flight number."""

    board: Board
    seed: int
    place: str
    encounters: Mapping[int, Encounter]
    _tracks: Mapping[int, NDArray[np.float64]] = field(kw_only=True)  # x and y around the entry

    @property
    def shares(self) -> dict[tuple[str, str], Share]:
        """The share of each outcome and cause, the most frequent first."""
        counts = Counter((each.outcome, each.cause) for each in self.encounters.values())
        return {ending: Share(count, counts.total()) for ending, count in counts.most_common()}

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        rows = (
            (number, round(each.speed, 1), round(each.offset, 2), each.outcome, each.cause)
            for number, each in self.encounters.items()
        )
        return [("flight", "speed_mm_s", "offset_mm", "outcome", "cause"), *rows]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw entry offset against speed; in a new figure, beside the pocket with its tracks."""
        from murmel_sim.render.plots.ramp import plot_ramp

        return plot_ramp(self, ax)

    def __repr__(self) -> str:
        return f"<RampSample of {len(self.encounters):,} flights at {self.place!r}>"


def ramp_to_explain(board: Board, typed: str, marbles: int) -> str:
    """Return the ramp's name as the board spells it."""
    if marbles > 1:
        raise InputError("why a ramp holds is measured on single flights, not on pours")
    if (name := spellings(board.ramps).get(name_key(str(typed)))) is None:
        raise InputError(unknown("ramp", str(typed), board.ramps))
    return name


def sample_ramp(
    board: Board,
    experiment: Experiment,
    ramp: str,
    numbers: Sequence[int],
    progress: Progress | None,
) -> RampSample:
    encounters, tracks = {}, {}
    for done, number in enumerate(numbers, 1):
        recording = record_flight(experiment, number)
        flight = flight_from(board, experiment.seed, number, experiment.marbles, recording)
        if met := next((e for e in flight.why if (e.marble, e.place) == (0, ramp)), None):
            encounters[number], tracks[number] = met, _track(flight, met.time)
        if progress:
            progress(done, len(numbers))
    return RampSample(board, experiment.seed, ramp, encounters, _tracks=tracks)


def _track(flight: Flight, entry: float) -> NDArray[np.float64]:
    first, end = np.searchsorted(flight.times, (entry - _LEAD_IN, entry + _LONGEST_TRACK))
    return flight.positions[first:end:2, 0, :2].copy()
