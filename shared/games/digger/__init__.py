"""Diamond Digger: an independent re-creation of the ZX Spectrum game."""
