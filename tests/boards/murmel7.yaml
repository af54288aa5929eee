# A reconstruction: the published rules give no measurements of the real board.
# Every length, tilt, bounce and friction below is our estimate, and so are the planets' names.
# A small game whose ramps are flicked. MuJoCo's stored results belong to it, so it must not change.
# Lengths in mm, speeds in mm/s, angles in degrees. x = 0 is the centre line; +y is downhill.
game: murmel7
format: 1
name: Murmel7
tilt: 6

marble: {diameter: 16, bounce: 0.97, friction: 0.1}  # bounce and friction against another marble
floor: {bounce: 0.3, friction: 0.3, rolling_resistance: 0.004}
wall: {bounce: 0.5, friction: 0.2, roughness: 0}
hand: {speed: 331, speed_spread: 50, aim_spread: 19}  # spreads are standard deviations

defaults:
  release: flick
  lane_width: 23.8
  ramp_diameter: 23.4
  ramp_depth: 1.75
  # A wide fork stands close behind each pocket, and throws back marbles that meet its tip. So the
  # pockets can be shallow enough for a hit to push a marble out.
  fork_angle: 40.5
  fork_length: 26
  compartment_length: 50

stock: {thickness: 28, lane_depth: 16}  # marbles hop, so the lanes are deep

# The four launch lanes.
earth:
  earth1: {at: [-90, 0]}
  earth2: {at: [-30, 0]}
  earth3: {at: [30, 0]}
  earth4: {at: [90, 0]}

# Round pockets. The black ones are the Black Hole, and the gold ones the Supernova.
# Row b has narrower forks, so that some marbles carry on past it.
# The colours are placed so that each wins about as often; a ramp's worth depends on its row.
ramps:
  a1: {at: [-120, 85], color: red}
  a2: {at: [-60, 85], color: blue}
  a3: {at: [0, 85], color: red}
  a4: {at: [60, 85], color: yellow}
  a5: {at: [120, 85], color: red}
  b1: {at: [-150, 170], color: gold, fork_angle: 35.7}
  b2: {at: [-90, 170], color: green, fork_angle: 35.7}
  b3: {at: [-30, 170], color: black, depth: 6.55, fork_angle: 35.7}
  b4: {at: [30, 170], color: black, depth: 6.55, fork_angle: 35.7}
  b5: {at: [90, 170], color: red, fork_angle: 35.7}
  b6: {at: [150, 170], color: gold, fork_angle: 35.7}
  c1: {at: [-120, 255], color: yellow}
  c2: {at: [-60, 255], color: green}
  c3: {at: [0, 255], color: blue}
  c4: {at: [60, 255], color: green}
  c5: {at: [120, 255], color: blue}
  d1: {at: [-150, 340], color: gold}
  d2: {at: [-90, 340], color: blue}
  d3: {at: [-30, 340], color: yellow}
  d4: {at: [30, 340], color: green}
  d5: {at: [90, 340], color: yellow}
  d6: {at: [150, 340], color: gold}

# Artwork beside the ramps; marbles do not touch it.
planets:
  Mars: {ramp: a1, color: red}
  Neptune: {ramp: a2, color: blue}
  Ember: {ramp: a3, color: red}
  Venus: {ramp: a4, color: yellow}
  Rust: {ramp: a5, color: red}
  Verda: {ramp: b2, color: green}
  Garnet: {ramp: b5, color: red}
  Saturn: {ramp: c1, color: yellow}
  Moss: {ramp: c2, color: green}
  Uranus: {ramp: c3, color: blue}
  Fern: {ramp: c4, color: green}
  Azure: {ramp: c5, color: blue}
  Cobalt: {ramp: d2, color: blue}
  Titan: {ramp: d3, color: yellow}
  Sage: {ramp: d4, color: green}
  Amber: {ramp: d5, color: yellow}

milky_way:
  m1: {at: [-180, 425], points: 3}
  m2: {at: [-120, 425], points: 2}
  m3: {at: [-60, 425], points: 1}
  m4: {at: [0, 425], points: 0}
  m5: {at: [60, 425], points: 1}
  m6: {at: [120, 425], points: 2}
  m7: {at: [180, 425], points: 3}

# Each lane runs through these places, from the top down.
lanes:
  - [earth1, a1, b1]
  - [earth2, a2, b2, c1, d1, m1]
  - [earth3, a3, b3, c2, d2, m2]
  - [earth4, a4, b4, c3, d3, m3]
  - [a5, b5, c4, d4, m4]
  - [b6, c5, d5, m5]
  - [d6, m6]
  - [earth1, a2, b3, c3, d4, m5]
  - [earth2, a3, b4, c4, d5, m6]
  - [earth3, a4, b5, c5, d6, m7]
  - [earth4, a5, b6]
  - [a1, b2, c2, d3, m4]
  - [b1, c1, d2, m3]
  - [d1, m2]
  # From the upper gold ramps, a way to the three-point compartments.
  - {through: [b1, [-180, 255], m1], bend_radius: 40}
  - {through: [b6, [180, 255], m7], bend_radius: 40}
