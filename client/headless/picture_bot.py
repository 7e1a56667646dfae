"""Bots that take pictures, as a browser does. With no simulation to read, they press at random."""

import secrets
import time
from collections.abc import Sequence

from client.headless.connect import wait
from client.net.session import Session
from client.play.bot_player import THINKING_S
from shared import catalogue
from shared.dice import Dice
from shared.errors import ZedcadeError
from shared.game import ClockGame, TurnGame
from shared.input.orders import REVIEW_KEY, SEND_KEY, UNDO_KEY
from shared.simulation import TICKS_PER_SECOND
from shared.wire.pictures import Press, Scene
from shared.wire.requests import Pause

HOLD_S = 0.2
RETRY_S = 2.0
STILL_S, SETTLE_S = 0.3, 3.0  # The last picture is one that has stood still, if any does.

_STICK = ("UP", "DOWN", "LEFT", "RIGHT", "PAD_A")


class PictureBot:
    def __init__(self, session: Session, fast: bool) -> None:
        self._session, self._fast = session, fast
        self._dice = Dice(secrets.randbits(63))
        self._held = ""
        self._turn: int | None = None
        self._act_at = 0.0

    def act(self, scene: Scene, now: float) -> None:
        game = catalogue.find(scene.game)
        if scene.phase != "running":
            return
        if isinstance(game, TurnGame):
            self._give_orders(game, scene, now)
        elif isinstance(game, ClockGame) and scene.seat is not None and now >= self._act_at:
            self._act_at = now + HOLD_S
            if self._held:
                self._session.send(Press(self._held, False))
            letters = [name for name in game.controls.keys if len(name) == 1 and name.isalnum()]
            stick = not (game.is_machine and self._dice.roll(2))
            self._held = self._dice.pick(_STICK if stick else letters)
            self._session.send(Press(self._held, True))

    def _give_orders(self, game: TurnGame, scene: Scene, now: float) -> None:
        keys = [button.key for button in scene.buttons]
        orders = [
            it.key
            for it in scene.buttons
            if it.enabled and it.key not in (UNDO_KEY, SEND_KEY, REVIEW_KEY)
        ]
        if not orders:
            return
        if scene.tick != self._turn:
            self._turn, self._act_at = scene.tick, now + (0 if self._fast else THINKING_S)
        if now < self._act_at:
            return
        self._act_at, chosen = now + RETRY_S, orders[:1]  # The first answers a question with yes.
        if UNDO_KEY in keys:
            count = game.orders_per_turn[-1] - len(scene.entered)
            chosen = [self._dice.pick(orders) for _ in range(count)]
        for key in chosen + [SEND_KEY] * (SEND_KEY in keys):
            self._session.send(Press(key, True))
            self._session.send(Press(key, False))


class _Steps:
    """How far a match has come. While a clock runs the server does not say, so it is timed."""

    def __init__(self, scene: Scene, now: float) -> None:
        self._tick, self._at = scene.tick or 0, now
        self.first = self.reached = self._tick

    def follow(self, scene: Scene, now: float) -> None:
        if scene.tick is not None:
            self._tick, self._at = scene.tick, now
        self.reached = self._tick + int((now - self._at) * TICKS_PER_SECOND)


def play_by_pictures(
    sessions: Sequence[Session], ticks: int | None, fast: bool
) -> tuple[int, Scene]:
    """To the match's end, or for so many steps. Gives the step reached, and the last scene."""
    first, bots = sessions[0], [PictureBot(session, fast) for session in sessions]
    scenes = [scene for session in sessions if (scene := session.pictures.scene)]
    steps = _Steps(scenes[0], time.perf_counter())

    def look() -> float:
        now = time.perf_counter()
        for number, session in enumerate(sessions):
            scene = session.pictures.scene
            if scene and scene.match == scenes[number].match:
                scenes[number] = scene
            elif session.online and not scenes[number].outcome:
                raise ZedcadeError("the match was broken off before its end: see the server's log")
        steps.follow(scenes[0], now)
        return now

    def finished() -> bool:
        now = look()
        if ticks is not None and steps.reached >= steps.first + ticks:
            return True
        for bot, scene in zip(bots, scenes, strict=True):
            bot.act(scene, now)
        return all(scene.outcome for scene in scenes)

    wait(sessions, finished, patience_s=None)
    if scenes[0].tick is not None or first.owner:
        if scenes[0].tick is None:
            first.send(Pause())  # So that all stop at one step.
        stopped_at = time.perf_counter()

        def settled() -> bool:
            last = max(stopped_at, *(session.pictures.changed_at for session in sessions))
            return look() >= min(last + STILL_S, stopped_at + SETTLE_S)

        wait(sessions, settled)
    return steps.reached, scenes[0]
