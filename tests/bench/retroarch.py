"""RetroArch's netplay traffic, for comparison. It needs Debian's retroarch and libretro-gambatte.

It listens on every interface, so it runs in a network namespace that has only loopback.
"""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.bench.figures import Figure
from tests.reference import ROOT

SECONDS, SETTLING_S = 30, 6
PORT = 55435
FRAMES_PER_SECOND = 59.73  # A Game Boy's.
SETTINGS = {
    "video_driver": "null",
    "audio_driver": "null",
    "input_driver": "null",
    "menu_driver": "null",
    "audio_enable": "false",
    "vrr_runloop_enable": "true",  # With no screen or sound, nothing else keeps its time.
    "libretro_info_path": "/usr/share/libretro/info",  # It says which cores can do netplay.
    "pause_nonactive": "false",
    "config_save_on_exit": "false",
    "netplay_max_connections": "4",
    "netplay_public_announce": "false",
    "netplay_nat_traversal": "false",
}


def _cartridge():
    """For a Game Boy. It reads the buttons into memory, for ever."""
    rom = bytearray(0x8000)
    rom[0x100:0x103] = b"\xc3\x50\x01"  # JP 0150
    rom[0x150:0x157] = b"\xf0\x00\xea\x00\xc0\x18\xf9"  # LDH A,(00); LD (C000),A; JR back
    rom[0x14D] = -25 & 0xFF  # The header's checksum.
    return rom


class _Meter:
    """A relay to the host, for one client."""

    def __init__(self):
        self.bytes_in, self._listener = 0, socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        client, host = self._listener.accept()[0], socket.create_connection(("127.0.0.1", PORT))
        threading.Thread(target=self._copy, args=(client, host, 0), daemon=True).start()
        self._copy(host, client, 1)

    def _copy(self, source, target, counted):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError):
            while data := source.recv(2**16):
                self.bytes_in += counted * len(data)
                target.sendall(data)


def _measure(folder, core, seconds):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    (rom := folder / "poll.gb").write_bytes(_cartridge())
    with ExitStack() as running:

        def start(name, *flags, watching=False):
            settings = SETTINGS | {"netplay_start_as_spectator": str(watching).lower()}
            settings["libretro_directory"] = Path(core).parent
            config = folder / f"{name}.cfg"
            config.write_text("".join(f'{key} = "{value}"\n' for key, value in settings.items()))
            command = ["retroarch", "-v", "-c", config, "-L", core, "--nick", name, *flags, rom]
            log = running.enter_context((folder / f"{name}.log").open("w"))
            env = {"HOME": str(folder), "PATH": "/usr/bin"}
            process = subprocess.Popen(command, stdout=log, stderr=log, env=env)
            running.enter_context(process)
            running.callback(process.kill)
            time.sleep(1)

        start("host", "--host", "--port", str(PORT))
        meters = [_Meter() for _ in range(4)]
        for number, meter in enumerate(meters):
            flags = "--connect", "127.0.0.1", "--port", str(meter.port)
            start(f"guest{number}", *flags, watching=number == 3)
        time.sleep(SETTLING_S)
        before = [meter.bytes_in for meter in meters]
        time.sleep(seconds)
        rates = [(one.bytes_in - was) / seconds for one, was in zip(meters, before, strict=True)]
    assert "player 4" in (folder / "host.log").read_text() and all(rates), "some are missing"
    return max(rates[:3]), rates[3]


def retroarch(folder, scale):
    core = next(Path("/usr/lib").glob("*/libretro/gambatte_libretro.so"), None)
    if not (core and all(map(shutil.which, ("retroarch", "unshare", "ip")))):
        return
    inside = [sys.executable, "-m", __name__, folder, core, str(SECONDS * scale)]
    printed = subprocess.check_output(["unshare", "--map-root-user", "--net", *inside], cwd=ROOT)
    for who, rate in zip(("player", "spectator"), json.loads(printed), strict=True):
        note = f"{rate:,.0f} B/s at the core's own rate"
        yield Figure(
            f"RetroArch's bytes to a {who}", "B/s", rate * 50 / FRAMES_PER_SECOND, note=note
        )


if __name__ == "__main__":
    print(json.dumps(_measure(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]))))
