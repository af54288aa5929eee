"""Rotar, a dice race on a discrete track: play it, solve it for one piece, and test its balance.

>>> import rotar
>>> board = rotar.load_board("rotar").with_values({"pieces": 2})
>>> rotar.play(board, ["planner", "random"], seed=7).state.phase
'over'
"""

import lazy_loader

# The names in __init__.pyi load on first use, so that `--help` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
