"""Headless windows on the simulated network of `tests.world`, and so on its clock."""

import hashlib
import time

from client.net import network
from client.net.channel import Channel, Closed, Opened
from client.window.online import flow
from tests.world import Nowhere, Wire


class SimulatedNetwork:
    def __init__(self, world, headless, monkeypatch):
        self.world, self._headless, self._monkeypatch = world, headless, monkeypatch
        self.reachable = True
        self.users = []
        monkeypatch.setattr(network, "dial", self._dial)
        monkeypatch.setattr(flow, "Channel", self._channel)

    @staticmethod
    def _channel(address, name, *rest, **options):
        """One process has one secret, so here each name brings its own."""
        return Channel(address, name, *rest, hashlib.sha256(name.encode()).digest(), **options)

    def _dial(self, address, report):
        if not self.reachable:
            report(Closed("connection refused"))
            return Nowhere()
        wire = Wire(self.world, report, "127.0.0.1")
        report(Opened(self.world.fingerprint))
        return wire.up

    def cut_off(self):
        self.reachable = False
        for wire in self.world.wires:
            wire.cut()

    def user(self, **options):
        home = self.world.folder.parent / f"user{len(self.users)}"
        self._monkeypatch.setenv("ZEDCADE_HOME", str(home))
        window = self._headless(clock=lambda: self.world.now, **options)
        window.idle = self.idle
        self.users.append(window)
        return window

    def idle(self):
        self.world.run(0.1)
        for window in self.users:
            window.frame()
        time.sleep(0.001)  # For the threads that read files.
