"""What the names of layers, groups and blocks say: a kind of part, a colour and a number."""

import math
import re

from murmel_sim.board.parts.table import KINDS
from murmel_sim.board.values import RAMP_COLORS
from murmel_sim.common.files.problems import InputError, quote

_NOUNS = {
    word: kind.noun
    for kind in KINDS
    for word in (kind.noun, f"{kind.noun}s", kind.section.split("_")[0])
}
# What programs and people add to a name that is there twice.
_COPY = re.compile(
    r"[ _]copy[ _]?\d*$|(?<=\d)_\d+_$|(?<=[°%]) \d+$|(?<= )([^_]*\d[^_]*)(_\d+|#\d+|\(\d+\))$"
)
# A hyphen that follows a letter stands for a space, as in `slope-5`.
_NUMBER = re.compile(r"((?<![a-z])[-−–])?(\d*[.,]?\d+)[ _-]?(%|\"|[a-z]*)[^a-z\d]*$")
_MILLIMETRES = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4, '"': 25.4}


def noun_in(layers: tuple[str, ...]) -> str:
    return _telling(layers)[0]


def color_in(layers: tuple[str, ...]) -> str:
    return next((word for name in layers for word in _words(name) if word in RAMP_COLORS), "")


def number_in(layers: tuple[str, ...]) -> float | None:
    """Return the width in mm or the tilt in degrees with which the telling layer's name ends."""
    noun, name = _telling(layers)
    plain = _COPY.sub(r"\1", name.casefold().strip())
    if not (found := _NUMBER.search(plain)):
        return None
    number, unit = float(found[2].replace(",", ".")) * (-1 if found[1] else 1), found[3]
    if re.search(r"\d[-_:/]*$", plain[: found.start(2)]):
        example = "slope 2.5" if noun == "slope" else f"{noun}s 22.5"
        message = f"the number in the layer name {quote(name)} is unclear; write it as in"
        raise InputError(f"{message} '{example}'")
    if noun != "slope":
        return abs(number) * _MILLIMETRES[unit] if unit in _MILLIMETRES else None
    if unit == "%":
        return round(math.degrees(math.atan(number / 100)), 2)
    return number if unit in ("", "deg", "degree", "degrees") else None


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", name.casefold())


def _telling(layers: tuple[str, ...]) -> tuple[str, str]:
    """Return the noun and the name of the innermost layer that names a kind of part."""
    named = ((_NOUNS[word], name) for name in layers for word in _words(name) if word in _NOUNS)
    return next(named, ("", ""))
