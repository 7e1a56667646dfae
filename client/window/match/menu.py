"""The menu that Esc opens over a match."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from client.play.offline import OfflinePlay
from client.window.graphics import look
from client.window.graphics.canvas import Canvas
from client.window.match import inserting, notes, proposals
from client.window.match.state import MatchState
from client.window.menus.inviting import InviteDialog, knock_bar
from client.window.menus.settings import SettingsPage
from client.window.shell.dialogs import Action, Choose, Dialog
from client.window.shell.screen import Screen
from client.window.widgets import Button, Centre, Column, Item, Panel, Paragraph, Row, Widget
from client.window.widgets.text import Label
from shared.inserting import takes_inserts
from shared.simulation import END, OWNER
from shared.wire.records import Person
from shared.wire.requests import Propose, Remove, Sit, Stand
from shared.wire.tournaments import GoOn, Hold


class _Hint(Paragraph):
    """Reads the hint when drawn, since pointing at something does not build the screen again."""

    def __init__(self, screen: Screen, otherwise: str) -> None:
        super().__init__(otherwise, look.DIM, "centre")
        self._screen, self._otherwise = screen, otherwise

    def draw(self, canvas: Canvas) -> None:
        self.text = self._screen.hint or self._otherwise
        super().draw(canvas)


class MatchMenu(Screen):
    overlay = True

    def __init__(self, state: Callable[[], MatchState]) -> None:
        first = state()
        super().__init__(first.screen.app)
        self._state, self._match = state, first.screen
        self._play, self._session = first.play, first.session

    def update(self, now: float) -> None:
        if self._match not in self.app.screens:
            self.close()

    def drop(self, path: Path, *others: Path) -> bool:
        return self._match.drop(path, *others)

    def watch(self) -> object:
        return self._play.status.phase, self._play.seats, self._session and self._session.revision

    def _item(self, text: str, action: Callable[[], object], hint: str = "") -> Button:
        def choose() -> None:
            self.close()
            action()

        return Button(text, choose, hint=hint)

    def build(self) -> Widget:
        state, play = self._state(), self._play
        settings, commands = state.input.settings(), self._commands()
        crowded = play.game.is_machine  # Its own commands fill the right-hand column.
        commands += [] if crowded else self._inviting()
        commands += [self._item(*offer) for offer in state.offers()]
        rows = [*settings, *commands] if settings or len(commands) > 2 else []
        left = Column(
            Button("Back to the game", self.close, primary=True),
            *self._adjourning(),
            *self._pace(state),
            *self._seats(),
            *(() if rows else commands),
            *(self._inviting() if crowded else ()),
            self._item(*state.shortcuts["chat"]) if state.chat else None,
            self._item("Help", self.app.show_help),
            Button("Settings", self._open_settings, hint="Sound, picture, keys and gamepads."),
            self._item("Leave", self._leave),
            gap=3,
        )
        right = Column(*rows, gap=3).sized(180) if rows else None
        columns = Row(left.sized(grow=1), right, gap=10)
        running = self._session and play.status.phase in ("running", "countdown")
        still = Label("The match goes on meanwhile.", look.ORANGE, "centre") if running else None
        hint = _Hint(self, play.game.credit).sized(height=look.LINE * (2 if rows else 3))
        knocks = knock_bar(self.app, self._session) if self._session else None
        box = Panel(knocks or still, columns, hint, title=play.title, gap=5, pad=8)
        return Centre(box.sized(340 if rows or knocks else 200))

    def _inviting(self) -> list[Widget]:
        if not ((session := self._session) and (room := session.room)):
            return []
        hint = "A code that friends scan, to come to this room."
        return [
            self._item(
                "Invite…", lambda: self.app.push(InviteDialog(self.app, session, room.id)), hint
            )
        ]

    def _open_settings(self) -> None:
        self.app.push(SettingsPage(self.app))

    def _leave(self) -> None:
        play, close = self._play, self._match.close
        if self._session and proposals.at_stake(self._session) and not play.outcome:
            warning = partial(proposals.loss_warning, self.app, self._session)
            self.app.push(warning("Leave the war?", "Leaving", {"Leave, and lose": close}))
            return
        buttons: dict[str, Action]
        kept = isinstance(play, OfflinePlay) and play.kept and play.touched
        if isinstance(play, OfflinePlay) and kept and not play.timeline.outcome():
            text = "It is kept. To go on with it, choose Continue on the title screen."
            buttons = {"Leave": close, "Discard it": partial(self._discard, play)}
        elif notes.in_heat(self._session) and play.seats and not play.outcome:
            text, buttons = "The heat goes on without you. Your seat is kept.", {"Leave": close}
        elif self._session and play.seats and not play.outcome:
            text, buttons = "You give up your seat, and the others play on.", {"Leave": close}
        else:
            close()
            return
        self.app.push(Dialog(self.app, "Leave the game?", text, {**buttons, "Stay": None}))

    def _discard(self, play: OfflinePlay) -> None:
        play.discarded = True
        self._match.close()

    def _adjourning(self) -> list[Widget]:
        play, session = self._play, self._session
        if not (session and proposals.may_propose(session)) or play.outcome:
            return []
        rows: list[Widget] = []
        if what := proposals.theirs(session):
            agree = partial(session.send, Propose(what))
            rows.append(self._item(f"Agree to {proposals.WORDS[what]}", agree))
        if proposals.ours(session):
            rows.append(self._item("Withdraw my proposal", partial(session.send, Propose())))
        elif what != "adjourn":
            ask = partial(proposals.ask_to_adjourn, self.app, session)
            rows.append(self._item("Adjourn…", ask, "Put the match away, to play on later."))
        return rows

    def _pace(self, state: MatchState) -> list[Widget]:
        rows: list[Widget] = []
        if pause := state.shortcuts.get("pause"):
            rows.append(self._item(*pause))
        session = self._session
        if session and (heat := session.heat()) and session.in_charge_of(heat[0]):
            listing = heat[0].listing
            text, kind = ("Go on", GoOn) if listing.paused else ("Pause the tournament", Hold)
            rows.append(self._item(text, partial(session.send, kind(listing.id)), "Every heat."))
        if (time := state.time) and "save" in state.shortcuts:
            rows.append(self._item("Save", time.save, "Keep this moment, to go on from later."))
            rows.append(self._item("Load…", time.choose_save))
        return rows

    def _seats(self) -> list[Widget]:
        play, session = self._play, self._session
        if not (session and session.room) or play.outcome:
            return []
        if seats := notes.replaced(play):
            return [self._item("Take my seat back", partial(session.send, Sit(seats[0])))]
        if notes.open_seats(play, session):
            return [self._item("Take a seat…", self._choose_seat)]
        if play.seats and not play.race and not notes.in_heat(session):
            return [self._item("Hand over my seat…", self._hand_over, "You stay, to watch.")]
        return []

    def _hand_over(self) -> None:
        if self._session and proposals.at_stake(self._session):
            warning = partial(proposals.loss_warning, self.app, self._session)
            buttons = {"Stand, and lose": self._choose_successor}
            self.app.push(warning("Give up your seat?", "Giving up your seat", buttons))
        else:
            self._choose_successor()

    def _choose_seat(self) -> None:
        session = self._session
        assert session and session.room
        places = session.room.seats
        items = [
            Item(Sit(seat), f"Seat {seat + 1}", "from a bot" if places[seat].bot else "free")
            for seat in notes.open_seats(self._play, session)
        ]
        self.app.push(Choose(self.app, "Take a seat", "", items, session.send, "None is free."))

    def _choose_successor(self) -> None:
        session = self._session
        assert session and session.room
        room = session.room
        items = [
            Item(Stand(person.id), person.name, "watching")
            for person in session.people.values()
            if person.room == room.id and person.connected and room.seat_of(person.id) is None
        ]
        items.append(Item(Stand(), "Nobody: I will just watch"))
        self.app.push(Choose(self.app, "Hand over your seat", "To whom?", items, session.send))

    def _commands(self) -> list[Widget]:
        play = self._play
        if play.outcome or notes.in_heat(self._session):
            return []
        rated = proposals.at_stake(self._session)
        end = self._item("End the match…", self._ask_to_end, "By agreement, nobody loses.")
        if not play.owner:
            return [end] if rated else []
        rows: list[Widget] = [
            self._item(label, partial(self._command, kind))
            for kind, label in play.game.commands.items()
            if kind not in play.timeline.simulation.idle_commands()
        ]
        if inserting.is_possible(play, self._session) and takes_inserts(play.game, play.recipe):
            browse = partial(inserting.browse, self._match, play, self._session)
            hint = "Such as side B or part 2. You can also drop its file on the game."
            rows.append(self._item("Put in a tape or disk…", browse, hint))
        if rated:
            rows.append(end)
        elif self._session or play.recipe.seats > 1:
            rows.append(self._item("End the match…", self._choose_winner, "You name the winner."))
        if self._others():
            hint = "They cannot come back to this room."
            rows.append(self._item("Remove someone…", self._choose_to_remove, hint))
        return rows

    def _command(self, kind: str) -> None:
        self._play.command(kind)
        if not self._session:  # A server tells the whole room.
            self.app.toast(f"Done: {self._play.game.commands[kind]}", look.GREEN)

    def _others(self) -> list[Person]:
        if not ((session := self._session) and session.room):
            return []
        people = session.people.values()
        return [it for it in people if it.room == session.room.id and it.id != session.me]

    def _choose_to_remove(self) -> None:
        assert self._session
        items = [Item(Remove(person.id), person.name) for person in self._others()]
        text = "Who is to be put out of this room, for good?"
        if proposals.at_stake(self._session):
            text += " To remove a rival who is ahead of you counts as a loss in your rating."
        self.app.push(Choose(self.app, "Remove someone", text, items, self._session.send))

    def _ask_to_end(self) -> None:
        session = self._session
        assert session
        text = "If every player agrees, the war ends with no result, or is adjourned until later."
        buttons: dict[str, Action] = {
            "Adjourn": partial(session.send, Propose("adjourn")),
            "No result": partial(session.send, Propose("end")),
        }
        if self._play.owner:
            text += " To end it now, by yourself, counts as a loss in your rating."
            buttons["End, and lose"] = self._choose_winner
        buttons["Cancel"] = None
        self.app.push(Dialog(self.app, "End the war?", text, buttons, look.ORANGE))

    def _choose_winner(self) -> None:
        players = sorted(self._state().players, key=lambda it: -int(it.points or 0))
        items = [Item(it.seat, it.looks.name, it.points, colour=it.looks.colour) for it in players]
        items.append(Item(OWNER, "Nobody"))
        end = partial(self._play.command, END)
        self.app.push(Choose(self.app, "End the match", "Who has won?", items, end))
