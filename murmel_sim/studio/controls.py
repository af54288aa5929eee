"""Sliders and buttons. A slider spans the useful values; its box takes any."""

import math
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from functools import reduce

from murmel_sim.board.layout import parts_in
from murmel_sim.board.parts.launch_site import LaunchSite
from murmel_sim.board.parts.part import Located, Part
from murmel_sim.board.parts.slope import Slope
from murmel_sim.board.settings import Hand, Lift, Settings
from murmel_sim.board.values import Dial
from murmel_sim.common.drawing import theme
from murmel_sim.common.files.fields import FileModel
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.render import palette

_ANYONE = ("anyone", "any", theme.MUTED)
_RELEASES = {"flick": "Hand", "lift": "Lift"}
_LIFT = tuple(f"lift.{key}" for key in Lift.model_fields)


@dataclass(frozen=True)
class Slider:
    """A slider for one value. ``sign`` gives that of the mirror image's slider ``opposite``."""

    path: str
    label: str
    unit: str
    low: float
    high: float
    step: float
    value: float
    sign: int
    opposite: str


@dataclass(frozen=True)
class Swatch:
    name: str
    symbol: str
    color: str
    chosen: bool
    values: dict[str, str | None]


@dataclass(frozen=True)
class Switch:
    name: str
    chosen: bool
    values: dict[str, str]


def board_sliders(file: Settings, unused: Set[str]) -> list[Slider]:
    """Return sliders for the tilt, the hand, and the defaults of the board's kinds of part."""
    kinds = dict.fromkeys(type(part) for _, _, part in parts_in(file))
    defaults = {
        f"defaults.{default.key}": None
        for kind in sorted(kinds, key=lambda kind: kind.is_required)
        for key in kind.sliders
        if (default := kind.inherited_keys().get(key))
    }
    hand = (f"hand.{key}" for key in Hand.model_fields)
    return list(sliders(file, "", _in_use(["tilt", "side_tilt", *defaults, *hand], unused)))


def slider_groups(file: Settings, unused: Set[str]) -> dict[str, list[Slider]]:
    """Return the sliders that stand under headings of their own. A group may be empty."""
    return {
        "slopes": list(_slope_sliders(file)),
        "lift": list(sliders(file, "", _in_use(_LIFT, unused))),
        "sanding": list(sliders(file, "", ["edges.rim", "edges.tip", "wall.roughness"])),
    }


def _slope_sliders(file: Settings) -> Iterator[Slider]:
    """Yield each slope's sliders. That of `from` spans the board's parts."""
    ys = [part.at.y for _, _, part in parts_in(file) if isinstance(part, Located)] or [0.0]
    for path, _, part in parts_in(file):
        if isinstance(part, Slope):
            prefix, title = f"{dotted(path)}.", f"Slope {dotted(path[1:])}"
            ends = (math.floor(min(ys)), math.ceil(max(ys)))
            yield Slider(
                f"{prefix}from", f"{title} from", "mm", *ends, 1, vars(part)["from"], 1, ""
            )
            for slider in sliders(part, prefix, part.sliders):
                yield replace(slider, label=f"{title} {slider.label.lower()}")


def part_sliders(part: Part, prefix: str) -> list[Slider]:
    """``part`` has what it inherits written out."""
    paths = [*part.sliders, *(_LIFT if isinstance(part, LaunchSite) else ())]
    return list(sliders(part, prefix, _in_use(paths, part.unused_keys())))


def _in_use(paths: Iterable[str], unused: Set[str]) -> list[str]:
    return [path for path in paths if not {path, path.partition(".")[0]} & unused]


def sliders(holder: FileModel, prefix: str, paths: Iterable[str]) -> Iterator[Slider]:
    """Yield a slider for each of these keys: two for a pair of values, and none for None."""
    for path in paths:
        *within, key = path.split(".")
        model = reduce(getattr, within, holder)
        dial = next(
            note for note in type(model).model_fields[key].metadata if isinstance(note, Dial)
        )
        label, value = dial.label or key.replace("_", " ").capitalize(), getattr(model, key)
        if value is None:
            continue
        is_pair, scale = isinstance(value, tuple), (dial.unit, dial.low, dial.high, dial.step)
        ends = {f".{k}": end for k, end in enumerate(value, 1)} if is_pair else {"": value}
        labels = [label + suffix.replace(".", " ") for suffix in ends]
        # In a mirror, the lowest angle becomes the highest.
        sign = -1 if dial.is_handed else 1
        for (suffix, end), own, opposite in zip(ends.items(), labels, labels[::sign], strict=True):
            yield Slider(prefix + path + suffix, own, *scale, end, sign, opposite)


def swatches(part: Part, prefix: str) -> Iterator[Swatch]:
    for color in part.colors:
        look = (color, palette.GLYPHS[color], palette.COLORS[color]) if color else _ANYONE
        yield Swatch(*look, color == vars(part)["color"], {f"{prefix}color": color})


def switches(part: Part, prefix: str) -> Iterator[Switch]:
    if isinstance(part, LaunchSite):
        for release, name in _RELEASES.items():
            yield Switch(name, release == part.release, {f"{prefix}release": release})
