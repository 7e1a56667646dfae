"""One screenful: its widgets, which of them has the keyboard, and where events go."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from client.settings import Settings
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets import KeyTable, Paragraph, TextField, Widget
from client.window.widgets.base import MouseButton
from shared.errors import ZedcadeError
from shared.input.keys import ARROWS, Key
from shared.sound import Samples

T = TypeVar("T")
Cancel = Callable[[], None]

MENU_KEYS = (
    ("Arrows, Tab", "move about"),
    ("Enter, Space", "choose"),
    ("Esc", "go back"),
    ("Gamepad", "A chooses, B goes back"),
)


class Display(Protocol):
    """What the shell needs of a real window."""

    def paste(self) -> str: ...
    def copy(self, text: str) -> None: ...
    def png(self) -> bytes: ...
    def fill_screen(self, on: bool) -> None: ...


class Shell(Protocol):
    """What a screen may ask of the window. `App` does it, and says more of each."""

    @property
    def display(self) -> Display: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def canvas(self) -> Canvas: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def now(self) -> float: ...
    @property
    def pointer(self) -> tuple[float, float]: ...
    @property
    def screens(self) -> Sequence["Screen"]: ...
    @property
    def top(self) -> "Screen | None": ...

    def push(self, screen: "Screen", above: "Screen | None" = None) -> None: ...
    def close(self, screen: "Screen") -> None: ...
    def close_above(self, screen: "Screen") -> None: ...
    def quit(self, agreed: "Screen | None" = None) -> None: ...
    def shut(self) -> None: ...

    def redraw(self) -> None: ...
    def toast(self, text: str, colour: int = ...) -> None: ...
    def set_banner(self, text: str) -> None: ...
    def complain(self, error: ZedcadeError | str, title: str = ...) -> None: ...
    def show_help(self) -> None: ...
    def sound(self, ticks: Sequence[Samples]) -> None: ...

    def release_keys(self) -> None: ...
    def forget_pointer(self) -> None: ...
    def save_settings(self) -> None: ...
    def set_full_screen(self, on: bool) -> None: ...

    def every_frame(self, task: Callable[[float], object]) -> Cancel: ...
    def before_quit(self, may_quit: Callable[[], bool]) -> Cancel: ...
    def at_exit(self, task: Callable[[], object]) -> Cancel: ...
    def work(
        self,
        job: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[ZedcadeError], object] | None = None,
    ) -> None: ...


class Screen:
    """Describe it in `build`, which is called again whenever it may look different.

    That is after an event that a widget used, after `refresh`, and when `watch` changes. So
    `build` reads the state, and handlers only change it.
    """

    overlay = False  # The screen below shows through, darkened.
    lively = True  # Needs every frame on time, even while its picture stands still.
    takes_focus = True  # False where keys play a game, and only `set_focus` gives them to a widget.
    about = ""  # For the help: what the screen is for.
    keys: Sequence[tuple[str, str]] = MENU_KEYS  # For the help.

    def __init__(self, app: Shell) -> None:
        self.app = app
        self.root = Widget()
        self.focus: Widget | None = None
        self.hover: Widget | None = None
        self._grabbed: Widget | None = None
        self._built_for: Rect | None = None
        self._watched: object = None

    # For each screen to fill in.

    def build(self) -> Widget:
        """`self.app.size` is the room that there is: 400 by 300 or more."""
        raise NotImplementedError

    def watch(self) -> object:
        """Whatever `build` shows that changes by itself. It is compared every frame."""
        return None

    def update(self, now: float) -> None:
        """Called every frame with the monotonic time, also while other screens cover this one."""

    def help(self) -> Sequence[Widget]:
        """What F1 shows."""
        about = [Paragraph(self.about)] if self.about else []
        return [*about, KeyTable(self.keys)]

    def closed(self) -> None:
        """It has left the stack for good."""

    def may_quit(self) -> bool:
        """The window is to close. Return False to ask something first, then `app.quit(self)`."""
        return True

    def back(self) -> None:
        self.close()

    def drop(self, path: Path, *others: Path) -> bool:
        """Files were dropped on the window. Says whether this screen took them."""
        return False

    def key_down(self, key: Key) -> bool:
        """Says whether the key was used. Every press gets its `key_up`, come what may."""
        key = key.in_menus()
        if self.focus and self.focus.key(key):
            pass
        elif isinstance(self.focus, TextField) and (
            (key.ctrl and key.name == "V") or (key.shift and key.name == "INSERT")
        ):
            self.focus.type(self.app.display.paste())
        elif key.name == "ESCAPE":
            self.back()
        elif key.name == "TAB" and self.takes_focus:
            self._cycle(-1 if key.shift else 1)
        elif key.name in ARROWS and self.focus:
            self._step(self.focus.rect, *ARROWS[key.name])
        else:
            return False
        self.app.forget_pointer()  # While keys are used, a resting mouse points at nothing.
        self.refresh()
        return True

    def key_up(self, key: Key) -> None:
        pass

    def text(self, text: str) -> None:
        """Printable characters, as the user's layout types them."""
        if self.focus and self.focus.type(text):
            self.refresh()

    # The same for all.

    def close(self) -> None:
        self.app.close(self)

    def refresh(self) -> None:
        self._built_for = None
        self.app.redraw()

    def set_focus(self, widget: Widget | None) -> None:
        if self.focus:
            self.focus.focused = False
        self.focus = widget
        if widget:
            widget.focused = True
            for container in self.root.walk():
                container.reveal(widget)
        self.refresh()

    @property
    def hint(self) -> str:
        return next((w.hint for w in (self.hover, self.focus) if w and w.hint), "")

    def check(self) -> None:
        if (watched := self.watch()) != self._watched:
            self._watched = watched
            self.refresh()

    def lay_out(self, rect: Rect) -> None:
        if self._built_for == rect:
            return
        self._built_for = rect
        self.root = self.build()
        self.root.place(rect)
        targets = self._targets()
        focus = self._same_widget(self.focus, targets)
        if focus is None and targets and self.takes_focus:
            focus = next((widget for widget in targets if widget.primary), targets[0])
        if self.focus:
            self.focus.focused = False
        self.focus = focus
        if focus:
            focus.focused = True
        self._find_hover()

    def draw(self, canvas: Canvas) -> None:
        self.root.draw(canvas)

    def _targets(self) -> list[Widget]:
        return [widget for widget in self.root.walk() if widget.focusable]

    @staticmethod
    def _same_widget(old: Widget | None, targets: list[Widget]) -> Widget | None:
        if old is None or old in targets:
            return old
        alike = [new for new in targets if type(new) is type(old) and new.name == old.name]
        return min(alike, key=lambda new: abs(new.rect.y - old.rect.y), default=None)

    def _cycle(self, by: int) -> None:
        targets = self._targets()
        if self.focus in targets:
            self.set_focus(targets[(targets.index(self.focus) + by) % len(targets)])

    def _step(self, start: Rect, dx: int, dy: int) -> None:
        """Focus the nearest widget in a direction, preferring those in line."""
        shown = set(self._shown(self.root))
        # Rows that are scrolled out of sight can be reached only from their own list.
        beside = {
            widget
            for holder in self.root.walk()
            if holder.visible() is not holder.children and self.focus in set(holder.walk())
            for widget in holder.walk()
        }

        def distance(widget: Widget) -> tuple[bool, int, int] | None:
            to = widget.rect
            gaps_x = (to.x - start.right, start.x - to.right)
            gaps_y = (to.y - start.bottom, start.y - to.bottom)
            ahead, aside = (gaps_x[dx < 0], max(gaps_y)) if dx else (gaps_y[dy < 0], max(gaps_x))
            if ahead < 0:
                return None
            offset = abs(to.y - start.y) if dx else abs(to.x - start.x)
            return widget not in beside, ahead + 3 * max(aside + 1, 0), offset

        ranked = [
            (rank, index, widget)
            for index, widget in enumerate(self._targets())
            if (widget in shown or widget in beside) and (rank := distance(widget))
        ]
        if ranked:
            self.set_focus(min(ranked)[2])

    def _shown(self, widget: Widget) -> list[Widget]:
        return [widget, *(w for child in widget.visible() for w in self._shown(child))]

    def _find_hover(self) -> None:
        under = self.root.under(*self.app.pointer) if self is self.app.top else []
        hover = next((widget for widget in under if widget.focusable or widget.hint), None)
        if hover is not self.hover:
            if self.hover:
                self.hover.hovered = False
            if hover:
                hover.hovered = True
            self.hover = hover
            self.app.redraw()

    def mouse_move(self, x: float, y: float) -> None:
        self._find_hover()
        if any(widget.point(x, y) for widget in self.root.under(x, y)):
            self.app.redraw()

    def mouse_down(self, x: float, y: float, button: MouseButton) -> None:
        under = self.root.under(x, y)
        target = next((widget for widget in under if widget.focusable), None)
        if target and (self.takes_focus or isinstance(target, TextField)):
            self.set_focus(target)
        self._grabbed = next((widget for widget in under if widget.press(x, y, button)), None)
        if self._grabbed:
            self.refresh()

    def mouse_drag(self, x: float, y: float, button: MouseButton) -> None:
        if self._grabbed and self._grabbed.drag(x, y, button):
            self.refresh()
        self.mouse_move(x, y)

    def mouse_up(self, button: MouseButton) -> None:
        grabbed, self._grabbed = self._grabbed, None
        if grabbed and grabbed.release(button):
            self.refresh()

    def mouse_scroll(self, x: float, y: float, lines: int) -> None:
        if any(widget.scroll(lines) for widget in self.root.under(x, y)):
            self.refresh()
