# Two straight lanes. The left one scores 3 and the right one nothing, each after a ramp.
name: Choice
earth:
  poor: {at: [40, 0]}
  rich: {at: [-40, 0]}
ramps:
  left: {at: [-40, 50], color: yellow, depth: 4}
  right: {at: [40, 50], color: red, depth: 4}
milky_way:
  three: {at: [-40, 90], points: 3, length: 40}
  none: {at: [40, 90], points: 0, length: 40}
lanes:
  - [rich, left, three]
  - [poor, right, none]
