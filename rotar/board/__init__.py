"""The board file, and the track that it describes."""

from murmel_sim.common.files.problems import InputError as InputError
