"""A replay on the match screen, with a bar to move about in it."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from client.play.replay import ReplayPlay
from client.window.graphics import look
from client.window.graphics.canvas import Canvas, Rect
from client.window.match import notes
from client.window.match.hints import Flow, KeyHint
from client.window.match.layout import MatchLayout, sign
from client.window.match.screen import MatchScreen
from client.window.replays.saved_replays import clock
from client.window.shell.dialogs import Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Button, Column, KeyTable, Label, Row, Widget
from client.window.widgets.base import MouseButton
from shared.errors import Refused
from shared.input.keys import Key
from shared.playback import SPEEDS
from shared.replay import Replay
from shared.simulation import TICKS_PER_SECOND
from shared.timeline import Log

_SKIP_S = 5
_LEAP = 6  # Skips in a Page Up or Page Down.
_BAR_STEPS = 300


def holds_play(path: Path) -> bool:
    """Whether a .zcr file is a replay, rather than a saved game."""
    return any(isinstance(record, Log) for record in Replay.read(path).records)


def open_replay(path: Path) -> ReplayPlay:
    """Raises ZedcadeError."""
    play = ReplayPlay.open(path, time.perf_counter())
    if play.index.first == play.index.last:
        play.close()
        saved = ': it is a saved game, so choose "Open a file" on the title screen'
        raise Refused(f"{path.name} holds no play to watch{saved * bool(play.index.checkpoints)}")
    return play


def show_replay(app: Shell, play: ReplayPlay) -> None:
    app.push(ReplayScreen(app, play))
    if play.caveat:
        app.push(Dialog(app, "From another release", play.caveat, colour=look.ORANGE))


def watch_replay(app: Shell, path: Path) -> None:
    show_replay(app, open_replay(path))


class SeekBar(Widget):
    def __init__(self, share: float, seek: Callable[[float], object]) -> None:
        self._share, self._seek = share, seek

    def draw(self, canvas: Canvas) -> None:
        track = self.rect.inset(2, 3)
        done = round(track.w * self._share)
        canvas.box(track, look.WELL, look.EDGE)
        canvas.fill(track.inset(0, 1)._replace(w=done), look.CYAN)
        canvas.box(Rect(track.x + done - 2, self.rect.y + 1, 4, self.rect.h - 2), look.WHITE)

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        return button == "left" and self.drag(x, y, button)

    def drag(self, x: float, y: float, button: MouseButton) -> bool:
        self._seek((x - self.rect.x - 2) / max(self.rect.w - 4, 1))
        return True


class ReplayScreen(MatchScreen):
    def __init__(self, app: Shell, play: ReplayPlay) -> None:
        self.replay = play
        self._caveat = play.caveat
        super().__init__(app, play)

    def update(self, now: float) -> None:
        self.replay.held = self is not self.app.top
        super().update(now)
        if self.replay.caveat != self._caveat:
            self._caveat = self.replay.caveat
            self.app.toast(self._caveat, look.ORANGE)

    @property
    def share(self) -> float:
        index = self.replay.index
        return (self.replay.position - index.first) / (index.last - index.first)

    @property
    def where(self) -> str:
        play, index = self.replay, self.replay.index
        if play.timeline.on_clock:
            return f"{clock(play.position)} / {clock(index.last)}"
        return f"Step {play.position} / {index.last}"

    def watch(self) -> object:
        return super().watch(), self.where, round(self.share * _BAR_STEPS), self.replay.goal

    def build(self) -> Widget:
        return _ReplayLayout(self).build()

    def back(self) -> None:
        self.close()

    def toggle_pause(self) -> None:
        play = self.replay
        again = play.ended
        if again:
            play.seek(play.index.first)
        play.pause(not (again or play.paused))

    def seek(self, share: float) -> None:
        index = self.replay.index
        self.replay.seek(index.first + round(share * (index.last - index.first)))

    def skip(self, by: int) -> None:
        play = self.replay
        if play.timeline.on_clock:
            by *= _SKIP_S * TICKS_PER_SECOND
        elif by > 0 and play.frame is not None:
            by -= 1  # The turn on show counts as the first one skipped.
        play.seek(play.position + by)

    def nudge(self, by: int) -> None:
        self.replay.pause(True)
        self.replay.nudge(by)

    def change_speed(self, by: int) -> None:
        index = SPEEDS.index(self.replay.speed) + by
        self.replay.speed = SPEEDS[min(max(index, 0), len(SPEEDS) - 1)]

    def _next_lane(self) -> None:
        if race := self.race:
            following = 0 if race.large is None else race.large + 1
            race.enlarge(following if following < self.play.recipe.seats else None)

    def key_down(self, key: Key) -> bool:
        actions: dict[str, Callable[[], object]] = {
            "ESCAPE": self.back,
            "SPACE": self.toggle_pause,
            "RETURN": self.toggle_pause,
            "LEFT": partial(self.skip, -1),
            "RIGHT": partial(self.skip, 1),
            "PAGEUP": partial(self.skip, -_LEAP),
            "PAGEDOWN": partial(self.skip, _LEAP),
            "HOME": partial(self.seek, 0),
            "END": partial(self.seek, 1),
            ",": partial(self.nudge, -1),
            ".": partial(self.nudge, 1),
            "UP": partial(self.change_speed, 1),
            "DOWN": partial(self.change_speed, -1),
            "TAB": self._next_lane,
        }
        name = "SPACE" if self.bindings.action(key.name) == "pause" else key.in_menus().name
        if name not in actions:
            return bool(self.race and self.race.key_down(key))
        actions[name]()
        self.refresh()
        return True

    def looking_keys(self) -> list[tuple[str, str]]:
        """The arrows are for seeking here."""
        own = [("Tab or click", "enlarge a screen"), ("0", "see them all")]
        return own if super().looking_keys() else []

    def help(self) -> Sequence[Widget]:
        on_clock = self.play.timeline.on_clock
        rows = [
            ("Space", "pause or play"),
            ("← →", f"{_SKIP_S} seconds back or on" if on_clock else "a turn back or on"),
            ("Page Up, Page Down", f"{_LEAP} times as far"),
            ("Home, End", "the start, the end"),
            (", .", "a frame back or on"),
            ("↑ ↓", "faster, slower"),
            *[("Tab, 1-8, click", "enlarge a racer's screen; 0 shows all")] * bool(self.race),
            ("Esc", "leave"),
        ]
        return [KeyTable(rows)]


class _ReplayLayout(MatchLayout):
    def __init__(self, screen: ReplayScreen) -> None:
        super().__init__(screen.state())
        self._viewer = screen

    def footer(self) -> Widget:
        viewer, play = self._viewer, self._viewer.replay
        verb = "Again" if play.ended else "Play" if play.paused else "Pause"
        moving = Row(
            Button("◀◀", partial(viewer.skip, -1)),
            Button(verb, viewer.toggle_pause, primary=verb != "Pause").sized(42),
            Button("▶▶", partial(viewer.skip, 1)),
            gap=2,
        )
        speed = Row(
            Button("-", partial(viewer.change_speed, -1), enabled=play.speed > SPEEDS[0]),
            Label(f"{play.speed:g}x", look.WHITE, "centre").sized(28),
            Button("+", partial(viewer.change_speed, 1), enabled=play.speed < SPEEDS[-1]),
            gap=2,
        )
        hints = [
            KeyHint("Esc", "Leave", viewer.back),
            KeyHint("F1", "Help", viewer.app.show_help),
            KeyHint("Space", verb.lower()),
            KeyHint("← →", "seek"),
            KeyHint("↑ ↓", "speed"),
        ]
        return Column(
            SeekBar(viewer.share, viewer.seek).sized(height=look.LINE),
            Flow([Label(viewer.where, look.WHITE, "centre").sized(74), moving, speed], leading=3),
            Flow(hints, gap=6),
            gap=0 if self._regions.footer and self._regions.footer.h < 50 else 4,
            pad=1,
        )

    def banner(self) -> Widget | None:
        play = self._viewer.replay
        if play.goal is not None:
            return sign("", "Seeking…")
        if play.outcome:
            return sign(notes.verdict(play))
        return sign("The recording ends here") if play.ended else None
