"""How kernels are declared, linked and cached. It knows nothing of what they compute."""
