"""The pyglet window. Only `display` touches pyglet's window, so the rest runs without one."""
