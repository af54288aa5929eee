# Every key of format 1, and every measure.
format: 1
vary:
  tilt: [4, 6]
  ramps.left.at.x: {between: [-50, -40], mirror: ramps.right.at.x, step: 0.5}
goals:
  - {measure: caught_first, between: [55%, 75%], tolerance: {tilt: 0.2}}
  - {measure: "carried_over:2", at_least: 0.05, weight: 2}
  - {measure: pushed_out, start: top, resting: [first], target: 80%, within: 10%}
  - {measure: "stops_at:left+r*", journey: true, at_most: 30%}
  - {measure: "passes:bypass", at_least: 0.1}
  - {measure: "holds:first", at_least: 0.2}
  - {measure: tapped, at_most: 0.3}
  - {measure: points, at_most: 1.5}
  - {measure: seconds, at_most: 9}
  - {measure: game_turns, at_most: 90, weight: 0}
  - {measure: game_unfairness, at_most: 0.4, weight: 0}
  - {measure: game_stranded, at_most: 0.5, weight: 0}
  - {counts: counts.csv}
tolerance:
  defaults.ramp_depth: 0.05
