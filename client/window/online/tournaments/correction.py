"""Giving a heat another result."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from client.window.online.joined_server import JoinedServer
from client.window.online.tournaments import words
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Label, Row, Scroll, Stepper, TextField, Widget
from shared.errors import Refused
from shared.simulation import TICKS_PER_SECOND
from shared.tournament.contest import Mark
from shared.wire.tournaments import Correct, Tournament

_WHOLE = re.compile(r"[0-9]{1,12}|[0-9]{1,3}(,[0-9]{3}){1,3}")
_SECONDS = re.compile(r"[0-9]{1,5}([.][0-9]+)?")
_COLUMNS = {"Points": 66, "Levels": 36, "Seconds": 46}


class _Fields(NamedTuple):
    points: TextField
    levels: TextField
    seconds: TextField


class Correction(Dialog):
    box_width = 320

    def __init__(
        self, app: Shell, server: JoinedServer, tournament: Tournament, number: int, index: int
    ) -> None:
        played = tournament.rounds[number]
        heat, self._by_score = played.heats[index], tournament.by_score[played.plan]
        text = "Give each their place. Equals can share one."
        if self._by_score:
            text = (
                "The scores give the places. Leave the points empty for someone who was absent, "
                "and the seconds for someone whose game had not ended."
            )
        title = f"{words.round_name(tournament, number)}, heat {index + 1}"
        super().__init__(app, title, text, {"Correct it": self._submit, "Cancel": None})
        self._server = server
        self._request = partial(Correct, tournament.listing.id, number, index)
        self._names = [tournament.entrants[one].name for one in heat.entrants]
        self._marks = list(heat.marks or [Mark()] * len(heat.entrants))
        self._fields = list(map(self._fields_for, self._marks))
        self._fields[0].points.primary = True
        self._rows = Scroll()

    def _fields_for(self, mark: Mark | None) -> _Fields:
        field = partial(TextField, submit=lambda _: self._submit(), limit=20, suggested=True)
        seconds = f"{mark.ticks / TICKS_PER_SECOND:.2f}" if mark and mark.ticks else ""
        return _Fields(
            field(str(mark.points) if mark else "", placeholder="absent"),
            field(str(mark.stage) if mark else ""),
            field(seconds),
        )

    def content(self) -> Sequence[Widget | None]:
        if not self._by_score:
            return (self._rows.show(*map(self._place_row, range(len(self._names)))).sized(grow=1),)

        def row(name: str, cells: Sequence[Widget]) -> Widget:
            return Row(Label(name).sized(grow=1), *map(Widget.sized, cells, _COLUMNS.values()))

        heading = row("", list(map(Label, _COLUMNS)))
        return (self._rows.show(heading, *map(row, self._names, self._fields)).sized(grow=1),)

    def _place_row(self, seat: int) -> Widget:
        mark = self._marks[seat]

        def change(place: int) -> None:
            points = mark.points if mark else 0
            self._marks[seat] = Mark(place, points) if place else None

        places, now = [*range(1, len(self._names) + 1), 0], mark.place if mark else 0
        return Stepper(self._names[seat], places, now, change, show=lambda n: str(n or "absent"))

    def answer(self, action: Action) -> None:
        if action:
            self._submit()
        else:
            self.close()

    def _scored(self, seat: int) -> Mark | None:
        points, levels, seconds = (field.text.strip() for field in self._fields[seat])
        if not points:
            return None
        if not (_WHOLE.fullmatch(points) and _WHOLE.fullmatch(levels or "0")):
            raise Refused(f"the points and levels of {self._names[seat]} must be whole numbers")
        if not _SECONDS.fullmatch(seconds or "0"):
            raise Refused(f"the seconds of {self._names[seat]} must be a number, such as 83.5")
        score, stage = (int(it.replace(",", "") or 0) for it in (points, levels))
        return Mark(1, score, stage, round(float(seconds or 0) * TICKS_PER_SECOND))

    def _submit(self) -> None:
        marks = map(self._scored, range(len(self._names))) if self._by_score else self._marks
        self._server.send(self._request(tuple(marks)))
        self.close()
