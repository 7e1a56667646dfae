from contextlib import ExitStack, closing

import pytest

from tests.lobby.web.page import browsers
from tests.lobby.web.page.device import LAPTOP, UPRIGHT, Device
from tests.lobby.web.page.friend import Friend
from tests.lobby.web.page.relay import Relay
from tests.processes import Server


@pytest.fixture(scope="package")
def chromium():
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def firefox():
    with browsers.firefox() as browser:
        yield browser


class Party:
    """A real server, and whoever comes to it."""

    def __init__(self, request, folder, stack):
        self._request, self._folder, self._stack = request, folder, stack
        self._hosts = iter(browsers.HOSTS)
        self.server, self.password = None, ""

    def host(self, *arguments, password="", **how):
        toys, self.password = "tests.lobby.web.page.toy_server", password
        server = Server(self._folder, *arguments, package=toys, ZEDCADE_PASSWORD=password, **how)
        self.server = self._stack.enter_context(server)
        return server

    def device(self, size=UPRIGHT, browser="chromium", host=None):
        size = LAPTOP if browser == "firefox" else size
        device = Device(self._request.getfixturevalue(browser), host or next(self._hosts), size)
        return self._stack.enter_context(closing(device))

    def hosts_link(self):
        return f"{self.server.web}#invite={(self._folder / 'host.key').read_text().strip()}"

    def friend(self, name="Wendy"):
        return self._stack.enter_context(closing(Friend(self.server, name, self.password)))

    def relay(self, **how):
        return self._stack.enter_context(closing(Relay(self.server.web, **how)))


@pytest.fixture
def party(request, chromium, toys, tmp_path):
    """A script's error, or anything that the page's security policy blocks, fails the test."""
    with ExitStack() as stack:
        yield Party(request, tmp_path / "server", stack)
    chromium.switch_to.window(chromium.window_handles[0])
    assert [line for line in chromium.get_log("browser") if line["source"] != "network"] == []
