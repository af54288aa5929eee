"""Simulate marble boards: watch flights, plot where marbles stop, and play the game.

>>> import murmel_sim as ms
>>> board = ms.load_board("murmel7").with_values({"tilt": 3.5})
>>> ms.sample_stops(board, flights=100, seed=7).flights
100
"""

import lazy_loader

# The names in __init__.pyi load on first use, so that `--help` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
