"""Users' files and arguments: YAML with positions, typed fields, value paths, and safe writes."""
