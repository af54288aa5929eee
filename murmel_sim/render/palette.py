"""Murmel7's colours and symbols, beside those of the players."""

from murmel_sim.common.drawing import theme

WALL = "#7f8ec9"
OBSTACLE = "#c3cbee"
IMPACT = "#ffffff"

# For black, this is the rim's glow; the pocket itself is black.
COLORS = theme.COLORS | {"black": theme.VIOLET, "gold": theme.GOLD}
SYMBOLS = theme.SYMBOLS | {"black": "X", "gold": "*"}
GLYPHS = theme.GLYPHS | {"black": "✖", "gold": "★", "joker": "J", "exchange": "⇄"}
DIE_COLORS = COLORS | {"joker": "#ffffff", "exchange": theme.PINK}
# Paler than the ramps, to stand out from their own.
MARBLE_COLORS = {"red": "#ff8a5c", "blue": "#8fd0f7", "yellow": "#fbf57e", "green": "#3fe0b4"}


def marble_color(number: int) -> str:
    """In a flight, the launched marble is white and the others are pink."""
    return "#f0a3d0" if number else "#ffffff"
