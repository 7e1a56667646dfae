"""Whose result a match is: who scored each point, and who is rated against whom.

A player who is not at their seat has
- `walked out` if a war went on without them, and so loses to everyone who stayed;
- `stepped out` if it has not gone on yet;
- `adjourned` it with the rest, and is waited for; or is
- `excused`, having been put out, and is not rated.
"""

from collections.abc import Callable, Collection, Sequence

from lobby.results import Credit, Duel
from lobby.rooms.seats import Seat
from lobby.storage.saved import Absence, Entrant, SavedCredits
from shared.bot_names import ranked_as
from shared.simulation import Outcome, Score


class Credits:
    def __init__(self, saved: SavedCredits, scores: Callable[[], Sequence[Score]]) -> None:
        self.saved, self._entrants, self._scores = saved, saved.entrants, scores

    def __bool__(self) -> bool:
        """False for a match of bots alone."""
        return bool(self._entrants)

    def __contains__(self, player_id: str) -> bool:
        return any(one.player == player_id for one in self._entrants)

    @property
    def at_stake(self) -> bool:
        """Whether a war is under way between players who are at their seats."""
        return self.saved.under_way and len(self._sitting()) > 1

    def awaits(self, number: int, seat: Seat) -> bool:
        entrant = self._entrant(number, seat.player_id)
        return seat.holder == "free" and entrant is not None and entrant.absence == "adjourned"

    def seated(self, number: int, seat: Seat, leaving: Absence) -> None:
        """`leaving` is how it counts if this takes the seat from a player."""
        player_id = seat.player_id if seat.person else ""
        for one in self._entrants:
            if one.seat == number and one.player != player_id and one.sat_at is not None:
                self._get_up(one, leaving)
        if seat.person:
            if not (entrant := self._entrant(number, player_id)):
                # A seat is rated for whoever had it first, so that a loss cannot be handed over.
                entrant = Entrant(number, seat.name, player_id, number not in self.saved.taken)
                self._entrants.append(entrant)
            if entrant.sat_at is None:
                entrant.sat_at, entrant.absence, entrant.conceded_by = self._points(number), "", ""
        if seat.holder != "free":
            self.saved.taken.add(number)

    def _get_up(self, entrant: Entrant, absence: Absence) -> None:
        entrant.points, entrant.sat_at = self._earned(entrant), None
        if absence == "walked out" and not self._sitting() - {entrant.player}:
            absence = "stepped out"  # There is nobody to walk out on.
        entrant.absence = entrant.absence or (absence if self.saved.under_way else "excused")

    def turn_played(self, by_players: bool) -> None:
        self.saved.under_way |= by_players
        for one in self._entrants:
            if one.absence == "stepped out":
                one.absence = "walked out"

    def put_out(self, player_id: str, by: str) -> None:
        """Whoever puts out a rival who is ahead of them concedes to that rival."""
        for one in self._entrants:
            if one.player == player_id != by:
                self._excuse(one, by)

    def go_on_without(self, *absences: Absence, by: str) -> None:
        for one in self._entrants:
            if one.absence in absences:
                self._excuse(one, by)

    def _excuse(self, entrant: Entrant, by: str) -> None:
        own = [self._points(one.seat) for one in self._entrants if one.player == by and one.rated]
        behind = own and max(own) < self._points(entrant.seat) and entrant.absence != "walked out"
        entrant.absence, entrant.conceded_by = "excused", by if behind else ""

    def end_by(self, player_id: str) -> None:
        """The owner ends the match or, with no id, everyone has agreed to."""
        self.go_on_without("stepped out", "adjourned", by=player_id)
        self.saved.ended_by = player_id if self._sitting() - {player_id} else ""

    def settle(self) -> list[Duel]:
        """As the match is put away: what those who walked out or conceded have lost."""
        duels = self.duels(None, cut_short=False)
        for one in self._entrants:
            one.rated &= one.absence != "walked out"
            one.conceded_by = ""
        return duels

    def adjourn(self, banned: Collection[str]) -> None:
        for one in self._entrants:
            if one.sat_at is not None:
                self._get_up(one, "adjourned")
            if one.absence != "walked out" and one.player not in banned and not one.conceded_by:
                one.absence = "adjourned"

    def duels(self, outcome: Outcome | None, cut_short: bool) -> list[Duel]:
        rated = [one for one in self._entrants if one.rated] if self.saved.under_way else []
        places = outcome.ranking() if outcome and not cut_short else None
        ender = self.saved.ended_by if cut_short else ""

        def quit(one: Entrant) -> bool:
            return one.absence == "walked out" or one.player == ender

        def scored(one: Entrant, rival: Entrant) -> float | None:
            if one.player == rival.player or one.absence == "excused":
                return None
            if rival.absence == "excused":
                return 0 if rival.conceded_by == one.player else None
            if quit(one) or quit(rival):
                return None if quit(one) and quit(rival) else float(quit(rival))
            if not places:
                return None
            own, other = places[one.seat], places[rival.seat]
            return 0.5 if own == other else float(own < other)

        return [
            Duel(
                ranked_as(one.player, one.name),
                ranked_as(rival.player, rival.name),
                result,
                1 / (len(rated) - 1),
            )
            for one in rated
            for rival in rated
            if (result := scored(one, rival)) is not None
        ]

    def earned(self) -> list[Credit]:
        return [
            Credit(one.seat, one.name, one.player, self._earned(one), one.sat_at is not None)
            for one in self._entrants
        ]

    def names(self, last_seated: Sequence[str]) -> tuple[str, ...]:
        """For the results: at each seat, whoever scored most of its points."""
        names = list(last_seated)
        for credit in sorted(self.earned(), key=lambda credit: credit.points):
            if 2 * credit.points > self._points(credit.seat):
                names[credit.seat] = credit.name
        return tuple(names)

    def _earned(self, entrant: Entrant) -> int:
        if entrant.sat_at is None:
            return entrant.points
        return entrant.points + max(0, self._points(entrant.seat) - entrant.sat_at)

    def _points(self, seat: int) -> int:
        scores = self._scores()
        return scores[seat].points if scores else 0

    def _entrant(self, seat: int, player_id: str) -> Entrant | None:
        return next((e for e in self._entrants if (e.seat, e.player) == (seat, player_id)), None)

    def _sitting(self) -> set[str]:
        return {one.player for one in self._entrants if one.rated and one.sat_at is not None}
