# What the board should do, for `murmel tune` and `murmel tolerance`.
format: 1

# What may change. The materials may not, as a designer cannot choose them freely.
vary:
  tilt: [4, 5.6]
  defaults.ramp_depth: [0.95, 1.75]
  defaults.ramp_diameter: [21.5, 23.5]
  defaults.lane_width: [26.5, 28.5]
  defaults.fork_angle: [40.3, 44.3]
  defaults.fork_length: [23.5, 29.5]

goals:
  - {measure: caught_first, between: [40%, 80%]}
  - {measure: pushed_out, at_least: 60%}
  - {measure: "holds:d3+d4", start: c3, at_least: 90%}
  - {measure: "holds:d3+d4", start: b3, at_least: 90%}
  - {measure: tapped, at_most: 3%}
