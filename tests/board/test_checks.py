import pytest
from helpers import SMALL

import murmel_sim as ms
from murmel_sim.board.board import MURMEL7

LANE = "[start, a1, a2, end]"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (LANE, "[start, a1, a22, end]", ["14:17", "unknown place 'a22'; did you mean 'a2'?"]),
        ("[0, 120]", "[0, 83]", ["pockets of a1 and a2 overlap"]),
        (
            LANE,
            f"{{name: chute, through: {LANE}, width: 15}}",
            ["chute", "narrower than the 16 mm"],
        ),
        ("tilt: 3", "defaults: {lane_width: 15}", ["defaults.lane_width", "from start to end"]),
        ("2.5", "8", ["ramps.a1.depth", "marble's radius"]),
        ("2.5", "2.5\n    diameter: 11", ["ramps.a1.diameter", "cannot reach the bottom"]),
        ("tilt: 3", "junctions: {A1: {at: [0, 9]}}", ["duplicate name 'A1'", "ramps"]),
        ("tilt: 3", "planets: {Mars: {ramp: a3, color: red}}", ["planets.Mars", "unknown ramp"]),
        ("blue}", "gold}\nplanets: {Sun: {ramp: a2, color: red}}", ["a2 is a gold ramp"]),
        ("tilt: 3", "planets: {A: &p {ramp: a1, color: red}, B: *p}", ["already has the planet"]),
        ("tilt: 3", "pegs: {p: {at: [5, 0]}}", ["earth.start", "no room"]),
        ("[0, 200]", "[0, 125]", ["end overlaps the pocket of a2"]),
        ("1}", "1}\n  twin: {at: [10, 200], points: 1}", ["twin overlaps compartment end"]),
        (f"\n  - {LANE}", " []", ["lanes: needs at least one lane"]),
        ("tilt: 3", "rules: {marbles: 2, special_marbles: 3}", ["more special marbles"]),
    ],
)
def test_an_error_names_the_parts(errors, old, new, words):
    (only,) = errors(SMALL.replace(old, new))
    assert [word for word in words if word not in only] == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (LANE, "[start, a1, end]\n  - [a2, end]", None),  # a2 lies on the first lane's floor
        (LANE, f"{LANE}\n  - [a1, [40, 90], [3, 150]]", None),  # it ends on another lane
        ("1}", "1}\n  far: {at: [90, 200], points: 1}", "milky_way.far: nothing reaches far"),
        ("tilt: 3", "walls: [[[-20, 160], [20, 160]]]", "nothing reaches end: obstacles block"),
        (LANE, f"{LANE}\n  - [a1, j]\njunctions: {{j: {{at: [60, 99]}}}}", "j is a dead end"),
        (LANE, f"{LANE}\n  - [a1, [60, 99]]", "the lane from a1 to [60, 99] is a dead end"),
        (LANE, f"{LANE}\n  - [a1, [60, 50], a2]", "runs uphill from a1 to [60, 50]"),
        (LANE, "[start, end]", None),
        ("[0, 60]", "[0, 6]", "start lies over the pocket of a1"),
        ("tilt: 3", "pegs: {p: {at: [200, 200]}}", "peg p stands on no lane"),
        (LANE, "[start, a1, a2, end, end]", "runs on past end"),
        ("tilt: 3", "tilt: 0", "2:7: tilt: the board is level"),
        (LANE, "{through: [start, [30, 30], a1, a2, end], bend_radius: 99}", "cut at 42.4 mm"),
    ],
)
def test_warnings(load, old, new, message):
    warnings = [str(warning) for warning in load(SMALL.replace(old, new)).warnings]
    assert [message in warning for warning in warnings] == ([True] if message else [])


@pytest.mark.parametrize(("spare", "is_blocked"), [(-0.2, True), (0.2, False), (1, False)])
@pytest.mark.parametrize("middle", [0, 1])
def test_a_gap_between_pegs_blocks_only_if_the_marble_is_wider(load, middle, spare, is_blocked):
    """Only a wide gap in the lane's middle leaves the centre line clear."""
    reach = (load(SMALL).marble.diameter + spare) / 2 + 2
    pegs = [f"p{side}: {{at: [{middle + side * reach}, 160], diameter: 4}}" for side in (-1, 1)]
    warnings = load(f"{SMALL}pegs: {{{', '.join(pegs)}}}").warnings
    assert ["obstacles block" in str(warning) for warning in warnings] == [True] * is_blocked


def test_a_place_is_blocked_only_if_all_ways_round_an_island_are(load):
    fork = SMALL.replace(LANE, f"{LANE}\n  - [a1, [60, 90], [60, 150], end]")
    left, right = "[[-20, 90], [20, 90]]", "[[40, 120], [80, 120]]"
    assert load(f"{fork}walls: [{left}]").warnings == ()
    blocked = [warning.path for warning in load(f"{fork}walls: [{left}, {right}]").warnings]
    assert blocked == ["ramps.a2", "milky_way.end"]


@pytest.mark.parametrize("name", MURMEL7.tracks)
def test_bundled_tracks_have_no_warnings(name):
    assert ms.load_board(name).warnings == ()


def test_settings_default_to_the_sizes_of_starter_and_to_lively_wood(load, starter):
    board = load(SMALL.replace("tilt: 3\n", ""))
    wood = {"floor.bounce": 0.6, "wall.bounce": 0.65, "wall.roughness": 2}
    expected = starter.with_values(wood | {"defaults.release": "lift"})
    for setting in ("tilt", "marble", "floor", "wall", "hand", "defaults"):
        assert board.value(setting) == expected.value(setting)
    assert (board.lift.play, board.earth["start"].release) == (2.4, "flick")
