"""Output files, whose ending picks the format."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from murmel_sim.common.files.problems import InputError, Problem, quote
from murmel_sim.common.files.safe_write import check_writable

ANIMATIONS = ("html", "gif", "mp4")
BOARD_FILES = ("yaml", "yml")
PICTURES = ("png", "svg", "pdf")
REPORT_FORMATS = ("html", "csv", *PICTURES)


def check_output(formats: Sequence[str], path: Path) -> str:
    """The format that the path asks for. Refuses now what would fail after the work is done."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in formats:
        found = f"the ending {quote(path.suffix)}" if ending else "a name without an ending"
        message = f"cannot write {found}; use {', '.join(f'.{name}' for name in formats)}"
        raise InputError(Problem(message, source=str(path)))
    check_writable(path)
    if ending == "mp4":
        find_ffmpeg()
    return ending


def find_ffmpeg() -> str:
    if ffmpeg := shutil.which("ffmpeg"):
        return ffmpeg
    raise InputError("an MP4 needs ffmpeg on the PATH; install it, or write a .gif or .html")
