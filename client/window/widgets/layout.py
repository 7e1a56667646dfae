"""Widgets that arrange others. A child may be None, to leave it out."""

from collections.abc import Sequence

from client.window.graphics import look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets.base import Widget


def _share(sizes: list[int], children: Sequence[Widget], room: int) -> list[int]:
    """Children that grow split whatever the others leave."""
    spare = max(room - sum(s for s, c in zip(sizes, children, strict=True) if not c.grow), 0)
    shares = sum(child.grow for child in children)
    for index, child in enumerate(children):
        if child.grow:
            sizes[index] = spare * child.grow // shares
            spare, shares = spare - sizes[index], shares - child.grow
    return sizes


class Spacer(Widget):
    """Takes up the room to spare, or else `size`."""

    def __init__(self, size: int = 0) -> None:
        self.size, self.grow = size, 0 if size else 1

    def natural(self, room: int) -> tuple[int, int]:
        return self.size, self.size


class _Group(Widget):
    def __init__(self, *children: Widget | None, gap: int = look.GAP, pad: int = 0) -> None:
        self.children = [child for child in children if child is not None]
        self.gap, self.pad = gap, pad

    @property
    def _gaps(self) -> int:
        return self.gap * max(len(self.children) - 1, 0)


class Column(_Group):
    """Top to bottom. Each child is as wide as the column, or is centred at its own set width."""

    def natural(self, room: int) -> tuple[int, int]:
        sizes = [child.measure(room - 2 * self.pad) for child in self.children]
        width = max((width for width, _ in sizes), default=0)
        return width + 2 * self.pad, sum(h for _, h in sizes) + self._gaps + 2 * self.pad

    def place(self, rect: Rect) -> None:
        self.rect = rect
        x, y, width, height = rect.inset(self.pad)
        heights = [child.measure(width)[1] for child in self.children]
        _share(heights, self.children, height - self._gaps)
        for child, h in zip(self.children, heights, strict=True):
            w = min(child.width or width, width)
            child.place(Rect(x + (width - w) // 2, y, w, h))
            y += h + self.gap


class Row(_Group):
    """Left to right. Each child is as high as the row, or is centred at its own set height."""

    def _widths(self, room: int) -> list[int]:
        widths = [child.measure(room)[0] for child in self.children]
        return _share(widths, self.children, room - self._gaps)

    def natural(self, room: int) -> tuple[int, int]:
        room -= 2 * self.pad
        width = sum(child.measure(room)[0] for child in self.children) + self._gaps
        pairs = zip(self.children, self._widths(room), strict=True)
        height = max((child.measure(w)[1] for child, w in pairs), default=0)
        return width + 2 * self.pad, height + 2 * self.pad

    def place(self, rect: Rect) -> None:
        self.rect = rect
        x, y, width, height = rect.inset(self.pad)
        for child, w in zip(self.children, self._widths(width), strict=True):
            h = min(child.height or height, height)
            child.place(Rect(x, y + (height - h) // 2, w, h))
            x += w + self.gap


class Centre(Widget):
    """One child at its own size. `across` and `down` move it: 0 is left or top, 1 the far side."""

    def __init__(self, child: Widget, across: float = 0.5, down: float = 0.5) -> None:
        self.children = [child]
        self.across, self.down = across, down

    def natural(self, room: int) -> tuple[int, int]:
        return self.children[0].measure(room)

    def place(self, rect: Rect) -> None:
        self.rect = rect
        w, h = self.natural(rect.w)
        h = min(h, rect.h)
        x, y = int((rect.w - w) * self.across), int((rect.h - h) * self.down)
        self.children[0].place(Rect(rect.x + x, rect.y + y, w, h))


class _Heading(Widget):
    def __init__(self, text: str, colour: int) -> None:
        self.text, self.colour = text, colour

    def natural(self, room: int) -> tuple[int, int]:
        return 0, look.LINE

    def draw(self, canvas: Canvas) -> None:
        x, y, w, h = self.rect
        canvas.label(self.text, Rect(x, y - 1, w, h - 1), self.colour)
        canvas.fill(Rect(x, y + h - 1, w, 1), look.RAISED)


class Panel(Column):
    """A column in a frame, under a title if it has one."""

    def __init__(
        self,
        *children: Widget | None,
        title: str = "",
        gap: int = look.GAP,
        pad: int = 6,
        colour: int = look.CYAN,
    ) -> None:
        super().__init__(_Heading(title, colour) if title else None, *children, gap=gap, pad=pad)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect, look.PANEL, look.EDGE)
        super().draw(canvas)
