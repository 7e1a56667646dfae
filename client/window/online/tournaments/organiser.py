"""What the organiser can do to a tournament."""

from collections.abc import Callable, Sequence
from functools import partial

from client.window.graphics import look
from client.window.online.joined_server import JoinedServer
from client.window.online.tournaments import words
from client.window.online.tournaments.correction import Correction
from client.window.shell.dialogs import Action, Choose, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Widget
from shared.errors import Refused
from shared.wire import tournaments as asks
from shared.wire.tournaments import OrganiserRequest, Tournament


def organiser_button(app: Shell, server: JoinedServer, number: int) -> Button | None:
    if not ((news := server.session.news.get(number)) and server.session.in_charge_of(news)):
        return None
    hint = "Pause, correct, hand over."
    return Button("Organise…", lambda: app.push(OrganiserMenu(app, server, number)), hint=hint)


class OrganiserMenu(Dialog):
    box_width = 200

    def __init__(self, app: Shell, server: JoinedServer, number: int) -> None:
        super().__init__(app, "Run the tournament", buttons={"Cancel": None})
        self._server, self._id = server, number

    @property
    def _news(self) -> Tournament:
        return self._server.session.news[self._id]

    @property
    def _has_results(self) -> bool:
        return any(played.over for played in self._news.rounds)

    def watch(self) -> int:
        return self._server.session.revision

    def content(self) -> Sequence[Widget | None]:
        listing, send = self._news.listing, self._server.send
        running, unfinished = listing.state in ("playing", "interval"), listing.state != "finished"
        waits = listing.state == "interval" or any(it.gathering for it in self._news.open_heats)
        go_on = partial(send, asks.GoOn(self._id))
        items: list[tuple[str, Action, bool]] = [
            ("Go on", go_on, listing.paused),
            ("Pause", partial(send, asks.Hold(self._id)), running and not listing.paused),
            ("Stop waiting", go_on, waits and not listing.paused),
            ("Play a heat again…", partial(self._choose_heat, self._rerun, 2), listing.round > 0),
            ("Correct a result…", partial(self._choose_heat, self._correct), listing.round > 0),
            ("Take someone out…", self._choose_entrant, unfinished and bool(listing.entrants)),
            ("Hand over…", self._choose_heir, True),
            ("End it…" if self._has_results else "Call it off…", self._finish, unfinished),
        ]
        return [Button(text, partial(self.answer, act)) for text, act, shown in items if shown]

    def _confirm(self, title: str, text: str, verb: str, request: OrganiserRequest) -> None:
        buttons = {verb: partial(self._server.send, request), "Cancel": None}
        self.app.push(Dialog(self.app, title, text, buttons, look.ORANGE))

    def _choose_heat(self, then: Callable[[int, int], object], latest: int | None = None) -> None:
        """From the `latest` rounds, or from all."""
        news = self._news
        items = [
            Item(
                (number, index),
                f"{words.round_name(news, number)}, heat {index + 1}",
                "not over" if heat.marks is None else "corrected" * heat.corrected,
                ", ".join(news.entrants[one].name for one in heat.entrants),
            )
            for number, played in list(enumerate(news.rounds))[::-1][:latest]
            for index, heat in enumerate(played.heats)
        ]
        self.app.push(Choose(self.app, "Which heat?", "", items, lambda it: then(*it)))

    def _rerun(self, number: int, heat: int) -> None:
        text = "Its result so far is dropped, and its players are called to their seats."
        self._confirm("Play it again?", text, "Play it again", asks.Rerun(self._id, number, heat))

    def _correct(self, number: int, heat: int) -> None:
        if number >= len(rounds := self._news.rounds) or heat >= len(rounds[number].heats):
            raise Refused("that round has been drawn again meanwhile")
        self.app.push(Correction(self.app, self._server, self._news, number, heat))

    def _choose_entrant(self) -> None:
        items = [Item(it.name, it.name) for it in self._news.entrants if not it.withdrawn]
        text = "Their results stand, but they play no further."
        self.app.push(Choose(self.app, "Take someone out", text, items, self._strike))

    def _strike(self, name: str) -> None:
        """By name, since before the first draw the numbers move up when someone withdraws."""

        def strike() -> None:
            for number, entrant in enumerate(self._news.entrants):
                if entrant.name == name:
                    self._server.send(asks.Strike(self._id, number))

        buttons = {"Take out": strike, "Cancel": None}
        self.app.push(Dialog(self.app, f"Take {name} out?", "", buttons, look.ORANGE))

    def _choose_heir(self) -> None:
        items = [
            Item(asks.HandOver(self._id, person.id), person.name)
            for person in self._server.session.people.values()
            if person.connected and person.id != self._news.organiser
        ]
        text, send = "Who is to organise it from now on?", self._server.send
        self.app.push(Choose(self.app, "Hand over", text, items, send, "Nobody else is here."))

    def _finish(self) -> None:
        finish = asks.Finish(self._id)
        if self._has_results:
            text = "The rounds that are over count, and the table is final."
            self._confirm("End the tournament?", text, "End it", finish)
        else:
            text = "No round is over, so nothing of it is kept."
            self._confirm("Call the tournament off?", text, "Call it off", finish)
