"""Drafts and stop shares as the page takes them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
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
from murmel_sim.render.wording import headline_shares, ramp_lesson, sample_title
from murmel_sim.studio.controls import board_sliders, slider_groups
from murmel_sim.studio.draft import Draft
from murmel_sim.studio.grips import grips_of
from murmel_sim.study.game_stops import GameStops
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
        "photo": file.photo and {"typed": file.photo.model_dump(), "box": file.photo.box},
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


def shares_data(stops: Stops, saved: Stops | None) -> dict[str, Any]:
    """With the saved board's, each share has what it ``was``, and a ``trend`` beyond chance."""
    headlines, earlier = (dict(headline_shares(each)) if each else {} for each in (stops, saved))
    changes = stops.against(saved).changes if saved else {}
    trends = {name: gap.change for name, gap in changes.items() if gap.beyond_chance}
    apart = {
        label: (now.low > was.high) - (now.high < was.low)
        for label, now in headlines.items()
        if (was := earlier.get(label))
    }
    places = _shares(stops.shares, saved.shares if saved else {}, trends)
    occupied = stops.occupied if isinstance(stops, GameStops) and stops.flights else {}
    for place in places:
        if place["name"] in occupied:
            place["occupied"] = f"{percent(occupied[place['name']].value)}%"
    return {
        "flights": stops.flights,
        "title": sample_title(stops),
        "hasSaved": saved is not None,
        "places": places,
        "headlines": _shares(headlines, earlier, apart),
    }


def why_data(sample: RampSample) -> dict[str, Any]:
    def point(number: int) -> dict[str, Any]:
        met, track = sample.encounters[number], sample._tracks[number].round(1).tolist()
        entry = {"offset": met.offset, "speed": met.speed, "text": str(met)}
        return {"flight": number, "track": track, **entry}

    pocket, box, rings = surroundings(sample)
    endings = [e._asdict() | {"flights": list(map(point, e.flights))} for e in endings_of(sample)]
    around = {"at": pocket.at, "radius": pocket.radius, "box": box, "outline": _path(rings)}
    return {"endings": endings, "lesson": ramp_lesson(sample), **around}


def _path(rings: Iterable[Iterable[Sequence[float]]]) -> str:
    return "".join(f"M{' '.join(f'{x:.1f},{y:.1f}' for x, y in ring)}Z" for ring in rings)


def _shares(
    now: Mapping[str, Share], before: Mapping[str, Share], trends: Mapping[str, float]
) -> list[dict[str, Any]]:
    return [
        _share(now.get(name, Share(0, 0)))
        | {"name": name, "trend": ("", "up", "down")[int(np.sign(trends.get(name, 0)))]}
        | ({"was": _share(before[name])} if name in before else {})
        for name in {**now, **before}
    ]


def _share(share: Share) -> dict[str, Any]:
    texts = {"text": f"{percent(share.value)}%", "interval": f"{interval_text(share)}%"}
    texts = texts if share.total else {"text": "–", "interval": ""}
    return {"count": share.count, "low": share.low, "high": share.high, **texts}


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
