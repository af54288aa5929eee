"""The `rotar` command."""
