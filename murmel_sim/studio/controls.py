"""Sliders and colour buttons. A slider spans the useful values; its box takes any."""

from dataclasses import dataclass
from functools import reduce

from murmel_sim.board.schema import RAMP_COLORS, BoardFile
from murmel_sim.common.drawing import theme
from murmel_sim.common.games.players import PLAYER_COLORS


@dataclass(frozen=True)
class Slider:
    """``sign`` turns the value into that of the part's mirror image."""

    path: str
    label: str
    unit: str
    low: float
    high: float
    step: float
    value: float
    sign: int


@dataclass(frozen=True)
class Swatch:
    name: str
    symbol: str
    color: str
    chosen: bool
    values: dict[str, str | None]


_Scale = tuple[str, str, float, float, float]  # label, unit, low, high, step

_SCALES: dict[str, _Scale] = {
    "tilt": ("Tilt", "°", 0, 15, 0.1),
    "side_tilt": ("Side tilt", "°", -5, 5, 0.1),
    "depth": ("Depth", "mm", 0.5, 7.5, 0.05),
    "diameter": ("Diameter", "mm", 2, 45, 0.5),
    "ramp_depth": ("Ramp depth", "mm", 0.5, 7.5, 0.05),
    "ramp_diameter": ("Ramp diameter", "mm", 12, 45, 0.5),
    "peg_diameter": ("Peg diameter", "mm", 2, 20, 0.5),
    "lane_width": ("Lane width", "mm", 12, 45, 0.5),
    "width": ("Lane width", "mm", 12, 45, 0.5),
    "bend_radius": ("Bend radius", "mm", 0, 150, 1),
    "fork_angle": ("Fork angle", "°", 0, 90, 1),
    "fork_length": ("Fork length", "mm", 0, 60, 0.5),
    "length": ("Length", "mm", 10, 150, 1),
    "points": ("Points", "", 0, 10, 1),
    "heading": ("Heading", "°", -90, 90, 1),
    "speed": ("Hand speed", "mm/s", 0, 800, 5),
    "speed_spread": ("Speed spread", "mm/s", 0, 200, 1),
    "aim_spread": ("Aim spread", "°", 0, 45, 0.5),
}
_SETTINGS = (
    "tilt",
    "side_tilt",
    "defaults.ramp_depth",
    "defaults.ramp_diameter",
    "defaults.lane_width",
    "defaults.fork_angle",
    "defaults.fork_length",
    "hand.speed",
    "hand.speed_spread",
    "hand.aim_spread",
)


def board_sliders(file: BoardFile) -> list[Slider]:
    return sliders(file, "", *_SETTINGS, *["defaults.peg_diameter"] * bool(file.pegs))


def sliders(holder: object, prefix: str, *paths: str) -> list[Slider]:
    def slider(path: str) -> Slider:
        *_, key = steps = path.split(".")
        value = reduce(getattr, steps, holder)
        assert isinstance(value, int | float)
        return Slider(prefix + path, *_SCALES[key], value, -1 if key == "heading" else 1)

    return list(map(slider, paths))


def ramp_swatches(file: BoardFile, name: str) -> list[Swatch]:
    path, current = f"ramps.{name}.color", file.ramps[name].color
    return [_swatch(color, current, {path: color}) for color in RAMP_COLORS]


def start_swatches(file: BoardFile, name: str) -> list[Swatch]:
    path, current = f"earth.{name}.color", file.earth[name].color
    anyone = Swatch("anyone", "any", theme.MUTED, current is None, {path: None})
    return [*(_swatch(color, current, {path: color}) for color in PLAYER_COLORS), anyone]


def _swatch(color: str, current: str | None, values: dict[str, str | None]) -> Swatch:
    return Swatch(color, theme.GLYPHS[color], theme.COLORS[color], color == current, values)
