"""Shares and means with their intervals, tables of them, and parallel runs."""
