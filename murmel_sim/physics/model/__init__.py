"""The board and the marbles as arrays and records."""
