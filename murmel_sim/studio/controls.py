"""Sliders and colour buttons. A slider spans the useful values; its box takes any."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

from murmel_sim.board.layout import parts_in
from murmel_sim.board.parts.part import Part
from murmel_sim.board.settings import Hand, Settings
from murmel_sim.board.values import Dial
from murmel_sim.common.drawing import theme
from murmel_sim.common.files.fields import FileModel
from murmel_sim.render import palette

_ANYONE = ("anyone", "any", theme.MUTED)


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


def board_sliders(file: Settings) -> list[Slider]:
    """Return sliders for the tilt, the hand, and the defaults of the board's kinds of part."""
    kinds = dict.fromkeys(type(part) for _, _, part in parts_in(file))
    defaults = {
        f"defaults.{default.key}": None
        for kind in sorted(kinds, key=lambda kind: kind.is_required)
        for key in kind.sliders
        if (default := kind.inherited_keys().get(key))
    }
    hand = (f"hand.{key}" for key in Hand.model_fields)
    return list(sliders(file, "", ["tilt", "side_tilt", *defaults, *hand]))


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
