"""The heats of one round: who is drawn in each, and how it went."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from client.window.graphics import look
from client.window.online.tournaments import words
from client.window.online.tournaments.table import Line
from client.window.widgets import Button, Label, Paragraph, Row, Widget
from shared.wire.tournaments import Tournament


@dataclass(frozen=True)
class Heats:
    tournament: Tournament
    me: int | None
    watch: Callable[[int], object]  # A room.
    replay: Callable[[str], object]  # A match.

    def rows(self, number: int) -> list[Widget]:
        played, rows = self.tournament.rounds[number], []
        # The reader's own comes first, since there may be 32.
        for heat, _ in sorted(
            enumerate(played.heats), key=lambda it: self.me not in it[1].entrants
        ):
            rows += [self._heading(number, heat), *self._entrants(number, heat)]
        if names := [self.tournament.entrants[one].name for one in played.byes]:
            rows.append(Paragraph(f"Bye: {', '.join(names)}", look.DIM))
        return rows

    def _heading(self, number: int, index: int) -> Widget:
        tournament, name = self.tournament, f"heat {number} {index}"
        heat, button = tournament.rounds[number].heats[index], None
        live = next((one for one in tournament.open_heats if one.heat == index), None)
        if heat.marks is not None and heat.match:
            button = Button("Replay", partial(self.replay, heat.match), name=name)
        elif heat.marks is None and live and live.room and self.me not in heat.entrants:
            button = Button("Watch", partial(self.watch, live.room), name=name)
        title = Label(words.heat_name(tournament, number, index), look.CYAN).sized(0, grow=1)
        corrected = Label("corrected", look.ORANGE) if heat.corrected else None
        return Row(title, corrected, button and button.sized(40, 14), gap=2).sized(height=18)

    def _entrants(self, number: int, index: int) -> list[Widget]:
        tournament, played = self.tournament, self.tournament.rounds[number]
        heat, by_score = played.heats[index], tournament.by_score[played.plan]
        over, through = heat.marks is not None, self._through(number)
        marks = dict(zip(heat.entrants, heat.marks or (), strict=False))
        lines: list[Widget] = []
        for one in sorted(heat.entrants, key=lambda e: m.place if (m := marks.get(e)) else 99):
            mark, name = marks.get(one), tournament.entrants[one].name
            goes_on = over and one in through
            beaten = over and bool(played.through) and not goes_on
            lines.append(
                Line(
                    Label(f"{mark.place}." if mark else "", look.DIM, "right").sized(10),
                    Label(name, look.DIM if beaten else look.colour_of(name)).sized(0, grow=1),
                    Label(words.result(mark, by_score, heat)) if over else None,
                    Label("▶" * goes_on, look.GREEN).sized(7) if played.through else None,
                    ours=one == self.me,
                )
            )
        return lines

    def _through(self, number: int) -> set[int]:
        """Who goes on from a round of a knockout."""
        rounds = self.tournament.rounds
        if not rounds[number].through:
            return set()
        if number + 1 < len(rounds):
            return set(rounds[number + 1].drawn)
        return {row.entrant for row in self.tournament.table if not row.out}
