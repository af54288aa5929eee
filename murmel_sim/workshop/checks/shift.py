"""How far the stops move on the board that a kit really gives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from murmel_sim.board.board import Board
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.wording import counted
from murmel_sim.common.stats.intervals import Share, percent
from murmel_sim.study.measures import Launches
from murmel_sim.study.moves import Move, moves_of, place_measures
from murmel_sim.study.trial import Trial
from murmel_sim.study.variants import Change, measure_variants
from murmel_sim.workshop.pieces.kit import Kit

_MOST_TOLD = 5


@dataclass(frozen=True)
class Shift:
    """``moves`` are those beyond chance, and ``largest`` is the greatest change of any share."""

    why: str
    flights: int
    largest: float
    moves: tuple[Move, ...]
    fault: str | None

    def __str__(self) -> str:
        beyond = counted(len(self.moves), "share") if self.moves else "no share"
        figures = (
            f"in {self.flights:,} flights and as many journeys, that moves {beyond} beyond chance, "
            f"and the largest change is {100 * self.largest:.1f} points"
        )
        return f"{self.why}; {f'it cannot be flown: {self.fault}' if self.fault else figures}"

    def warnings(self) -> Iterator[Fault]:
        told = (
            f"{move.measure} from {percent(move.as_drawn.value)}% to {percent(move.changed.value)}%"
            for move in self.moves[:_MOST_TOLD]
        )
        if self.moves or self.fault:
            yield Fault(("stock",), ": ".join(filter(None, [str(self), "; ".join(told)])))


def shift_of(board: Board, kit: Kit, trial: Trial, progress: Progress | None) -> Shift:
    """Fly both boards with the same launches. Only journeys open ramps."""
    changes = kit.changes
    single = (m for m in place_measures(board, Launches()) if m.launches == Launches())
    measures = {str(m): m for m in (*single, *place_measures(board, Launches(journey=True)))}
    variants = measure_variants(
        board, [{}, changes], list(measures.values()), replace(trial, jobs=1), trial.jobs, progress
    )
    drawn, built = (dict(zip(measures, variant.figures, strict=True)) for variant in variants)
    moves = moves_of(list(measures), drawn, [(Change("stock", 0, changes), built)])
    gaps = (
        abs(built[name].value - drawn[name].value)
        for name in measures
        if isinstance(built[name], Share)
    )
    return Shift(kit.why, trial.flights, max(gaps, default=0), moves, variants[1].fault)
