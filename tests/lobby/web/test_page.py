"""The page in Chromium, against a real server."""

import time

import pytest
from selenium.common.exceptions import NoAlertPresentException
from selenium.webdriver.common.keys import Keys

from client.headless.connect import connect
from client.play.bot_player import BotPlayer
from shared.simulation import END
from shared.wire.address import Address
from shared.wire.records import Setup
from shared.wire.requests import Command, Create, SetBot, Start
from tests.lobby.web.browser import chromium, resize
from tests.processes import Server, eventually

# A name has 20 characters at most, so the whole of it goes in the room's.
NAME, ROOM = "<img src=x onerror=a", "<img src=x onerror=alert(1)>"
TITLE = "<script>alert(2)</script>"
PASSWORD, ROOM_PASSWORD = "sésame 100%", "пароль"


class Visitor:
    def __init__(self, browser, url):
        self.browser, self.url, self.pilots = browser, url, []

    def until(self, condition):
        def played():
            for session, pilot in self.pilots:
                session.poll(now := time.perf_counter())
                if session.play:
                    session.play.advance(now)
                    pilot.play = session.play
                    pilot.act(now)
            return condition()

        return eventually(played)

    def ask(self, script):
        return self.browser.execute_script(f"return {script}")

    def wait_for(self, text):
        self.until(lambda: text in self.ask("document.body.innerText"))

    def click(self, selector):
        self.ask(f"document.querySelector({selector!r}).click()")

    def type(self, text):
        self.browser.switch_to.active_element.send_keys(text + Keys.ENTER)

    def sees_motion(self):
        pictures = set()
        script = "[...document.querySelectorAll('canvas')].map(c => c.toDataURL()).join()"
        self.until(lambda: pictures.add(self.ask(script)) or len(pictures) > 4)

    def fits(self):
        """Nothing runs off the side, and the picture is large and wholly in sight."""
        return self.ask(
            """(box => document.documentElement.scrollWidth <= innerWidth && box.top >= 0
                && box.right <= innerWidth + 1 && box.bottom <= innerHeight + 1
                && Math.max(box.width / innerWidth, box.height / innerHeight) > 0.8
            )(document.querySelector('canvas').getBoundingClientRect())"""
        )


def test_a_visit_from_the_password_to_the_leaderboard(tmp_path, monkeypatch):
    monkeypatch.setenv("ZEDCADE_PASSWORD", PASSWORD)
    with chromium() as browser, Server(tmp_path / "server", "--name", "<b>Den</b>") as server:
        url = server.web
        page = Visitor(browser, url)
        browser.get(url)
        page.wait_for("This server needs a password")
        page.type("guess")
        page.wait_for("That is not the password")
        page.type(PASSWORD)
        page.wait_for("<b>Den</b>")

        session = connect(Address.parse(server.address), NAME)
        page.pilots.append((session, BotPlayer(None, 1, fast=True)))
        session.send(Create(Setup("digger", "shared", 2, title=TITLE), ROOM, ROOM_PASSWORD))
        page.until(lambda: session.room)
        for text in ROOM, NAME, "locked":
            page.wait_for(text)
        page.click("a.room")
        page.wait_for("This room needs a password")
        page.type(ROOM_PASSWORD)
        page.wait_for("Free seat")
        session.send(SetBot(1))
        session.send(Start(fast=True))
        page.sees_motion()
        for size in (390, 844, 3, True), (844, 390, 3, True), (1920, 1080):
            resize(browser, *size)
            page.until(page.fits)

        page.until(lambda: session.play.timeline.simulation.scores()[0].points)
        session.send(Command(END, 0))
        page.wait_for(f"{NAME} wins")
        assert ROOM in page.ask("document.body.innerText") and ROOM in browser.title
        page.click("nav a")
        page.until(lambda: NAME in page.ask("document.getElementById('boards').innerText"))
        session.close()

        with pytest.raises(NoAlertPresentException):
            browser.switch_to.alert.accept()
        assert page.ask("document.querySelectorAll('img:not(.logo), b, body script').length") == 0
        assert page.ask("[...document.fonts].map(font => font.status)") == ["loaded"]
        loaded = page.ask("performance.getEntriesByType('resource').map(entry => entry.name)")
        assert loaded and all(name.startswith(url) and "%" not in name for name in loaded)
        errors = [line for line in browser.get_log("browser") if line["level"] == "SEVERE"]
        assert [line for line in errors if line["source"] != "network"] == []
        assert "same" not in server.log and ROOM_PASSWORD not in server.log

        page.click("a[href='#follow']")
        page.wait_for("Stand by")
        session = connect(Address.parse(server.address), "Ann")
        page.pilots = [(session, BotPlayer(None, 1, fast=False))]
        session.send(Create(Setup("percy")))
        page.until(lambda: session.room)
        session.send(SetBot(1))
        session.send(Start())
        page.wait_for("Ann's room")
        page.sees_motion()
        page.pilots = []
        session.close()
        server.kill()
        page.wait_for("The server does not answer")
