"""The board file: its schema, its checks, and the geometry that it describes."""
