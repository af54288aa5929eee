"""What the `murmel` and `rotar` commands share."""
