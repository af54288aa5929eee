"""Each action is the smallest edit of the file, in the file's own style."""

import re

import pytest
import yaml
from helpers import HOSTILE
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

import murmel_sim as ms
from murmel_sim.board.cell import BLANK, START
from murmel_sim.board.parts.table import KINDS
from murmel_sim.common.files.tracks import bundled_tracks
from murmel_sim.studio.actions import PartAction
from murmel_sim.studio.draft import draft_of
from murmel_sim.studio.page_data import draft_data

FLOW = """\
# A board.
earth:
  top: {at: [0, 0]}  # the only start
ramps:
  # The first row.
  a1: {at: [-30, 80], color: red}  # the left one
  a2: {at: [30, 80], color: blue, heading: 10}
planets:
  Mars: {ramp: A1, color: red}
milky_way:
  end: {at: [0, 200], points: 1}
lanes:
  - [top, a1, end]  # left
  - [top, a2, end]  # right
# The end.
"""
BLOCK = """\
Earth:
    top:
        at: {x: 0 mm, y: 0}

Ramps:
    a1:  # the first
        at: "-30, 80"
        Colour: red  # as Mars is

milky_way:
    end:
        at: [0, 200]
        points: 1

lanes:
- name: long  # the only one
  through:
  - top
  - a1  # a detour
  - end
"""
ANCHORS = """\
earth: { top: { at: [0, 0] } }  # on one line
ramps:
  a1: &first {at: [-30, 80], color: &paint red, depth: 3}  # the model
  a2:
    <<: *first  # alike
    at: &spot [30, 80]
  "#3": {at: [0, 140],  # in the middle
     color: *paint}
milky_way: {end: {at: [0, 200], points: 1}}
lanes: [
  [top, a1, "#3", end],  # left
  [top, *spot,  # right
   "#3"]
]
levers:
  gate: {at: [0, 170], arms: [[0, 9], [3, 4]], swing: [-10, 40], angle: 5}
walls:
  # None yet.
"""


def after(text, do, **form):
    return draft_of(text, "board").text_after(
        TypeAdapter(PartAction).validate_python({"do": do, **form})
    )[0]


def add(kind, *stroke, **more):
    return {"do": "add", "kind": kind, "stroke": stroke, **more}


def delete(*paths):
    return {"do": "delete", "paths": paths}


def rename(path, name):
    return {"do": "rename", "path": path, "name": name}


def repeat(paths, shift, copies=1, **more):
    return {"do": "repeat", "paths": paths, "shift": shift, "copies": copies, **more}


@pytest.mark.parametrize(
    ("text", "action", "changes"),
    [
        (FLOW, add("start", (50, 0)), {"start\n": "start\n  start1: {at: [50, 0]}\n"}),
        (FLOW, add("peg", (5, 9)), {"lanes:": "pegs:\n  peg1: {at: [5, 9]}\nlanes:"}),
        (FLOW, add("bend", (-15, 140)), {"a1, end]": "a1, [-15, 140], end]"}),
        (FLOW, add("lane", (0, 200), (0, 0)), {"# right\n": "# right\n  - [top, end]\n"}),
        (
            FLOW,
            add("lane", (15, 40), (90, 90)),
            {"top, a2": "top, [15, 40], a2", "# right\n": "# right\n  - [[15, 40], [90, 90]]\n"},
        ),
        (
            FLOW,
            add("ramp", (15, 140), mirror=0),
            {
                "10}\n": "10}\n  r1: {at: [15, 140], color: yellow}\n"
                "  r2: {at: [-15, 140], color: green}\n",
                "a2, end": "a2, r1, end",
                "a1, end": "a1, r2, end",
            },
        ),
        (
            FLOW,
            rename("ramps.a1.at", "no, 1"),
            {"a1:": '"no, 1":', "A1": '"no, 1"', " a1,": ' "no, 1",'},
        ),
        (
            FLOW,
            rename("lanes.2", "east"),
            {"[top, a2, end]": "{through: [top, a2, end], name: east}"},
        ),
        (FLOW, delete("lanes.1"), {"- [top, a1, end]  #": "#"}),
        (
            FLOW,
            delete("ramps.a1.at"),
            {
                "a1: {at: [-30, 80], color: red}  #": "#",
                "planets:\n  Mars: {ramp: A1, color: red}\n": "",
                "top, a1,": "top, [-30, 80],",
            },
        ),
        (
            FLOW,
            repeat(["ramps.a2.at", "lanes.2"], (40, 0), mirror=0),
            {
                "10}\n": "10}\n  a3: {at: [70, 80], color: blue, heading: 10}\n"
                "  a4: {at: [-70, 80], color: blue, heading: -10}\n",
                "# right\n": "# right\n  - [top, a3, end]\n  - [top, a4, end]\n",
            },
        ),
        (
            BLOCK,
            add("ramp", (-15, 140)),
            {
                "Mars is\n": "Mars is\n    r1:\n        at: [-15, 140]\n        Colour: blue\n",
                "  - end": "  - r1\n  - end",
            },
        ),
        (BLOCK, add("peg", (5, 9)), {"lanes:": "pegs:\n    peg1:\n        at: [5, 9]\n\nlanes:"}),
        (
            BLOCK,
            repeat(["earth.top.at"], (25, 0)),
            {"y: 0}\n": "y: 0}\n    top1:\n        at: {x: 25 mm, y: 0}\n"},
        ),
        (ANCHORS, add("start", (9, 0)), {"0] } }": "0] }, start1: { at: [9, 0] } }"}),
        (ANCHORS, add("wall", (1, 2), (3, 4)), {"walls:\n": "walls:\n  - [[1, 2], [3, 4]]\n"}),
        (ANCHORS, delete("levers.gate.arms.1"), {"[0, 9], ": ""}),
        (
            ANCHORS,
            repeat(["levers.gate.at"], (10, 0), mirror=0),
            {
                "5}\n": "5}\n  gate1: {at: [10, 170], arms: [[0, 9], [3, 4]], swing: [-10, 40], "
                "angle: 5}\n  gate2: {at: [-10, 170], arms: [[0, 9], [-3, 4]], swing: [-40, 10], "
                "angle: -5}\n"
            },
        ),
        (
            ANCHORS,
            add("wall", (-9, 5), (9, 5), mirror=0),
            {"walls:\n": "walls:\n  - [[-9, 5], [9, 5]]\n"},
        ),
        (BLANK, add("start", (0, 0)), {"earth:\n": f"earth:\n  start1: {{at: [0, 0], {START}}}\n"}),
    ],
)
def test_an_action_changes_only_what_it_must(text, action, changes):
    wanted = text
    for old, new in changes.items():
        assert wanted.count(old) == 1
        wanted = wanted.replace(old, new)
    assert after(text, **action) == wanted


def test_those_who_share_a_deleted_parts_anchor_keep_their_values():
    ramps = yaml.safe_load(after(ANCHORS, **delete("ramps.a1.at")))["ramps"]
    assert ramps == {
        "a2": {"at": [30, 80], "color": "red", "depth": 3},
        "#3": {"at": [0, 140], "color": "red"},
    }


def test_a_copy_that_falls_on_a_ramp_brings_it_no_planet():
    text = after(FLOW, **repeat(["ramps.a1.at"], (60, 0), 2))
    assert yaml.safe_load(text)["planets"]["Mars1"]["ramp"] == "a3"
    assert len(yaml.safe_load(text)["planets"]) == 2


def test_a_planet_that_is_off_follows_its_ramps_new_name(start):
    studio, text = start(), FLOW
    for edit in (
        {"values": {"ramps.a1.color": "black"}},
        {"action": rename("ramps.a1.at", "z")},
        {"values": {"ramps.z.color": "red"}},
    ):
        text = studio.post("api/draft", json={"text": text, **edit}).json()["text"]
    assert text == FLOW.replace("a1", "z").replace("A1", "z")


def test_an_arm_is_dragged_in_its_levers_own_frame():
    text = ANCHORS.replace("40], angle: 5", "90], angle: 90") + "stretch: [2, 1]\n"
    assert "arms: [[0, 20]," in after(text, "move", to={"levers.gate.arms.1": (-10, 170)})


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (rename("ramps.a1.at", "TOP"), "The name 'TOP' belongs to earth.top."),
        (rename("ramps.a1.at", " "), "Expected a name"),
        (add("ramp", (30, 80)), "There is a ramp there already."),
        (add("planet", (-30, 80)), "Ramp a1 already has a planet."),
        (add("lane", (5, 5)), "A lane needs two ends"),
        (add("bend", (500, 5)), "Click on a lane"),
        (add("peg", (1e9, 5)), "far off a board"),
        (delete("pegs.p.at"), "no longer has pegs.p.at"),
    ],
)
def test_an_action_that_cannot_be_done_says_why(action, message):
    with pytest.raises(ms.InputError, match=re.escape(message)):
        after(FLOW, **action)


def test_missing_sections_are_needs_and_other_faults_stay_errors():
    draft = draft_of("earth: {top: {at: [0, 0]}}\nlanes: [[top, gone]]\n", "board")
    assert [kind.noun for kind in draft.needs] == ["compartment"]
    assert "m1" in after(draft.text, **add("compartment", (0, 90)))
    draft = draft_of(draft.text + "milky_way:\n", "board")
    assert [error.message[:20] for error in draft.errors] == ["unknown place 'gone'"]


def comments(text):
    return sorted(re.findall(r'(?<!")# .*', text))


POINTS = st.tuples(st.integers(-6, 6), st.integers(0, 20)).map(lambda p: (10 * p[0], 10 * p[1]))
MIRRORS = st.sampled_from([None, 0])
NOUNS = st.sampled_from([*(kind.noun for kind in KINDS), "bend"])


def actions_on(grips):
    strokes = st.lists(
        POINTS | st.sampled_from([g.at for g in grips] or [(0, 0)]), min_size=1, max_size=2
    )
    adding = st.builds(lambda n, s, m: add(n, *s, mirror=m), NOUNS, strokes, MIRRORS)
    if not grips:
        return adding
    path = st.sampled_from([path for grip in grips for path in grip.points])
    paths = st.lists(path, min_size=1, max_size=4)
    return st.one_of(
        adding,
        paths.map(lambda paths: delete(*paths)),
        st.builds(rename, path, st.sampled_from(["a1", "no", "é: [x]", "<<", "1.5", HOSTILE])),
        st.builds(repeat, paths, POINTS, st.integers(1, 2), mirror=MIRRORS),
        st.dictionaries(path, POINTS, min_size=1, max_size=3).map(
            lambda to: {"do": "move", "to": to}
        ),
    )


@pytest.mark.parametrize(
    "first", [FLOW, BLOCK, ANCHORS, BLANK, bundled_tracks()["serpentine"].read_text()], ids=range(5)
)
@settings(max_examples=20)
@given(st.data())
@pytest.mark.slow
def test_random_actions_keep_the_yaml_readable_and_its_comments_whole(first, data):
    text, refusals = first, []
    for _ in range(6):
        action = data.draw(actions_on(draft_data(draft_of(text, "board"))["layout"]["parts"]))
        try:
            text = after(text, **action)
        except ms.InputError as error:
            refusals.append(str(error))
        assert not re.search("cannot be written|line up|not valid", " ".join(refusals))
        assert isinstance(yaml.safe_load(text), dict)
        assert comments(text) == comments(first)
        draft = draft_of(text, "board")
        assert draft.file is not None
        assert [e for e in draft.errors if re.match("unknown|duplicate", e.message)] == []
