# A Galton board: lanes that overlap make one open field, and pegs stand on it.
# No coin is tossed at a peg, so the result is only roughly a binomial distribution.
# To watch the bins fill: murmel watch galton --marbles 500
game: murmel7
format: 1
name: Galton board
tilt: 10

hand: {speed: 60, speed_spread: 20, aim_spread: 20}
stock: {thickness: 28, lane_depth: 24}  # marbles hop at the ends of the bins

defaults:
  lane_width: 30
  peg_diameter: 10
  compartment_length: 560

earth:
  drop: {at: [0, 0]}

# A junction is a named point that lanes can share.
junctions:
  mouth: {at: [0, 30]}
  slot1: {at: [-105, 289]}
  slot2: {at: [-75, 289]}
  slot3: {at: [-45, 289]}
  slot4: {at: [-15, 289]}
  slot5: {at: [15, 289]}
  slot6: {at: [45, 289]}
  slot7: {at: [75, 289]}
  slot8: {at: [105, 289]}

# Between the outermost pegs and the edge of the field, there is room for the cutter but no marble.
pegs:
  p1a: {at: [0, 60]}
  p2a: {at: [-45, 96]}
  p2b: {at: [-15, 96]}
  p2c: {at: [15, 96]}
  p2d: {at: [45, 96]}
  p3a: {at: [-60, 132]}
  p3b: {at: [-30, 132]}
  p3c: {at: [0, 132]}
  p3d: {at: [30, 132]}
  p3e: {at: [60, 132]}
  p4a: {at: [-75, 168]}
  p4b: {at: [-45, 168]}
  p4c: {at: [-15, 168]}
  p4d: {at: [15, 168]}
  p4e: {at: [45, 168]}
  p4f: {at: [75, 168]}
  p5a: {at: [-90, 204]}
  p5b: {at: [-60, 204]}
  p5c: {at: [-30, 204]}
  p5d: {at: [0, 204]}
  p5e: {at: [30, 204]}
  p5f: {at: [60, 204]}
  p5g: {at: [90, 204]}
  p6a: {at: [-105, 240]}
  p6b: {at: [-75, 240]}
  p6c: {at: [-45, 240]}
  p6d: {at: [-15, 240]}
  p6e: {at: [15, 240]}
  p6f: {at: [45, 240]}
  p6g: {at: [75, 240]}
  p6h: {at: [105, 240]}
  p7a: {at: [-120, 276]}
  p7b: {at: [-90, 276]}
  p7c: {at: [-60, 276]}
  p7d: {at: [-30, 276]}
  p7e: {at: [0, 276]}
  p7f: {at: [30, 276]}
  p7g: {at: [60, 276]}
  p7h: {at: [90, 276]}
  p7i: {at: [120, 276]}

milky_way:
  bin1: {at: [-210, 430], points: 3}
  bin2: {at: [-150, 430], points: 2}
  bin3: {at: [-90, 430], points: 1}
  bin4: {at: [-30, 430], points: 0}
  bin5: {at: [30, 430], points: 0}
  bin6: {at: [90, 430], points: 1}
  bin7: {at: [150, 430], points: 2}
  bin8: {at: [210, 430], points: 3}

# [x, y] in a lane is a bend. The two wide lanes set the field's edges.
lanes:
  - {through: [drop, mouth], width: 20}
  - {through: [[-15, 60], [-135, 348], bin1], width: 51}
  - {through: [[15, 60], [135, 348], bin8], width: 51}
  - [mouth, [-105, 276], slot1]
  - [mouth, [-75, 276], slot2]
  - [mouth, [-45, 276], slot3]
  - [mouth, [-15, 276], slot4]
  - [mouth, [15, 276], slot5]
  - [mouth, [45, 276], slot6]
  - [mouth, [75, 276], slot7]
  - [mouth, [105, 276], slot8]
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
  - [[-90, 289], [-180, 430], [-180, 1000]]
  - [[-60, 289], [-120, 430], [-120, 1000]]
  - [[-30, 289], [-60, 430], [-60, 1000]]
  - [[0, 289], [0, 1000]]
  - [[30, 289], [60, 430], [60, 1000]]
  - [[60, 289], [120, 430], [120, 1000]]
  - [[90, 289], [180, 430], [180, 1000]]
