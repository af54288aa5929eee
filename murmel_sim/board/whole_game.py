"""A whole game of Murmel7 for a piece of wood: a lattice of the working cell, with its goals."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, permutations
from statistics import pvariance

from murmel_sim.board import cell
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.common.files.wording import listed
from murmel_sim.common.tabletop.players import PLAYER_COLORS

_ROW_NAMES = "abcdefghijkl"  # The compartments have the next letter.
_FEWEST_ROWS, _FEWEST_ACROSS, _MOST_ACROSS = 2, 3, 14
_LEAST_COLORED = 8  # ramps, before any more are made black or gold
_POINTS = {3: (3, 0, 3), 5: (3, 1, 0, 1, 3), 7: (3, 2, 1, 0, 1, 2, 3)}
_LAST_DROP = 60  # mm from the last row to the compartments
# The wood that the rows and the columns leave, in mm.
_SIDES = 2 * cell.MARGIN + cell.LANE_WIDTH
_ENDS = _SIDES + _LAST_DROP + 30

_BLACK = "depth: 3, diameter: 27, fork_angle: 62, fork_length: 20, lift: {slope: 3}"
_BLACK_HEADING = 80
_PLANETS = {
    "red": "Mars Ember Rust Garnet Coral Ruby Cinder Antares",
    "blue": "Neptune Uranus Azure Cobalt Triton Indigo Rigel Vega",
    "yellow": "Venus Saturn Titan Amber Io Topaz Honey Capella",
    "green": "Verda Moss Fern Sage Jade Olive Mint Beryl",
}

# A spot of the lattice: its row, from 0 on Earth, and its column in half steps from the middle.
_Spot = tuple[int, int]


@dataclass(frozen=True)
class WholeGame:
    """The texts of a board file and of its goals file, and what a user should know of them."""

    board: str
    goals: str
    notes: tuple[str, ...]


def whole_game(size: str) -> WholeGame:
    """``size`` is the wood's width and length in mm, such as 300x450."""
    width, length = _read_size(size)
    across, rows = int((width - _SIDES) // cell.ACROSS), int((length - _ENDS) // cell.DOWN)
    if across < _FEWEST_ACROSS or rows < _FEWEST_ROWS:
        least = "x".join(map(str, _wood_for(_FEWEST_ACROSS, _FEWEST_ROWS)))
        raise InputError(f"wood of {width:g}x{length:g} mm holds no game; the least is {least}")
    lattice = _Lattice(min(across, _MOST_ACROSS), min(rows, len(_ROW_NAMES)))
    notes = [*_left_out(lattice)]
    if across > _MOST_ACROSS or rows > len(_ROW_NAMES):
        notes.append(f"A game has at most {len(_ROW_NAMES)} rows of {_MOST_ACROSS} ramps.")
    return WholeGame(_board_text(lattice), _goals_text(lattice), tuple(notes))


def _read_size(size: str) -> tuple[float, float]:
    try:
        width, length = (parse_number(side, "mm") for side in re.split("[xX×*]", size))
    except ValueError:
        message = f"the size is the wood's width and length in mm, as in 300x450, not {quote(size)}"
        raise InputError(message) from None
    return width, length


def _wood_for(across: int, rows: int) -> tuple[int, int]:
    return math.ceil(_SIDES + across * cell.ACROSS), math.ceil(_ENDS + rows * cell.DOWN)


class _Lattice:
    """Rows of ramps, each of which forks to the two spots below it.

    Where a row has no ramp at such a spot, the lane bends there and leads back inwards.
    """

    def __init__(self, across: int, rows: int) -> None:
        self.points = _POINTS[max(count for count in _POINTS if count <= across + 1)]
        # Upwards from the Milky Way, the rows widen until they fill the wood.
        counts = [len(self.points), len(self.points) - 1]
        while len(counts) <= rows:
            counts.append(counts[-1] + (1 if counts[-1] < across else -1))
        self.last = rows + 1
        self.names: dict[_Spot, str] = {}
        stems = ["earth", *_ROW_NAMES[:rows], "m"]
        for row, count in enumerate([counts[-1] - 1, *reversed(counts)]):
            self.names |= {(row, 2 * k - count + 1): f"{stems[row]}{k + 1}" for k in range(count)}
        self.ramps = [spot for spot in self.names if 0 < spot[0] < self.last]
        self.black, self.gold = self._special_ramps()

    def row(self, number: int) -> list[_Spot]:
        return [spot for spot in self.names if spot[0] == number]

    def at(self, spot: _Spot) -> str:
        row, column = spot
        y = row * cell.DOWN - (cell.DOWN - _LAST_DROP) * (row == self.last)
        return f"[{column * cell.ACROSS / 2:g}, {y}]"

    def bend(self, spot: _Spot) -> str:
        """Two points, like a ramp and its fork. The ramp below needs that shape to catch."""
        (row, column), angle = spot, math.radians(cell.FORK_ANGLE)
        x = column * cell.ACROSS / 2 - math.copysign(cell.FORK_LENGTH * math.sin(angle), column)
        y = row * cell.DOWN + cell.FORK_LENGTH * math.cos(angle)
        return f"{self.at(spot)}, [{x:.0f}, {y:.0f}]"

    def below(self, spot: _Spot) -> list[_Spot]:
        row, column = spot
        sides = (-1, 1) if spot in self.names else (1 if column < 0 else -1,)
        return [(row + 1, column + side) for side in sides if row < self.last]

    def lanes(self) -> Iterator[list[_Spot]]:
        """Each runs slantwise for as long as it can, and turns back at the side."""
        left = {(spot, after) for spot in self.names for after in self.below(spot)}
        for first in sorted(left):
            lane, step = [first[0]], first
            while step in left or step[0] not in self.names:
                left.discard(step)
                before, spot = step
                lane.append(spot)
                if not (onward := self.below(spot)):
                    break
                step = spot, onward[-1 if spot[1] > before[1] else 0]
            if lane[1:]:
                yield lane

    def colors(self) -> dict[_Spot, str]:
        """Deal rounds of four, so that each colour's marbles meet its ramps about as often.

        Players launch towards their own colour, so the first row decides each one's ways.
        """
        colors = dict(zip(self.row(1), cycle(PLAYER_COLORS), strict=False))
        colors |= dict.fromkeys(self.black, "black") | dict.fromkeys(self.gold, "gold")
        traffic = {}
        for color in PLAYER_COLORS:
            starts = [s for s in self.row(0) if color in map(colors.get, self.below(s))]
            traffic[color] = self._traffic(starts or self.row(0))

        def spread(dealt: dict[_Spot, str]) -> float:
            return pvariance(
                sum(met[spot] for spot in dealt if dealt[spot] == color)
                for color, met in traffic.items()
            )

        while rest := [spot for spot in self.ramps if spot not in colors]:
            counts = Counter(colors.values())
            due = [c for c in PLAYER_COLORS if counts[c] == min(counts[c] for c in PLAYER_COLORS)]
            deals = (dict(zip(rest, order, strict=False)) for order in permutations(due))
            colors = min((colors | deal for deal in deals), key=spread)
        return colors

    def _traffic(self, starts: list[_Spot]) -> dict[_Spot, float]:
        """The share of these starts' marbles that passes each spot, if level ones fork evenly."""
        traffic: dict[_Spot, float] = defaultdict(float, dict.fromkeys(starts, 1 / len(starts)))
        for row in range(self.last):
            for spot in [spot for spot in traffic if spot[0] == row]:
                ways = [(row + 1, 2 * spot[1])] if spot in self.black else self.below(spot)
                for after in ways:
                    traffic[after] += traffic[spot] / len(ways)
        return traffic

    def _special_ramps(self) -> tuple[list[_Spot], list[_Spot]]:
        """The Black Hole is the middle of a row, and gold ramps are the ends of the lowest rows."""
        even = [row for row in range(2, self.last) if len(self.row(row)) % 2 == 0]
        middle = min(even, key=lambda row: abs(row - self.last / 2), default=0)
        pairs = [[(middle, -1), (middle, 1)] if len(self.row(middle)) > 2 and middle else []]
        pairs += [[self.row(row)[0], self.row(row)[-1]] for row in even[::-1][:2]]
        special = [spot for pair in pairs for spot in pair]
        kept = special[: max(len(self.ramps) - _LEAST_COLORED, 0) // 2 * 2]
        return kept[: len(pairs[0])], kept[len(pairs[0]) :]


def _left_out(lattice: _Lattice) -> Iterator[str]:
    published = len(_POINTS[7])
    missing = [
        *["the Black Hole"] * (not lattice.black),
        *[f"{4 - len(lattice.gold)} of the 4 gold ramps"] * (len(lattice.gold) < 4),
        *[f"{published - len(lattice.points)} of the {published} compartments"]
        * (len(lattice.points) < published),
    ]
    if missing:
        least = "x".join(map(str, _wood_for(6, 4)))
        yield f"Left out for lack of room: {listed(missing)}. Wood of {least} holds all parts."


def _board_text(lattice: _Lattice) -> str:
    names, colors, at = lattice.names, lattice.colors(), lattice.at
    ramps, planets, unused = [], [], {color: _planet_names(color) for color in PLAYER_COLORS}
    for spot in lattice.ramps:
        name, color, own = names[spot], colors[spot], ""
        if color == "black":
            own = f", heading: {_BLACK_HEADING * spot[1]},\n       {_BLACK}"
        elif color != "gold":
            planets.append(f"{next(unused[color])}: {{ramp: {name}, color: {color}}}")
        ramps.append(f"{name}: {{at: {at(spot)}, color: {color}{own}}}")
    ends = zip(lattice.row(lattice.last), lattice.points, strict=True)
    black = (
        "\n# The black ones must hold fast marbles too, so their forks are blunt and close. Their"
        "\n# plungers slope outwards, as a marble would balance on such a tip."
    )
    sections = {
        "# Plungers launch the marbles. From these deep pockets, few end balanced on a fork's tip.\nearth": [
            f"{names[spot]}: {{at: {at(spot)}, {cell.START}}}" for spot in lattice.row(0)
        ],
        f"# Pockets with plungers, row by row.{black * bool(lattice.black)}\nramps": ramps,
        "# Artwork beside the ramps. Each must have its ramp's colour.\nplanets": planets,
        "milky_way": [f"{names[s]}: {{at: {at(s)}, points: {points}}}" for s, points in ends],
        "# Each lane runs through these places and points, from the top down.\nlanes": [
            f"- [{', '.join(names.get(s) or lattice.bend(s) for s in lane)}]"
            for lane in lattice.lanes()
        ],
    }
    parts = "".join(
        f"\n{heading}:\n" + "".join(f"  {line}\n" for line in lines)
        for heading, lines in sections.items()
    )
    return f"""\
# A game after the rules of Murmel7. The real board's measurements are not published.
# Lengths are in mm and angles in degrees. x = 0 is the centre line, and +y is downhill.
format: 1

# A turn's first launch costs no die. Otherwise nothing could start in two turns out of five.
rules: {{launch_cost: free}}

{cell.SETTINGS}{parts}"""


def _planet_names(color: str) -> Iterator[str]:
    names = _PLANETS[color].split()
    for k, name in enumerate(cycle(names)):
        yield name if k < len(names) else f"{name}{k // len(names) + 1}"


def _goals_text(lattice: _Lattice) -> str:
    hole = ""
    if lattice.black:
        row, names = lattice.black[0][0], "+".join(lattice.names[spot] for spot in lattice.black)
        above = (lattice.names[spot] for spot in [(row - 1, 0), (row - 2, -1)])
        hole = "".join(
            f'  - {{measure: "holds:{names}", start: {start}, at_least: 90%}}\n' for start in above
        )
    return f"""\
# What the board should do, for `murmel tune` and `murmel tolerance`.
format: 1

# What may change. The materials may not, as a designer cannot choose them freely.
vary:
  tilt: {_around(cell.TILT, 0.8)}
  defaults.ramp_depth: {_around(cell.DEPTH, 0.4)}
  defaults.ramp_diameter: {_around(cell.DIAMETER, 1)}
  defaults.lane_width: {_around(cell.LANE_WIDTH, 1)}
  defaults.fork_angle: {_around(cell.FORK_ANGLE, 2)}
  defaults.fork_length: {_around(cell.FORK_LENGTH, 3)}

goals:
  - {{measure: caught_first, between: [40%, 80%]}}
  - {{measure: pushed_out, at_least: 60%}}
{hole}  - {{measure: tapped, at_most: 3%}}
"""


def _around(value: float, reach: float) -> str:
    return f"[{value - reach:g}, {value + reach:g}]"
