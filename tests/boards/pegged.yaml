# Small marbles among pegs and uneven pockets.
tilt: 13.167
side_tilt: 0
marble: {diameter: 12, bounce: 0.833, friction: 0.386}
floor: {bounce: 0.266, friction: 0.464, rolling_resistance: 0.002}
wall: {bounce: 0.537, friction: 0.214, roughness: 0}
hand: {speed: 629.461, speed_spread: 28.596, aim_spread: 11.136}
defaults: {release: flick, lane_width: 18.42, compartment_length: 23.87, fork_angle: 49.059, fork_length: 8.94,
  wall_thickness: 1.23}
earth:
  s:
    at: [0.0, 0.0]
ramps:
  r10:
    at: [-20.21, 64.46]
    color: red
    diameter: 26.8
    depth: 2.1
  r11:
    at: [20.21, 64.46]
    color: red
    diameter: 22.92
    depth: 0.9
  r20:
    at: [-40.43, 128.91]
    color: red
    diameter: 24.16
    depth: 1.74
  r21:
    at: [0.0, 128.91]
    color: red
    diameter: 21.54
    depth: 1.64
  r22:
    at: [40.43, 128.91]
    color: red
    diameter: 15.94
    depth: 2.72
milky_way:
  m0:
    at: [-60.64, 193.37]
    points: 0
  m1:
    at: [-20.21, 193.37]
    points: 1
  m2:
    at: [20.21, 193.37]
    points: 2
  m3:
    at: [60.64, 193.37]
    points: 3
lanes:
- [s, r10]
- [s, r11]
- [r10, r20]
- [r10, r21]
- [r11, r21]
- [r11, r22]
- [r20, m0]
- [r20, m1]
- [r21, m1]
- [r21, m2]
- [r22, m2]
- [r22, m3]
pegs:
  p0:
    at: [15.61, 106.04]
    diameter: 3.77
  p1:
    at: [37.69, 154.38]
    diameter: 4.79
  p2:
    at: [3.42, 44.72]
    diameter: 2.7
  p3:
    at: [-33.57, 183.23]
    diameter: 6.47
  p4:
    at: [-35.34, 139.77]
    diameter: 3.75
  p5:
    at: [13.26, 95.09]
    diameter: 3.47
walls: []
