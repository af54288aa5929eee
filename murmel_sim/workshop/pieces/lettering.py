"""Names as shapes, and labels that are short but tell their parts apart."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

import numpy as np
import shapely
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import TextPath
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.values import XY
from murmel_sim.common.files.wording import shortened
from murmel_sim.workshop.pieces.outlines import NOTHING

_FONT = FontProperties(family="DejaVu Sans", weight="bold")


def labels_for(names: Iterable[str], letters: int) -> dict[str, str]:
    """Shorten each name. Those that would then look alike end in their place in the list.

    >>> list(labels_for(["pocket1", "top left 1", "top right 1"], 5).values())
    ['po…t1', 'top#2', 'top#3']
    """
    labels = {name: shortened(name, letters) for name in names}
    looks = Counter(map(_look, labels.values()))
    for place, (name, label) in enumerate(labels.items(), 1):
        if looks[_look(label)] > 1:
            numbered = (name[: max(letters - len(f"#{n}"), 0)] + f"#{n}" for n in count(place))
            labels[name] = next(other for other in numbered if _look(other) not in looks)
            looks[_look(labels[name])] = 1
    return labels


def lettering(text: str, middle: XY, size: float) -> BaseGeometry:
    """Return the letters' shapes, so that no file depends on a font, or holds a user's markup."""
    rings = [shapely.LinearRing(ring) for ring in _rings(text) if len(ring) > 3]
    if (letters := shapely.build_area(shapely.union_all(rings))).is_empty:
        return NOTHING
    left, bottom, right, top = letters.bounds
    centred = affinity.translate(letters, -(left + right) / 2, -(bottom + top) / 2)
    return affinity.affine_transform(
        centred.simplify(0.7), [size / 100, 0, 0, -size / 100, *middle]
    )


def mirrored(shape: BaseGeometry, x: float) -> BaseGeometry:
    """Return it as it is seen from the other side, when turned over from left to right."""
    return affinity.scale(shape, -1, origin=(x, 0))


def can_letter(text: str) -> bool:
    return all(map(get_font(findfont(_FONT)).get_char_index, map(ord, text)))


def _rings(text: str) -> list[np.ndarray]:
    path = TextPath((0, 0), text.replace("$", r"\$"), 100, _FONT, usetex=False)
    return list(map(np.array, path.to_polygons()))


def _look(text: str) -> bytes:
    """Letters that the font lacks are all boxes, and some of other alphabets look like ours."""
    return b"".join(ring.round().tobytes() for ring in _rings(text))
