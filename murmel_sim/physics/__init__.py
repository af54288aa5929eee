"""Marbles in motion. Begin with step.py; World drives it from Python, and loop.py compiled."""
