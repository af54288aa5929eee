# What murmel7.yaml should do. To judge it, and to tune a copy of it:
#   murmel tune murmel7 --generations 0
#   murmel tune my-board.yaml murmel7 -o tuned.yaml
# Nearly all of a verdict's time goes into its games. For a quick one, add --games 20.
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
  # These must hold in any wood, so they are also judged in builds.
  - {measure: caught_first, between: [40%, 80%]}
  - {measure: pushed_out, at_least: 60%}
  - {measure: "holds:d3+d4", start: c3, at_least: 90%}
  - {measure: "holds:d3+d4", start: b3, at_least: 90%}
  - {measure: tapped, at_most: 3%}

  # Nobody can tell where an opened ramp's marble stops.
  - {measure: opened_likeliest, at_most: 55%, builds: false}
  - {measure: "opened_likeliest:worst", at_most: 80%, builds: false}
  - {measure: "opened_carried_over:1", at_least: 25%, builds: false}
  - {measure: "opened_carried_over:2", at_least: 6%, builds: false}

  # Games among greedy bots are slow. With a weight of 0, they are judged but not searched.
  - {measure: game_no_start, at_most: 20%, weight: 0}
  - {measure: "game_arrivals:m1", at_least: 4%, weight: 0}
  - {measure: "game_arrivals:m2", at_least: 4%, weight: 0}
  - {measure: "game_arrivals:m3", at_least: 4%, weight: 0}
  - {measure: "game_arrivals:m4", between: [4%, 30%], weight: 0}
  - {measure: "game_arrivals:m5", at_least: 4%, weight: 0}
  - {measure: "game_arrivals:m6", at_least: 4%, weight: 0}
  - {measure: "game_arrivals:m7", at_least: 4%, weight: 0}
  - {measure: game_minutes, between: [12, 25], weight: 0}

  # Each colour wins 23 to 27% of its games among four players, and 45 to 55% between two.
  - {measure: game_unfairness, at_most: 2%, weight: 0}
  - {measure: game_unfairness, players: 2, at_most: 5%, weight: 0}

  # Gold leads towards three points. The lanes see to that, and no size.
  - {measure: "stops_at:m1+m7", journey: true, start: d1, at_least: 30%, weight: 0}
  - {measure: "stops_at:m1+m7", journey: true, start: d6, at_least: 30%, weight: 0}
  - {measure: "stops_at:m1+m7", journey: true, start: f1, at_least: 30%, weight: 0}
  - {measure: "stops_at:m1+m7", journey: true, start: f6, at_least: 30%, weight: 0}

# In 1,000 games, chance alone would have fair colours miss their goal about every other time, and
# in 5,000 about once in 250. To judge them on 10,000, add --games 2000.
games_factor: 5
