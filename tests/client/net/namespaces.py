"""Computers made of network namespaces, on a bridge that leads nowhere else."""

import os
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.reference import ROOT


def ip(*words):
    subprocess.run(["ip", *" ".join(words).split()], check=True, capture_output=True)


class Network(ExitStack):
    def __init__(self, folder):
        super().__init__()
        if not (sys.platform == "linux" and os.geteuid() == 0 and shutil.which("ip")):
            pytest.skip("network namespaces need Linux, root and iproute2")
        self._folder, self._prefix = folder, f"zedcade-{secrets.token_hex(4)}"

    def __enter__(self):
        try:
            # Even the bridge is in a namespace, so nothing touches this computer's own network.
            self._switch = self._namespace("switch")
            ip(f"-n {self._switch} link add lan up type bridge mcast_snooping 0")
        except subprocess.CalledProcessError as error:
            self.close()
            pytest.skip(f"network namespaces cannot be made here: {error.stderr.decode().strip()}")
        return self

    def space(self, name):
        return f"{self._prefix}-{name}"

    def runner(self, name):
        return ["ip", "netns", "exec", self.space(name)]

    def _namespace(self, name):
        ip("netns add", namespace := self.space(name))
        self.callback(ip, "netns delete", namespace)
        ip(f"-n {namespace} link set lo up")
        return namespace

    def computer(self, name, *addresses, unplugged=None):
        """It has these addresses and no others, and perhaps a second adapter with no cable."""
        space = self._namespace(name)
        cable = f"type veth peer name eth0 netns {space}"
        ip(f"-n {self._switch} link add name {name} up master lan", cable)
        ip(f"-n {space} link set eth0 addrgenmode none")
        ip(f"-n {space} link set eth0 up")
        for address in addresses:
            ip(f"-n {space} address add {address} dev eth0", "nodad" * (":" in address))
        if unplugged:
            ip(f"-n {space} link add spare type bridge")
            ip(f"-n {space} address add {unplugged} dev spare")

    def start(self, name, package, *arguments):
        inside = [*self.runner(name), sys.executable, "-m", package]
        env = {**os.environ, "ZEDCADE_LOCAL": "0", "ZEDCADE_HOME": str(self._folder / name)}
        process = subprocess.Popen(
            [*inside, *arguments],
            cwd=ROOT,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process
