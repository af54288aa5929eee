# What murmel7.yaml is tuned to. To tune a copy of it:
#   murmel tune my-board.yaml murmel7 -o tuned.yaml
# The verdict plays 10,000 games, before and after, which takes about an hour of one core each.
# For a quicker one, add --games 100.
format: 1

# What may change. The materials may not: a designer cannot choose them freely.
vary:
  tilt: [6.5, 7.2]
  defaults.lane_width: [25, 26.5]
  defaults.ramp_depth: [1.55, 1.85]
  defaults.fork_angle: [36.5, 39.5]
  ramps.a*.depth: [1.7, 2.1]  # a pattern is one value, given to every match
  ramps.a*.fork_angle: [37, 41]
  ramps.*.color: {shuffle: true}
  rules.launch_cost: {one_of: [own_color, free]}

goals:
  # Launches from Earth, on the empty board.
  - {measure: caught_first, between: [45%, 75%]}
  - {measure: "carried_over:2", at_least: 12%}
  - {measure: "carried_over:3", at_least: 3%}
  - {measure: "stops_at:m*", between: [1%, 5%]}
  - {measure: "holds:b3+b4", at_least: 95%}
  - {measure: tapped, at_most: 1.5%}

  # An opened ramp lets its marble go, and the lower rows catch it.
  - {measure: "stops_at:b2", start: b2, at_most: 3%}
  - {measure: "holds:c*+d*", start: b2, at_least: 40%}

  # A marble lies in each ramp of the first row.
  - {measure: pushed_out, resting: [a1, a2, a3, a4, a5], between: [60%, 95%]}
  - {measure: pushed_out, start: earth1, between: [60%, 95%]}

  # Whole journeys reach every compartment.
  - {measure: "stops_at:m1", journey: true, at_least: 4%}
  - {measure: "stops_at:m2", journey: true, at_least: 4%}
  - {measure: "stops_at:m3", journey: true, at_least: 4%}
  - {measure: "stops_at:m4", journey: true, at_least: 4%}
  - {measure: "stops_at:m5", journey: true, at_least: 4%}
  - {measure: "stops_at:m6", journey: true, at_least: 4%}
  - {measure: "stops_at:m7", journey: true, at_least: 4%}

  # Gold leads towards three points. The lanes see to that, so these have a weight of 0: they are
  # judged, but not searched for.
  - {measure: "stops_at:m1+m7", journey: true, start: b1, at_least: 20%, weight: 0}
  - {measure: "stops_at:m1+m7", journey: true, start: d1, at_least: 20%, weight: 0}
  - {measure: "stops_at:m1+m7", journey: true, start: b6, at_least: 20%, weight: 0}
  - {measure: "stops_at:m1+m7", journey: true, start: d6, at_least: 20%, weight: 0}

  # Games of four greedy bots.
  - {measure: game_minutes, between: [15, 25], weight: 2}
  - {measure: game_no_start, at_most: 20%}
  - {measure: game_unfairness, at_most: 2%}
  - {measure: game_seat_unfairness, at_most: 3%}
  - {measure: game_long_chains, at_least: 25%}
  - {measure: game_stranded, at_most: 10%}

# In 1,000 games, chance alone would miss the goal for the colours every other time.
games_factor: 10
