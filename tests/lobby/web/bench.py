"""What browsers cost a real server: python -m tests.lobby.web.bench"""

import os
import selectors
import socket
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from prometheus_client.parser import text_string_to_metric_families

from tests.processes import Server, eventually, start

SECONDS = 6


def metrics(url):
    with urlopen(f"{url}metrics") as answer:
        families = text_string_to_metric_families(answer.read().decode())
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}


def measure(url, count):
    with selectors.DefaultSelector() as viewers:
        for _ in range(count):
            link = socket.create_connection(("127.0.0.1", urlsplit(url).port))
            link.sendall(b"GET /api/rooms/1/watch HTTP/1.1\r\n\r\n")
            viewers.register(link, selectors.EVENT_READ)
        before, until, received = metrics(url), time.perf_counter() + SECONDS, 0
        while time.perf_counter() < until:
            received += sum(len(key.fileobj.recv(2**20)) for key, _ in viewers.select(0.1))
        after = metrics(url)
        for key in viewers.get_map().values():
            key.fileobj.close()

    def rate(name):
        return (after[name,] - before[name,]) / SECONDS

    print(
        f"{count:4} viewers: {rate('process_cpu_seconds_total'):4.0%} of a core, "
        f"{rate('zedcade_web_pictures_total'):3.0f} pictures/s, "
        f"{received / SECONDS / max(count, 1) / 1000:4.0f} kB/s each"
    )


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"ZEDCADE_LOCAL": "1", "ZEDCADE_HOME": home}
        with Server(Path(home) / "server") as server:
            url = server.web
            match = ("--game", "digger", "--seats", 2, "--fast", "--ticks", 3000)
            with start("client", "bot", server.address, *match) as bots:
                try:
                    eventually(lambda: metrics(url)["zedcade_rooms", "playing"])
                    for count in 0, 1, 100:
                        measure(url, count)
                finally:
                    bots.kill()


if __name__ == "__main__":
    main()
