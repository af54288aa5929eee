"""Where each field lies in a picture. y is down, so growing angles run clockwise."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rotar.board.track import Track

SPACING = 30.0  # between neighbouring fields, at least
FIELD_RADIUS = 0.39 * SPACING

_LEAST_DISTANCE = 0.96 * SPACING
_TOP_LEFT = 1.25 * math.pi


@dataclass(frozen=True)
class Plan:
    """The position of every field, as a complex number with the board's centre at 0."""

    radius: float
    circle_radius: float
    circle_centres: list[complex]
    shared: dict[str, complex]
    starts: dict[str, list[complex]]
    goals: dict[str, dict[str, complex]]

    @property
    def points(self) -> list[complex]:
        return [*self.shared.values(), *self._private_points]

    @property
    def _private_points(self) -> list[complex]:
        return [
            p for color in self.starts for p in (*self.starts[color], *self.goals[color].values())
        ]

    def at(self, color: str, piece: int, field: str) -> complex:
        return (self.shared | self.goals[color]).get(field, self.starts[color][piece])

    def is_crowded(self) -> bool:
        points, centres = np.array(self.points), np.array(self.circle_centres)
        apart = abs(points[:, None] - points) + np.diag(np.full(len(points), np.inf))
        from_circles = abs(np.array(self._private_points)[:, None] - centres) - self.circle_radius
        between_circles = abs(centres[1] - centres[0]) - 2 * self.circle_radius
        return bool(min(apart.min(), from_circles.min(), between_circles) < _LEAST_DISTANCE)


@lru_cache(maxsize=8)
def plan_of(track: Track, pieces: int) -> Plan:
    """Lay out the fields, growing the main circle until nothing overlaps."""
    brown, blue = track.sectors[0].brown, track.sectors[0].blue
    to_d = blue.index("0D")
    half_circle = 1.04 * max(to_d, len(blue) - to_d)
    diameter = SPACING * max(brown.index("0D") - brown.index("0C"), 2 * half_circle / math.pi)
    radius = max(len(track.sectors) * len(brown) * SPACING / math.tau, diameter)
    while (plan := _plan(track, pieces, radius, diameter)) is None or plan.is_crowded():
        radius *= 1.02
    return plan


def _plan(track: Track, pieces: int, radius: float, diameter: float) -> Plan | None:
    brown, blue = track.sectors[0].brown, track.sectors[0].blue
    c, d, to_d = brown.index("0C"), brown.index("0D"), blue.index("0D")
    whole, inside = math.tau / len(track.sectors), 2 * math.asin(diameter / 2 / radius)
    if inside >= whole:
        return None
    outer_steps = len(brown) - (d - c)
    step = (whole - inside) / outer_steps
    to_start = min(2, outer_steps / 2) * step

    # Angles are from C, in the sector that is turned to the top left.
    angles = np.interp(
        range(len(brown)), [0, c, d, len(brown)], [-c * step, 0, inside, whole - c * step]
    )
    turns = np.interp(range(len(blue)), [0, to_d, len(blue)], [0, math.pi, math.tau])
    on_brown = radius * np.exp(1j * angles)
    centre = complex(on_brown[c] + on_brown[d]) / 2
    on_blue = centre + (on_brown[c] - centre) * np.exp(1j * turns)
    spread = 0.52 * SPACING / math.sin(math.pi / pieces) if pieces > 1 else 0
    yard = cmath.rect(radius + 1.9 * SPACING + spread, -to_start)
    outwards = yard / abs(yard)
    start = [
        yard - outwards * cmath.rect(spread, math.tau * (k + 0.5) / pieces) for k in range(pieces)
    ]
    goal = {f: on_brown[0] * (1 - k * SPACING / radius) for k, f in enumerate(track.goal, 1)}
    if radius < (len(goal) + 0.7) * SPACING:
        return None

    turned = [cmath.rect(1, _TOP_LEFT + to_start + k * whole) for k in range(len(track.sectors))]
    shared = {
        field: complex(point * turn)
        for sector, turn in zip(track.sectors, turned, strict=True)
        for field, point in zip(sector.blue + sector.brown, [*on_blue, *on_brown], strict=True)
    }
    homes = {color: turned[home] for color, home in track.homes.items()}
    return Plan(
        radius=radius,
        circle_radius=diameter / 2,
        circle_centres=[centre * turn for turn in turned],
        shared=shared,
        starts={color: [point * turn for point in start] for color, turn in homes.items()},
        goals={
            color: {f: complex(p * turn) for f, p in goal.items()} for color, turn in homes.items()
        },
    )


def xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag
