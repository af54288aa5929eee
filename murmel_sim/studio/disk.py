"""Notice that another program has written a file."""

from murmel_sim.common.file_versions import ABSENT, ConflictError, version_of

__all__ = ["ABSENT", "ConflictError", "version_of"]
