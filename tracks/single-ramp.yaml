# The smallest useful board: one lane, one ramp, one compartment. Copy it with
#   murmel new single-ramp -o my-board.yaml
# Lengths are in mm, speeds in mm/s and angles in degrees. +x is right and +y is downhill.
# Only earth, milky_way and lanes are required; everything else has a default.
game: murmel7
format: 1
name: Single ramp
tilt: 3

# How players send a marble off from Earth. The spreads are standard deviations.
hand: {speed: 200, speed_spread: 40, aim_spread: 10}

# The wood, for `murmel export`. Marbles hop at the pocket, so the lane is deeper than usual.
stock: {lane_depth: 12}

earth:
  start: {at: [0, 0]}

# A ramp is a round pocket. Slow marbles stay in it, and fast ones climb out again.
# Its bottom is a plunger, which lifts the marble out when a player opens the ramp.
# See how much the depth matters: murmel stops single-ramp --set ramps.pocket.depth=3.2
ramps:
  pocket: {at: [0, 60], color: red, diameter: 24, depth: 3}

# Planets are artwork beside their ramps; marbles do not touch them.
planets:
  Mars: {ramp: pocket, color: red}

# A compartment runs downhill from its `at`.
milky_way:
  goal: {at: [0, 140], points: 1, length: 30}

# A lane lists the places that it passes through, from the top down.
lanes:
  - [start, pocket, goal]
