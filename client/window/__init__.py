"""The window. Only `platform` and `launch` touch pyglet, so the rest runs without a display."""
