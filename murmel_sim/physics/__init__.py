"""Marbles in motion: floor contact, the bridge to pymunk, the flight loop and its events."""
