# The first pocket is met head-on, so it tells the depth. The others lie behind walls.
name: Elbow
tilt: 3
hand: {speed: 220, speed_spread: 90, aim_spread: 3}
floor: {bounce: 0.3}
wall: {bounce: 0.5, roughness: 0}
defaults: {release: flick, ramp_depth: 2.5, lane_width: 20, compartment_length: 20}
earth:
  start: {at: [0, 0]}
junctions:
  knee: {at: [0, 60]}
ramps:
  first: {at: [0, 20], color: red}
  second: {at: [35, 90], color: blue}
  third: {at: [20, 125], color: green}
milky_way:
  end: {at: [20, 160], points: 2}
lanes:
  - {name: chute, through: [start, first, knee, second, third, end]}
