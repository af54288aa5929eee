"""The board file, and the track that it describes."""
