"""What is said to have decided at a ramp, against a reading of the marble's path alone."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from helpers import HOSTILE, frame_at, murmel, rig, steady

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of

RADIUS = 8
TOUCHING = 0.7  # mm. A marble goes about so far between two frames.


class PathReading:
    """A marble's frames from its entry on. It knows nothing of contacts and events."""

    def __init__(self, flight, met):
        ramp, first = flight.board.ramps[met.place], frame_at(flight, met.time)
        path = flight.positions[first:, met.marble] - (*ramp.at.xy, RADIUS)
        self.mouth, self.depth = ramp.diameter / 2 + flight.board.edges.rim, ramp.depth
        self.stays = flight.marbles[met.marble].place == met.place
        self.ends_inside = np.hypot(*path[-1, :2]) < self.mouth
        self.ends_below = path[-1, 1] > self.mouth
        self.entry = (np.linalg.norm(path[1] - path[0]) / 0.002, path[0, 0])

        rises = np.flatnonzero(np.diff(path[:, 1]) <= 0)
        turn = rises[0] + 2 if met.outcome != "carried_over" and len(rises) else len(path)
        others = np.delete(flight.positions[first:], met.marble, axis=1)
        own = flight.positions[first:, met.marble]
        gaps = np.linalg.norm(others - own[:, None], axis=2) - 2 * RADIUS
        touches = (gaps < TOUCHING).any(axis=1)
        self.meets_marble = bool(touches[:turn].any())
        # One that has turned back is caught, even if another then meets it there and pushes it on.
        is_hit_inside = touches & (np.hypot(*path[:, :2].T) < self.mouth + RADIUS)
        self.is_held = (self.stays and self.ends_inside) or bool(is_hit_inside[turn:].any())

        is_in_far_half = path[:turn, 1] > 0
        far, points = path[:turn][is_in_far_half], own[:turn][is_in_far_half, :2]
        walls = geometry_of(flight.board).floor.boundary
        lines = shapely.shortest_line(shapely.points(points), walls)
        arms = shapely.get_coordinates(lines)[1::2] - points
        at_wall = (np.hypot(*arms.T) < RADIUS + TOUCHING) & (arms[:, 1] > RADIUS / 3)
        # Out of the pocket: over its far rim, with the underside up at the floor's level.
        is_out = (far[:, 2] > -0.15 * self.depth) & (np.hypot(*far[:, :2].T) > self.mouth - 3)
        self.meets_wall_inside = bool((at_wall & ~is_out).any())
        self.meets_wall_outside = bool((at_wall & is_out).any())
        # On these boards, a fork's tip lies straight below the pocket's middle.
        is_below = abs(far[:, 0] + arms[:, 0]) < 2.5
        self.meets_tip_outside = bool((at_wall & is_out & is_below).any())
        self.passes_mouth = bool((np.hypot(*far[:, :2].T) > self.mouth).any())

    def agrees_with(self, outcome, cause):
        came_back = self.is_held and not self.meets_marble
        return {
            ("caught", "tip"): came_back and self.meets_tip_outside,
            ("caught", "wall"): came_back and self.meets_wall_outside,
            ("caught", "blocked"): came_back and self.meets_wall_inside,
            ("caught", "rim"): came_back and not (self.passes_mouth or self.meets_wall_outside),
            ("caught", "marble"): self.is_held and self.meets_marble,
            ("queued", "marble"): self.stays and self.meets_marble,
            ("carried_over", "speed"): self.ends_below and not self.stays,
            ("carried_over", "marble"): self.ends_below and self.meets_marble,
        }[outcome, cause]


@pytest.mark.parametrize(
    ("board", "resting", "causes"),
    [
        ("murmel7", [], {"tip", "rim", "speed"}),
        ("murmel7", ["a2", "a4", "b3", "b4"], {"tip", "marble", "speed"}),
        (Path(__file__).parent.parent / "boards" / "murmel7.yaml", [], {"tip", "rim", "speed"}),
    ],
    ids=["bundled", "among marbles", "flicked"],
)
@pytest.mark.slow
def test_each_cause_in_200_flights_agrees_with_the_path(board, resting, causes):
    board, seen, disagreements = ms.load_board(board), Counter(), []
    for number in range(200):
        flight = ms.fly(board, resting=resting, seed=7, flight=number)
        for met in flight.why:
            reading = PathReading(flight, met)
            seen[met.cause] += 1
            assert met.offset == pytest.approx(reading.entry[1])
            if not reading.agrees_with(met.outcome, met.cause):
                disagreements.append((number, str(met), vars(reading)))
        if (end := flight.marbles[0].place) in board.ramps:
            assert end in [met.place for met in flight.why if met.marble == 0]
    assert disagreements == []
    assert causes <= set(seen)


@pytest.mark.parametrize(
    ("speed", "outcome", "cause", "words"),
    [(120, "caught", "rim", "the rim holds it"), (400, "carried_over", "speed", "rolls on")],
)
def test_on_a_straight_lane_only_the_speed_decides(speed, outcome, cause, words):
    flight = ms.fly(steady(speed), seed=1)
    (met,) = flight.why
    assert (met.place, met.outcome, met.cause) == ("pocket", outcome, cause)
    assert met.speed == pytest.approx(PathReading(flight, met).entry[0], rel=0.01)
    assert str(met).startswith(f"Marble 0 enters pocket at {met.speed:.0f} mm/s, in the middle;")
    assert str(met).endswith(words)


def test_a_flight_that_is_cut_short_in_a_pocket_has_no_verdict_yet():
    (met,) = ms.fly(steady(400), seed=1).why
    assert ms.fly(steady(400), seed=1, duration=met.time + 0.01).why == ()


def test_a_marble_that_bounces_back_uphill_has_not_been_carried_over():
    peg = {"at": [0, rig().ramps["pocket"].at.y + 22], "diameter": 2, "bounce": 1}
    world = ms.World(rig(tilt=1, ramps__pocket__depth=0.05, pegs={"back": peg}), seed=1)
    marble = world.launch(speed=600)
    while marble.body.velocity.y > 0 or marble.body.position.y > peg["at"][1] - 44:
        world.run(0.002)
    assert world.flight().why == ()


def test_frames_that_are_too_far_apart_are_refused():
    flight = ms.fly(steady(120), seed=1)
    thinned = {name: getattr(flight, name)[::8] for name in ("times", "positions", "velocities")}
    with pytest.raises(ms.InputError, match="too far apart"):
        replace(flight, **thinned).why  # noqa: B018


def test_a_journey_has_a_reason_for_each_ramp_that_it_opens(flicked):
    flight = ms.fly(flicked, seed=7, journey=True)
    opened = [event.place for event in flight.events if isinstance(event, ms.Launched)][1:]
    assert [met.place for met in flight.why if met.outcome == "caught"] == opened != []


def test_a_ramps_sample_is_of_the_flights_that_stops_counted(flicked):
    stops = ms.sample_stops(flicked, 200, seed=7)
    sample = stops.why("A2")
    caught = [number for number, met in sample.encounters.items() if met.outcome == "caught"]
    assert caught == np.flatnonzero(stops.table()["place"] == "a2").tolist()
    assert len(sample.encounters) == len(caught) + stops.passes("a2").count
    number, met = next(iter(sample.encounters.items()))
    assert ms.fly(flicked, seed=7, flight=number).why[0] == met
    points = np.vstack([dots.get_offsets() for dots in sample.plot().collections])
    assert sorted(points.tolist()) == sorted(
        [e.offset, e.speed] for e in sample.encounters.values()
    )


def test_a_ramp_that_nothing_meets_gives_an_empty_picture_and_table(hostile_board):
    sample = ms.sample_stops(hostile_board, 5, start=HOSTILE, seed=1).why(HOSTILE)
    for name in ("why.svg", "why.csv"):
        ms.save(sample, name)
    assert "<b>" not in Path("why.svg").read_text(encoding="utf-8")
    assert Path("why.csv").read_text() == "flight,speed_mm_s,offset_mm,outcome,cause\n"


@pytest.mark.parametrize(
    ("ramp", "marbles", "message"), [("m1", 1, "unknown ramp 'm1'"), ("a1", 2, "not on pours")]
)
def test_what_cannot_be_explained_is_refused(flicked, ramp, marbles, message):
    with pytest.raises(ms.InputError, match=message):
        ms.sample_stops(flicked, 1, marbles=marbles).why(ramp)


@pytest.mark.usefixtures("empty_folder")
def test_the_commands():
    flight = ms.fly(ms.load_board(), seed=7)
    assert str(flight.why[0]) in murmel("fly --seed 7 --why").stdout
    first = json.loads(murmel("fly --seed 7 --why --json").stdout)["why"][0]
    keys = ("place", "speed", "offset", "outcome", "cause")
    assert [first[key] for key in keys] == [getattr(flight.why[0], key) for key in keys]
    assert "thrown back by the tip" in murmel("stops --seed 7 -n 60 --why a2 -o a2.png").stdout
    assert Path("a2.png").read_bytes().startswith(b"\x89PNG")
