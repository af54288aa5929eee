"""The exact solution for one piece, and statistics over many games."""
