"""A picture of a machine's keyboard, for the help."""

from collections.abc import Sequence

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets import Label, Paragraph, Widget
from shared.controls import Controls
from shared.input.keys import key_label

_LINE = 9


class KeyRow(Widget):
    """One row: each key's name on the PC, over what else it gives."""

    def __init__(self, keys: Sequence[tuple[str, Sequence[str]]]) -> None:
        self._caps = [(key_label(name), words) for name, words in keys]

    def natural(self, room: int) -> tuple[int, int]:
        return room, _LINE * (1 + max(len(words) for _, words in self._caps)) + 4

    def draw(self, canvas: Canvas) -> None:
        needs = [max(map(lettering.width, (name, *words))) + 4 for name, words in self._caps]
        # Keys are of one width, apart from those whose words need more.
        width = self.rect.w
        while width and sum(max(need, width) for need in needs) > self.rect.w:
            width -= 1
        widths = [max(need, width) for need in needs]
        squeeze = min(self.rect.w / sum(widths), 1)
        x = self.rect.x + max(self.rect.w - sum(widths), 0) // 2
        for (name, words), wanted in zip(self._caps, widths, strict=True):
            cap = Rect(x, self.rect.y, int(wanted * squeeze), self.rect.h)
            canvas.box(cap, look.WELL, look.RAISED)
            line = Rect(cap.x, cap.y + 2, cap.w, _LINE)
            canvas.label(name, line, look.YELLOW, "centre")
            for row, word in enumerate(words, 1):
                colour = look.CYAN if row == 1 and word[:1].isalpha() else look.TEXT
                canvas.label(word, line._replace(y=line.y + row * _LINE), colour, "centre")
            x = cap.right


def keyboard_chart(controls: Controls) -> list[Widget]:
    """And then its keys again with their extended-mode words, if it has any."""
    layout, extended = controls.layout, controls.extended
    chart: list[Widget] = [
        KeyRow([(name, legend.split()) for name, legend in row]) for row in layout
    ]
    if extended:
        chart += [Label("Extended mode", look.CYAN), Paragraph(controls.extended_how)]
        chart += [
            KeyRow([(name, extended[name]) for name, _ in row if name in extended])
            for row in layout
        ]
    return chart
