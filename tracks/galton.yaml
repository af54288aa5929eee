# A Galton board: lanes that overlap make one open field, and pegs stand on it.
# No coin is tossed at a peg, so the result is only roughly a binomial distribution.
# To watch the bins fill: murmel watch galton --marbles 500
game: murmel7
format: 1
name: Galton board
tilt: 10

hand: {speed: 60, speed_spread: 20, aim_spread: 20}
wall: {bounce: 0.8, friction: 0.05}  # pegs too

defaults:
  lane_width: 30
  peg_diameter: 8
  compartment_length: 480

earth:
  drop: {at: [0, 0]}

# A junction is a named point that lanes can share.
junctions:
  mouth: {at: [0, 30]}
  slot1: {at: [-105, 229]}
  slot2: {at: [-75, 229]}
  slot3: {at: [-45, 229]}
  slot4: {at: [-15, 229]}
  slot5: {at: [15, 229]}
  slot6: {at: [45, 229]}
  slot7: {at: [75, 229]}
  slot8: {at: [105, 229]}

# The outermost pegs stand in the edge of the field, or marbles would run straight down it.
pegs:
  p1a: {at: [0, 50]}
  p2a: {at: [-45, 74]}
  p2b: {at: [-15, 74]}
  p2c: {at: [15, 74]}
  p2d: {at: [45, 74]}
  p3a: {at: [-60, 98]}
  p3b: {at: [-30, 98]}
  p3c: {at: [0, 98]}
  p3d: {at: [30, 98]}
  p3e: {at: [60, 98]}
  p4a: {at: [-75, 122]}
  p4b: {at: [-45, 122]}
  p4c: {at: [-15, 122]}
  p4d: {at: [15, 122]}
  p4e: {at: [45, 122]}
  p4f: {at: [75, 122]}
  p5a: {at: [-90, 146]}
  p5b: {at: [-60, 146]}
  p5c: {at: [-30, 146]}
  p5d: {at: [0, 146]}
  p5e: {at: [30, 146]}
  p5f: {at: [60, 146]}
  p5g: {at: [90, 146]}
  p6a: {at: [-105, 170]}
  p6b: {at: [-75, 170]}
  p6c: {at: [-45, 170]}
  p6d: {at: [-15, 170]}
  p6e: {at: [15, 170]}
  p6f: {at: [45, 170]}
  p6g: {at: [75, 170]}
  p6h: {at: [105, 170]}
  p7a: {at: [-120, 194]}
  p7b: {at: [-90, 194]}
  p7c: {at: [-60, 194]}
  p7d: {at: [-30, 194]}
  p7e: {at: [0, 194]}
  p7f: {at: [30, 194]}
  p7g: {at: [60, 194]}
  p7h: {at: [90, 194]}
  p7i: {at: [120, 194]}

milky_way:
  bin1: {at: [-210, 340], points: 3}
  bin2: {at: [-150, 340], points: 2}
  bin3: {at: [-90, 340], points: 1}
  bin4: {at: [-30, 340], points: 0}
  bin5: {at: [30, 340], points: 0}
  bin6: {at: [90, 340], points: 1}
  bin7: {at: [150, 340], points: 2}
  bin8: {at: [210, 340], points: 3}

# [x, y] in a lane is a bend. The outer two lanes set the field's edges.
lanes:
  - {through: [drop, mouth], width: 20}
  - [mouth, [-15, 50], [-105, 194], slot1]
  - [mouth, [-75, 194], slot2]
  - [mouth, [-45, 194], slot3]
  - [mouth, [-15, 194], slot4]
  - [mouth, [15, 194], slot5]
  - [mouth, [45, 194], slot6]
  - [mouth, [75, 194], slot7]
  - [mouth, [15, 50], [105, 194], slot8]
  # The bins fan out, so that they hold a pour of 500.
  - {through: [slot1, bin1], width: [30, 60]}
  - {through: [slot2, bin2], width: [30, 60]}
  - {through: [slot3, bin3], width: [30, 60]}
  - {through: [slot4, bin4], width: [30, 60]}
  - {through: [slot5, bin5], width: [30, 60]}
  - {through: [slot6, bin6], width: [30, 60]}
  - {through: [slot7, bin7], width: [30, 60]}
  - {through: [slot8, bin8], width: [30, 60]}

# A wall is a line through two or more points. These divide the bins.
walls:
  - [[-90, 194], [-90, 229], [-180, 340], [-180, 820]]
  - [[-60, 194], [-60, 229], [-120, 340], [-120, 820]]
  - [[-30, 194], [-30, 229], [-60, 340], [-60, 820]]
  - [[0, 194], [0, 229], [0, 340], [0, 820]]
  - [[30, 194], [30, 229], [60, 340], [60, 820]]
  - [[60, 194], [60, 229], [120, 340], [120, 820]]
  - [[90, 194], [90, 229], [180, 340], [180, 820]]
