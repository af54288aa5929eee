"""Statistics over many flights."""
