"""What a flight counts: the marbles of a pour in each bin, and the bits of flip-flops."""

from collections.abc import Iterator

import numpy as np

from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Rotor, ScoringArea
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.readout import Readout
from murmel_sim.physics.flight import Flight
from murmel_sim.physics.record.events import Scored
from murmel_sim.render import palette


def bin_counts(flight: Flight) -> Iterator[Readout]:
    for area in primitives(flight.board, ScoringArea):
        scores = (e for e in flight.events if isinstance(e, Scored) and e.place == area.name)
        times = [0.0, *(round(event.time, 4) for event in scores)]
        size = area.width / max(len(str(len(times))), 1.7)
        yield Readout(*area.point(0), size, theme.TEXT, times, list(range(len(times))))


def bits(flight: Flight) -> Iterator[Readout]:
    """A flip-flop is top-heavy, and so lies at one of two stops. At its first one, it is 0."""
    for rotor in primitives(flight.board, Rotor):
        is_top_heavy = rotor.centre_of_mass[1] < 0 and not (rotor.spring or rotor.spin)
        if is_top_heavy and rotor.swing and rotor.angle in rotor.swing:
            middle = sum(rotor.swing) / 2
            is_set = (flight.levers[rotor.name] > middle) != (rotor.angle > middle)
            frames = np.r_[0, 1 + np.flatnonzero(np.diff(is_set))]
            x, y = rotor.at[0] - 2 * rotor.reach, rotor.at[1] - 1.3 * rotor.reach
            times, values = flight.times[frames].round(4), is_set[frames].astype(int)
            yield Readout(x, y, rotor.reach, palette.LEVER, times.tolist(), values.tolist())
