"""The one drawing of a board, which all pictures begin with."""
