"""The `murmel` command: parse, call, print."""
