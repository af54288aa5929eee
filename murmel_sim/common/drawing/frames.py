"""Draw a scene's frames. Only what moves is drawn afresh."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Affine2D
from PIL import Image

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas, polygons
from murmel_sim.common.drawing.figures import HEIGHT, board_axes, figure_of, off_screen
from murmel_sim.common.drawing.riser import ARROW
from murmel_sim.common.drawing.scene import TRAIL_SECONDS, Effect, GamePiece, Scene
from murmel_sim.common.drawing.status_panel import PANEL_WIDTH, draw_status, panel_axes
from murmel_sim.common.files.arguments import Progress

_LEAD_IN, _HOLD = 0.4, 1.2  # seconds before the beginning, and after the end
_HOLD_FOR_READING = 4.0
_TRAIL_PARTS = 6


def frames_of(
    scene: Scene, rate: int, height: int, progress: Progress | None
) -> Iterator[Image.Image]:
    """Yield each frame of the scene. While nothing changes, it is the same image."""
    painter = _Painter(scene, height)
    hold = _HOLD_FOR_READING if scene.statuses else _HOLD
    count = math.ceil((_LEAD_IN + scene.duration + hold) * rate)
    for frame in range(count):
        yield painter.frame(frame / rate - _LEAD_IN)
        if progress:
            progress(frame + 1, count)


class _Painter:
    """Paints in layers: board, status, risers, still pieces, bodies, motion, readouts."""

    def __init__(self, scene: Scene, height: int) -> None:
        self._scene = scene
        with off_screen():
            ax = board_axes(scene.board, beside=PANEL_WIDTH if scene.statuses else 0)
        self._figure = figure_of(ax)
        self._figure.set_dpi(height / HEIGHT)
        self._screen: Any = FigureCanvasAgg(self._figure)
        self._canvas, self._panel = Canvas(ax, scene.board), panel_axes(self._figure)
        self._layers: list[tuple[object, Any]] = []
        self._image: Image.Image | None = None

    def frame(self, time: float) -> Image.Image:
        scene, canvas = self._scene, self._canvas
        shown = [piece for piece in scene.pieces if piece.is_shown(time)]
        effects = [effect for effect in scene.effects if effect.start <= time < effect.end]
        moving = [
            piece
            for piece in shown
            if np.ptp(_trail(piece, time), axis=0).any()
            or any(_lies_on(effect, *piece.at(time)) for effect in effects)
        ]
        still = [piece for piece in shown if piece not in moving]
        board = max(bisect_right(scene.boards, time, key=lambda pair: pair[0]) - 1, 0)
        status = max(bisect_right(scene.statuses, time, key=lambda s: s.time) - 1, 0)
        told = scene.captions[
            : bisect_right(scene.captions, time, key=lambda caption: caption.time)
        ]

        def paint_board() -> None:
            scene.boards[board][1].draw(canvas)
            self._screen.draw()
            for artist in _artists(canvas.ax):
                artist.remove()

        def paint_status() -> None:
            if scene.statuses:
                draw_status(self._panel, scene.statuses[status], told)

        def paint_risers() -> None:
            for riser in scene.risers:
                riser.draw(canvas, time)

        def paint_bodies() -> None:
            for swivel in scene.swivels:
                swivel.draw(canvas, time)
            for prop in scene.props:
                prop.draw(canvas, time)

        def paint_readouts() -> None:
            for readout in scene.readouts:
                readout.draw(canvas, time)

        angles = [swivel.angle_at(time) for swivel in scene.swivels]
        return self._painted(
            (board, paint_board),
            ((status, len(told)) if scene.statuses else None, paint_status),
            ([riser.state_at(time) for riser in scene.risers], paint_risers),
            ([(p, p.at(time)) for p in still], lambda: _draw_moment(canvas, still, (), time)),
            ((angles, [prop.pose_at(time) for prop in scene.props]), paint_bodies),
            (
                time if moving or effects else None,
                lambda: _draw_moment(canvas, moving, effects, time),
            ),
            ([readout.value_at(time) for readout in scene.readouts], paint_readouts),
        )

    def _painted(self, *layers: tuple[object, Callable[[], None]]) -> Image.Image:
        """Paint the layers, each a key and a painter, reusing those below the first changed key."""
        for depth, (key, paint) in enumerate(layers):
            if depth < len(self._layers) and self._layers[depth][0] == key:
                continue
            del self._layers[depth:]
            if depth:
                self._screen.restore_region(self._layers[-1][1])
            paint()
            for ax in (self._canvas.ax, self._panel):
                for artist in _artists(ax):
                    ax.draw_artist(artist)
                    artist.remove()
            self._layers.append((key, self._screen.copy_from_bbox(self._figure.bbox)))
            self._image = None
        if self._image is None:
            self._image = Image.fromarray(np.asarray(self._screen.buffer_rgba())).convert("RGB")
        return self._image


def _artists(ax: Axes) -> list[Artist]:
    artists = (*ax.patches, *ax.texts, *ax.images, *ax.collections, *ax.lines)
    return sorted(artists, key=lambda artist: artist.get_zorder())


def _trail(piece: GamePiece, end: float, seconds: float = TRAIL_SECONDS) -> np.ndarray:
    first, last = np.searchsorted(piece.times, (end - seconds, end))
    return np.vstack([piece.at(end - seconds), piece.track[first:last], piece.at(end)])[:, :2]


def _lies_on(disc: Effect, x: float, y: float, radius: float) -> bool:
    return disc.kind == "disc" and math.hypot(disc.x - x, disc.y - y) < disc.radius + radius


def _draw_moment(
    canvas: Canvas, pieces: Sequence[GamePiece], effects: Sequence[Effect], time: float
) -> None:
    span = TRAIL_SECONDS / _TRAIL_PARTS
    for piece in pieces:
        for age in range(_TRAIL_PARTS):
            if np.ptp(trail := _trail(piece, time - age * span, span), axis=0).any():
                alpha = 0.8 * (1 - age / _TRAIL_PARTS)
                canvas.line(trail, piece.color, 2.2, alpha=alpha, capstyle="butt", zorder=8)
        x, y, radius = piece.at(time)
        fill = (piece.color, theme.TRANSLUCENT if piece.translucent else 1.0)
        canvas.circle(
            (x, y), radius, fill, edge=piece.edge, width=0.08 * radius / canvas.unit, zorder=10
        )
        size = min(1.05, 1.7 / len(piece.label)) * radius / canvas.unit
        canvas.text((x, y), piece.label, size, theme.SKY, weight="bold", zorder=10)
    for effect in effects:
        _draw_effect(canvas, effect, (time - effect.start) / (effect.end - effect.start))


def _draw_effect(canvas: Canvas, effect: Effect, age: float) -> None:
    at, alpha = (effect.x, effect.y), min(1, 2.5 * (1 - age))
    if effect.kind == "disc":
        canvas.circle(at, effect.radius, effect.color, edge="white", width=1.6, alpha=alpha)
        placed = Affine2D().scale(effect.radius).rotate_deg(-effect.heading).translate(*at)
        canvas.shape(polygons([ARROW]).transformed(placed), theme.SKY, alpha=alpha)
    elif effect.kind == "halo":
        canvas.circle(at, effect.radius, edge=effect.color, width=1.4, zorder=11)
    else:
        radius = effect.radius + 14 * canvas.unit * math.sqrt(age)
        canvas.circle(at, radius, edge=effect.color, width=1.8, alpha=1 - age, zorder=11)
    if effect.label:
        above = (effect.x, effect.y - effect.radius - 11 * canvas.unit)
        box = {"boxstyle": "round,pad=0.25", "fc": effect.color, "ec": "none", "alpha": alpha}
        canvas.text(
            above, effect.label, 8.5, theme.SKY, weight="bold", alpha=alpha, bbox=box, zorder=12
        )
