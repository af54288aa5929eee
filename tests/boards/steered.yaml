# The murmel7 of version 0.1.0, with the values of its day. Its lanes taper, and each of its
# plungers slopes, and so steers its marble to one side.
# Lengths in mm, speeds in mm/s, angles in degrees. x = 0 is the centre line; +y is downhill.
game: murmel7
format: 1
name: Murmel7
tilt: 6.85

marble: {diameter: 16, bounce: 0.97, friction: 0.1}  # bounce and friction against another marble
floor: {bounce: 0.3, friction: 0.3, rolling_resistance: 0.004}
wall: {bounce: 0.5, friction: 0.2, roughness: 2}
edges: {rim: 0.5, tip: 0.7}
hand: {speed: 331, speed_spread: 50, aim_spread: 19}  # spreads are standard deviations

# A turn's first launch costs no die. Otherwise nothing could start in two turns out of five.
rules: {launch_cost: free}

defaults:
  release: lift
  lane_width: 25.8
  ramp_diameter: 26.5
  ramp_depth: 1.7
  # A wide fork stands close behind each pocket, and throws back marbles that meet its tip. So the
  # pockets can be shallow enough for a hit to push a marble out.
  fork_angle: 38
  fork_length: 21
  compartment_length: 30

# Each plunger slopes towards its ramp's heading, and so sends its marble to that side of the fork.
# From a level one, the marble would roll onto the tip and balance there.
lift: {slope: 2.1, play: 0}

stock: {margin: 14, thickness: 30, lane_depth: 16}  # marbles hop, so the lanes are deep

# The four launch lanes.
earth:
  earth1: {at: [-90, 0], fork_angle: 50}
  earth2: {at: [-30, 0], fork_angle: 50}
  earth3: {at: [30, 0], fork_angle: 50}
  earth4: {at: [90, 0], fork_angle: 50}

# Round pockets in six rows, which are a, e, f, b, c and d from the top down.
# The colours were searched for even wins and frequent chains. After a change, search again.
ramps:
  # In the upper rows, the lanes are wide. A marble that misses a fork's tip carries on.
  a1: {at: [-120, 82], color: green, heading: 36, depth: 1.9, fork_angle: 38.8}
  a2: {at: [-60, 82], color: yellow, heading: 36, depth: 1.9, fork_angle: 38.8}
  a3: {at: [0, 82], color: green, heading: 36, depth: 1.9, fork_angle: 38.8}
  a4: {at: [60, 82], color: blue, heading: -36, depth: 1.9, fork_angle: 38.8}
  a5: {at: [120, 82], color: red, heading: -36, depth: 1.9, fork_angle: 38.8}
  # Only a fast marble gets past e1 and e6. They are deep, or pushes would fill the outer lanes.
  e1: {at: [-150, 163], color: blue, heading: 36, diameter: 26, depth: 4.2}
  e2: {at: [-90, 163], color: green, heading: -36}
  e3: {at: [-30, 163], color: yellow, heading: -36}
  e4: {at: [30, 163], color: red, heading: 36}
  e5: {at: [90, 163], color: blue, heading: 36}
  e6: {at: [150, 163], color: red, heading: -36, diameter: 26, depth: 4.2}
  f1: {at: [-120, 244], color: yellow, heading: -36}
  f2: {at: [-60, 244], color: blue, heading: 36}
  f3: {at: [0, 244], color: green, heading: -36}
  f4: {at: [60, 244], color: red, heading: -36}
  f5: {at: [120, 244], color: blue, heading: 36}
  # In the lower rows, narrow lanes aim marbles at the tips, so nearly all are caught.
  # The black ramps are the Black Hole, and the gold ones the Supernova. In these, marbles queue
  # instead of pushing. The others must allow a push, or an exchange could block them for good.
  b1: {at: [-150, 325], color: gold, heading: 36, diameter: 18.5, depth: 2.4, fork_angle: 53,
       lift: {slope: 6}}
  b2: {at: [-90, 325], color: yellow, heading: 36, diameter: 22, fork_angle: 39}
  b3: {at: [-30, 325], color: black, heading: -36, diameter: 18.5, depth: 2.4, fork_angle: 65,
       lift: {slope: 6}}
  b4: {at: [30, 325], color: black, heading: 36, diameter: 18.5, depth: 2.4, fork_angle: 65,
       lift: {slope: 6}}
  b5: {at: [90, 325], color: red, heading: -36, diameter: 22, fork_angle: 39}
  b6: {at: [150, 325], color: gold, heading: -36, diameter: 18.5, depth: 2.4, fork_angle: 53,
       lift: {slope: 6}}
  c1: {at: [-120, 406], color: green, heading: -36, diameter: 22, fork_angle: 39}
  c2: {at: [-60, 406], color: green, heading: 36, diameter: 22, fork_angle: 39}
  c3: {at: [0, 406], color: blue, heading: 36, diameter: 22, fork_angle: 39}
  c4: {at: [60, 406], color: red, heading: -36, diameter: 22, fork_angle: 39}
  c5: {at: [120, 406], color: yellow, heading: 36, diameter: 22, fork_angle: 39}
  d1: {at: [-150, 487], color: gold, heading: -36, diameter: 18.5, depth: 2.4, fork_angle: 53,
       lift: {slope: 6}}
  d2: {at: [-90, 487], color: red, heading: 36, diameter: 22, fork_angle: 39}
  d3: {at: [-30, 487], color: yellow, heading: -36, diameter: 22, fork_angle: 39}
  d4: {at: [30, 487], color: yellow, heading: 36, diameter: 22, fork_angle: 39}
  d5: {at: [90, 487], color: green, heading: -36, diameter: 22, fork_angle: 39}
  d6: {at: [150, 487], color: gold, heading: 36, diameter: 18.5, depth: 2.4, fork_angle: 53,
       lift: {slope: 6}}

# Artwork beside the ramps; marbles do not touch it.
planets:
  Verda: {ramp: a1, color: green}
  Venus: {ramp: a2, color: yellow}
  Moss: {ramp: a3, color: green}
  Neptune: {ramp: a4, color: blue}
  Mars: {ramp: a5, color: red}
  Uranus: {ramp: e1, color: blue}
  Fern: {ramp: e2, color: green}
  Saturn: {ramp: e3, color: yellow}
  Ember: {ramp: e4, color: red}
  Azure: {ramp: e5, color: blue}
  Rust: {ramp: e6, color: red}
  Titan: {ramp: f1, color: yellow}
  Cobalt: {ramp: f2, color: blue}
  Sage: {ramp: f3, color: green}
  Garnet: {ramp: f4, color: red}
  Triton: {ramp: f5, color: blue}
  Amber: {ramp: b2, color: yellow}
  Coral: {ramp: b5, color: red}
  Jade: {ramp: c1, color: green}
  Olive: {ramp: c2, color: green}
  Indigo: {ramp: c3, color: blue}
  Ruby: {ramp: c4, color: red}
  Io: {ramp: c5, color: yellow}
  Cinder: {ramp: d2, color: red}
  Topaz: {ramp: d3, color: yellow}
  Honey: {ramp: d4, color: yellow}
  Mint: {ramp: d5, color: green}

# The inner necks slant, and so favour the compartment that is worth less. In a shorter game, the
# player who begins would win too often.
junctions:
  neck1: {at: [-180, 541]}
  neck2: {at: [-123, 541]}
  neck3: {at: [-62, 541]}
  neck5: {at: [62, 541]}
  neck6: {at: [123, 541]}
  neck7: {at: [180, 541]}

milky_way:
  m1: {at: [-204, 635], points: 3}
  m2: {at: [-138, 635], points: 2}
  m3: {at: [-72, 635], points: 1}
  m4: {at: [0, 635], points: 0}
  m5: {at: [72, 635], points: 1}
  m6: {at: [138, 635], points: 2}
  m7: {at: [204, 635], points: 3}

# Each lane runs through these places, from the top down.
lanes:
  - [earth1, a1, e1, f1]
  - [earth2, a2, e2, f1]
  - [earth3, a3, e3, f2]
  - [earth4, a4, e4, f3]
  - [a5, e5, f4]
  - [earth4, a5, e6, f5]
  - [earth3, a4, e5, f5]
  - [earth2, a3, e4, f4]
  - [earth1, a2, e3, f3]
  - [a1, e2, f2]
  # These narrow on the way to the lower rows.
  - {through: [f1, b1], width: [27.5, 20]}
  - {through: [f1, b2], width: [27.5, 20]}
  - {through: [f2, b2], width: [27.5, 20]}
  - {through: [f2, b3], width: [27.5, 20]}
  - {through: [f3, b3], width: [27.5, 20]}
  - {through: [f3, b4], width: [27.5, 20]}
  - {through: [f4, b4], width: [27.5, 20]}
  - {through: [f4, b5], width: [27.5, 20]}
  - {through: [f5, b5], width: [27.5, 20]}
  - {through: [f5, b6], width: [27.5, 20]}
  - {through: [b2, c1, d1, neck1], width: 20}
  - {through: [b3, c2, d2, neck2], width: 20}
  - {through: [b4, c3, d3, neck3], width: 20}
  - {through: [b5, c4, d4, [0, 541], m4], width: 20}
  - {through: [b6, c5, d5, neck5], width: 20}
  - {through: [d6, neck6], width: 20}
  - {through: [b5, c5, d6, neck7], width: 20}
  - {through: [b4, c4, d5, neck6], width: 20}
  - {through: [b3, c3, d4, neck5], width: 20}
  - {through: [b2, c2, d3, [0, 541]], width: 20}
  - {through: [b1, c1, d2, neck3], width: 20}
  - {through: [d1, neck2], width: 20}
  # The outer lanes pass all the lower rows.
  - {through: [e1, [-188, 244]], width: [27.5, 20]}
  - {through: [e6, [188, 244]], width: [27.5, 20]}
  - {through: [[-188, 244], [-188, 487], neck1], width: 20}
  - {through: [[188, 244], [188, 487], neck7], width: 20}
  - {through: [b1, [-188, 406]], width: 20}
  - {through: [b6, [188, 406]], width: 20}
  # A marble rattles down a neck and hits a tip squarely, so it may end in either compartment.
  - {through: [neck1, [-180, 579]], width: 17.9}
  - {through: [neck2, [-120, 579]], width: 17.9}
  - {through: [neck3, [-60, 579]], width: 17.4}
  - {through: [neck5, [60, 579]], width: 17.4}
  - {through: [neck6, [120, 579]], width: 17.9}
  - {through: [neck7, [180, 579]], width: 17.9}
  - {through: [[-180, 579], [-191.5, 595.5], m1], width: 20}
  - {through: [[-180, 579], [-168.5, 595.5], m2], width: 20}
  - {through: [[-120, 579], [-131.5, 595.5], m2], width: 20}
  - {through: [[-120, 579], [-108.5, 595.5], m3], width: 20}
  - {through: [[-60, 579], [-71.5, 595.5], m3], width: 20}
  - {through: [[-60, 579], [-48.5, 595.5], m4], width: 20}
  - {through: [[60, 579], [48.5, 595.5], m4], width: 20}
  - {through: [[60, 579], [71.5, 595.5], m5], width: 20}
  - {through: [[120, 579], [108.5, 595.5], m5], width: 20}
  - {through: [[120, 579], [131.5, 595.5], m6], width: 20}
  - {through: [[180, 579], [168.5, 595.5], m6], width: 20}
  - {through: [[180, 579], [191.5, 595.5], m7], width: 20}
