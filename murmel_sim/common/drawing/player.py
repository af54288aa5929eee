"""A scene in the player page."""

from dataclasses import asdict

from matplotlib.figure import Figure

from murmel_sim.common.drawing.figures import picture_bytes, plot_backdrop
from murmel_sim.common.drawing.scene import TRAIL_SECONDS, Scene
from murmel_sim.common.pages import in_frame, player_page

# The soft sky is the only part of the SVG that is pixels.
_SKY_DPI = 30


def scene_page(scene: Scene) -> str:
    pictures = [
        (time, picture_bytes(plot_backdrop(board, new_figure=Figure).ax, "svg", _SKY_DPI))
        for time, board in scene.boards
    ]
    data = {
        "view": scene.board.view,
        "unit": scene.board.unit,
        "duration": scene.duration,
        "trailSeconds": TRAIL_SECONDS,
        "pieces": [
            vars(piece) | {"times": piece.times.round(4).tolist(), "track": piece.track.tolist()}
            for piece in scene.pieces
        ],
        "effects": list(map(asdict, scene.effects)),
        "events": list(map(asdict, scene.entries)),
        "statuses": list(map(asdict, scene.statuses)),
    }
    return player_page(scene.board.name, scene.subtitle, pictures, data)


def notebook_player(scene: Scene) -> str:
    return in_frame(scene_page(scene), scene.subtitle)
