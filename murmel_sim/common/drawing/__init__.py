"""Pictures, pages and films of any board."""
