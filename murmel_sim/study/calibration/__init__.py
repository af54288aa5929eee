"""Reading counts and traces, and fitting materials to them. It knows no goals."""
