# A board that needs no skill: marbles are only let go, and every ramp is opened by a plunger.
# It is folded into four panels: a steep start, a gentle terrace, a fall, and a run-out.
# Lengths in mm along the surface, angles in degrees. x = 0 is the centre line; +y is downhill.
game: murmel7
format: 1
name: Cascade

tilt: 14  # of the first panel
slopes:
  - {from: 70, tilt: 4.5, bend_radius: 120}
  - {from: 545, tilt: 18, bend_radius: 100}
  - {from: 605, tilt: 2.5, bend_radius: 120}

# With no hand, chance comes from the wood: walls are a little rough, and plungers have play.
hand: {speed: 0, speed_spread: 0}
edges: {rim: 0.5, tip: 0.7}

# A pocket this narrow holds one marble, so the plunger's side keeps the next one waiting.
defaults: {lane_width: 20, ramp_diameter: 18, ramp_depth: 2.5, compartment_length: 45}
lift: {rise: 1, slope: 10}

stock: {thickness: 28, lane_depth: 14}

earth:
  west: {at: [-110, 0]}
  east: {at: [110, 0]}

junctions:
  bowl: {at: [0, 165]}
  neck: {at: [0, 275]}

pegs:
  p1: {at: [0, 175]}
  p2: {at: [-17, 205]}
  p3: {at: [17, 205]}
  p4: {at: [0, 232]}  # so that no marble rolls straight at the tip below

ramps:
  # These plungers slope a little to the side. Sent straight on, a marble could balance on the fork.
  a1: {at: [-55, 360], color: red, heading: -9}
  a2: {at: [55, 360], color: blue, heading: 9}
  b1: {at: [-110, 500], color: yellow}
  b2: {at: [0, 500], color: gold}
  b3: {at: [110, 500], color: green}

planets:
  Mars: {ramp: a1, color: red}
  Neptune: {ramp: a2, color: blue}
  Venus: {ramp: b1, color: yellow}
  Verda: {ramp: b3, color: green}

milky_way:
  m1: {at: [-110, 725], points: 2}
  m2: {at: [0, 725], points: 1}
  m3: {at: [110, 725], points: 2}

lanes:
  - {through: [west, [-110, 130], bowl], bend_radius: 70}
  - {through: [east, [110, 130], bowl], bend_radius: 70}
  - {name: funnel, through: [bowl, neck], width: [110, 28]}
  # Lanes are wide at a fork, so that few marbles meet its tip squarely and balance there.
  # They are narrow at a ramp, so that marbles queue in single file.
  - {through: [neck, [-55, 330], a1], width: [28, 20], bend_radius: 40}
  - {through: [neck, [55, 330], a2], width: [28, 20], bend_radius: 40}
  - {through: [a1, [-55, 420]], width: [20, 28]}
  - {through: [a2, [55, 420]], width: [20, 28]}
  - {through: [[-55, 420], [-110, 475], b1], width: [28, 20], bend_radius: 40}
  - {through: [[-55, 420], [0, 475], b2], width: [28, 20], bend_radius: 40}
  - {through: [[55, 420], [0, 475], b2], width: [28, 20], bend_radius: 40}
  - {through: [[55, 420], [110, 475], b3], width: [28, 20], bend_radius: 40}
  # The outer lanes cross at the foot of the fall.
  - {through: [b1, [-110, 605], [110, 695], m3], bend_radius: 40}
  - {through: [b3, [110, 605], [-110, 695], m1], bend_radius: 40}
  - [b2, m2]
