# Every key of format 1, none at its default.
game: rotar
format: 1
name: Every key
sectors: 3
pieces: 2
goal_fields: 3
brown: {fields: 9, c: 3, d: 7}
blue: {fields: 11, d: 5, clover: 3, horseshoe: 8}
rules: {must_capture: true, stack_extra_rolls: true, reroll_unplayable_six: true}
