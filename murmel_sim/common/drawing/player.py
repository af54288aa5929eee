"""A scene in the player page."""

import json
from dataclasses import asdict
from typing import Any

from murmel_sim.common.drawing.canvas import Backdrop
from murmel_sim.common.drawing.figures import off_screen, picture_bytes, plot_backdrop
from murmel_sim.common.drawing.pages import data_url, page_from, web_file
from murmel_sim.common.drawing.scene import CROWD, TRAIL_SECONDS, Scene

# The soft sky is the only part of the SVG that is pixels.
_SKY_DPI = 30


def scene_page(scene: Scene) -> str:
    pictures = [{"time": t, "source": data_url(backdrop_svg(board))} for t, board in scene.boards]
    data = json.dumps(scene_data(scene) | {"pictures": pictures}, separators=(",", ":"))
    parts = {"playback": web_file("playback.html"), "script": web_file("player.js")}
    return page_from(
        "player", scene.board.name, scene.subtitle, scene=data.replace("<", "\\u003c"), **parts
    )


def backdrop_svg(board: Backdrop) -> bytes:
    with off_screen():
        return picture_bytes(plot_backdrop(board).ax, "svg", _SKY_DPI)


def scene_data(scene: Scene) -> dict[str, Any]:
    """Return the scene as web/player.js takes it, without pictures."""
    return {
        "pictures": [],
        "view": scene.board.view,
        "unit": scene.board.unit,
        "duration": scene.duration,
        "trailSeconds": TRAIL_SECONDS,
        "wholePaths": not scene.statuses and len(scene.pieces) <= CROWD,
        "swivels": [swivel.data() for swivel in scene.swivels],
        "risers": [riser.data() for riser in scene.risers],
        "pieces": [
            vars(piece) | {"times": piece.times.round(4).tolist(), "track": piece.track.tolist()}
            for piece in scene.pieces
        ],
        "effects": list(map(asdict, scene.effects)),
        "events": list(map(asdict, scene.captions)),
        "statuses": list(map(asdict, scene.statuses)),
    }
