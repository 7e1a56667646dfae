"""All that touches pyglet: the real window, OpenGL, sound and gamepads."""
