"""The rules, bots and saves."""
