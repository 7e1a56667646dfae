"""A LAN with no packets: adapters, mDNS and certificates are all made up."""

import asyncio
import errno
from types import SimpleNamespace

import ifaddr
from zeroconf import ServiceStateChange

from client.net import discovery as finding
from lobby.net import announce
from shared.wire import discovery
from shared.wire.address import Address
from shared.wire.discovery import Advert

ID = "a" * 64


class FakeLan:
    def __init__(self, monkeypatch):
        self.adapters = {"lo": ["127.0.0.1", "::1"], "eth0": ["192.0.2.5", "2001:db8::5"]}
        self.dead = set()  # Addresses on which a socket cannot be had.
        self.sockets = []  # The addresses of each open mDNS instance.
        self.records = {}  # What is announced, by (name, instance).
        self.certificates = {}  # By address. Any other address never answers.
        self.tried = []
        self._running = []
        monkeypatch.setattr(ifaddr, "get_adapters", self._get_adapters)
        monkeypatch.setattr(discovery, "AsyncZeroconf", lambda hosts: _Zeroconf(self, hosts))
        monkeypatch.setattr(finding, "AsyncServiceBrowser", _Browser)
        monkeypatch.setattr(finding, "fingerprint_at", self._fingerprint_at)
        monkeypatch.setattr(discovery, "local_only", lambda: False)
        for module, name in [
            (discovery, "RESCAN_S"),
            (announce, "UPDATE_S"),
            *((finding, name) for name in ("LOOK_S", "RETRY_S", "ANSWER_S", "HEAD_START_S")),
        ]:
            monkeypatch.setattr(module, name, 0.02)
        monkeypatch.setattr(discovery, "CLOSE_S", 60)
        start = discovery.Lan.start
        monkeypatch.setattr(
            discovery.Lan, "start", lambda lan: (self._running.append(lan), start(lan))
        )

    def _get_adapters(self):
        return [
            ifaddr.Adapter(
                name, name, [ifaddr.IP((ip, 0, 0) if ":" in ip else ip, 24, name) for ip in ips]
            )
            for name, ips in list(self.adapters.items())
        ]

    async def _fingerprint_at(self, address):
        self.tried.append(address)
        if address not in self.certificates:
            await asyncio.Event().wait()
        return self.certificates[address]

    def announce(self, host="::", port=8048, **advert):
        announcer = announce.Announcer(
            Advert(**{"id": ID, "name": "Den"} | advert), Address(host, port)
        )
        announcer.lan.start()
        return announcer

    def close(self):
        """Before the real zeroconf is put back."""
        for lan in self._running:
            lan.close()


class _Zeroconf:
    def __init__(self, lan, hosts):
        if lan.dead & set(hosts):
            raise OSError(errno.ENODEV, "No such device")
        self.lan, self.hosts, self.zeroconf = lan, hosts, self
        lan.sockets.append(hosts)

    async def async_update_service(self, info, **how):
        self.lan.records[info.name, self] = info
        return asyncio.sleep(0)

    async_register_service = async_update_service

    async def async_get_service_info(self, kind, name, *how):
        return next((i for (n, _), i in self.lan.records.copy().items() if n == name), None)

    async def async_close(self):
        self.lan.sockets.remove(self.hosts)
        for key in [key for key in self.lan.records.copy() if key[1] is self]:
            del self.lan.records[key]


def _Browser(zeroconf, kind, handlers, **how):
    async def browse():
        known = set()
        while True:
            names = {name for name, _ in zeroconf.lan.records.copy()}
            for name in names ^ known:
                change = ServiceStateChange.Added if name in names else ServiceStateChange.Removed
                handlers[0](zeroconf=zeroconf, service_type=kind, name=name, state_change=change)
            known = names
            await asyncio.sleep(0.01)

    task = asyncio.create_task(browse())
    return SimpleNamespace(async_cancel=lambda: discovery.cancel_all([task]))
