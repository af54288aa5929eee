"""Flights and games as scenes, for the player and for films."""
