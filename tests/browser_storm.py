"""The storm with browser players in it: they take pictures, and send keys and taps."""

import numpy as np

from shared.race import Race
from shared.simulation import View
from shared.streams import Still
from tests.storm import Storm
from tests.viewers import Viewer

# No other digit, so that a browser's bid is never taken for a window's.
KEYS = ("0", "0", "0", "RETURN", "BACKSPACE", "Y", "UP", "LEFT", "PAD_A", "PAD_RIGHT")


class BrowserStorm(Storm):
    def __init__(self, seed, folder):
        super().__init__(seed, folder)
        self.browsers = [self.open_page(name) for name in ("B0", "B1", "")[: 1 + seed // 5 % 3]]

    def open_page(self, name):
        dice = self.dice
        delay_s, jitter_s = dice.choice([0, 0.01, 0.075, 0.3]), dice.choice([0, 0.02, 0.15])
        browser = Viewer(self.world, name, delay_s=delay_s, jitter_s=jitter_s)
        self.world.clients.remove(browser)  # That list is of windows.
        return browser

    def whim(self, browser):
        dice, room, scene = self.dice, browser.room, browser.scene
        if dice.random() < 0.15:
            browser.looking = (
                "look",
                dice.choice(["own", "own", "all", "controller", "none"]),
                dice.choice([None, 0, 2, 7]),
                dice.random() < 0.5,
            )
            odd = [browser.looking] * 4 + [("leave",), ("sit", dice.randrange(3)), ("stand", None)]
            odd += [("replay", dice.choice([*self.matches, ""])), ("replay", ""), ("release",)]
            odd += [("seek", dice.randrange(200), dice.random() < 0.3, 4), ("text", "0")]
            return dice.choice(odd)
        if not room:
            return "join", dice.choice([*self.numbers, 0]), "", not browser.name
        if room["state"] != "playing":
            return dice.choice([("ready", True), ("ready", True), ("rematch",), ("start", True)])
        if scene and scene["buttons"] and dice.random() < 0.2:
            return "tap", dice.randrange(320), dice.randrange(240)
        return "key", dice.choice(KEYS), dice.random() < 0.7

    def step(self, stormy):
        world, dice = self.world, self.dice
        for browser in self.browsers:
            if not browser.wire.open:
                if world.server:
                    browser.connect()
            elif stormy and dice.random() < 0.003:
                browser.wire.cut(server_notices=dice.random() < 0.5)
            elif stormy and dice.random() < 0.003:
                dice.choice([browser.wire.up, browser.wire.down]).stalled = True
            elif stormy and browser.welcomed and dice.random() < 0.15:
                browser.wire.send(*self.whim(browser))
            browser.frame(world.now)
        super().step(stormy)

    def check(self):
        super().check()
        for browser in self.browsers:
            assert all(code != "fault" for _, code, _ in browser.refusals), browser.refusals[-1]
            if browser.frames and browser.scene and browser.scene["game"] == "bids":
                assert _draft_in(browser.stills[0]) not in self.secrets, "an order leaked"
            for kept in browser.refusals, browser.frames, browser.sounds, browser.heard:
                kept.clear()

    def calm_down(self, step):
        """A race would wait for a page that stayed hidden, or in a replay."""
        for browser in self.browsers:
            if browser.welcomed:
                browser.wire.send("look", "all")
                browser.wire.send("replay", "")
        return super().calm_down(step)

    def check_archive(self):
        """Also that, after all of it, each browser has just the picture that it should."""
        super().check_archive()
        for _ in range(150):
            self.step(stormy=False)
        for browser in self.browsers:
            room = browser.room and self.world.server.room(browser.room["id"])
            if room and room.series.state == "finished" and not room.series.feed.showing:
                self.check_last_sight(browser, room.series)

    def check_last_sight(self, browser, series):
        scene, simulation = browser.scene, series.feed.match.timeline.simulation
        assert scene["outcome"]["winners"] == list(series.outcome.winners), "a result went unseen"
        view = View(scene["seat"], series.played_by)
        for lane in scene["screens"]:
            racing = isinstance(simulation, Race)
            picture = simulation.lane_picture(lane, view) if racing else simulation.picture(view)
            assert browser.stills.get(lane) == Still.of(picture), "a picture went wrong"


def _draft_in(still):
    """As Bids draws it."""
    pixels = still.picture().pixels
    return np.packbits(pixels[0, :24] ^ pixels[1, 0]).tobytes().rstrip(b"\0")
