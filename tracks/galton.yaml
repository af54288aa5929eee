# A Galton board: lanes that overlap make one open field, and pegs stand on it.
# No coin is tossed at a peg, so the result is only roughly a binomial distribution.
game: murmel7
format: 1
name: Galton board
tilt: 10

hand: {speed: 60, speed_spread: 20, aim_spread: 20}
wall: {bounce: 0.4}  # pegs too

defaults:
  lane_width: 30
  peg_diameter: 8
  compartment_length: 50

earth:
  drop: {at: [0, 0]}

# A junction is a named point that lanes can share.
junctions:
  mouth: {at: [0, 40]}

pegs:
  p1a: {at: [0, 60]}
  p2a: {at: [-15, 88]}
  p2b: {at: [15, 88]}
  p3a: {at: [-30, 116]}
  p3b: {at: [0, 116]}
  p3c: {at: [30, 116]}
  p4a: {at: [-45, 144]}
  p4b: {at: [-15, 144]}
  p4c: {at: [15, 144]}
  p4d: {at: [45, 144]}
  p5a: {at: [-60, 172]}
  p5b: {at: [-30, 172]}
  p5c: {at: [0, 172]}
  p5d: {at: [30, 172]}
  p5e: {at: [60, 172]}
  p6a: {at: [-75, 200]}
  p6b: {at: [-45, 200]}
  p6c: {at: [-15, 200]}
  p6d: {at: [15, 200]}
  p6e: {at: [45, 200]}
  p6f: {at: [75, 200]}
  p7a: {at: [-90, 228]}
  p7b: {at: [-60, 228]}
  p7c: {at: [-30, 228]}
  p7d: {at: [0, 228]}
  p7e: {at: [30, 228]}
  p7f: {at: [60, 228]}
  p7g: {at: [90, 228]}

milky_way:
  bin1: {at: [-105, 265], points: 3}
  bin2: {at: [-75, 265], points: 2}
  bin3: {at: [-45, 265], points: 1}
  bin4: {at: [-15, 265], points: 0}
  bin5: {at: [15, 265], points: 0}
  bin6: {at: [45, 265], points: 1}
  bin7: {at: [75, 265], points: 2}
  bin8: {at: [105, 265], points: 3}

# [x, y] in a lane is a bend. The outer two lanes set the field's edges.
lanes:
  - {through: [drop, mouth], width: 20}
  - [mouth, [-15, 60], [-105, 228], bin1]
  - [mouth, [-75, 228], bin2]
  - [mouth, [-45, 228], bin3]
  - [mouth, [-15, 228], bin4]
  - [mouth, [15, 228], bin5]
  - [mouth, [45, 228], bin6]
  - [mouth, [75, 228], bin7]
  - [mouth, [15, 60], [105, 228], bin8]

# A wall is a line through two or more points. These divide the bins.
walls:
  - [[-90, 256], [-90, 315]]
  - [[-60, 256], [-60, 315]]
  - [[-30, 256], [-30, 315]]
  - [[0, 256], [0, 315]]
  - [[30, 256], [30, 315]]
  - [[60, 256], [60, 315]]
  - [[90, 256], [90, 315]]
