"""The one screen on which any match is played or watched."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from client.net.session import Session
from client.play.base import Play
from client.play.offline import OfflinePlay
from client.window.graphics import look
from client.window.input.base import MatchInput
from client.window.input.clock import ClockInput
from client.window.input.turns import TurnInput
from client.window.match import inserting, notes, proposals
from client.window.match.chat import RoomChat
from client.window.match.keeping import Keeping
from client.window.match.layout import MatchLayout
from client.window.match.menu import MatchMenu
from client.window.match.race import RaceView
from client.window.match.roster import Player, players
from client.window.match.state import MatchState, Offer, Shortcut
from client.window.match.time_controls import TimeControls
from client.window.menus import own_screens
from client.window.shell.dialogs import Dialog, DialogSlot
from client.window.shell.screen import Screen, Shell
from client.window.widgets import KeyTable, Paragraph, PictureView, Widget
from client.window.widgets.base import MouseButton
from shared.errors import ZedcadeError
from shared.input.bindings import ESCAPE_KEYS, Bindings
from shared.input.keys import Key
from shared.pacing.clock import CATCH_UP_TICKS_MAX
from shared.simulation import TICK_S
from shared.standings import Scoreboard, Standing
from shared.wire.requests import Propose

# A change of score or ping paints the whole window again, which need not happen every tick.
FACTS_EVERY_S = 0.2


def _input_for(app: Shell, play: Play) -> MatchInput:
    if own := own_screens.of(play.game):
        return own.input(app, play)
    return ClockInput(app, play) if play.timeline.on_clock else TurnInput(app, play)


class MatchScreen(Screen):
    takes_focus = False

    def __init__(self, app: Shell, play: Play, session: Session | None = None) -> None:
        super().__init__(app)
        self.session = session
        self.bindings = Bindings(app.settings.keys)
        self.view = PictureView(None, app.settings, click=self._click, hover=self._hover)
        self.chat = RoomChat(session, self.close_chat) if session else None
        self.chatting = False
        self.offers: Callable[[], Sequence[Offer]] = tuple
        self._online = True
        self._question = DialogSlot()
        self._begin(play)

    def _begin(self, play: Play) -> None:
        self.play = play
        self.input = _input_for(self.app, play)
        self.race = RaceView(play, play.race) if play.race else None
        self.time: TimeControls | None = None
        if isinstance(play, OfflinePlay):
            self.time = TimeControls(self.app, play, self._load)
        # A replay keeps nothing.
        kept = play.kept if isinstance(play, OfflinePlay) else self.session
        self._keeping = Keeping(self.app, play) if kept else None
        self._scoreboard = Scoreboard(play.timeline)
        self.players: list[Player] = []
        self.notes: list[notes.Note] = []
        self._advanced_at = self.app.now
        self._pictured: object = None
        self._facts_for: object = None
        self._facts_at = -math.inf
        self._show(self.app.now)

    def _load(self, play: OfflinePlay) -> None:
        self.play.close()
        self._begin(play)
        self.refresh()

    def may_quit(self) -> bool:
        session = self.session
        if not (session and session.online and proposals.at_stake(session)) or self.play.outcome:
            return True
        buttons = {"Close, and lose": partial(self.app.quit, self)}
        warning = proposals.loss_warning(self.app, session, "Leave the war?", "Closing", buttons)
        self._question.show(warning)
        return False

    def drop(self, path: Path, *others: Path) -> bool:
        if possible := inserting.is_possible(self.play, self.session):
            inserting.put_in(self, self.play, self.session, path, *others)
        return possible

    def closed(self) -> None:
        if not self.session:
            self.play.close()
        elif self._keeping:
            self._keeping.finish()

    # Each frame.

    def update(self, now: float) -> None:
        if self.session:
            if self.session.play is not self.play:
                return
            self._follow_connection(self.session.online)
        if self.time:
            self.time.update(now, self.covered)
        if self.chat:
            self.chat.update(now)
        try:
            self._advance(now)
        except ZedcadeError as error:
            if not self.session:
                self.close()
                raise
            self.session.abandon(error)
            return
        self._show(now)

    @property
    def covered(self) -> bool:
        return self.app.top is not self

    def _follow_connection(self, online: bool) -> None:
        if self._online and not online:
            self.input.interrupt()
            if self.app.top is self:
                self.app.release_keys()
        self._online = online

    def _advance(self, now: float) -> None:
        speed = self.play.speed if isinstance(self.play, OfflinePlay) else 1
        stride = TICK_S / speed
        missed = math.ceil((now - self._advanced_at) / stride) - 1 if self.input.timed else 0
        for back in range(max(min(missed, CATCH_UP_TICKS_MAX * speed), 0), -1, -1):
            self.app.sound(self.play.advance(now - back * stride))
            self.input.update()
        self._advanced_at = now

    def _show(self, now: float) -> None:
        play, status = self.play, self.play.status
        large = self.race.large if self.race else None
        # What must show at once. Scores and pings can wait a moment.
        state = (
            (status.phase, status.ready, status.presence, play.frame is None, play.outcome),
            (play.seats, play.owner, play.names, tuple(play.drafts.items())),
            (self.input.watch(), large),
        )
        tick = play.tick if large is None or large in play.seats else play.timeline.tick
        if (pictured := (tick, play.frame, state)) != self._pictured:
            self._pictured = pictured
            if not self.race:
                self.view.show(self.input.picture())
            elif large is not None:
                self.view.show(play.picture(large))
        if self.race:
            self.race.update(status.phase == "running")
        # A spectator has no keys for a repaint to hold up, so their scores keep up with the game's.
        facts = state, None if play.seats or self.race else self._standings()
        if facts != self._facts_for or now >= self._facts_at + FACTS_EVERY_S:
            self._facts_for, self._facts_at = facts, now
            absent = notes.absent(play, self.session)
            cut_off = bool(self.session and self.session.reconnecting)
            self.players = players(play, self._standings(), absent, cut_off)
            self.notes = notes.notes(play, self.session, self.bindings)
            if self._keeping and self._keeping.problem:
                self.notes.insert(0, ("Not saved: the disk cannot be written to.", look.RED))
            if note := self.input.note():
                self.notes.append((note, look.TEXT))

    def _standings(self) -> list[Standing]:
        return self._scoreboard.standings(animating=self.play.frame is not None)

    @property
    def countdown(self) -> int | None:
        if self.play.status.phase != "countdown" or not self.play.seconds_left:
            return None
        return math.ceil(self.play.seconds_left)

    def watch(self) -> object:
        chat, time = self.chat, self.time
        return (
            (self._facts_for, self.players, self.notes),
            (self.countdown, notes.seconds_on_clock(self.play)),
            self.session and self.session.revision,
            chat and chat.fresh,
            time and (time.rewinding, time.hurrying),
        )

    def state(self) -> MatchState:
        return MatchState(
            screen=self,
            play=self.play,
            session=self.session,
            input=self.input,
            bindings=self.bindings,
            picture=self.view,
            race=self.race,
            time=self.time,
            chat=self.chat,
            chatting=self.chatting,
            players=self.players,
            notes=self.notes,
            countdown=self.countdown,
            paused=self.paused,
            looking_keys=self.looking_keys(),
            offers=self.offers,
            shortcuts=self.shortcuts(),
        )

    def build(self) -> Widget:
        return MatchLayout(self.state()).build()

    # What the player can ask for.

    @property
    def may_pause(self) -> bool:
        return self.play.owner and not self.play.outcome

    @property
    def paused(self) -> bool:
        return self.time.paused if self.time else self.play.status.phase == "paused"

    def toggle_pause(self) -> None:
        absent = ", ".join(notes.absent(self.play, self.session).values())
        if self.may_pause and absent and not self.play.timeline.on_clock:
            text = (
                "A bot stands in for anyone who stays away. To go on without a rival who is ahead "
                "of you can count as a loss in your rating."
            )
            buttons = {"Resume": partial(self.play.pause, False), "Wait": None}
            self.app.push(Dialog(self.app, f"Resume without {absent}?", text, buttons))
        elif self.may_pause:
            (self.time or self.play).pause(not self.paused)
        elif not self.play.outcome:
            who = "the organiser" if notes.in_heat(self.session) else "the room's owner"
            self.app.toast(f"Only {who} can pause")

    def back(self) -> None:
        self.app.push(MatchMenu(self.state))

    def open_chat(self) -> None:
        if self.chat:
            self.set_focus(self.chat.field)

    def close_chat(self) -> None:
        self.set_focus(None)

    def set_focus(self, widget: Widget | None) -> None:
        self.chatting = self.chat is not None and widget is self.chat.field
        if widget:
            self.app.release_keys()
        super().set_focus(widget)

    def shortcuts(self) -> dict[str, Shortcut]:
        """By action: the label and handler of each of the window's own keys that applies here."""
        found: dict[str, Shortcut] = {}
        if self.chat:
            found["chat"] = "Chat", self.open_chat
        if self.may_pause:
            found["pause"] = "Resume" if self.paused else "Pause", self.toggle_pause
        if self.session and (what := proposals.theirs(self.session)):
            found["agree"] = "Agree", partial(self.session.send, Propose(what))
        if time := self.time:
            found["save"] = "Save", time.save
            found["rewind"] = "Rewind", time.step_back
            found["hurry"] = "Fast", lambda: time.hurry(not time.hurrying)
            found["load"] = "Load", time.choose_save
        return found

    def help(self) -> Sequence[Widget]:
        does = {
            "chat": "chat",
            "pause": "pause or resume",
            "agree": "agree to what has been proposed",
            "save": "save the game",
            "rewind": "hold to rewind" if self.play.timeline.on_clock else "go back a turn",
            "hurry": "hold to fast-forward",
            "load": "load a saved game",
        }
        rows = [(self.bindings.label(action), does[action]) for action in self.shortcuts()]
        rows = [*self.looking_keys(), ("Esc", "menu"), *rows]
        game = self.play.game
        guide = [Paragraph(game.guide)] if game.guide else []
        legend = [KeyTable(game.legend)] if game.legend else []
        return [*guide, *self.input.help(), *legend, KeyTable(rows)]

    def looking_keys(self) -> list[tuple[str, str]]:
        """For whoever is free to choose which of a race's screens is large."""
        if not self.race or self.race.racing or self.play.recipe.seats == 1:
            return []
        back = "your own screen" if self.play.seats else "see them all"
        return [("← → or click", "enlarge a screen"), ("↑", back)]

    # Events.

    def key_down(self, key: Key) -> bool:
        action = self.bindings.action(key.name)
        if self.chatting:
            if key.name in ESCAPE_KEYS or (action == "chat" and not key.repeat):
                self.close_chat()
                return True
            return super().key_down(key)
        if key.name in ESCAPE_KEYS:
            self.back()
        elif self._shortcut(key, action):
            pass
        elif self.race and self.looking_keys():
            return self.race.key_down(key)
        else:
            return self._online and self.input.key_down(key)
        return True

    def _shortcut(self, key: Key, action: str | None) -> bool:
        shortcuts = self.shortcuts()
        if action != "pause" and action not in shortcuts:
            return False
        if key.repeat or (key.name in ("TAB", "F4") and key.alt):
            return True
        if action == "pause":
            self.toggle_pause()
        elif self.time and action == "rewind":
            self.input.interrupt()
            self.time.rewind(True)
        elif self.time and action == "hurry":
            self.time.hurry(True)
        else:
            shortcuts[action][1]()
        return True

    def key_up(self, key: Key) -> None:
        action = self.bindings.action(key.name)
        if self.time and action == "rewind":
            self.time.rewind(False)
        elif self.time and action == "hurry":
            self.time.hurry(False)
        if not self.session or self.session.play is self.play:
            self.input.key_up(key)

    def text(self, text: str) -> None:
        if self.chatting:
            super().text(text)
        elif self._online:
            self.input.text(text)

    def _click(self, x: int, y: int, button: MouseButton, dragging: bool) -> None:
        if self.chatting:
            self.close_chat()
        elif self.race and self.looking_keys():
            self.race.enlarge(None)
        else:
            self.input.click(x, y, button, dragging)

    def _hover(self, x: int, y: int) -> None:
        self.input.hover(x, y)
