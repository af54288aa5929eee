"""The commands that every game has, and their prompts and progress."""
