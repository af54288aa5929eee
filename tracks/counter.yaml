# Three flip-flops that count poured marbles in binary, by contact alone:
#   murmel watch counter --marbles 8
# A lever whose top arm leans left (a negative angle) shows 0, and one that leans right shows 1.
# From left to right they are the fours, the twos and the ones; the eighth marble clears them all.
# Use --every 0.25, the default, or slower: at 0.1 it miscounts. The bins hold a pour of 32.
game: murmel7
format: 1
name: Binary counter
tilt: 20

hand: {speed: 100, speed_spread: 30, aim_spread: 10}

defaults:
  lane_width: 18  # narrow, so that marbles meet each lever in the middle
  wall_thickness: 3  # of the levers, which then have wood enough around their hinges

stock: {thickness: 24, lane_depth: 18}  # marbles hop at the ends of the bins

earth:
  drop: {at: [0, 0]}

# The top arm turns a marble aside, onto the raised side arm, and its weight tips the lever over.
# The centre of mass lies uphill of the hinge, so the lever then stays against its stop.
levers:
  ones: {at: [0, 60], arms: [[0, -20], [-18, 4], [18, 4]], swing: [-35, 35], angle: -35}
  twos: {at: [-28, 170], arms: [[0, -20], [-18, 4], [18, 4]], swing: [-35, 35], angle: -35}
  fours: {at: [-56, 280], arms: [[0, -20], [-18, 4], [18, 4]], swing: [-35, 35], angle: -35}

# A marble that sets a lever to 1 goes right, into a bin. One that clears it goes left, as the carry.
milky_way:
  bin1: {at: [28, 130], points: 1, length: 270}
  bin2: {at: [0, 240], points: 2, length: 160}
  bin4: {at: [-28, 340], points: 4, length: 60}
  bin8: {at: [-84, 340], points: 8, length: 60}

# Round each lever, two lanes widen and narrow again, which leaves it room to swing.
lanes:
  - [drop, [0, 30]]
  - {through: [[0, 30], [18, 60]], width: [18, 40]}
  - {through: [[18, 60], [28, 100]], width: [40, 18]}
  - {through: [[0, 30], [-18, 60]], width: [18, 40]}
  - {through: [[-18, 60], [-28, 100]], width: [40, 18]}
  - [[28, 100], bin1]

  - [[-28, 100], [-28, 140]]
  - {through: [[-28, 140], [-10, 170]], width: [18, 40]}
  - {through: [[-10, 170], [0, 210]], width: [40, 18]}
  - {through: [[-28, 140], [-46, 170]], width: [18, 40]}
  - {through: [[-46, 170], [-56, 210]], width: [40, 18]}
  - [[0, 210], bin2]

  - [[-56, 210], [-56, 250]]
  - {through: [[-56, 250], [-38, 280]], width: [18, 40]}
  - {through: [[-38, 280], [-28, 320]], width: [40, 18]}
  - {through: [[-56, 250], [-74, 280]], width: [18, 40]}
  - {through: [[-74, 280], [-84, 320]], width: [40, 18]}
  - [[-28, 320], bin4]
  - [[-84, 320], bin8]
