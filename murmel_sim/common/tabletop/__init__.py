"""Turn-based games with dice: the protocol, players, records, saves and contests."""
