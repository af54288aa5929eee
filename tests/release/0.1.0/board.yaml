# Every key of format 1, none at its default.
game: murmel7
format: 1
name: Every key
tilt: 5
side_tilt: 0.1
stretch: [1.05, 1.1]
marble: {diameter: 15, bounce: 0.95, friction: 0.12}
floor: {bounce: 0.25, friction: 0.35, rolling_resistance: 0.005}
wall: {bounce: 0.45, friction: 0.25}
hand: {speed: 260, speed_spread: 30, aim_spread: 8}
defaults:
  lane_width: 23
  ramp_diameter: 25
  ramp_depth: 2.9
  compartment_length: 45
  peg_diameter: 5
  wall_thickness: 3
  fork_angle: 38
  fork_length: 12
earth:
  top: {at: [0, 0]}
  side: {at: [-50, 0], heading: 5, color: red, fork_angle: 30, fork_length: 8,
         hand: {speed: 240, speed_spread: 20, aim_spread: 4}}
ramps:
  first: {at: [0, 70], color: red, diameter: 26, depth: 3.2, heading: 3, fork_angle: 35,
          fork_length: 10, hand: {speed: 300, speed_spread: 25, aim_spread: 12}}
  left: {at: [-45, 140], color: black}
  right: {at: [45, 140], color: gold}
planets:
  Mars: {ramp: first, color: red, at: [30, 60]}
junctions:
  meeting: {at: [0, 210]}
pegs:
  post: {at: [0, 250], diameter: 4}
milky_way:
  goal: {at: [0, 310], points: 2, length: 60}
lanes:
  - [top, first, left, meeting]
  - [first, right, meeting]
  - {name: bypass, through: [side, [-70, 70], left], width: 24, bend_radius: 30}
  - {through: [meeting, [0, 280]], width: 60}
  - [[0, 280], goal]
walls:
  - [[-30, 262], [-22, 275]]
stock: {margin: 15, thickness: 24, lane_depth: 14, cutter: 4}
rules:
  dice: [[red, blue, joker], [black, gold, exchange, yellow, green]]
  points_to_win: 4
  marbles: 3
  special_marbles: 2
  die_starts: any
  launch_cost: free
  idle_rounds: 20
