"""The ZX Spectrum 48K and 128K."""
