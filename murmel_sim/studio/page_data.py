"""Drafts and stop shares as the page takes them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import shapely

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, parts_in, primitives, unused_paths
from murmel_sim.board.parts.line import Line
from murmel_sim.board.parts.part import Place
from murmel_sim.board.parts.slope import Slope
from murmel_sim.board.parts.table import KINDS
from murmel_sim.board.primitives import Rotor
from murmel_sim.board.settings import Settings
from murmel_sim.common.files.problems import Problem
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.common.stats.intervals import Share, interval_text, percent
from murmel_sim.render.board.levers import swivel_of
from murmel_sim.render.board.view import unit_of, view_of
from murmel_sim.render.plots.ramp import endings_of, surroundings
from murmel_sim.render.wording import headline_shares, sample_title
from murmel_sim.studio.controls import board_sliders, slider_groups
from murmel_sim.studio.draft import Draft
from murmel_sim.studio.grips import grips_of
from murmel_sim.study.ramp_sample import RampSample
from murmel_sim.study.stops import Stops

_OUTLINE_TOLERANCE = 0.1  # mm


def draft_data(draft: Draft) -> dict[str, Any]:
    """Return the draft for the page: no ``layout`` if unreadable, no ``shape`` if floorless."""
    needs = [kind.noun for kind in draft.needs]
    data = {"text": draft.text, "errors": problems_data(draft.errors), "needs": needs}
    if (file := draft.file) is None or draft.document is None:
        return data | {"layout": None, "shape": None}
    board = draft.board or Layout(file)
    parts, axis = grips_of(board, draft.document)
    unused = unused_paths(board)
    layout = {
        "name": file.name,
        "stretch": (file.stretch.x, file.stretch.y),
        "marbleRadius": file.marble.diameter / 2,
        "axis": axis,
        "parts": parts,
        "sliders": board_sliders(file, unused),
        "groups": slider_groups(file, unused),
        "panels": _panels(file),
    }
    return data | {"layout": layout, "shape": _shape(board)}


def palette_data() -> list[dict[str, Any]]:
    return [
        {
            "kind": kind.noun,
            "hint": kind.how_to_draw,
            "isDragged": kind.is_dragged,
            "joinsLines": issubclass(kind, Line) or (issubclass(kind, Place) and kind.is_passed),
        }
        for kind in KINDS
    ]


def problems_data(problems: Iterable[Problem]) -> list[dict[str, Any]]:
    return list(map(asdict, problems))


def shares_data(stops: Stops) -> dict[str, Any]:
    return {
        "flights": stops.flights,
        "title": sample_title(stops),
        "places": [_share(name, share) for name, share in stops.shares.items()],
        "headlines": [_share(label, share) for label, share in headline_shares(stops)],
    }


def why_data(sample: RampSample) -> dict[str, Any]:
    def point(number: int) -> dict[str, Any]:
        met, track = sample.encounters[number], sample._tracks[number].round(1).tolist()
        entry = {"offset": met.offset, "speed": met.speed, "text": str(met)}
        return {"flight": number, "track": track, **entry}

    pocket, box, rings = surroundings(sample)
    endings = [e._asdict() | {"flights": list(map(point, e.flights))} for e in endings_of(sample)]
    around = {"at": pocket.at, "radius": pocket.radius, "box": box, "outline": _path(rings)}
    return {"endings": endings, **around}


def _path(rings: Iterable[Iterable[Sequence[float]]]) -> str:
    return "".join(f"M{' '.join(f'{x:.1f},{y:.1f}' for x, y in ring)}Z" for ring in rings)


def _share(name: str, share: Share) -> dict[str, Any]:
    texts = {"text": f"{percent(share.value)}%", "interval": f"{interval_text(share)}%"}
    return {"name": name, "count": share.count, "low": share.low, "high": share.high, **texts}


def _panels(file: Settings) -> list[dict[str, Any]]:
    """For the side view: where each panel begins, its tilt, and the paths of both."""
    panels: list[dict[str, Any]] = [{"tilt": file.tilt, "path": ""}]
    for path, _, part in parts_in(file):
        if isinstance(part, Slope):
            panels.append({"from": part.rank, "tilt": part.tilt, "path": f"{dotted(path)}."})
    return panels


def _shape(layout: Layout) -> dict[str, Any] | None:
    """The floor's outline, which stands in for the picture until that is drawn."""
    if (floor := geometry_of(layout).floor).is_empty:
        return None
    rings = shapely.get_rings(shapely.get_parts(floor))
    rings = shapely.simplify(rings, _OUTLINE_TOLERANCE, preserve_topology=False)
    outline = _path(shapely.get_coordinates(ring).tolist() for ring in rings if not ring.is_empty)
    levers = [swivel_of(rotor).data() for rotor in primitives(layout, Rotor)]
    return {"outline": outline, "levers": levers, "view": view_of(layout), "unit": unit_of(layout)}
