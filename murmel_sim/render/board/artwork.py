"""The night sky and its bodies. None of it is simulated."""

import zlib

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Box, Canvas, mixed, polygons
from murmel_sim.render import palette

_STAR_LOOKS = ((0.55, 0.55), (0.4, 0.45), (0.3, 0.4))  # radius, opacity
_TURN = np.linspace(0, 2 * np.pi, 72)

# Rough continents on a globe of radius 1, y down.
_CONTINENTS = (
    [(-0.85, -0.6), (-0.5, -0.85), (-0.2, -0.72), (-0.3, -0.5), (-0.45, -0.38), (-0.5, -0.18),
     (-0.62, -0.2), (-0.52, -0.02), (-0.72, -0.12), (-0.95, -0.3)],
    [(-0.55, 0.02), (-0.35, 0.0), (-0.1, 0.24), (-0.18, 0.48), (-0.33, 0.66), (-0.38, 0.9),
     (-0.48, 0.7), (-0.47, 0.42), (-0.6, 0.2)],
    [(0.22, -0.24), (0.45, -0.3), (0.78, -0.2), (0.95, 0.08), (0.78, 0.26), (0.7, 0.55),
     (0.52, 0.68), (0.46, 0.4), (0.44, 0.14), (0.2, 0.1), (0.12, -0.06)],
    [(0.2, -0.4), (0.3, -0.58), (0.36, -0.8), (0.7, -0.8), (1.0, -0.35), (0.72, -0.34),
     (0.5, -0.44)],
)  # fmt: skip


def draw_sky(canvas: Canvas, band: Box, footer: float) -> None:
    """Stars, and the Milky Way's haze behind the compartments in ``band``."""
    left, top, right, bottom = canvas.view
    unit, random = canvas.unit, np.random.default_rng(7)
    x, y = np.meshgrid(np.linspace(left, right, 60), np.linspace(top, bottom, 80))
    middle, spread = (band[1] + band[3]) / 2 + 10 * unit, (band[3] - band[1]) / 3 + 16 * unit
    waving = middle + 9 * unit * np.sin((x - left) / (right - left) * 5)
    haze = 0.55 * np.exp(-(((y - waving) / spread) ** 2))[..., None]
    dawn = 0.5 * np.exp(-(((y - top) / (110 * unit)) ** 2))[..., None]
    sky = np.array(to_rgb(theme.SKY))
    image = sky + haze * (to_rgb("#5b4a9e") - sky) + dawn * (to_rgb("#14306b") - sky)
    # Without an alpha channel, matplotlib would enlarge it in doubles, which take 100 MB.
    image = np.dstack([image, np.ones_like(x)]).astype(np.float32)
    canvas.ax.imshow(image, extent=(left, right, bottom, top), interpolation="bilinear", zorder=0)

    scattered = random.uniform((left, top + 50 * unit), (right, bottom), (260, 2))
    dense = [random.uniform(left, right, 330), random.normal(middle, spread / 2, 330)]
    stars = np.vstack([scattered, np.transpose(dense)])
    stars = stars[stars[:, 1] < bottom - footer * unit]  # clear of the captions
    for first, (radius, alpha) in enumerate(_STAR_LOOKS):
        dots = (Path.circle(star, radius * unit) for star in stars[first :: len(_STAR_LOOKS)])
        canvas.shape(Path.make_compound_path(*dots), "white", alpha=alpha, zorder=0.5)


def draw_earth(canvas: Canvas, at: XY, radius: float) -> None:
    canvas.glow(at, radius * 1.45, theme.ACCENT, 0.5, zorder=1)
    canvas.circle(at, radius, "#2a74d4", zorder=2)
    land = polygons(_CONTINENTS).transformed(Affine2D().scale(radius).translate(*at))
    continents = canvas.shape(land, "#5fbf77", "#5fbf77", 1.6, zorder=2)
    continents.set_clip_path(canvas.disc_clip(at, radius))
    _shade(canvas, at, radius, zorder=2)
    canvas.circle(at, radius, edge=theme.ACCENT, width=0.7, zorder=2)


def draw_planet(canvas: Canvas, at: XY, radius: float, name: str, color: str) -> None:
    """Its bands follow from its name, so a planet always looks the same."""
    random, paint = np.random.default_rng(zlib.crc32(name.encode())), palette.COLORS[color]
    canvas.glow(at, radius * 1.5, paint, 0.3, zorder=1)
    canvas.circle(at, radius, paint, zorder=6)
    placed = Affine2D().rotate(random.uniform(-0.5, 0.5)).scale(radius).translate(*at)
    for height in np.linspace(-0.65, 0.65, 3) + random.uniform(-0.12, 0.12, 3):
        band = canvas.line(
            placed.transform([(-1, height), (0, height + 0.1), (1, height)]),
            mixed(paint, random.choice(["white", "black"]), 0.2),
            random.uniform(0.12, 0.3) * radius / canvas.unit,
            zorder=6,
        )
        band.set_clip_path(canvas.disc_clip(at, radius))
    _shade(canvas, at, radius, zorder=6)
    canvas.symbol(at, palette.SYMBOLS[color], 0.72 * radius, theme.SKY, zorder=6, alpha=0.8)


def draw_black_hole(canvas: Canvas, at: XY, radius: float) -> None:
    canvas.glow(at, radius * 3, "#7a45ff", 0.75, zorder=1)
    winding = np.linspace(0, 1, 30)
    for arm in np.linspace(0, 2 * np.pi, 6, endpoint=False):
        distance, angle = radius * (1 + 1.2 * winding**1.5), arm + 2.6 * winding
        points = at + (distance * [np.cos(angle), np.sin(angle)]).T
        canvas.line(points, theme.VIOLET, 0.7, alpha=0.55, zorder=1)


def draw_supernova(canvas: Canvas, at: XY, radius: float) -> None:
    canvas.glow(at, radius * 2.3, palette.COLORS["gold"], 0.55, zorder=1)
    angle = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    distance = radius * np.tile([2.0, 1.1, 1.6, 1.1], 8)
    burst = at + (distance * [np.cos(angle), np.sin(angle)]).T
    canvas.shape(polygons([burst]), palette.COLORS["gold"], alpha=0.85, zorder=1)


def _shade(canvas: Canvas, at: XY, radius: float, zorder: float) -> None:
    """A night side, at the lower right."""
    lit = (at[0] - 0.3 * radius, at[1] - 0.3 * radius)
    for reach in (1.0, 1.15):
        hole = lit + reach * radius * np.column_stack([np.cos(_TURN), -np.sin(_TURN)])
        around = at + 3 * radius * np.column_stack([np.cos(_TURN), np.sin(_TURN)])
        night = canvas.shape(polygons([around, hole]), theme.SKY, alpha=0.2, zorder=zorder)
        night.set_clip_path(canvas.disc_clip(at, radius))
