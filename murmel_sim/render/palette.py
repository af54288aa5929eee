"""Murmel7's colours and symbols, beside those of the players."""

from murmel_sim.common.drawing import theme

WALL = "#7f8ec9"
OBSTACLE = "#c3cbee"
LEVER = "#f2c9a0"
OWN_SHAPE = "#ff5d73"
FOLD = "#9fe3dc"
RIM = "#8794cf"
CAUGHT = "#7ff0c0"
IMPACT = "#ffffff"

# For black, this is the rim's glow; the pocket itself is black.
COLORS = theme.COLORS | {"black": theme.VIOLET, "gold": theme.GOLD}
SYMBOLS = theme.SYMBOLS | {"black": "X", "gold": "*"}
GLYPHS = theme.GLYPHS | {"black": "✖", "gold": "★", "joker": "J", "exchange": "⇄"}
DIE_COLORS = COLORS | {"joker": "#ffffff", "exchange": theme.PINK}
# Paler than the ramps, to stand out from their own.
MARBLE_COLORS = {"red": "#ff8a5c", "blue": "#8fd0f7", "yellow": "#fbf57e", "green": "#3fe0b4"}
# For what was hit, and for what decided at a ramp.
CAUSE_COLORS = {
    "rim": COLORS["blue"],
    "tip": COLORS["yellow"],
    "wall": COLORS["red"],
    "peg": theme.VIOLET,
    "lever": LEVER,
    "marble": theme.PINK,
    "floor": theme.MUTED,
    "blocked": theme.GOLD,
    "slope": FOLD,
    "speed": COLORS["green"],
}
OUTCOME_SYMBOLS = {"caught": "o", "queued": "s", "carried_over": "v"}


def ending_color(outcome: str, cause: str) -> str:
    """A marble can stop another, make it wait, or send it on."""
    by_a_marble = {"queued": "#ffffff", "carried_over": "#ff9f43"}
    return by_a_marble.get(outcome, theme.PINK) if cause == "marble" else CAUSE_COLORS[cause]


def paint_of(color: str | None) -> str:
    """Of a ramp or a start. A start that anyone may use has no colour, and looks like Earth."""
    return COLORS[color] if color else theme.ACCENT


def marble_color(*, is_launched: bool) -> str:
    """In a flight, launched marbles are white and the others are pink."""
    return "#ffffff" if is_launched else "#f0a3d0"
