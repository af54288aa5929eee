# Curved lanes and a fork. `bend_radius` rounds a lane's [x, y] bends with arcs;
# the lane still passes exactly through each named place.
game: murmel7
format: 1
name: Serpentine
tilt: 4

earth:
  top: {at: [0, 0]}

ramps:
  # `heading` is where a marble is sent when the ramp opens: degrees from downhill, towards +x.
  bend: {at: [0, 150], color: blue, depth: 2.2, heading: -60}
  west: {at: [-70, 350], color: green, depth: 2}
  east: {at: [70, 350], color: gold, depth: 2, hand: {speed: 300}}

planets:
  Neptune: {ramp: bend, color: blue}
  Fern: {ramp: west, color: green, at: [-104, 342]}

junctions:
  fork: {at: [0, 290]}

milky_way:
  left: {at: [-70, 420], points: 1}
  middle: {at: [0, 420], points: 2}
  right: {at: [70, 420], points: 3}

lanes:
  - name: serpent  # so that `--set lanes.serpent.width=24` can find it
    through: [top, [0, 40], [130, 100], bend, [-130, 200], [0, 250], fork]
    bend_radius: 25
  - {through: [fork, [-70, 320], west, left], bend_radius: 30}
  - {through: [fork, [70, 320], east, right], bend_radius: 30}
  - [fork, middle]
