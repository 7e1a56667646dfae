"""A bot at a client's keyboard."""

from client.play.base import Play
from shared.bots import best_input
from shared.dice import Dice
from shared.game import ClockBot, ClockGame, TurnGame
from shared.pacing.clock import CATCH_UP_TICKS_MAX
from shared.simulation import TurnSimulation

THINKING_S = 0.8


class BotPlayer:
    def __init__(self, play: Play, seed: int, fast: bool) -> None:
        self.play = play
        self._dice = Dice(seed)
        self._fast = fast
        self._bot: ClockBot | None = None
        self._tick = -1  # The last that was looked at,
        self._since = 0.0  # and when its turn came.

    def act(self, now: float) -> None:
        play, game = self.play, self.play.game
        if isinstance(game, TurnGame):
            self._give_orders(game, now)
        elif isinstance(game, ClockGame) and play.seats and play.tick != self._tick:
            ticks, self._tick, seat = play.tick - self._tick, play.tick, play.seats[0]
            self._bot = self._bot or game.bot(self._dice.roll(2**63))
            # A bot keeps time by counting its calls, so a slow frame is made up for.
            calls = range(min(max(ticks, 1), CATCH_UP_TICKS_MAX))
            *_, bits = (self._bot(play.simulation, 0 if play.race else seat) for _ in calls)
            play.press(seat, bits)

    def _give_orders(self, game: TurnGame, now: float) -> None:
        play, simulation = self.play, self.play.simulation
        assert isinstance(simulation, TurnSimulation)
        if self._fast:
            play.skip_animation()
        for seat in play.awaited:
            if play.tick != self._tick:
                self._tick, self._since = play.tick, now
            due = self._fast or now - self._since >= THINKING_S
            if due and not play.draft(seat).sealed:
                best = best_input(game, simulation, seat, self._dice.roll(2**63))
                play.order(seat, best, sealed=True)
