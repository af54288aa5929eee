"""A scene in the player page."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from murmel_sim.common.drawing.canvas import Backdrop
from murmel_sim.common.drawing.figures import off_screen, picture_bytes, plot_backdrop
from murmel_sim.common.drawing.pages import data_url, page_from, script_from, web_file
from murmel_sim.common.drawing.scene import CROWD, TRAIL_SECONDS, GamePiece, Scene

# The soft sky is the only part of the SVG that is pixels.
_SKY_DPI = 30
# matplotlib writes millionths of a point. Hundredths look the same, in a smaller page.
_OUTLINE, _SPARE_DIGITS = re.compile(rb'<path d="[^"]*"'), re.compile(rb"(?<=\.\d\d)\d+")


def scene_page(scene: Scene) -> str:
    pictures: list[dict[str, Any]]
    pictures = [{"time": t, "source": data_url(backdrop_svg(board))} for t, board in scene.boards]
    for picture, (_, board) in zip(pictures[1:], scene.boards[1:], strict=True):
        picture["print"] = board.printed and data_url(backdrop_svg(board.printed))
    whole = scene_data(scene) | {"pictures": pictures, "solid": solid_data(scene.board)}
    data = json.dumps(whole, separators=(",", ":")).replace("<", "\\u003c")
    parts = {"scene": data, "script": script_from("player.js"), **player_markup()}
    return page_from("player", scene.board.name, scene.subtitle, **parts)


def player_markup() -> dict[str, str]:
    """Return what a page needs beside its picture and its overlay."""
    return {name: web_file(f"{name}.html") for name in ("playback", "cameras")}


def backdrop_svg(board: Backdrop) -> bytes:
    with off_screen():
        svg = picture_bytes(plot_backdrop(board).ax, "svg", _SKY_DPI)
    return _OUTLINE.sub(lambda outline: _SPARE_DIGITS.sub(b"", outline[0]), svg)


def solid_data(
    board: Backdrop, paint: Callable[[Backdrop], bytes] = backdrop_svg
) -> dict[str, Any] | None:
    if board.solid is None or board.printed is None:
        return None
    solid, picture = board.solid(), data_url(paint(board.printed))
    return vars(solid) | {"print": picture, "hollows": list(map(vars, solid.hollows))}


def scene_data(scene: Scene) -> dict[str, Any]:
    """Return the scene as web/player.js takes it, without pictures."""
    return {
        "pictures": [],
        "view": scene.board.view,
        "unit": scene.board.unit,
        "duration": scene.duration,
        "trailSeconds": TRAIL_SECONDS,
        "wholePaths": not scene.statuses and len(scene.pieces) <= CROWD,
        "isCrowd": not scene.statuses and len(scene.pieces) > CROWD,
        "swivels": [swivel.data() for swivel in scene.swivels],
        "props": [prop.data() for prop in scene.props],
        "risers": [riser.data() for riser in scene.risers],
        "pieces": list(map(_piece_data, scene.pieces)),
        "readouts": list(map(vars, scene.readouts)),
        "marks": list(map(vars, scene.marks)),
        "effects": list(map(asdict, scene.effects)),
        "events": list(map(asdict, scene.captions)),
        "statuses": list(map(asdict, scene.statuses)),
    }


def _piece_data(piece: GamePiece) -> dict[str, Any]:
    track = piece.track if piece.motion is None else np.hstack([piece.track, piece.motion])
    look = {key: value for key, value in vars(piece).items() if key != "motion"}
    return look | {"times": piece.times.round(4).tolist(), "track": track.tolist()}


def waiting_page(board: Backdrop, reason: str) -> str:
    return page_from("waiting", board.name, reason, picture=data_url(backdrop_svg(board)))
