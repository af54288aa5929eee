# As steep as a board may be, with large marbles and materials at the ends of their ranges.
tilt: 60
side_tilt: 4.676
marble: {diameter: 50, bounce: 0, friction: 0}
floor: {bounce: 1, friction: 1.96, rolling_resistance: 0.065}
wall: {bounce: 0, friction: 2, roughness: 0}
hand: {speed: 0, speed_spread: 72.624, aim_spread: 131.821}
defaults: {release: flick, lane_width: 75.95, compartment_length: 117.19, fork_angle: 46.798, fork_length: 0,
  wall_thickness: 9.1}
earth:
  s:
    at: [0.0, 0.0]
ramps:
  r10:
    at: [-76.84, 258.48]
    color: red
    diameter: 91.25
    depth: 3.5
  r11:
    at: [76.84, 258.48]
    color: red
    diameter: 108.0
    depth: 4.8
milky_way:
  m0:
    at: [-153.68, 516.95]
    points: 0
  m1:
    at: [0.0, 516.95]
    points: 1
  m2:
    at: [153.68, 516.95]
    points: 2
lanes:
- [s, r10]
- [s, r11]
- [r10, m0]
- [r10, m1]
- [r11, m1]
- [r11, m2]
pegs: {}
walls: []
