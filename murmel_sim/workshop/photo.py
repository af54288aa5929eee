"""Read a photo of a real board, and straighten it."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from murmel_sim.board.settings import Photo
from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.text_files import read_bytes
from murmel_sim.common.files.write_back import as_typed
from murmel_sim.common.files.yaml_document import key_as_typed, parse_yaml
from murmel_sim.common.files.yaml_edit import edited

MOST_MEGABYTES, MOST_MEGAPIXELS = 30, 80
_FORMATS = ("JPEG", "PNG", "WEBP")
_LONGEST_SIDE = 3000  # pixels of a straightened photo


def name_within(folder: Path, path: Path) -> str:
    """Return the photo's path from the board's folder. Links may not lead out of that either."""
    if not path.resolve().is_relative_to(folder.resolve()):
        message = "the photo lies outside the board's folder; put it there, or below"
        raise InputError(Problem(message, source=str(path)))
    return path.resolve().relative_to(folder.resolve()).as_posix()


def read_photo(folder: Path, name: str) -> Image.Image:
    return upright(
        read_bytes(folder / name_within(folder, folder / name), name, MOST_MEGABYTES), name
    )


def upright(content: bytes, name: str) -> Image.Image:
    """Return the picture as a phone shows it."""
    message = f"the file is larger than the limit of {MOST_MEGABYTES} MB"
    if len(content) <= MOST_MEGABYTES * 10**6:
        message = f"the photo has more than the limit of {MOST_MEGAPIXELS} million pixels"
        try:
            with warnings.catch_warnings(action="ignore"):  # of large pictures, and of odd EXIF
                image = Image.open(io.BytesIO(content), formats=_FORMATS)
                if image.width * image.height <= MOST_MEGAPIXELS * 10**6:
                    return ImageOps.exif_transpose(image).convert("RGB")
        except Image.DecompressionBombError:
            pass
        except (OSError, SyntaxError, ValueError):
            message = "this is no picture, or a damaged one; save the photo as JPEG, PNG or WebP"
    raise InputError(Problem(message, source=name))


def straightened(image: Image.Image, photo: Photo) -> Image.Image:
    """Return what lies between the corners, as seen from straight above."""
    width, length = (round(_LONGEST_SIDE * mm / max(photo.size)) or 1 for mm in photo.size)
    rows, seen = [], [corner.xy for corner in photo.corners]
    for (x, y), (u, v) in zip(corners_of(width, length), seen, strict=True):
        rows += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
    homography = np.linalg.solve(rows, np.ravel(seen)).tolist()
    return image.transform(
        (width, length), Image.Transform.PERSPECTIVE, homography, Image.Resampling.BILINEAR
    )


def corners_of(width: float, height: float) -> list[XY]:
    return [(0, 0), (width, 0), (width, height), (0, height)]


def with_photo(text: str, file: str, corners: Sequence[XY], size: XY) -> str:
    """Return a board's text with this photo in the place of any other."""
    data = dict(parse_yaml(text, "").root.data())
    key = key_as_typed(data, "photo")
    return edited(text, data | {key: as_typed({"file": file, "corners": corners, "size": size})})
