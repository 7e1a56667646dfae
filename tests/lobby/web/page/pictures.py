"""Makes the README's picture of a phone: `python -m tests.lobby.web.page.pictures`."""

import os
import tempfile
import time
from contextlib import closing
from pathlib import Path

from PIL import Image, ImageDraw

from shared.wire.records import Setup
from tests.lobby.web.page.browsers import HOSTS, chromium
from tests.lobby.web.page.device import SIDEWAYS, UPRIGHT, Device
from tests.lobby.web.page.friend import Friend
from tests.processes import Server
from tests.reference import ROOT

BEZEL, GAP = 14, 30


def plan_a_round(phone):
    for key in "UP", "UP", "LEFT", "UP", "SPACE", "UP", "RIGHT":
        phone.tap_on(f"[data-key={key}]")


def dig(phone):
    time.sleep(4)
    phone.touch("thumb", *phone.place_of(selector=".pad .RIGHT"))
    time.sleep(1)


def screenshots(server, browser):
    scenes = (
        (UPRIGHT, Setup("percy", seats=4), plan_a_round),
        (SIDEWAYS, Setup("digger", seats=4), dig),
    )
    for size, setup, play in scenes:
        with (
            closing(Friend(server, "Pixel")) as friend,
            closing(Device(browser, HOSTS[0], size)) as phone,
        ):
            phone.open(friend.open_room(setup, bots=(2, 3)))
            if size is UPRIGHT:
                phone.enter("Your name", "Joystick")
            phone.tap("Ready")
            friend.plays = True
            friend.start()
            play(phone)
            time.sleep(0.2)
            yield phone.screenshot()
            if size is UPRIGHT:
                phone.tap("Menu", "Leave the room", "Leave")


def framed(shots):
    width = sum(shot.width + 2 * BEZEL + GAP for shot in shots) - GAP
    picture = Image.new("RGBA", (width, UPRIGHT.height + 2 * BEZEL))
    left = 0
    for shot in shots:
        top = (UPRIGHT.height - shot.height) // 2
        case = left, top, left + shot.width + 2 * BEZEL - 1, top + shot.height + 2 * BEZEL - 1
        ImageDraw.Draw(picture).rounded_rectangle(case, 2 * BEZEL, "#202028", "#707080", 2)
        picture.paste(shot, (left + BEZEL, top + BEZEL))
        left = case[2] + GAP
    return picture


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(ZEDCADE_LOCAL="1", ZEDCADE_HOME=name)
        with Server(Path(name, "server")) as server, chromium() as browser:
            picture = framed(list(screenshots(server, browser)))
    picture.quantize(dither=0).save(ROOT / "docs" / "pictures" / "phone.png", optimize=True)
