"""The kinds of value in a board file. Lengths are in mm, speeds in mm/s and angles in degrees."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from murmel_sim.common.files.fields import FileModel, choice, number, parse_number, two_of
from murmel_sim.common.tabletop.players import PLAYER_COLORS

MAX_ACROSS = 5000.0
RAMP_COLORS = (*PLAYER_COLORS, "black", "gold")

XY = tuple[float, float]


@dataclass(frozen=True)
class Dial:
    """Annotates a number with the range that is useful on a slider."""

    low: float
    high: float
    step: float
    unit: str = "mm"
    label: str = ""  # by default, the key
    is_handed: bool = False  # Its mirror image has the opposite sign.


def _coordinate(value: object) -> float:
    result = parse_number(value, "mm")
    if abs(result) > 100 * MAX_ACROSS:
        raise ValueError(f"{result:g} mm is far off a board, whose limit is 5 m across")
    return result


def parse_length(value: object) -> float:
    result = parse_number(value, "mm")
    if result < 0.01:
        raise ValueError(f"must be positive (0.01 mm or more), not {result:g}")
    if result > MAX_ACROSS:
        raise ValueError(f"{result:g} mm is more than a board's limit of 5 m across")
    return result


def at_least(count: int, what: str) -> AfterValidator:
    def check(items: Any) -> Any:
        if len(items) < count:
            raise ValueError(f"needs at least {what}")
        return items

    return AfterValidator(check)


Coordinate = Annotated[float, BeforeValidator(_coordinate)]
Length = Annotated[float, BeforeValidator(parse_length)]
LengthOrZero = Annotated[float, number(0, MAX_ACROSS, "mm")]
Heading = Annotated[float, number(-360, 360, "degrees"), Dial(-90, 90, 1, "°", is_handed=True)]
Bounce = Annotated[float, number(0, 1)]
Friction = Annotated[float, number(0, 2)]
PlayerColor = Annotated[str, choice("colour", *PLAYER_COLORS)]


class _Pair(FileModel):
    @classmethod
    def _from_short_form(cls, value: Any) -> Any:
        if isinstance(value, Mapping | cls):
            return value
        if hasattr(value, "tolist"):  # a NumPy array
            value = value.tolist()
        return dict(zip("xy", two_of(value, "[x, y]"), strict=True))


class Offset(_Pair):
    """The way from one point to another. It is a size, which `stretch` leaves alone."""

    x: Coordinate
    y: Coordinate

    @classmethod
    def _from_short_form(cls, value: Any) -> Any:
        if isinstance(value, str) and value.count(",") == 1:
            value = value.strip("() ").split(",")
        return super()._from_short_form(value)

    @property
    def xy(self) -> XY:
        return (self.x, self.y)


class Point(Offset):
    """+x is to the right and +y downhill."""


class Stretch(_Pair):
    x: Annotated[float, number(0.01, 100)] = 1.0
    y: Annotated[float, number(0.01, 100)] = 1.0
