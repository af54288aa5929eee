"""Colours and symbols. No colour stands alone: each has a symbol, for colour-blind players."""

SKY = "#0a0f26"
PANEL = "#131a3a"
FLOOR = "#252f5c"
WALL = "#7f8ec9"
PEG = "#c3cbee"
TEXT = "#f1f3ff"
MUTED = "#aab3da"
ACCENT = "#8fd3ff"
VIOLET = "#b394ff"
IMPACT = "#ffffff"
PUSH = "#ff8ad1"

# The four player colours follow Okabe and Ito's set, which colour-blind people can tell apart.
COLORS = {
    "red": "#ee5a24",
    "blue": "#56b4e9",
    "yellow": "#f5ee5a",
    "green": "#00b386",
    "black": VIOLET,  # the rim's glow; the pocket itself is black
    "gold": "#e8a820",
}
SYMBOLS = {"red": "^", "blue": "o", "yellow": "s", "green": "D", "black": "X", "gold": "*"}
# The same as letters, with the special die's faces.
GLYPHS = {"red": "▲", "blue": "●", "yellow": "■", "green": "◆", "black": "✖", "gold": "★"}
GLYPHS |= {"joker": "J", "exchange": "⇄"}

# Paler than the ramps, to stand out from their own.
MARBLE_COLORS = {"red": "#ff8a5c", "blue": "#8fd0f7", "yellow": "#fbf57e", "green": "#3fe0b4"}
DIE_COLORS = COLORS | {"joker": "#ffffff", "exchange": PUSH}
TRANSLUCENT = 0.8

LAUNCHED_MARBLE = "#ffffff"
RESTING_MARBLE = "#f0a3d0"


def marble_color(number: int) -> str:
    return RESTING_MARBLE if number else LAUNCHED_MARBLE
