"""A board as a body, for the player's 3D view and its cut from the side. Heights are in mm."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hollow:
    """A round pocket, whose bottom falls by ``gradient`` along ``heading`` and can rise."""

    at: tuple[float, float]
    radius: float
    rim: float  # the radius to which its edge is rounded
    depth: float
    gradient: float
    heading: float
    stroke: float


@dataclass(frozen=True)
class Solid:
    """A block with grooves, described as if it lay flat. The grooves' floor is at height 0.

    ``floor`` and ``top`` are triangles, and each of the ``walls`` is a ring with the groove on its
    left; all are lists of x, y, x, y and so on. The top shows a picture of the ``box``, and the
    floor what of it is not ``floor_color``.

    ``profile`` folds it: rows of a y, where that lies in space as y and z, and the radians by
    which it is turned there. ``down`` is the direction of gravity in that space.
    """

    box: tuple[float, float, float, float]
    height: float
    thickness: float
    floor: list[float]
    top: list[float]
    walls: list[list[float]]
    hollows: list[Hollow]
    floor_color: str
    piece_radius: float
    profile: list[tuple[float, float, float, float]]
    down: tuple[float, float, float]
