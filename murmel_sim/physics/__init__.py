"""Marbles in motion. The ways in are `flight`, `world`, `game_flight` and `experiment`."""
