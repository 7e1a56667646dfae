"""An internet of network namespaces, with homes behind NATs. Nothing leads out of it."""

import ctypes
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.client.net.namespaces import Network, ip
from tests.processes import eventually

_CLONE_NEWNET = 0x40000000
_RULES = """
table inet filter {
    chain forward {
        type filter hook forward priority 0; policy drop;
        ct state established,related accept; iifname "home" accept; jump miniupnpd;
    }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting {
        type nat hook postrouting priority 100; meta nfproto ipv4 oifname "eth0" masquerade;
    }
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
}
"""
_UPNP = """
ext_ifname=eth0
listening_ip=home
http_port=5000
secure_mode=yes
system_uptime=yes
uuid=3f1c0de0-0000-4000-8000-000000008049
"""


def program(name):
    if found := shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin"):
        return found
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {name}")


class Internet(Network):
    @contextmanager
    def inside(self, name):
        """Meanwhile, this thread's new sockets and processes are that computer's.

        Start no X server so: it would take a display number that is in use outside.
        """

        def enter(namespace):
            if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
                raise OSError(ctypes.get_errno(), "setns")

        theirs, ours = Path("/run/netns", self.space(name)), Path("/proc/thread-self/ns/net")
        with theirs.open() as there, ours.open() as here:
            enter(there)
            try:
                yield
            finally:
                enter(here)

    def run(self, name, *command, **how):
        with self.inside(name):
            done = subprocess.run(command, capture_output=True, text=True, **how)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def daemon(self, name, port, log, *command, **how):
        """It is listening by now, and runs until the end at most."""
        with self.inside(name), log.open("a") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, **how)
        self.callback(process.wait)
        self.callback(process.terminate)

        def listening():
            assert process.poll() is None, log.read_text()
            return self.run(name, "ss", "-Hltn", f"sport = {port}")

        eventually(listening)
        return process

    def home(self, name, public, ipv6=None):
        """A computer, 192.168.1.2, behind a router. `ipv6` is their prefix, up to the colons."""
        router, sysctl = f"{name}-box", program("sysctl")
        self.computer(router, public)
        inner, outer = self._namespace(name), self.space(router)
        for space in name, router:  # So that addresses can be used at once.
            self.run(space, sysctl, "net.ipv6.conf.default.accept_dad=0")
        ip(f"-n {outer} link add home up type veth peer name eth0 netns {inner}")
        ip(f"-n {outer} address add 192.168.1.1/24 dev home")
        ip(f"-n {inner} address add 192.168.1.2/24 dev eth0")
        ip(f"-n {inner} link set eth0 up")
        ip(f"-n {inner} route add default via 192.168.1.1")
        if ipv6:
            ip(f"-n {outer} address add {ipv6}::1/64 dev home nodad")
            ip(f"-n {inner} address add {ipv6}::2/64 dev eth0 nodad")
            ip(f"-n {inner} route add default via {ipv6}::1")
        self.run(router, sysctl, "net.ipv4.ip_forward=1", "net.ipv6.conf.all.forwarding=1")
        self.run(router, program("nft"), "-f", "-", input=_RULES)

    def switch_on_upnp(self, name, more=""):
        (settings := self._folder / f"{name}-upnp.conf").write_text(_UPNP + more)
        log = settings.with_suffix(".log")
        flags = "-d", "-f", settings, "-P", settings.with_suffix(".pid")
        return self.daemon(f"{name}-box", 5000, log, program("miniupnpd"), *flags)

    def lets_in(self, name):
        """Whether UPnP has made a rule in the home's router."""
        chain = "list", "chain", "inet", "filter", "miniupnpd"
        return "accept" in self.run(f"{name}-box", program("nft"), *chain)
