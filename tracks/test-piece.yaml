# A small piece to cut first, from the wood of your board. It fits on a sheet of A4.
# Film marbles in its field and count them at its ramp, and `murmel tune` finds your materials.
# It gives no materials itself, so that only fitted ones are carried to another board.
game: murmel7
format: 1
name: Test piece
tilt: 2.2  # at which the ramp catches a marble from `low`, but not from `high`

hand: {speed: 0, speed_spread: 3, aim_spread: 60}  # for counting, marbles are only let go
edges: {rim: 0.5}
defaults: {lane_width: 22}
lift: {slope: 3}
stock: {margin: 12, thickness: 25, lane_depth: 12}

earth:
  high: {at: [0, 20]}
  low: {at: [0, 130]}

junctions:
  neck: {at: [0, 163]}

ramps:
  pocket: {at: [0, 196], color: red, diameter: 22, depth: 2}

milky_way:
  end: {at: [0, 220], points: 1, length: 16}

# Its sides are straight, so that it hardly matters where along them a filmed marble hits.
fields:
  table: {outline: [[-60, 0], [60, 0], [60, 131.3], [0, 191.3], [-60, 131.3]], bend_radius: 20}

lanes:
  - [high, low, neck, pocket, end]
