"""Where the wood would be too weak, or would differ from the simulated board."""
