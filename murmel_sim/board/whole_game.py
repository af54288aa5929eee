"""The files of a whole game of Murmel7 for a piece of wood: its board and its goals."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle

from murmel_sim.board import cell
from murmel_sim.board.lattice import (
    FEWEST_ACROSS,
    FEWEST_ROWS,
    MOST_ACROSS,
    MOST_ROWS,
    Lattice,
    Spot,
    room_in,
    wood_for,
)
from murmel_sim.board.values import parse_length
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.common.files.wording import listed
from murmel_sim.common.tabletop.players import PLAYER_COLORS

_PUBLISHED_GOLD, _PUBLISHED_COMPARTMENTS = 4, 7
_LEAST_WITH_ALL_PARTS = 6, 4  # ramps across, and rows
_LONG = 5  # rows, from which marbles carry far and spread over all compartments

_BLACK = "depth: 3, diameter: 27, fork_angle: 62, fork_length: 20, lift: {slope: 3}"
_BLACK_HEADING = 80
_PLANETS = {
    "red": "Mars Ember Rust Garnet Coral Ruby Cinder Antares",
    "blue": "Neptune Uranus Azure Cobalt Triton Indigo Rigel Vega",
    "yellow": "Venus Saturn Titan Amber Io Topaz Honey Capella",
    "green": "Verda Moss Fern Sage Jade Olive Mint Beryl",
}
_ABOUT_BLACK = """
# The black ones must hold fast marbles too, so their forks are blunt and close. Their
# plungers slope outwards, as a marble would balance on such a tip."""


@dataclass(frozen=True)
class WholeGame:
    """The texts of a board file and of its goals file, and what a user should know of them."""

    board: str
    goals: str
    notes: tuple[str, ...]


def read_size(size: str) -> tuple[float, float]:
    """
    >>> read_size("300 x 450,5 mm")
    (300.0, 450.5)
    """
    wanted = "give the wood's width and length in mm, as in 300x450"
    if len(sides := re.split("[xX×*]", size)) != 2:
        raise InputError(f"{quote(size)} is no size; {wanted}")
    try:
        return parse_length(sides[0].strip()), parse_length(sides[1].strip())
    except ValueError as error:
        raise InputError(f"{quote(size)} is no size: {error}; {wanted}") from None


def size_text(width: float, length: float) -> str:
    return f"{width:g}x{length:g}"


def whole_game(width: float, length: float) -> WholeGame:
    """Marbles roll along the wood's ``length``. Raises InputError if no game fits."""
    lattice, turned = _largest_lattice(width, length), _largest_lattice(length, width)
    if not lattice:
        least = size_text(*wood_for(FEWEST_ACROSS, FEWEST_ROWS))
        hint = f", so turn it to {size_text(length, width)}" if turned else ""
        size = size_text(width, length)
        raise InputError(f"wood of {size} mm holds no game; the least is {least}{hint}")
    notes = list(_left_out(lattice))
    across, rows = room_in(width, length)
    if across > MOST_ACROSS or rows > MOST_ROWS:
        notes.append(f"A game has at most {MOST_ROWS} rows of {MOST_ACROSS} ramps.")
    if turned and len(turned.ramps) > len(lattice.ramps):
        more = f"{len(turned.ramps)} ramps instead of {len(lattice.ramps)}"
        notes.append(f"Turned to {size_text(length, width)}, the wood holds {more}.")
    return WholeGame(_board_text(lattice), _goals_text(lattice), tuple(notes))


def _largest_lattice(width: float, length: float) -> Lattice | None:
    across, rows = room_in(width, length)
    if across < FEWEST_ACROSS or rows < FEWEST_ROWS:
        return None
    return Lattice(min(across, MOST_ACROSS), min(rows, MOST_ROWS))


def _left_out(lattice: Lattice) -> Iterator[str]:
    missing = [] if lattice.black else ["the Black Hole"]
    for parts, published, there in (
        ("gold ramps", _PUBLISHED_GOLD, len(lattice.gold)),
        ("compartments", _PUBLISHED_COMPARTMENTS, len(lattice.points)),
    ):
        if there < published:
            share = f"{published - there} of " if there else ""
            missing.append(f"{share}the {published} {parts}")
    if missing:
        least = size_text(*wood_for(*_LEAST_WITH_ALL_PARTS))
        yield f"Left out for lack of room: {listed(missing)}. Wood of {least} holds all parts."


def _board_text(lattice: Lattice) -> str:
    names, colors, at = lattice.names, lattice.colors(), lattice.at
    starts = (f"{names[spot]}: {{at: {at(spot)}, {cell.START}}}" for spot in lattice.row(0))
    ramps = (_ramp(lattice, spot, colors[spot]) for spot in lattice.ramps)
    ends = zip(lattice.row(lattice.last), lattice.points, strict=True)
    compartments = (f"{names[spot]}: {{at: {at(spot)}, points: {n}}}" for spot, n in ends)
    steps = ([names.get(spot) or lattice.bend(spot) for spot in lane] for lane in lattice.lanes())
    lanes = (f"- [{', '.join(lane)}]" for lane in steps)
    return f"""\
# A game after the rules of Murmel7. The real board's measurements are not published.
# Lengths are in mm and angles in degrees. x = 0 is the centre line, and +y is downhill.
format: 1

# A turn's first launch costs no die. Otherwise nothing could start in two turns out of five.
rules: {{launch_cost: free}}

{cell.SETTINGS}
# Plungers launch the marbles. From these deep pockets, few end balanced on a fork's tip.
earth:
{_indented(starts)}

# Pockets with plungers, row by row.{_ABOUT_BLACK if lattice.black else ""}
ramps:
{_indented(ramps)}

# Artwork beside the ramps. Each must have its ramp's colour.
planets:
{_indented(_planets(lattice, colors))}

milky_way:
{_indented(compartments)}

# Each lane runs through these places and points, from the top down.
lanes:
{_indented(lanes)}
"""


def _indented(lines: Iterable[str]) -> str:
    return "\n".join(f"  {line}" for line in lines)


def _ramp(lattice: Lattice, spot: Spot, color: str) -> str:
    own = f", heading: {_BLACK_HEADING * spot[1]},\n       {_BLACK}" if color == "black" else ""
    return f"{lattice.names[spot]}: {{at: {lattice.at(spot)}, color: {color}{own}}}"


def _planets(lattice: Lattice, colors: dict[Spot, str]) -> Iterator[str]:
    unused = {color: _planet_names(color) for color in PLAYER_COLORS}
    for spot in lattice.ramps:
        if (color := colors[spot]) in unused:
            yield f"{next(unused[color])}: {{ramp: {lattice.names[spot]}, color: {color}}}"


def _planet_names(color: str) -> Iterator[str]:
    names = _PLANETS[color].split()
    for k, name in enumerate(cycle(names)):
        yield name if k < len(names) else f"{name}{k // len(names) + 1}"


def _goals_text(lattice: Lattice) -> str:
    groups = "\n".join(
        f"  # {heading}\n" + "".join(f"  - {{measure: {goal}}}\n" for goal in goals)
        for heading, goals in _goals(lattice).items()
        if goals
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
{groups}"""


def _goals(lattice: Lattice) -> dict[str, list[str]]:
    """Each under its heading. What a board is too small for is left out."""
    names, rows = lattice.names, lattice.last - 1
    flights = ["caught_first, between: [40%, 80%]", "pushed_out, at_least: 60%"]
    if lattice.black:
        row, hole = lattice.black[0][0], "+".join(names[spot] for spot in lattice.black)
        above = (names[spot] for spot in [(row - 1, 0), (row - 2, -1)])
        flights += [f'"holds:{hole}", start: {start}, at_least: 90%' for start in above]
    opened, games = [], ["game_no_start, at_most: 20%"]
    if rows > FEWEST_ROWS:
        opened += ["opened_likeliest, at_most: 55%", '"opened_likeliest:worst", at_most: 80%']
    if rows >= _LONG and len(lattice.points) == _PUBLISHED_COMPARTMENTS:
        opened += [
            '"opened_carried_over:1", at_least: 25%',
            '"opened_carried_over:2", at_least: 6%',
        ]
        for spot, points in zip(lattice.row(lattice.last), lattice.points, strict=True):
            bounds = "at_least: 4%" if points else "between: [4%, 30%]"
            games.append(f'"game_arrivals:{names[spot]}", {bounds}')
        games.append("game_minutes, between: [12, 25]")
    return {
        "These must hold in any wood, so they are also judged in builds.": [
            *flights,
            "tapped, at_most: 3%",
        ],
        "Nobody can tell where an opened ramp's marble stops.": [
            f"{goal}, builds: false" for goal in opened
        ],
        "Games among greedy bots are slow. With a weight of 0, they are judged but not searched.": [
            f"{goal}, weight: 0" for goal in games
        ],
    }


def _around(value: float, reach: float) -> str:
    return f"[{value - reach:g}, {value + reach:g}]"
