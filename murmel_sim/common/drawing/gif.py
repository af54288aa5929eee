"""Write a GIF frame by frame. Pillow's own writer keeps every frame, and a game has thousands."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.colors import to_rgb
from PIL import GifImagePlugin, Image, ImageChops

from murmel_sim.common.drawing import theme

_UNCHANGED = 255  # the transparent index
_KEEP_FRAME = 1
_LONGEST_DELAY = 600_000  # ms


def write_frames(
    frames: Iterator[Image.Image], delay: int, paints: Iterable[str], path: Path
) -> None:
    """Write a GIF of what changes every ``delay`` ms. ``paints`` are the colours of what moves."""
    first = previous = next(frames)
    # One palette for all frames keeps the background still, and the file small.
    palette = _palette(first, paints)
    dithered = first.quantize(palette=palette)
    patch, corner, duration = dithered, (0, 0), delay

    def indexed(frame: Image.Image, box: tuple[int, int, int, int]) -> Image.Image:
        """Return the box in the palette. Only the background is dithered, so nothing flickers."""
        part = frame.crop(box)
        result = part.quantize(palette=palette, dither=Image.Dither.NONE)
        result.paste(dithered.crop(box), mask=_equal_pixels(part, first.crop(box)))
        result.paste(_UNCHANGED, mask=_equal_pixels(part, previous.crop(box)))
        return result

    def encoded() -> list[bytes]:
        options = {"transparency": _UNCHANGED, "disposal": _KEEP_FRAME}
        return GifImagePlugin.getdata(
            patch, corner, duration=min(duration, _LONGEST_DELAY), **options
        )

    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(dithered.copy(), info={"loop": 0})[0])
        for frame in frames:
            if frame is not previous and (box := ImageChops.difference(frame, previous).getbbox()):
                file.writelines(encoded())
                patch, corner, duration = indexed(frame, box), box[:2], 0
            previous, duration = frame, duration + delay
        file.writelines([*encoded(), b";"])


def _equal_pixels(one: Image.Image, other: Image.Image) -> Image.Image:
    summed = ImageChops.difference(one, other).convert("L", (1, 1, 1, 0))
    return summed.point([255] + [0] * 255)


def _palette(background: Image.Image, paints: Iterable[str]) -> Image.Image:
    """The background's colours, and fades of those that are drawn over it."""
    floor = np.array(to_rgb(theme.FLOOR))
    fades = [
        round(255 * channel)
        for paint in dict.fromkeys([*theme.COLORS.values(), theme.ACCENT, "#ffffff", *paints])
        for share in (0.2, 0.4, 0.6, 0.8, 1)
        for channel in floor + share * (to_rgb(paint) - floor)
    ]
    own = _UNCHANGED - len(fades) // 3
    palette = background.quantize(own, Image.Quantize.MAXCOVERAGE, kmeans=3)
    colors = [*(palette.getpalette() or [])[: 3 * own], *fades]
    palette.putpalette(colors + [0] * (3 * _UNCHANGED - len(colors)))
    return palette
