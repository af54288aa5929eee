"""Murmel7's rules, bots and saves. M1 to M20 are the rules as docs/rules.md numbers them."""
