"""A scene in the player page."""

from dataclasses import asdict

from murmel_sim.common.pages import in_frame, player_page
from murmel_sim.render.canvas import unit_of, view_of
from murmel_sim.render.figures import board_axes, picture_bytes, plot_board
from murmel_sim.render.scene import TRAIL_SECONDS, Scene

# The soft sky is the only part of the SVG that is pixels.
_SKY_DPI = 30


def scene_page(scene: Scene) -> str:
    pictures = [
        (time, picture_bytes(plot_board(board, board_axes(board)), "svg", _SKY_DPI))
        for time, board in scene.boards
    ]
    data = {
        "view": view_of(scene.board),
        "unit": unit_of(scene.board),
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
