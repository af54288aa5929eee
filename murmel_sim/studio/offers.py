"""A person's legal moves, as the page shows them."""

from dataclasses import dataclass, field

from murmel_sim.common.drawing.scene import Die


@dataclass(frozen=True)
class Spot:
    name: str
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Choice:
    """One move on offer. ``action`` is its index among the legal ones.

    Choices with the same ``label`` share a button, and differ in the ``spots`` to be picked.
    """

    action: int
    label: str
    spots: tuple[Spot, ...] = ()
    destination: Spot | None = None
    dice: tuple[Die, ...] = ()


@dataclass(frozen=True)
class Offer:
    question: str
    choices: list[Choice] = field(default_factory=list)
