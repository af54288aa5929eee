"""Colours and symbols. No colour stands alone: each has a symbol, for colour-blind players."""

SKY = "#0a0f26"
PANEL = "#131a3a"
FLOOR = "#252f5c"
TEXT = "#f1f3ff"
MUTED = "#aab3da"
ACCENT = "#8fd3ff"
VIOLET = "#b394ff"
PINK = "#ff8ad1"
GOLD = "#e8a820"
TRANSLUCENT = 0.8

# The players' colours follow Okabe and Ito's set, which colour-blind people can tell apart.
COLORS = {"red": "#ee5a24", "blue": "#56b4e9", "yellow": "#f5ee5a", "green": "#00b386"}
SYMBOLS = {"red": "^", "blue": "o", "yellow": "s", "green": "D"}  # matplotlib's markers
GLYPHS = {"red": "▲", "blue": "●", "yellow": "■", "green": "◆"}  # the same as letters
