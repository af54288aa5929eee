"""Where a whole game's places and lanes lie, and which colour each ramp has."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, cycle

from murmel_sim.board import cell
from murmel_sim.common.tabletop.players import PLAYER_COLORS

_ROW_NAMES = "abcdefghijkl"  # The compartments have the next letter.
FEWEST_ACROSS, MOST_ACROSS, FEWEST_ROWS, MOST_ROWS = 3, 14, 2, len(_ROW_NAMES)
_LEAST_COLORED = 8  # ramps, before any more are made black or gold
_POINTS = {3: (3, 0, 3), 5: (3, 1, 0, 1, 3), 7: (3, 2, 1, 0, 1, 2, 3)}
# What a point and a stay in the Black Hole add to a colour's wins, if a ramp of its own adds 1.
# They are from a regression on games of greedy bots on `murmel7`, with random colours.
_POINT_WORTH, _BLACK_WORTH, _EVEN_ENOUGH = 6.5, -6.0, 0.1
_LAST_DROP = 60  # mm from the last row to the compartments
# The wood that the rows and the columns leave, in mm.
_SIDES = 2 * cell.MARGIN + cell.LANE_WIDTH
_ENDS = _SIDES + _LAST_DROP + 30

# A spot of the lattice: its row, from 0 on Earth, and its column in half steps from the middle.
Spot = tuple[int, int]


def room_in(width: float, length: float) -> tuple[int, int]:
    """How many ramps fit across a piece of wood, and how many rows along it."""
    return int((width - _SIDES) // cell.ACROSS), int((length - _ENDS) // cell.DOWN)


def wood_for(across: int, rows: int) -> tuple[int, int]:
    return math.ceil(_SIDES + across * cell.ACROSS), math.ceil(_ENDS + rows * cell.DOWN)


class Lattice:
    """Rows of ramps, each of which forks to the two spots below it.

    Where a row has no ramp at such a spot, the lane bends there and leads back inwards.
    Row 0 has the starts, and row ``last`` the compartments, which are worth ``points``.
    """

    def __init__(self, across: int, rows: int) -> None:
        self.points = _POINTS[max(count for count in _POINTS if count <= across + 1)]
        # Upwards from the Milky Way, the rows widen until they fill the wood.
        counts = [len(self.points), len(self.points) - 1]
        while len(counts) <= rows:
            counts.append(counts[-1] + (1 if counts[-1] < across else -1))
        self.last = rows + 1
        self.names: dict[Spot, str] = {}
        stems = ["earth", *_ROW_NAMES[:rows], "m"]
        for row, count in enumerate([counts[-1] - 1, *reversed(counts)]):
            self.names |= {(row, 2 * k - count + 1): f"{stems[row]}{k + 1}" for k in range(count)}
        self.ramps = [spot for spot in self.names if 0 < spot[0] < self.last]
        self.black, self.gold = self._special_ramps()
        self._traffic = cache(self._traffic_from)

    def row(self, number: int) -> list[Spot]:
        return [spot for spot in self.names if spot[0] == number]

    def at(self, spot: Spot) -> str:
        row, column = spot
        y = row * cell.DOWN - (cell.DOWN - _LAST_DROP) * (row == self.last)
        return f"[{column * cell.ACROSS / 2:g}, {y}]"

    def bend(self, spot: Spot) -> str:
        """Two points, like a ramp and its fork. The ramp below needs that shape to catch."""
        (row, column), angle = spot, math.radians(cell.FORK_ANGLE)
        x = column * cell.ACROSS / 2 - math.copysign(cell.FORK_LENGTH * math.sin(angle), column)
        y = row * cell.DOWN + cell.FORK_LENGTH * math.cos(angle)
        return f"{self.at(spot)}, [{x:.0f}, {y:.0f}]"

    def below(self, spot: Spot) -> list[Spot]:
        row, column = spot
        sides = (-1, 1) if spot in self.names else (1 if column < 0 else -1,)
        return [(row + 1, column + side) for side in sides if row < self.last]

    def lanes(self) -> Iterator[list[Spot]]:
        """Each runs slantwise for as long as it can, and turns back at the side."""
        uncut = {(spot, after) for spot in self.names for after in self.below(spot)}
        for first in sorted(uncut):
            lane, step = [first[0]], first
            while step in uncut or step[0] not in self.names:
                uncut.discard(step)
                before, spot = step
                lane.append(spot)
                if not (onward := self.below(spot)):
                    break
                step = spot, onward[-1 if spot[1] > before[1] else 0]
            if lane[1:]:
                yield lane

    def colors(self) -> dict[Spot, str]:
        """Deal the colours in turn, and then swap pairs for as long as that evens their chances."""
        special = dict.fromkeys(self.black, "black") | dict.fromkeys(self.gold, "gold")
        colors = dict(zip((s for s in self.ramps if s not in special), cycle(PLAYER_COLORS)))
        spread, before = self._spread(colors), math.inf
        while _EVEN_ENOUGH < spread < before:
            before = spread
            for a, b in combinations(colors, 2):
                swapped = colors | {a: colors[b], b: colors[a]}
                if spread > _EVEN_ENOUGH and (smaller := self._spread(swapped)) < spread - 1e-9:
                    colors, spread = swapped, smaller
        return colors | special

    def _spread(self, colors: dict[Spot, str]) -> float:
        """Between the best and the worst colour's journeys, in ramps of their own.

        Bots launch towards their own colour, and so do not all take lanes that score alike.
        """
        worths = []
        for color in PLAYER_COLORS:
            starts = tuple(s for s in self.row(0) if color in map(colors.get, self.below(s)))
            traffic = self._traffic(starts or tuple(self.row(0)))
            ends = zip(self.row(self.last), self.points, strict=True)
            worths.append(
                sum(traffic[spot] for spot in colors if colors[spot] == color)
                + _POINT_WORTH * sum(traffic[spot] * points for spot, points in ends)
                + _BLACK_WORTH * sum(traffic[spot] for spot in self.black)
            )
        alike = sum(colors.get((row, column + 2)) == c for (row, column), c in colors.items())
        return max(worths) - min(worths) + _EVEN_ENOUGH * alike  # Like neighbours look uneven.

    def _traffic_from(self, starts: tuple[Spot, ...]) -> dict[Spot, float]:
        """The share of these starts' marbles that passes each spot, if level ones fork evenly."""
        traffic: dict[Spot, float] = defaultdict(float, dict.fromkeys(starts, 1 / len(starts)))
        for row in range(self.last):
            for spot in [spot for spot in traffic if spot[0] == row]:
                ways = [(row + 1, 2 * spot[1])] if spot in self.black else self.below(spot)
                for after in ways:
                    traffic[after] += traffic[spot] / len(ways)
        return traffic

    def _special_ramps(self) -> tuple[list[Spot], list[Spot]]:
        """The Black Hole is the middle of a row, and gold ramps are the ends of the lowest rows."""
        even = [row for row in range(2, self.last) if len(self.row(row)) % 2 == 0]
        middle = min(even, key=lambda row: abs(row - self.last / 2))
        black = [(middle, -1), (middle, 1)] if len(self.row(middle)) > 2 else []
        gold = [self.row(row)[end] for row in even[::-1][:2] for end in (0, -1)]
        spare_pairs = max(len(self.ramps) - _LEAST_COLORED, 0) // 2
        kept = [*black, *gold][: 2 * spare_pairs]
        return kept[: len(black)], kept[len(black) :]
