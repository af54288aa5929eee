# Rotar. This layout is a reconstruction from the text of the published rules, without a picture
# of the board. They fix the clover's place and the four pieces; the rest are guesses.
game: rotar
format: 1
name: Rotar

sectors: 4       # all alike, each with one blue barrier circle
pieces: 4        # for each player
goal_fields: 4   # the F fields of each colour, in single file

# One sector of the main circle: E B C i1 i2 i3 D m1 m2 m3. Places are steps from E.
brown:
  fields: 10
  c: 2           # B is the field before it
  d: 6

# One barrier circle: C b1 b2 G b4 b5 D b7 b8 R b10 b11. Places are steps from C.
blue:
  fields: 12     # with C and D, which it shares with the main circle
  d: 6
  clover: 3      # the green lucky ring, G
  horseshoe: 9   # the red lucky ring, R

rules:
  must_capture: false            # R4: a capture that is possible must be made
  stack_extra_rolls: false       # R16: a 6 onto a lucky ring earns two rolls
  reroll_unplayable_six: false   # R17: a 6 that moves nothing still earns a roll
