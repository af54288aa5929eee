# Curved lanes and a fork. `bend_radius` rounds a lane's [x, y] bends with arcs;
# the lane still passes exactly through each named place.
game: murmel7
format: 1
name: Serpentine
tilt: 3

earth:
  top: {at: [0, 0]}

ramps:
  # This plunger's top slopes towards its `heading`, in degrees from downhill towards +x.
  # It is no wider than its lane, or the marble would stall in the corner between the two.
  loop: {at: [0, 150], color: blue, diameter: 22, depth: 1.95, heading: -65, lift: {slope: 3}}
  # A narrow fork has its tip further off, where fewer marbles meet it squarely and balance.
  fork: {at: [0, 300], color: green, depth: 2.7, fork_angle: 28, fork_length: 30}
  # This ramp has no plunger. Players flick the marble out of it, and harder than from Earth.
  nova: {at: [70, 420], color: gold, depth: 3, release: flick, hand: {speed: 300}}

planets:
  Neptune: {ramp: loop, color: blue}
  Fern: {ramp: fork, color: green, at: [28, 292]}

milky_way:
  left: {at: [-70, 455], points: 1, length: 30}
  right: {at: [70, 455], points: 3, length: 30}

lanes:
  - name: serpent  # so that `--set lanes.serpent.width=24` can find it
    through: [top, [0, 40], [130, 100], loop, [-130, 200], [0, 250], fork]
    bend_radius: 25
  - {through: [fork, [-70, 380], left], bend_radius: 60}
  - {through: [fork, [70, 380], nova, right], bend_radius: 60}
