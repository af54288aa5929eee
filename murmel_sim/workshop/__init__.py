"""Files to cut a board from, and warnings for whoever cuts it."""
