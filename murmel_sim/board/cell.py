"""The working cell: a pocket with a fork behind it, in sizes that catch and push in any wood.

Whatever writes a new board writes these into its file. docs/physics.md has their measurements.
"""

from typing import Any

from murmel_sim.common.files.yaml_document import parse_yaml

ACROSS, DOWN = 48, 87  # mm between the ramps of a row, and between rows
TILT, LANE_WIDTH = 4.8, 27.5
DEPTH, DIAMETER, FORK_ANGLE, FORK_LENGTH = 1.35, 22.5, 42.3, 26.5
MARGIN = 14

# Its long stroke gets a marble past the tip, on which 2 in 100 balance otherwise.
START = "release: lift, depth: 4, lift: {rise: 0}"

SETTINGS = f"""\
tilt: {TILT}
edges: {{rim: 0.5, tip: 0.7}}
lift: {{rise: 0.4}}
stock: {{margin: {MARGIN}, thickness: 27, lane_depth: 14}}  # marbles hop, so the lanes are deep

# A fork stands close behind each pocket, and its tip throws marbles back in. So a pocket can be
# shallow enough for a hit to push a marble out.
# These sizes suit ramps {ACROSS} apart, in rows {DOWN} apart.
defaults:
  lane_width: {LANE_WIDTH}
  ramp_diameter: {DIAMETER}
  ramp_depth: {DEPTH}
  fork_angle: {FORK_ANGLE}
  fork_length: {FORK_LENGTH}
  compartment_length: 30
"""

BLANK = f"""\
# Lengths are in mm and angles in degrees. +x is right, and +y is downhill.
format: 1

{SETTINGS}
earth:

milky_way:

lanes:
"""


def start_keys() -> dict[str, Any]:
    return dict(parse_yaml(f"{{{START}}}", "").root.data())


def settings() -> dict[str, Any]:
    return dict(parse_yaml(SETTINGS, "").root.data())
