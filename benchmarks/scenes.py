"""Small experiments that any engine can run. Each gives one or more speeds, in mm/s.

An engine is a function (board, speed, heading, resting, seconds, until, start, flight) that
launches a marble, and returns all the marbles' positions and velocities at the end. It may stop
once `until` holds for the positions, or no marble can leave its pocket. If `start` is a ramp, its
plunger lifts, and leans as in that `flight` of seed 0.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

import murmel_sim as ms
from murmel_sim.physics.experiment import record_flight
from murmel_sim.physics.model.board_arrays import arrays_of
from murmel_sim.physics.placing import plan_flights
from murmel_sim.physics.record import journal

BOARDS = Path(__file__).parent.parent / "tests" / "boards"

# The rig is frictionless, for theory's sake. These give it friction, and a rather dead floor.
_MATERIALS = {
    "marble.friction": 0.1,
    "floor.bounce": 0.3,
    "floor.rolling_resistance": 0.004,
    "wall.friction": 0.2,
}
_LIVELY = {"floor.bounce": 0.6, "wall.bounce": 0.65}  # a board's defaults
_LEVEL = {
    **_MATERIALS,
    "tilt": 0,
    "floor.rolling_resistance": 0,
    "ramps.pocket.at.y": 500,
    "lanes.1.width": 400,
}
_POCKET_Y = 30


@dataclass(frozen=True)
class Scene:
    """``allowance`` is a difference in mm/s that counts as agreement even if over 5%.

    A marble that all but stops, at under 5% of the ``blow``, is judged against that blow's speed.
    """

    group: str
    name: str
    values: dict
    measure: Callable
    allowance: float = 0
    blow: float = 0

    def agrees(self, ours, theirs):
        scale = self.blow if abs(theirs) < 0.05 * self.blow else abs(theirs)
        return abs(ours - theirs) <= max(0.05 * scale, self.allowance)

    def run(self, engine):
        board = ms.load_board(BOARDS / "rig.yaml").with_values(self.values)
        return {label: round(float(v), 1) for label, v in self.measure(engine, board).items()}


def our_engine(board, speed, heading, resting, seconds, until=None, start="start", flight=0):
    arrays = arrays_of(board)
    sites = arrays.sites.copy()
    sites.speed, sites.heading = speed, math.radians(heading)
    experiment = plan_flights(board, start, resting, seed=0, duration=seconds)
    flown = record_flight(replace(experiment, arrays=replace(arrays, sites=sites)), flight)
    # No one taps the board in a scene, so it ends where the marbles jam.
    taps = flown.journal["time"][flown.journal["kind"] == journal.TAPPED]
    ends = flown.frames[flown.times < taps[0]][-1] if len(taps) else flown.frames[-1]
    return ends[:, :3], ends[:, 3:6]


def catch_speed(engine, board, resting=(), stride=20):
    """The speed below which the pocket keeps what is in it.

    A bounce can catch some faster marbles too, so this is the total width of the speeds caught.
    """
    pocket = board.ramps["pocket"]

    def is_past(positions):
        return positions[:, 1].max() > pocket.at.y + pocket.diameter / 2 + 2

    def holds(speed):
        return not is_past(engine(board, speed, 0, resting, 0.8, is_past)[0])

    width, low, held = 0.0, 0, holds(0)
    for high in range(stride, 521, stride):
        edge, holding = high, holds(high)
        if holding != held:
            below = low
            while edge - below > 0.7:
                middle = (below + edge) / 2
                below, edge = (middle, edge) if holds(middle) == held else (below, middle)
        width += held * (edge - low) + holding * (high - edge)
        low, held = high, holding
    return {"": width}


def speeds_after(engine, board, speed, labels, heading=0, resting=(), seconds=0.3):
    """The marbles' speeds at a time when they all roll again."""
    velocities = engine(board, speed, heading, resting, seconds)[1]
    speeds = np.hypot(velocities[:, 0], velocities[:, 1])
    return {label: v for label, v in zip(labels, speeds, strict=True) if label is not None}


def components_after(engine, board, seconds, speed=0, heading=0, start="start"):
    """A lone marble's speed "across" the board, "along" it or "up" from it, each at its time."""
    axes = ("across", "along", "up")
    return {
        label: engine(board, speed, heading, (), time, start=start)[1][0, axes.index(label)]
        for label, time in seconds.items()
    }


def strokes_after(engine, board, strokes, seconds):
    """A lifted marble's velocity after each of the first so many strokes, whatever their leans."""
    speeds = {}
    for k in range(strokes):
        across, along, _ = engine(board, 0, 0, (), seconds, start="pocket", flight=k)[1][0]
        speeds |= {f"stroke {k}, across": across, f"stroke {k}, along": along}
    return speeds


def _pocket(depth=2.5, diameter=24, tilt=3, x=0):
    pocket = {"at": [x, _POCKET_Y], "color": "red", "diameter": diameter, "depth": depth}
    return {**_MATERIALS, "tilt": tilt, "ramps.pocket": pocket}


def _catches():
    for depth in (2, 2.5, 3, 3.5, 4):
        yield f"{depth} mm deep", _pocket(depth=depth)
    for diameter in (20, 28, 32):
        yield f"3 deep, {diameter} wide", _pocket(depth=3, diameter=diameter)
    for tilt in (2, 4, 5):
        yield f"3 deep, tilt {tilt}°", _pocket(depth=3, tilt=tilt)


def _scenes():
    for name, values in _catches():
        # The narrowest pocket also catches some speeds near 320, in bands of a few mm/s.
        stride = 2 if "20 wide" in name else 20
        yield Scene("Catch", name, values, partial(catch_speed, stride=stride), 10)
    for depth in (2.5, 3):
        values = {"ramps.pocket.depth": depth}
        yield Scene("Catch", f"Bare rig, {depth} deep", values, catch_speed, 10)
    for x in (3, 6, 9):
        yield Scene("Oblique entry", f"{x} mm off centre", _pocket(3, x=x), catch_speed, 10)

    wall = {**_LEVEL, "walls": [[[12, -50], [12, 300]]]}
    for speed, angle in [(200, 10), (200, 20), (200, 35), (400, 35), (200, 50), (200, 70)]:
        hit = partial(speeds_after, speed=speed, heading=angle, labels=[""])
        yield Scene("Wall", f"{angle}° at {speed}", wall, hit)
    for x in (4, 8):
        peg = {**_LEVEL, "pegs": {"peg": {"at": [x, 20]}}}
        yield Scene(
            "Wall", f"A peg {x} mm aside", peg, partial(speeds_after, speed=300, labels=[""])
        )

    for x in (0, 6, 12):
        push = partial(speeds_after, speed=300, resting=[(x, 25)], labels=["striker", "struck"])
        yield Scene("Push on the level", f"{x} mm aside", _LEVEL, push)

    for speed in (400, 500):
        push = partial(speeds_after, speed=speed, resting=["pocket"], labels=[None, ""])
        yield Scene("Push from a seat", f"Struck at {speed}", _pocket(), push)
    for depth in (2.1, 2.3, 2.5):
        held = partial(catch_speed, resting=["pocket"], stride=65)
        yield Scene("Push from a seat", f"Least speed, {depth} deep", _pocket(depth), held)

    for name, gap, count in [
        ("Two apart", 0.5, 2),
        ("Two touching", 0, 2),
        ("Three touching", 0, 3),
    ]:
        row = [(0, 25 + k * (16 + gap)) for k in range(count)]
        labels = ["striker", *[None] * (count - 1), "last"]
        push = partial(speeds_after, speed=300, resting=row, labels=labels)
        yield Scene("Queue", name, _LEVEL, push, blow=300)
    queue = ["pocket", "pocket"]
    push = partial(speeds_after, speed=500, resting=queue, labels=[None, "", None])
    yield Scene("Queue", "Seated one, struck at 500", _pocket(), push)
    yield Scene(
        "Queue", "Least speed to unseat", _pocket(), partial(catch_speed, resting=queue, stride=65)
    )

    # The striker hits one arm, and the other arm hits the resting marble.
    bar = {"at": [-24, 25], "arms": [[30, 0], [-30, 0]], "angle": 25, "mass": 2}
    bar["swing"] = [-10, 100]  # never reached, but it keeps the arms off the start
    knock = partial(speeds_after, speed=300, resting=[(-42, -2)], labels=["striker", "struck"])
    yield Scene("Lever", "Knocked aside", {**_LEVEL, "levers": {"bar": bar}}, knock)
    # Its longer arm holds the gate shut, until the marble leans on the shorter.
    gate = {"at": [-20, 12], "arms": [[30, 0], [-40, 0]], "swing": [0, 90], "mass": 10}
    push = partial(speeds_after, speed=60, labels=[""], seconds=0.6)
    yield Scene("Lever", "Gate pushed open", {**_LEVEL, "tilt": 4, "levers": {"gate": gate}}, push)


def _sanded_scenes():
    for rim, depth in [(0.5, 2.2), (1, 3.5), (2, 3)]:
        values = {**_pocket(depth), "edges.rim": rim}
        yield Scene("Rounded rim", f"Radius {rim}, {depth} deep", values, catch_speed, 10)

    for tip, x in [(1, 6), (2, 4), (3, 2.5)]:
        # The lanes part at 62°, and are so wide that the marble meets nothing but the tip.
        fork = {
            "ramps.pocket.at": [x - 300, 420],
            "milky_way.end.at": [x + 300, 420],
            "lanes": [{"through": [[x, -80], end], "width": 120} for end in ("pocket", "end")],
        }
        values = {**_MATERIALS, "tilt": 0, **fork, "edges.tip": tip}
        hit = partial(speeds_after, speed=400, labels=[""])
        yield Scene("Rounded tip", f"Radius {tip}, {x} mm aside", values, hit, 10)


def _plunger_scenes():
    for name, lift, heading, seconds in [
        ("Flush", {}, 0, {"along": 0.3}),
        ("Sloped 8°", {"slope": 8}, 0, {"along": 0.3}),
        ("Raised 4 mm", {"rise": 4}, 0, {"along": 0.4}),
        ("Askew", {"slope": 8, "rise": 2}, 50, {"across": 0.3, "along": 0.3}),
        ("Quick", {"slope": 8, "rise": 2, "seconds": 0.02}, 0, {"up": 0.025, "along": 0.3}),
    ]:
        values = {**_pocket(3), "lanes.1.width": 400, "defaults.release": "lift"}
        values |= {
            "lift": {**lift, "play": 0, "seconds_spread": 0},
            "ramps.pocket.heading": heading,
        }
        release = partial(components_after, seconds=seconds, start="pocket")
        yield Scene("Plunger", name, values, release, 10)


def _lively_scenes():
    default, sanded = _pocket(2.45), {"edges": {"rim": 0.5, "tip": 0.7}}
    shallow = {**_pocket(1.3, 26.5, 6.85), **sanded}

    def forked(x):
        """A shallow pocket catches only what the tip of the fork behind it throws back."""
        left, right = (["pocket", [x + aside, 130], "end"] for aside in (-78, 78))
        lanes = [{"through": way, "width": 25.8} for way in (["start", [0, 10], *right], left)]
        return {**_pocket(1.3, 26.5, 6.85, x), **sanded, "lanes": lanes}

    for name, values in [
        ("Default sizes", default),
        ("3.5 deep", _pocket(3.5)),
        ("Sanded, 4 mm off centre", {**_pocket(3, x=4), **sanded}),
        ("By a fork, 3 mm off centre", forked(3)),
        ("By a fork, 6 mm off centre", forked(6)),
    ]:
        yield Scene("Lively catch", name, values | _LIVELY, catch_speed, 10)

    for name, values, speed in [
        ("Default sizes", default, 450),
        ("Default sizes", default, 600),
        ("Shallow", shallow, 200),
        ("Shallow", shallow, 400),
    ]:
        push = partial(speeds_after, speed=speed, resting=["pocket"], labels=[None, ""])
        yield Scene("Lively push", f"{name}, struck at {speed}", values | _LIVELY, push, 10)
    held = partial(catch_speed, resting=["pocket"], stride=65)
    yield Scene("Lively push", "Least speed", default | _LIVELY, held, 10)

    wall = {**_LEVEL, **_LIVELY, "walls": [[[12, -50], [12, 300]]]}
    for speed, angle in [(200, 20), (400, 35), (400, 70)]:
        hit = partial(speeds_after, speed=speed, heading=angle, labels=[""])
        yield Scene("Lively wall", f"{angle}° at {speed}", wall, hit, 10)

    lifted = {**_LIVELY, "lanes.1.width": 400, "defaults.release": "lift"}
    for name, values, lift, strokes, seconds in [
        ("Default sizes", default, {}, 6, 0.4),
        ("Shallow", shallow, {}, 4, 0.3),
        ("Askew", {**_pocket(3), "ramps.pocket.heading": 50}, {"slope": 5, "rise": 1}, 3, 0.3),
        ("Loose and quick", default, {"play": 12, "seconds": 0.04}, 4, 0.3),
    ]:
        values = values | lifted | {"lift": {"play": 2.4, "seconds_spread": 0, **lift}}
        release = partial(strokes_after, strokes=strokes, seconds=seconds)
        yield Scene("Leaning plunger", name, values, release, 10)


def _fold_scenes():
    def folded(tilt, *slopes):
        keys = ("from", "tilt", "bend_radius")
        slopes = [dict(zip(keys, slope, strict=True)) for slope in slopes]
        return {**_LEVEL, **_MATERIALS, "tilt": tilt, "slopes": slopes}

    # In a bend, spin about the lane turns into spin about the normal, which rolls nowhere.
    hollow = folded(45, (30, -15, 20))
    roll = partial(components_after, seconds={"across": 0.1, "along": 0.1}, speed=1000, heading=30)
    yield Scene("Fold", "Hollow at an angle", hollow, roll, 10)
    # The bend presses the marble down, and rolling resistance grows with that. MuJoCo has one
    # friction cone for sliding and rolling, so it is right only if the friction is far larger.
    felt = {**hollow, "floor.rolling_resistance": 0.2, "floor.friction": 2}
    roll = partial(components_after, seconds={"along": 0.06}, speed=1000)
    yield Scene("Fold", "Hollow on felt", felt, roll, 10)
    # It leaves the crest part of the way round. At 0.08 s it flies, and at 0.2 s it rolls.
    leap = partial(components_after, seconds={"up": 0.08, "along": 0.2}, speed=580)
    yield Scene("Fold", "Crest", folded(3, (30, 45, 30)), leap, 10)
    leap = partial(components_after, seconds={"along": 0.35}, speed=1000)
    yield Scene("Fold", "Jump", folded(0, (30, -40, 20), (60, 0, 5)), leap, 10)


SCENES = {
    f"{scene.group}: {scene.name}": scene
    for some in (_scenes, _sanded_scenes, _plunger_scenes, _fold_scenes, _lively_scenes)
    for scene in some()
}
