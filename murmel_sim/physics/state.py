"""The records that the compiled loop works on. Units are mm and s; a marble's mass is 1."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

NONE = -1

# A marble's state, and its name outside the loop.
MOVING, SEATED, WAITING, SCORED, STALLED, ESCAPED = range(6)
STATE_NAMES = ("moving", "seated", "waiting", "scored", "stalled", "escaped")

# The columns of a recorded frame, for each marble.
FRAME_FIELDS = ("x", "y", "z", "vx", "vy", "vz", "sx", "sy", "sz")


class Constants:
    step: float
    radius: float
    gx: float
    gy: float
    gz: float
    floor_bounce: float
    floor_friction: float
    rolling_resistance: float
    wall_bounce: float
    wall_friction: float
    marble_bounce: float
    marble_friction: float
    # The three bounces, as springs.py has them.
    floor_damping: float
    wall_damping: float
    marble_damping: float
    quiet_time: float
    # The obstacle grid and the traffic raster share their top left corner.
    left: float
    top: float
    cell: float
    columns: int
    rows: int
    reach: float  # a cell lists every obstacle that a marble in it is this near to
    pixel: float
    # Places are numbered: ramps, then compartments, then Earth's starts.
    ramps: int
    compartments: int


class Place:
    x: float
    y: float
    radius: float  # of a pocket; half the width of a compartment
    depth: float
    length: float
    trap_energy: float  # a marble with less is sure to stay
    heading: float  # radians
    sine: float  # of a compartment's heading
    cosine: float
    speed: float
    speed_spread: float
    aim_spread: float  # radians


class Obstacle:
    """A piece of wall from (x, y) along (dx, dy), or a peg: a point with a radius."""

    x: float
    y: float
    dx: float
    dy: float
    inverse_length_squared: float
    # Along the piece that ends where this one begins.
    previous_dx: float
    previous_dy: float
    radius: float


class Marble:
    x: float
    y: float
    z: float  # of the centre, above the board's surface
    vx: float
    vy: float
    vz: float
    # Spin times radius, so in mm/s: rolling along +y has sx = -vy.
    sx: float
    sy: float
    sz: float
    # What pymunk is told was the velocity; our changes to it go in as a force.
    entry_vx: float
    entry_vy: float
    entry_sz: float
    # The rim's force in the last step, if the marble lay against both it and the bottom.
    in_corner: bool
    rim_push: float
    rim_fx: float
    rim_fy: float
    rim_fz: float
    awake: bool
    touching: bool  # something that pymunk sees
    in_space: bool
    is_level: bool  # as pymunk was last told
    state: int
    place: int
    # The pocket or compartment that the centre is over. It holds within a circle.
    zone: int
    zone_x: float
    zone_y: float
    zone_slack: float
    entered_at: float
    entered_empty: bool
    # No sleeping marble can be touched within this circle.
    alone_x: float
    alone_y: float
    alone_within: float
    # Nor a wall or a peg within this one.
    clear_x: float
    clear_y: float
    clearance: float
    nearest_obstacle: int
    # The rest test.
    anchor_x: float
    anchor_y: float
    anchor_z: float
    anchored_at: float
    # Where it last slept, and whether others may still lean on it there.
    rest_x: float
    rest_y: float
    supports: bool
    # For this flight's events.
    disturbed: bool
    former_state: int
    former_place: int
    seat: int
    struck_by: int
    met: int  # a bit for each marble that it has hit


class Contact:
    """Between a marble and another one, or the wood, during a hit. n points to ``marble``."""

    marble: int
    other: int
    nx: float
    ny: float
    nz: float
    damping: float
    friction: float
    squeeze: float
    impulse: float
    total: float


class Lean:
    """A lasting contact of a marble with its support. n points to ``marble``."""

    marble: int
    support: int
    nx: float
    ny: float
    nz: float
    target: float  # the least speed along n
    # An impulse; among `World.former_leans`, a force.
    push: float
    fx: float
    fy: float
    fz: float


class Entry:
    """A line of the journal."""

    kind: int
    time: float
    marble: int
    other: int
    place: int
    speed: float
    heading: float


class Run:
    """What to do, and how far it has got."""

    key: np.uint64
    journey: bool
    settling: bool  # only let the marbles come to rest: there is no launch
    recording: bool
    hurry: bool  # end a flight as soon as its places are certain
    duration: float
    marbles: int
    random: np.uint64
    flight: int
    ticks: int
    time: float
    work: int
    awake: int
    contacts: int
    leans: int
    former_leans: int
    in_company: int  # a bit for each marble that touched another in the last step
    fastest_squared: float
    open_ramp: int
    opened_for: int
    first_ramp: int
    entries: int
    first_entry: int  # of the present launch
    frames: int
    overflowed: bool
    last_pixel: int


class Outcome:
    """What became of marble 0 in one flight or journey. Narrow, as there may be millions."""

    x: np.float32
    y: np.float32
    seconds: np.float32
    start: np.int16
    place: np.int16
    carried_over: np.int16
    taps: np.int16
    state: np.int8
    caught_first: bool
    hit_seated: bool
    pushed_out: bool


class World(NamedTuple):
    """Everything that a flight reads and writes. One-record arrays stand in for structs."""

    constants: Sequence[Constants]
    places: Sequence[Place]
    obstacles: Sequence[Obstacle]
    cell_starts: Any
    cell_obstacles: Any
    run: Sequence[Run]
    marbles: Sequence[Marble]
    awake: Any  # marble numbers; the first `run.awake` count
    contacts: Sequence[Contact]
    leans: Sequence[Lean]
    former_leans: Sequence[Lean]
    journal: Sequence[Entry]
    link: Any  # to pymunk: see bridge.py
