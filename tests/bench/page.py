"""The page in real Chromium: what it takes to load, and how soon it shows a key."""

import random
import statistics
import time
from contextlib import closing

from shared.wire.records import Setup
from shared.wire.requests import Stand
from tests.bench import programs
from tests.bench.figures import Figure, percentile
from tests.lobby.web.page.browsers import HOSTS, chromium
from tests.lobby.web.page.device import UPRIGHT, Device
from tests.lobby.web.page.friend import Friend
from tests.lobby.web.page.relay import Relay
from tests.processes import Server

PRESSES = 200
BEYOND_ROUND_TRIP_MS, LOAD_KB = 50, 150

# Times the page's own pings, and each key until the border has turned red.
_STOPWATCH = """
Object.assign(window, { trips: [], waits: [], red: false });
let pingedAt, pressedAt;
const { send } = WebSocket.prototype;
const heard = ({ data }) =>
  new Uint8Array(data)[2] === "P".charCodeAt() && trips.push(performance.now() - pingedAt);
WebSocket.prototype.send = function (data) {
  if (data[1] === 0xa1 && data[2] === "p".charCodeAt() && data[3] !== 0xc0)
    pingedAt = performance.now();
  this.addEventListener("message", heard);
  send.call(this, data);
};
addEventListener("keydown", (event) => (pressedAt = event.timeStamp), true);
const { putImageData } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.putImageData = function (image, ...where) {
  putImageData.call(this, image, ...where);
  const was = red;
  red = image.data[4 * 320 * 239] > 100;
  if (red && !was && pressedAt) waits.push(performance.now() - pressedAt);
};
"""
_ALL_LOADED = """document.fonts.status === "loaded"
    && document.images.length && [...document.images].every((it) => it.naturalWidth)"""
_PLAIN_BYTES = "performance.getEntries().reduce((sum, it) => sum + (it.decodedBodySize ?? 0), 0)"


def _first_load(server, browser):
    with (
        closing(Friend(server, "Host")) as host,
        closing(Relay(server.web)) as relay,
        closing(Device(browser, HOSTS[0], UPRIGHT, previews=True)) as phone,
    ):
        phone.arrive(relay.before(host.open_room(Setup("percy"))), "Guest").place_of("Ready")
        phone.until(lambda: phone.ask(_ALL_LOADED))
        sizes = relay.bytes_carried / 1000, phone.ask(_PLAIN_BYTES) / 1000
    return Figure("First load of the page, up to a seat", "kB", *sizes, value_max=LOAD_KB)


def _keys(server, browser, delay_ms, presses):
    dice = random.Random(1)
    with (
        closing(Friend(server, f"Host {delay_ms}")) as host,
        closing(Relay(server.web, delay_ms / 2000)) as relay,
        closing(Device(browser, HOSTS[0], UPRIGHT)) as phone,
    ):
        files = host.session.offer(programs.CONTENT["spectrum"])
        link = host.open_room(Setup("spectrum", "shared", 1, files=files))
        host.send(Stand())
        phone.devtools("Page.addScriptToEvaluateOnNewDocument", source=_STOPWATCH)
        phone.arrive(relay.before(link), f"Guest {delay_ms}").tap("Ready")
        host.start()
        host.close()
        phone.sees_motion()
        phone.ask("waits.splice(0)")
        for _ in range(presses):
            for kind, red in ("keyDown", True), ("keyUp", False):
                phone.devtools("Input.dispatchKeyEvent", type=kind, key="0", code="Numpad0")
                time.sleep(delay_ms / 1000 + dice.uniform(0.06, 0.08))  # At any point in a tick.
                phone.until(lambda red=red: phone.ask("red") == red)
        trip = min(phone.until(lambda: phone.ask("trips")))
        waits = phone.ask("waits")
        phone.tap("Menu", "Leave the room", "Leave")
    what = f"Key down to changed canvas, 95% of presses, {delay_ms} ms away"
    note = f"{len(waits)} presses, median {statistics.median(waits):.0f} ms"
    limit = trip + BEYOND_ROUND_TRIP_MS
    return Figure(what, "ms", percentile(waits, 95), trip, value_max=limit, note=note)


def page(folder, scale):
    with Server(folder / "server") as server, chromium() as browser:
        yield _first_load(server, browser)
        for delay_ms in 0, 50:
            yield _keys(server, browser, delay_ms, max(round(PRESSES * scale), 1))
