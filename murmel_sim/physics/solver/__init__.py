"""What moves the marbles. Begin with step.py, which loop.py repeats."""
