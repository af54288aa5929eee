"""A flight as a GIF or an MP4, in real time."""

import math
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.transforms import Affine2D
from PIL import Image, ImageChops

from murmel_sim.common.problems import InputError
from murmel_sim.physics.flight import Flight
from murmel_sim.render import theme
from murmel_sim.render.board_drawing import draw_board, draw_marble
from murmel_sim.render.canvas import Canvas, polygons
from murmel_sim.render.effects import TRAIL_SECONDS, Effect, effects_of, positions_at
from murmel_sim.render.figures import HEIGHT, board_axes, figure_of

# A GIF's delays are whole hundredths of a second, so 25 frames a second is exact.
_GIF_RATE, _GIF_HEIGHT = 25, 960
_MP4_RATE, _MP4_HEIGHT = 50, 1080
_LEAD_IN, _HOLD = 0.4, 1.2  # seconds before the launch, and after the end
_TRAIL_PARTS = 6
_ARROW = [(-0.55, -0.35), (0, 0.05), (0.55, -0.35), (0.55, 0.1), (0, 0.6), (-0.55, 0.1)]

Progress = Callable[[int, int], object]


def write_gif(flight: Flight, path: Path, progress: Progress | None = None) -> None:
    frames = _frames(flight, _GIF_RATE, _GIF_HEIGHT, progress)
    first = next(frames)
    # One palette for all frames keeps the background still, and the file small.
    palette = _palette(first)
    dithered = first.quantize(palette=palette)

    def indexed(frame: Image.Image) -> Image.Image:
        """Dithering smooths the sky, but would flicker if it were done afresh in each frame."""
        result = dithered.copy()
        changed = ImageChops.difference(frame, first).convert("L").point(lambda v: 255 * (v > 0))
        result.paste(frame.quantize(palette=palette, dither=Image.Dither.NONE), mask=changed)
        return result

    rest, delay = map(indexed, frames), 1000 // _GIF_RATE
    dithered.copy().save(path, "GIF", save_all=True, append_images=rest, duration=delay, loop=0)


def find_ffmpeg() -> str:
    if ffmpeg := shutil.which("ffmpeg"):
        return ffmpeg
    raise InputError("an MP4 needs ffmpeg on the PATH; install it, or write a .gif or .html")


def write_mp4(flight: Flight, path: Path, progress: Progress | None = None) -> None:
    ffmpeg, frames = find_ffmpeg(), _frames(flight, _MP4_RATE, _MP4_HEIGHT, progress)
    first = next(frames)
    command = [ffmpeg, "-y", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    command += ["-s", f"{first.width}x{first.height}", "-r", str(_MP4_RATE), "-i", "-"]
    # Players want 4:2:0 colour, which needs even sides.
    command += ["-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p"]
    command += ["-movflags", "+faststart", "-f", "mp4", f"file:{path}"]
    with tempfile.TemporaryFile() as messages:
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=messages) as encoder,
        ):
            assert encoder.stdin
            for frame in chain([first], frames):
                encoder.stdin.write(frame.tobytes())
        if encoder.wait():
            messages.seek(0)
            raise InputError(f"ffmpeg failed: {messages.read().decode(errors='replace').strip()}")


def _frames(
    flight: Flight, rate: int, height: int, progress: Progress | None
) -> Iterator[Image.Image]:
    ax = board_axes(flight.board)
    figure = figure_of(ax)
    figure.set_dpi(height / HEIGHT)
    screen, canvas = FigureCanvasAgg(figure), Canvas(ax, flight.board)
    draw_board(canvas, flight.board)
    screen.draw()  # type: ignore[no-untyped-call]
    background = screen.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]
    for artist in (*ax.patches, *ax.texts):
        artist.remove()

    effects = effects_of(flight)
    count = math.ceil((_LEAD_IN + flight.duration + _HOLD) * rate)
    for frame in range(count):
        screen.restore_region(background)  # type: ignore[no-untyped-call]
        _draw_moment(canvas, flight, effects, frame / rate - _LEAD_IN)
        for artist in sorted((*ax.patches, *ax.texts), key=lambda a: a.get_zorder()):
            ax.draw_artist(artist)
            artist.remove()
        yield Image.fromarray(np.asarray(screen.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
        if progress:
            progress(frame + 1, count)


def _draw_moment(canvas: Canvas, flight: Flight, effects: list[Effect], time: float) -> None:
    cuts = np.searchsorted(flight.times, np.linspace(time - TRAIL_SECONDS, time, _TRAIL_PARTS + 1))
    for number, (x, y, _) in enumerate(positions_at(flight, time)):
        for part in range(_TRAIL_PARTS):
            trail = flight.positions[cuts[part] : cuts[part + 1] + 1, number, :2]
            if len(trail) and np.ptp(trail, axis=0).any():
                alpha, color = 0.8 * (part + 1) / _TRAIL_PARTS, theme.marble_color(number)
                canvas.line(trail, color, 2.2, alpha=alpha, capstyle="butt", zorder=8)
        draw_marble(canvas, (x, y), flight.board.marble.diameter / 2, number)
    for effect in effects:
        if effect.start <= time < effect.end:
            _draw_effect(canvas, effect, (time - effect.start) / (effect.end - effect.start))


def _draw_effect(canvas: Canvas, effect: Effect, age: float) -> None:
    at, alpha = (effect.x, effect.y), min(1, 2.5 * (1 - age))
    if effect.kind == "flap":
        canvas.circle(at, effect.radius, effect.color, edge="white", width=1.6, alpha=alpha)
        placed = Affine2D().scale(effect.radius).rotate_deg(-effect.heading).translate(*at)
        canvas.shape(polygons([_ARROW]).transformed(placed), theme.SKY, alpha=alpha)
    else:
        radius = effect.radius + 14 * canvas.unit * math.sqrt(age)
        canvas.circle(at, radius, edge=effect.color, width=1.8, alpha=1 - age, zorder=11)
    if effect.label:
        above = (effect.x, effect.y - effect.radius - 11 * canvas.unit)
        box = {"boxstyle": "round,pad=0.25", "fc": effect.color, "ec": "none", "alpha": alpha}
        canvas.text(
            above, effect.label, 8.5, theme.SKY, weight="bold", alpha=alpha, bbox=box, zorder=12
        )


def _palette(background: Image.Image) -> Image.Image:
    """The background's colours, and fades of those that are drawn over it."""
    paints = [*theme.COLORS.values(), theme.ACCENT, theme.PUSH, theme.RESTING_MARBLE, "white"]
    floor = np.array(to_rgb(theme.FLOOR))
    fades = [
        round(255 * channel)
        for paint in paints
        for share in (0.2, 0.4, 0.6, 0.8, 1)
        for channel in floor + share * (to_rgb(paint) - floor)
    ]
    own = 255 - len(fades) // 3
    palette = background.quantize(own, Image.Quantize.MAXCOVERAGE, kmeans=3)
    palette.putpalette([*(palette.getpalette() or [])[: 3 * own], *fades])
    return palette
