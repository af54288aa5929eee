"""What only watches: frames, hits, events, and why a ramp held."""
