"""The keys of a board file that are not parts: its tilt, materials, hand, wood and rules."""

import math
from pathlib import PureWindowsPath
from typing import Annotated

import shapely
from pydantic import AfterValidator, BeforeValidator

from murmel_sim.board.values import (
    RAMP_COLORS,
    Bounce,
    Dial,
    Friction,
    Length,
    LengthOrZero,
    Offset,
    Stretch,
    at_least,
)
from murmel_sim.common.files.fields import FileModel, Listed, Name, Named, choice, number, two_of
from murmel_sim.common.tabletop.players import PLAYER_COLORS

FORMAT = 1
GRAVITY = 9810.0  # mm/s²
MAX_MARBLES = 28
MOST_PLAY = 15.0  # degrees
SPECIAL_FACES = ("joker", "exchange")
# Sizes and sanding belong to a design, and the hand to its players.
MATERIALS = (
    *("marble.bounce", "marble.friction", "marble.mass"),
    *("floor.bounce", "floor.friction", "floor.rolling_resistance"),
    *("wall.bounce", "wall.friction", "wall.roughness"),
)

Face = Annotated[str, choice("face", *RAMP_COLORS, *SPECIAL_FACES)]
_BedSide = Annotated[float, number(100, 5000, "mm")]


class MarbleSettings(FileModel):
    """Bounce and friction are against another marble."""

    diameter: Annotated[float, number(2, 200, "mm")] = 16.0
    bounce: Bounce = 0.97
    friction: Friction = 0.1
    mass: Annotated[float, number(0.001, 100_000, "g")] = 5.4


class FloorSettings(FileModel):
    bounce: Bounce = 0.6
    friction: Friction = 0.3
    rolling_resistance: Annotated[float, number(0, 1)] = 0.004


class WallSettings(FileModel):
    """``roughness`` is the standard deviation of a wall's direction from hit to hit."""

    bounce: Bounce = 0.65
    friction: Friction = 0.2
    roughness: Annotated[
        float, number(0, 15, "degrees"), Dial(0, 5, 0.1, "°", "Wall roughness")
    ] = 2.0


class Edges(FileModel):
    """The radii that sanding leaves on pockets' rims, and on the wood's upright corners."""

    rim: Annotated[float, number(0, 50, "mm"), Dial(0, 2, 0.05, label="Rim radius")] = 0.0
    tip: Annotated[float, number(0, 50, "mm"), Dial(0, 5, 0.05, label="Tip radius")] = 0.0


class Hand(FileModel):
    """How a marble is sent off. The spreads are standard deviations."""

    speed: Annotated[float, number(0, 10_000, "mm/s"), Dial(0, 800, 5, "mm/s", "Hand speed")] = (
        200.0
    )
    speed_spread: Annotated[float, number(0, 5000, "mm/s"), Dial(0, 200, 1, "mm/s")] = 40.0
    aim_spread: Annotated[float, number(0, 180, "degrees"), Dial(0, 45, 0.5, "°")] = 10.0


class Lift(FileModel):
    """A plunger. Its top slopes down towards its ramp's or its start's heading.

    ``rise`` is the least height of the top's lowest point when open, and ``seconds`` the stroke's
    time. In each stroke, the top also leans by up to ``play`` degrees, in any direction.
    """

    rise: Annotated[float, number(0, 100, "mm"), Dial(0, 8, 0.1, label="Lift rise")] = 0.0
    slope: Annotated[float, number(0, 30, "degrees"), Dial(0, 15, 0.5, "°", "Lift slope")] = 0.0
    play: Annotated[
        float, number(0, MOST_PLAY, "degrees"), Dial(0, 5, 0.1, "°", "Plunger play")
    ] = 2.4
    seconds: Annotated[float, number(0.01, 5, "s"), Dial(0.02, 1, 0.01, "s", "Lift time")] = 0.15
    seconds_spread: Annotated[float, number(0, 5, "s"), Dial(0, 0.2, 0.01, "s", "Time spread")] = (
        0.03
    )


def _bed(value: object) -> object:
    """One number is a square."""
    return two_of(value, "[width, length]") if isinstance(value, list | tuple) else (value, value)


class Stock(FileModel):
    """The wood that the board is cut from, and the machines that make a kit of it.

    ``cutter`` is a bit's diameter, ``kerf`` a laser's width of cut, and ``bed`` a printer's size.
    """

    margin: LengthOrZero = 20.0
    thickness: Length = 18.0
    lane_depth: Length = 10.0
    cutter: Length = 6.0
    sheet: Annotated[float, number(0.5, 50, "mm")] = 3.0
    kerf: Annotated[float, number(0, 2, "mm")] = 0.15
    bed: Annotated[tuple[_BedSide, _BedSide], BeforeValidator(_bed)] = (220.0, 220.0)


def _within_the_folder(file: str) -> str:
    path = PureWindowsPath(file)  # which knows both kinds of slash
    if path.anchor or ".." in path.parts:
        raise ValueError("the photo lies outside the board's folder; put it there, or below")
    return path.as_posix()


def _clockwise(corners: tuple[Offset, ...]) -> tuple[Offset, ...]:
    shape = shapely.Polygon([corner.xy for corner in corners] if len(corners) == 4 else None)
    is_convex = shape.is_valid and len(shapely.get_coordinates(shape.convex_hull)) == 5
    if not (is_convex and shape.exterior.is_ccw):  # A picture's y runs down.
        order = "top left, top right, bottom right and bottom left"
        raise ValueError(f"expected four corners around the board, in the order {order}")
    return corners


class Photo(FileModel):
    """``corners`` are pixels of the upright picture, and ``size`` the mm between them."""

    file: Annotated[Name, AfterValidator(_within_the_folder)]
    corners: Annotated[Listed[Offset], AfterValidator(_clockwise)]
    size: Annotated[tuple[Length, Length], BeforeValidator(lambda v: two_of(v, "[width, length]"))]

    @property
    def box(self) -> tuple[float, float, float, float]:
        return -self.size[0] / 2, 0.0, self.size[0] / 2, self.size[1]


class Rules(FileModel):
    dice: Annotated[
        Listed[Annotated[Listed[Face], at_least(1, "one face")]], at_least(1, "one die")
    ] = (RAMP_COLORS, RAMP_COLORS, (*PLAYER_COLORS, *SPECIAL_FACES))
    points_to_win: Annotated[int, number(1, 10_000, whole=True)] = 7
    marbles: Annotated[int, number(1, MAX_MARBLES, whole=True)] = 7
    special_marbles: Annotated[int, number(0, MAX_MARBLES, whole=True)] = 1
    die_starts: Annotated[str, choice("rule", "own", "any")] = "own"
    launch_cost: Annotated[str, choice("rule", "own_color", "free")] = "own_color"
    idle_rounds: Annotated[int, number(1, 10_000, whole=True)] = 50


class Settings(FileModel):
    game: Annotated[str, choice("game", "murmel7")] = "murmel7"
    format: Annotated[int, number(1, FORMAT, whole=True)] = FORMAT
    name: Name = "Board"
    tilt: Annotated[float, number(0, 60, "degrees"), Dial(0, 15, 0.1, "°")] = 3.0
    side_tilt: Annotated[float, number(-60, 60, "degrees"), Dial(-5, 5, 0.1, "°")] = 0.0
    stretch: Stretch = Stretch()
    marble: MarbleSettings = MarbleSettings()
    floor: FloorSettings = FloorSettings()
    wall: WallSettings = WallSettings()
    edges: Edges = Edges()
    hand: Hand = Hand()
    lift: Lift = Lift()
    stock: Stock = Stock()
    rules: Rules = Rules()
    photo: Photo | None = None
    margins: Named[Annotated[float, number(0, 100_000)]] = {}  # noqa: RUF012 (of fitted materials)

    @property
    def gravity(self) -> tuple[float, float, float]:
        """In the axes of the board's first panel, z being up out of it."""
        tilt, side = math.radians(self.tilt), math.radians(self.side_tilt)
        return (
            GRAVITY * math.cos(tilt) * math.sin(side),
            GRAVITY * math.sin(tilt),
            -GRAVITY * math.cos(tilt) * math.cos(side),
        )
