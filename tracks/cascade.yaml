# A board that needs no skill: marbles are only let go, and every ramp is opened by a plunger.
# It is folded into four panels: a steep start, a gentle terrace, a fall, and a run-out.
# Lengths in mm along the surface, angles in degrees. x = 0 is the centre line; +y is downhill.
game: murmel7
format: 1
name: Cascade

tilt: 14  # of the first panel
slopes:
  - {from: 70, tilt: 3.5, bend_radius: 120}
  - {from: 500, tilt: 18, bend_radius: 60}
  - {from: 560, tilt: 2.5, bend_radius: 120}

hand: {speed: 0, speed_spread: 0}
# With no hand, all chance comes from the wood: each hit meets the wall at a slightly other angle.
wall: {roughness: 2}
edges: {rim: 0.5, tip: 1.5}

# A pocket this narrow holds one marble, so the plunger's side keeps the next one waiting.
defaults: {release: lift, lane_width: 20, ramp_diameter: 20, ramp_depth: 2.8, compartment_length: 45}
lift: {rise: 2, slope: 10}

stock: {thickness: 24, lane_depth: 14}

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

ramps:
  left: {at: [-45, 345], color: red}
  right: {at: [45, 345], color: blue}
  far-left: {at: [-100, 440], color: yellow}
  middle: {at: [0, 440], color: gold}
  far-right: {at: [100, 440], color: green}

planets:
  Mars: {ramp: left, color: red}
  Neptune: {ramp: right, color: blue}
  Venus: {ramp: far-left, color: yellow}
  Verda: {ramp: far-right, color: green}

milky_way:
  one: {at: [-100, 690], points: 1}
  three: {at: [0, 690], points: 3}
  two: {at: [100, 690], points: 2}

lanes:
  - {through: [west, [-110, 130], bowl], bend_radius: 70}
  - {through: [east, [110, 130], bowl], bend_radius: 70}
  - {name: funnel, through: [bowl, neck], width: [110, 20]}
  - {through: [neck, [-45, 315], left], bend_radius: 40}
  - {through: [neck, [45, 315], right], bend_radius: 40}
  - {through: [left, [-45, 365], [-100, 410], far-left], bend_radius: 30}
  - {through: [left, [-45, 365], [0, 410], middle], bend_radius: 30}
  - {through: [right, [45, 365], [0, 410], middle], bend_radius: 30}
  - {through: [right, [45, 365], [100, 410], far-right], bend_radius: 30}
  # The outer lanes cross at the foot of the fall.
  - {through: [far-left, [-100, 580], [100, 650], two], bend_radius: 50}
  - {through: [far-right, [100, 580], [-100, 650], one], bend_radius: 50}
  - [middle, three]
