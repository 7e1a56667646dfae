"""Which of a race's screens is large, and keeping the small ones live."""

from collections.abc import Sequence
from functools import partial

from client.play.base import Play
from client.window.match.lanes import Card
from client.window.match.roster import Player
from shared.input.keys import Key
from shared.race import Race

# Small screens take turns, so that a racer's frame costs no more with seven rivals than with one.
CARDS_PER_TICK, CARDS_PER_TICK_IN_GRID = 1, 4


class RaceView:
    def __init__(self, play: Play, race: Race) -> None:
        self._play, self._race = play, race
        self._cards = [
            Card(partial(play.picture, seat), partial(self.enlarge, seat))
            for seat in range(len(race.lanes))
        ]
        self._chosen: int | None = None
        self._turn = 0
        self._owed = 0  # Cards that may be behind, which matters once the ticks stop.
        self._tick = play.timeline.tick

    @property
    def racing(self) -> bool:
        """Someone here has a lane that has not finished, and so has eyes for no other."""
        return any(self._race.lanes[seat].outcome() is None for seat in self._play.seats)

    @property
    def large(self) -> int | None:
        """None while a spectator sees the grid."""
        own = self._play.seats[0] if self._play.seats else None
        if len(self._cards) == 1:
            return 0
        return own if self.racing or self._chosen is None else self._chosen

    def enlarge(self, seat: int | None) -> None:
        self._chosen = seat
        self._race.focus = self.large or 0
        self._owed = len(self._cards)

    def key_down(self, key: Key) -> bool:
        """For whoever is free to look around."""
        name, count = key.in_menus().name.removeprefix("NUM_"), len(self._cards)
        if name in ("LEFT", "RIGHT"):
            by = 1 if name == "RIGHT" else -1
            self.enlarge((min(by, 0) if self.large is None else self.large + by) % count)
        elif name in ("0", "UP", "DOWN"):
            self.enlarge(None)
        elif name in map(str, range(1, count + 1)):
            self.enlarge(int(name) - 1)
        else:
            return False
        return True

    def cards(self, players: Sequence[Player]) -> list[Card]:
        """Those of `players` whose screens are small."""
        cards = []
        for player in players:
            if player.seat != self.large:
                cards.append(card := self._cards[player.seat])
                card.player, card.focusable = player, not self.racing
                card.brief = self.large is None
                card.shown |= card.brief
        return cards

    def update(self, running: bool) -> None:
        tick = self._play.timeline.tick
        if tick != self._tick:
            self._tick, self._owed = tick, len(self._cards)
        elif running or not self._owed:
            return
        large = self.large
        count = CARDS_PER_TICK_IN_GRID if large is None else CARDS_PER_TICK
        small = [card for seat, card in enumerate(self._cards) if seat != large and card.shown]
        for _ in range(min(count, len(small))):
            self._turn = (self._turn + 1) % len(small)
            small[self._turn].update()
        self._owed = max(self._owed - count, 0)
