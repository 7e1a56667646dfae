"""Puts a canvas and its insets on the screen, with OpenGL."""

import numpy as np
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.graphics.vertexarray import VertexArray

from client.window.graphics.canvas import Canvas, Dots, Rect

# One triangle that covers the viewport.
_VERTEX = """#version 330 core
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0);
}"""
_FRAGMENT = """#version 330 core
in vec2 place;
out vec4 colour;
uniform sampler2D dots;
void main() { colour = texelFetch(dots, ivec2(place * textureSize(dots, 0)), 0); }"""

_FORMAT = (gl.GL_BGRA, gl.GL_UNSIGNED_INT_8_8_8_8_REV)


class _Texture:
    def __init__(self) -> None:
        self.id, self.shape = gl.GLuint(), (0, 0)
        gl.glGenTextures(1, self.id)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.id)
        for way in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, way, gl.GL_NEAREST)

    def load(self, dots: Dots) -> None:
        dots = np.ascontiguousarray(dots)
        height, width = dots.shape
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.id)
        if self.shape != (height, width):
            self.shape = height, width
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0, *_FORMAT, None)
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, width, height, *_FORMAT, dots.ctypes.data)

    def draw(self, area: Rect, window_height: int) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.id)
        gl.glViewport(area.x, window_height - area.bottom, area.w, area.h)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)


class Renderer:
    def __init__(self) -> None:
        self._program = ShaderProgram(Shader(_VERTEX, "vertex"), Shader(_FRAGMENT, "fragment"))
        self._no_vertices = VertexArray()
        self._canvas = _Texture()
        self._insets: list[_Texture] = []
        # With no graphics card every pixel costs, but the last frame stays and can be patched.
        self._in_software = gl.gl_info.get_renderer().startswith("llvmpipe")

    def draw(self, canvas: Canvas, height: int, everything: bool) -> None:
        """Unless `everything` is asked for, only insets have changed since the last time."""
        self._program.use()
        self._no_vertices.bind()
        self._insets += [_Texture() for _ in canvas.insets[len(self._insets) :]]
        changed = [inset.area for inset in canvas.insets if inset.stale]
        for inset, texture in zip(canvas.insets, self._insets, strict=False):
            if inset.stale:
                texture.load(inset.dots)
                inset.stale = False
        if everything:
            self._canvas.load(canvas.dots)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        whole = canvas.rect.times(canvas.scale)
        for area in changed if self._in_software and not everything else [whole]:
            self._draw_part(canvas, area, height)

    def _draw_part(self, canvas: Canvas, area: Rect, height: int) -> None:
        gl.glScissor(area.x, height - area.bottom, area.w, area.h)
        gl.glClearColor(0, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glEnable(gl.GL_BLEND)
        for inset, texture in zip(canvas.insets, self._insets, strict=False):
            texture.draw(inset.area, height)
        if canvas.covers(area):
            self._canvas.draw(canvas.rect.times(canvas.scale), height)

    @staticmethod
    def read(width: int, height: int) -> Image.Image:
        """What has just been drawn."""
        rows = np.empty((height, width, 4), np.uint8)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, rows.ctypes.data)
        return Image.fromarray(rows[::-1, :, :3])
