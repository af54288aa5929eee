# One of each part, with only the keys that it needs.
earth:
  start: {at: [0, 0]}
ramps:
  pocket: {at: [0, 60], color: red}
planets:
  Mars: {ramp: pocket, color: red}
junctions:
  middle: {at: [0, 100]}
pegs:
  peg: {at: [12, 120]}
milky_way:
  goal: {at: [0, 140], points: 1}
lanes:
  - [start, pocket, middle, goal]
