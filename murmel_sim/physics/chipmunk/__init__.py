"""The bridge to pymunk, and to its C library."""
