"""Someone at a match screen with no display, on a clock that the test turns."""

from client.play.offline import OfflinePlay
from client.recipes import make_recipe
from client.window.match.screen import MatchScreen

FRAME_S = 0.01


class Offline:
    def __init__(self, headless, source, options=(), size=(800, 600), bots=(), **how):
        self.now = 0.0
        self.window = headless(size=size, clock=lambda: self.now)
        self.window.idle = lambda: self.run(0.02)
        self.app = self.window.app
        recipe, title = make_recipe(source, options, offline=True, **how)
        self.match = MatchScreen(self.app, OfflinePlay(recipe, 0.0, title, bots=bots))
        self.app.push(self.match)
        self.run(0.05)

    @property
    def play(self):
        return self.match.play

    @property
    def held(self):
        """What the simulation was given at its last step."""
        return self.play.timeline.inputs[0]

    @property
    def rows(self):
        return [row.strip() for row in self.play.simulation.report()["screen"]]

    def run(self, seconds, frame_s=FRAME_S):
        for _ in range(round(seconds / frame_s)):
            self.now += frame_s
            self.window.frame()

    def until(self, done, seconds=20, frame_s=0.02):
        for _ in range(round(seconds / frame_s)):
            if done():
                return
            self.run(frame_s, frame_s)
        raise AssertionError(f"still not so: {self.rows} {self.window.texts}")

    def tick(self):
        before = self.play.tick
        self.until(lambda: self.play.tick > before, frame_s=FRAME_S)

    def settle(self, frame_s=0.02):
        """Until everything typed has been taken."""
        self.until(lambda: not self.match.input.timed, frame_s=frame_s)
        self.run(0.4, 0.02)


def seated(window, client):
    """Put a client of `tests.world` in front of a window, which then drives its match."""
    world = client.world

    def frame(now):
        client.notices += client.poll(now)
        window.frame()

    window.app.push(match := MatchScreen(window.app, client.play, client))
    client.frame, window.idle = frame, lambda: world.run(0.1)
    return match
