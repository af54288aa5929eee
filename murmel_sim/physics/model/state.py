"""The records that the step works on. Units are mm and s; impulses are per marble's mass."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

NONE = -1

# A marble's state, and its name outside the loop. From ESCAPED on, it is not on the board.
MOVING, SEATED, WAITING, SCORED, STALLED, ESCAPED, UNLAUNCHED = range(7)
STATE_NAMES = ("moving", "seated", "waiting", "scored", "stalled", "escaped", "unlaunched")

# The relief, where a contact otherwise names a shape of the Space.
FLAT, RIM, PLUNGER = -1, -2, -3

# A marble this near to something touches it.
CONTACT_MARGIN = 0.02
# A marble is quiet when it has stayed within this distance for `Constants.quiet_time`.
QUIET_DISTANCE = 0.3
# A marble that rolls has a gap of 0, and rounding must not decide which side of that it is on.
ROUNDING = 1e-9


class Constants:
    step: float
    radius: float
    # Gravity on the first panel.
    gx: float
    gy: float
    gz: float
    marble_bounce: float
    marble_friction: float
    floor_bounce: float
    floor_friction: float
    rolling_resistance: float
    roughness: float  # radians
    rim: float  # the radius to which rims are rounded
    quiet_time: float
    # The obstacle grid and the traffic raster share their top left corner.
    left: float
    top: float
    cell: float
    columns: int
    rows: int
    reach: float  # a cell lists every obstacle that a marble in it is this near to
    pixel: float
    # Sites are numbered: ramps, starts that lift, compartments, and then the other starts.
    ramps: int
    pockets: int  # the first two kinds
    compartments: int


class Site:
    """A ramp, a compartment or a start."""

    x: float
    y: float
    radius: float  # of a pocket's mouth; half the width of a compartment
    depth: float
    length: float
    trap_energy: float  # a marble with less is sure to stay
    # Where a start's marble is put.
    seat_x: float
    seat_y: float
    seat_z: float
    heading: float  # radians
    sine: float  # of the heading
    cosine: float
    speed: float
    speed_spread: float
    aim_spread: float  # radians
    # Its plunger.
    has_plunger: bool
    gradient: float  # the fall of its top along the heading
    play: float  # the most that a stroke's lean adds to that
    stroke: float
    seconds: float
    seconds_spread: float


class SpanRow:
    """A panel of the board, or a bend between two."""

    begin: float  # a y
    end: float
    turned: float  # radians by which it is steeper than the first panel, at ``begin``
    curvature: float  # positive on a crest


class PlungerState:
    """The state of a plunger. Heights are from where it is when closed."""

    height: float
    speed: float  # over the next step
    marble: int  # that it is up for, or NONE if it is going down
    # Its latest stroke.
    origin: float
    target: float
    began: float
    seconds: float
    # Pushed off centre, it first tips about its edge: each mm up to `tipped_at` adds this to the
    # fall of its top along x and y. Then its play is used up, and it rises as a whole.
    tip_x: float
    tip_y: float
    tipped_at: float


class ObstacleRow:
    """A piece of wall from (x, y) along (dx, dy), or a disc: a tip, a peg, a lever's sweep.

    Except for the last, its index is the id of its shape.
    """

    x: float
    y: float
    dx: float
    dy: float
    inverse_length_squared: float
    radius: float
    surface: int  # in `Plane.surfaces`
    bounce: float
    friction: float
    # From its ends along its neighbours, which a marble beyond an end may be meeting instead.
    before_x: float
    before_y: float
    after_x: float
    after_y: float
    # The hollow curve that this piece stands for, if its radius is not 0.
    curve_x: float
    curve_y: float
    curve_radius: float


class Ball:
    """A marble's motion, and where it counts as being."""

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
    # Its velocity, spin and gravity are in the axes that the board's surface has at `axes_y`.
    gx: float
    gy: float
    gz: float
    axes_y: float
    span: int
    lead: float  # seconds by which the velocity is ahead of the position
    inverse_mass: float  # 1, unless a user has changed the body's mass
    airborne: bool
    awake: bool
    zone: int  # the pocket or compartment that the centre is over
    state: int
    place: int


class Mover:
    """A body that moves and is no marble: a lever, or a user's."""

    body: int
    is_kinematic: bool
    # Its centre of mass, in its own axes and in the board's.
    own_x: float
    own_y: float
    x: float
    y: float
    angle: float
    vx: float
    vy: float
    turning: float  # radians a second
    reach: float  # of its shapes, from the centre of mass
    # For the test of rest.
    patience: float  # seconds for which it is waited for, once the marbles are at rest
    still_x: float
    still_y: float
    still_angle: float
    still_since: float


class Nearby:
    """What `collide` remembers of a marble, so that most steps look nothing up."""

    # Its zone holds within this circle.
    zone_x: float
    zone_y: float
    zone_slack: float
    # No sleeping marble can be touched within this one.
    alone_x: float
    alone_y: float
    alone_within: float
    # Nor an obstacle within this one.
    clear_x: float
    clear_y: float
    clearance: float
    nearest_obstacle: int
    # Its part of the list of contacts: the relief, and from `upright` on the rest.
    first: int
    upright: int
    end: int
    touches_upright: bool
    in_blow: bool


class Stillness:
    """For the test of rest."""

    x: float
    y: float
    z: float
    since: float
    restless: bool
    is_watched: bool  # asleep where something other than a marble may come or go
    surroundings: float  # what it then touched, as one number


class Story:
    """What the journal needs to know of a marble since the launch."""

    launched: bool
    disturbed: bool
    former_state: int
    former_place: int
    seat: int
    struck_by: int
    entered_at: float
    entered_empty: bool
    has_turned: bool  # back, since it entered its zone
    start: int
    first_ramp: int


class Contact:
    """Between a marble and the relief, a shape of the Space or another marble."""

    marble: int
    other: int  # the other marble, or NONE
    against: int  # FLAT, RIM, PLUNGER, or the id of the other side's shape
    pocket: int  # of a plunger
    mover: int  # the body of that shape, or NONE if it is fixed
    # The normal points to `marble`.
    nx: float
    ny: float
    nz: float
    gap: float
    offset: float  # a shape's surface lies in the plane n · p = offset
    turning: float  # the speed along n that follows a hollow wall or floor for one step
    rising: float  # a plunger's speed where it is touched
    mass: float
    bounce: float
    friction: float
    is_off: bool  # for the rest of this step
    # The impulse so far: along the normal, and of friction.
    push: float
    fx: float
    fy: float
    fz: float


class Spring:
    """A contact during a blow."""

    contact: int
    squeeze: float
    damping: float
    impulse: float
    total: float


class JournalLine:
    kind: int
    time: float
    marble: int
    other: int
    place: int
    speed: float
    heading: float
    # Of a launch by a plunger: what play adds to the fall of its top when it is up.
    lean_x: float
    lean_y: float
    # Of a plunger's stroke.
    origin: float
    target: float
    seconds: float


class ImpactLine:
    """One marble's side of a hit."""

    time: float
    marble: int
    # As in `Contact`.
    other: int
    against: int
    mover: int
    pocket: int  # of the plunger, or else the marble's zone
    # Where it touched.
    x: float
    y: float
    speed_before: float
    speed_after: float


class Run:
    """What to do, and how far it has got."""

    key: np.uint64
    journey: bool
    recording: bool
    is_plain: bool  # take no shortcut
    skims: bool  # take rocking in steps of several frames
    hurry: bool  # end a flight as soon as its places are certain
    pour: int  # the marbles that are launched in a flight; 0 in a World
    every: int  # ticks between them
    duration: float
    first_flight: int
    end_flight: int
    pause_after: int  # so much work

    flight: int
    under_way: bool
    random: np.uint64
    marbles: int
    awake: int
    ticks: int
    time: float
    dt: float  # of the last step
    work: int
    overflowed: bool

    poured: int
    launched_at: int  # tick
    openings: int
    taps_left: int
    open_ramp: int  # that has no plunger
    opened_for: int
    raised: int  # plungers
    stirred_at: float  # when a marble was last restless
    is_classified: bool

    first_contact: int
    end_contact: int
    upright_contacts: int
    sunk_pairs: int  # contacts between marbles of which one is down in a pocket

    lines: int
    first_line: int  # of the present launch
    impacts: int
    frames: int
    frame_ticks: int


class Ending:
    """What became of a launched marble. Narrow, as there may be millions."""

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


class Simulation(NamedTuple):
    """Everything that a step reads and writes. One-record arrays stand in for structs."""

    constants: Sequence[Constants]
    sites: Sequence[Site]
    spans: Sequence[SpanRow]
    obstacles: Sequence[ObstacleRow]
    cell_starts: Any
    cell_obstacles: Any
    cell_distances: Any
    run: Sequence[Run]
    plungers: Sequence[PlungerState]  # one for each pocket
    raised: Any  # pocket numbers; the first `run.raised` count
    # One for each marble.
    balls: Sequence[Ball]
    nearby: Sequence[Nearby]
    stillness: Sequence[Stillness]
    stories: Sequence[Story]
    met: Any  # [marble, marble]: whether the two have hit each other
    awake: Any  # marble numbers; the first `run.awake` count
    coasting: Any  # marble numbers that the steps of this frame leave out
    contacts: Sequence[Contact]  # two halves, for this step and the last
    springs: Sequence[Spring]
    journal: Sequence[JournalLine]
    impacts: Any  # of `ImpactLine`; empty, unless hits are to be listed
    # pymunk's side: see chipmunk/bridge.py.
    links: Any
    twins: Any
    movers: Any
    requests: Any  # one for each contact
