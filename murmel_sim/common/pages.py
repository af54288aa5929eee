"""Self-contained pages: the player, which moves pieces over a picture of a board, and reports."""

import base64
import html
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import Any


@dataclass(frozen=True)
class Table:
    """The first of ``headings`` is the table's title. Every column after the first is a figure."""

    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]


def player_page(
    title: str, subtitle: str, pictures: Sequence[tuple[float, bytes]], scene: Mapping[str, Any]
) -> str:
    """``pictures`` are SVGs, each shown from its time on. web/player.js describes ``scene``."""
    scene = {**scene, "pictures": [{"time": t, "source": _image(svg)} for t, svg in pictures]}
    return Template(_part("player.html")).substitute(
        title=html.escape(title),
        subtitle=html.escape(subtitle),
        style=_part("theme.css") + _part("player.css"),
        playback=_part("playback.html"),
        script=_part("player.js"),
        scene=json.dumps(scene, separators=(",", ":")).replace("<", "\\u003c"),
    )


def report_page(
    title: str,
    subtitle: str,
    findings: Iterable[str],
    maps: Mapping[str, bytes],
    charts: Mapping[str, bytes],
    tables: Iterable[Table],
    notes: Iterable[str],
) -> str:
    """``maps`` and ``charts`` are SVGs, by their titles. Maps are shown larger."""
    return Template(_part("report.html")).substitute(
        title=html.escape(title),
        subtitle=html.escape(subtitle),
        style=_part("theme.css") + _part("report.css"),
        findings=_each("li", findings),
        maps=_figures(maps),
        charts=_figures(charts),
        tables="\n".join(
            f"<div><table><thead><tr>{_each('th', table.headings)}</tr></thead><tbody>"
            + "".join(f"<tr>{_each('td', row)}</tr>" for row in table.rows)
            + "</tbody></table></div>"
            for table in tables
        ),
        notes=_each("p", notes),
    )


def in_frame(page: str, title: str) -> str:
    """The page for a notebook, where a frame keeps its styles and keys to itself."""
    return (
        f'<iframe title="{html.escape(title)}" sandbox="allow-scripts" '
        f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}"></iframe>'
    )


def _part(name: str) -> str:
    return (files("murmel_sim.common") / "web" / name).read_text(encoding="utf-8")


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)


def _figures(pictures: Mapping[str, bytes]) -> str:
    return "\n".join(
        f'<figure>{_each("figcaption", [name])}<img alt="{html.escape(name)}" '
        f'src="{_image(svg)}"></figure>'
        for name, svg in pictures.items()
    )


def _image(svg: bytes) -> str:
    """As an image it is drawn once, and nothing in it can run or restyle the page."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
