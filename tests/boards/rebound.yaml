# A fork that the wall's bounce e decides, behind a ramp that catches every marble.
# The ramp sends its marble across at 400 mm/s. The wall leaves its spin alone, so it comes back at
# (5e - 2) / 7 of that: 57 mm/s as drawn, and 100 mm/s with e = 0.75. It has a second to drift.
# Friction at the wall takes spin away, and so sends it further too.
name: Rebound
tilt: 5
wall: {bounce: 0.6, friction: 0, roughness: 0}
floor: {bounce: 0.3}
hand: {speed: 0, speed_spread: 0, aim_spread: 0}
defaults: {release: flick}
earth:
  top: {at: [40, -25]}
ramps:
  gate: {at: [40, 0], color: red, depth: 4, heading: 90, hand: {speed: 400}}
milky_way:
  near: {at: [30, 430], points: 1}
  far: {at: [2, 430], points: 2}
walls:
  - [[16, 290], [16, 400]]
lanes:
  - {through: [[0, 0], [0, 300]], width: 200}
  - [top, gate]
  - [gate, [30, 380], near]
  - [gate, [2, 380], far]
