"""The player: one self-contained page that moves pieces over a picture of a board."""

import base64
import html
import json
from collections.abc import Mapping
from importlib.resources import files
from string import Template
from typing import Any


def player_page(title: str, subtitle: str, svg: bytes, scene: Mapping[str, Any]) -> str:
    """The page. ``scene`` is described at the top of player/player.js."""

    def part(name: str) -> str:
        return (files("murmel_sim.common") / "player" / name).read_text(encoding="utf-8")

    return Template(part("page.html")).substitute(
        title=html.escape(title),
        subtitle=html.escape(subtitle),
        style=part("player.css"),
        script=part("player.js"),
        # As an image, the board is drawn once, and nothing in it can run or restyle the page.
        picture=base64.b64encode(svg).decode(),
        scene=json.dumps(scene, separators=(",", ":")).replace("<", "\\u003c"),
    )


def in_frame(page: str, title: str) -> str:
    """The page for a notebook, where a frame keeps its styles and keys to itself."""
    return (
        f'<iframe title="{html.escape(title)}" sandbox="allow-scripts" '
        f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}"></iframe>'
    )
