"""A scene as a GIF or an MP4, in real time."""

import shutil
import subprocess
import tempfile
from contextlib import suppress
from itertools import chain
from pathlib import Path

from murmel_sim.common.problems import InputError
from murmel_sim.render.frames import Progress, frames_of
from murmel_sim.render.gif import write_frames
from murmel_sim.render.scene import Scene

# A GIF's delays are whole hundredths of a second, so 25 frames a second is exact.
_GIF_RATE, _GIF_HEIGHT = 25, 960
_MP4_RATE, _MP4_HEIGHT = 50, 1080


def write_gif(scene: Scene, path: Path, progress: Progress | None = None) -> None:
    write_frames(frames_of(scene, _GIF_RATE, _GIF_HEIGHT, progress), 1000 // _GIF_RATE, path)


def find_ffmpeg() -> str:
    if ffmpeg := shutil.which("ffmpeg"):
        return ffmpeg
    raise InputError("an MP4 needs ffmpeg on the PATH; install it, or write a .gif or .html")


def write_mp4(scene: Scene, path: Path, progress: Progress | None = None) -> None:
    ffmpeg, frames = find_ffmpeg(), frames_of(scene, _MP4_RATE, _MP4_HEIGHT, progress)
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
