"""Widgets that scroll. Keep them between builds, so that they keep their place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets.base import MouseButton, Widget
from shared.input.keys import Key

T = TypeVar("T")

BAR = 6  # The width that a scroll bar takes.


class Scrolling(Widget):
    """Shows `page` of `count` rows, from `top`, with a bar if that is not all of them."""

    top = 0
    page = 0
    count = 0

    @property
    def overflows(self) -> bool:
        return self.count > self.page

    def scroll_to(self, top: int) -> None:
        self.top = max(min(top, self.count - self.page), 0)

    def scroll(self, lines: int) -> bool:
        self.scroll_to(self.top + lines)
        return self.overflows

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        self._on_bar = self.overflows and x >= self.rect.right - BAR
        return self.drag(x, y, button)

    def drag(self, x: float, y: float, button: MouseButton) -> bool:
        if self._on_bar:
            self.scroll_to(round((y - self.rect.y) / self.rect.h * self.count - self.page / 2))
        return self._on_bar

    def draw_bar(self, canvas: Canvas) -> None:
        if self.overflows:
            track = Rect(self.rect.right - 4, self.rect.y + 2, 2, self.rect.h - 4)
            length = max(track.h * self.page // self.count, 6)
            down = (track.h - length) * self.top // (self.count - self.page)
            canvas.fill(track, look.RAISED)
            canvas.fill(track._replace(y=track.y + down, h=length), look.CYAN)


@dataclass(frozen=True)
class Item(Generic[T]):
    value: T
    text: str
    note: str = ""  # At the right.
    detail: str = ""  # A second line.
    colour: int = look.TEXT
    note_colour: int = look.DIM


class ListBox(Scrolling, Generic[T]):
    """A click or Enter opens a row. With `select`, a click picks a row and a second opens it."""

    def __init__(
        self,
        open: Callable[[T], object] | None = None,
        *,
        select: Callable[[T], object] | None = None,
        empty: str = "",
        hint: str = "",
    ) -> None:
        self.open, self.select, self.empty, self.hint = open, select, empty, hint
        self.items: Sequence[Item[T]] = ()
        self.index = 0
        self._pointed = -1
        self._row = look.LINE + 2
        self._follow = False

    def show(self, items: Sequence[Item[T]], chosen: T | None = None) -> "ListBox[T]":
        """Take new rows, staying on the same value unless another is `chosen`."""
        values = [item.value for item in items]
        self._follow |= chosen is not None and chosen != self.value
        wanted = self.value if chosen is None else chosen
        near = max(min(self.index, len(items) - 1), 0)
        self.index = next((i for i, value in enumerate(values) if value == wanted), near)
        self.items, self.count = items, len(items)
        self._row = look.LINE * 2 + 3 if any(item.detail for item in items) else look.LINE + 2
        self.focusable = bool(items) and bool(self.open or self.select)
        return self

    @property
    def value(self) -> T | None:
        return self.items[self.index].value if self.items else None

    def natural(self, room: int) -> tuple[int, int]:
        return 100, max(self.count, 1) * self._row + 4

    def place(self, rect: Rect) -> None:
        self.rect, self.page = rect, max((rect.h - 4) // self._row, 1)
        if self._follow:
            self.top = min(max(self.top, self.index - self.page + 1), self.index)
            self._follow = False
        self.scroll_to(self.top)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect, look.WELL, look.RAISED)
        inside = self.rect.inset(2)
        if not self.items:
            lines = lettering.wrap(self.empty, inside.w - 8)[: inside.h // look.LINE]
            y = inside.y + (inside.h - len(lines) * look.LINE) // 2
            for row, line in enumerate(lines):
                area = Rect(inside.x, y + row * look.LINE, inside.w, look.LINE)
                canvas.label(line, area, look.DIM, "centre")
        width = inside.w - (BAR - 2 if self.overflows else 0)
        for index in range(self.top, min(self.top + self.page, self.count)):
            y = inside.y + (index - self.top) * self._row
            self._draw_row(canvas, index, Rect(inside.x, y, width, self._row))
        self.draw_bar(canvas)

    def _draw_row(self, canvas: Canvas, index: int, area: Rect) -> None:
        item = self.items[index]
        if index == self.index and (self.focused or self.select):
            canvas.box(area, look.RAISED, look.YELLOW if self.focused else look.DIM)
        elif index == self._pointed and self.hovered and self.focusable:
            canvas.box(area, look.RAISED)
        line = Rect(area.x + 4, area.y + 1, area.w - 8, look.LINE)
        taken = min(lettering.width(item.note), line.w // 2)
        if item.note:
            note = line._replace(x=line.right - taken, w=taken)
            canvas.label(item.note, note, item.note_colour, "right")
        canvas.label(item.text, line._replace(w=line.w - (taken and taken + 4)), item.colour)
        canvas.label(item.detail, line._replace(y=line.bottom), look.DIM)

    def _index_at(self, y: float) -> int:
        row = int(y - self.rect.y - 2) // self._row
        return self.top + row if 0 <= row < min(self.page, self.count - self.top) else -1

    def _move(self, index: int) -> bool:
        index = min(max(index, 0), self.count - 1)
        if index == self.index:
            return False
        self.index, self._follow = index, True
        if self.select:
            self.select(self.items[index].value)
        return True

    def key(self, key: Key) -> bool:
        if key.name in ("RETURN", "SPACE") and self.open:
            self.open(self.items[self.index].value)
            return True
        page, count = self.page, self.count
        moves = {"UP": -1, "DOWN": 1, "PAGEUP": -page, "PAGEDOWN": page}
        moves |= {"HOME": -count, "END": count}
        # At either end the key moves the focus instead, unless it is only being held.
        return key.name in moves and (self._move(self.index + moves[key.name]) or key.repeat)

    def type(self, text: str) -> bool:
        """A letter goes to the next row that starts with it."""
        for index in (*range(self.index + 1, self.count), *range(self.index)):
            if self.items[index].text.casefold().startswith(text.casefold()):
                return self._move(index)
        return False

    def point(self, x: float, y: float) -> bool:
        before, self._pointed = self._pointed, self._index_at(y)
        return before != self._pointed

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        if super().press(x, y, button):
            return True
        if button != "left" or not self.focusable or (index := self._index_at(y)) < 0:
            return False
        if not (self._move(index) and self.select) and self.open:
            self.open(self.items[index].value)
        return True


class Scroll(Scrolling):
    """A column that shows as many whole children as fit, and follows the focus."""

    def __init__(self, gap: int = 2) -> None:
        self.gap = gap
        self._shown: Sequence[Widget] = ()
        self._wanted: int | None = None

    def show(self, *children: Widget | None) -> "Scroll":
        self.children = [child for child in children if child is not None]
        self.count = len(self.children)
        return self

    def natural(self, room: int) -> tuple[int, int]:
        sizes = [child.measure(room) for child in self.children]
        height = sum(h + self.gap for _, h in sizes) - self.gap
        return max((w for w, _ in sizes), default=0), max(height, 0)

    def place(self, rect: Rect) -> None:
        self.rect = rect
        width = rect.w - (BAR + 1 if self.natural(rect.w)[1] > rect.h else 0)
        starts = [0]
        for child in self.children:
            starts.append(starts[-1] + child.measure(width)[1] + self.gap)

        def top_that_shows(last: int) -> int:
            fits = (i for i in range(last) if starts[last + 1] - starts[i] - self.gap <= rect.h)
            return next(fits, max(last, 0))

        self.page = self.count - top_that_shows(self.count - 1)
        if self._wanted is not None and self._wanted < self.count:
            self.top = min(max(self.top, top_that_shows(self._wanted)), self._wanted)
        self._wanted = None
        self.scroll_to(self.top)
        for child, start, end in zip(self.children, starts, starts[1:], strict=False):
            height = min(end - start - self.gap, rect.h)
            child.place(Rect(rect.x, rect.y + start - starts[self.top], width, height))
        self._shown = [c for c in self.children[self.top :] if c.rect.bottom <= rect.bottom]
        # With nothing inside to focus, it takes the keys itself.
        inside = (widget for child in self.children for widget in child.walk())
        self.focusable = self.overflows and not any(widget.focusable for widget in inside)

    def visible(self) -> Sequence[Widget]:
        return self._shown

    def reveal(self, widget: Widget) -> None:
        # By its place, since the children are made afresh before the next `place`.
        holders = (index for index, child in enumerate(self.children) if widget in child.walk())
        self._wanted = next(holders, None)

    def key(self, key: Key) -> bool:
        before = self.top
        moves = {"UP": -1, "DOWN": 1, "PAGEUP": -self.page, "PAGEDOWN": self.page}
        self.scroll(moves.get(key.name, 0))
        return self.top != before

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        self.draw_bar(canvas)
