"""A scene as a page, or as a GIF or an MP4 in real time."""

import subprocess
import tempfile
from itertools import chain
from pathlib import Path

from murmel_sim.common.drawing.frames import frames_of
from murmel_sim.common.drawing.gif import write_frames
from murmel_sim.common.drawing.player import scene_page
from murmel_sim.common.drawing.scene import Scene
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.outputs import find_ffmpeg
from murmel_sim.common.files.pipes import until_the_pipe_breaks
from murmel_sim.common.files.problems import InputError

# A GIF's delays are whole hundredths of a second, so 25 frames a second is exact.
_GIF_RATE, _GIF_HEIGHT = 25, 960
_MP4_RATE, _MP4_HEIGHT = 50, 1080
_MP4_FILTERS = (
    # Players want 4:2:0 colour, which needs even sides.
    "crop=trunc(iw/2)*2:trunc(ih/2)*2",
    # They take a film of this size for BT.709, while ffmpeg would convert by BT.601.
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd",
    "format=yuv420p",
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv",
)


def write_scene(scene: Scene, path: Path, ending: str, progress: Progress | None) -> None:
    if ending == "html":
        path.write_text(scene_page(scene), encoding="utf-8")
    else:
        (_write_gif if ending == "gif" else _write_mp4)(scene, path, progress)


def _write_gif(scene: Scene, path: Path, progress: Progress | None = None) -> None:
    paints = [*(piece.color for piece in scene.pieces), *(effect.color for effect in scene.effects)]
    paints += [swivel.color for swivel in scene.swivels]
    paints += [prop.color for prop in scene.props]
    paints += [riser.color for riser in scene.risers]
    frames = frames_of(scene, _GIF_RATE, _GIF_HEIGHT, progress)
    write_frames(frames, 1000 // _GIF_RATE, paints, path)


def _write_mp4(scene: Scene, path: Path, progress: Progress | None = None) -> None:
    ffmpeg, frames = find_ffmpeg(), frames_of(scene, _MP4_RATE, _MP4_HEIGHT, progress)
    first = next(frames)
    command = [ffmpeg, "-y", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    command += ["-s", f"{first.width}x{first.height}", "-r", str(_MP4_RATE), "-i", "-"]
    command += ["-vf", ",".join(_MP4_FILTERS)]
    command += ["-movflags", "+faststart", "-f", "mp4", f"file:{path}"]
    with tempfile.TemporaryFile() as messages:
        encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=messages)
        with until_the_pipe_breaks(), encoder:
            assert encoder.stdin
            for frame in chain([first], frames):
                encoder.stdin.write(frame.tobytes())
        if encoder.wait():
            messages.seek(0)
            raise InputError(f"ffmpeg failed: {messages.read().decode(errors='replace').strip()}")
