"""One writer for each format, in `dxf`, `svg`, `mesh` and `paper`, and what goes into each."""
