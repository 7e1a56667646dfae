"""Chat, rooms, options, files and records."""

import base64

from shared.games.percy import level_store
from shared.programs import recognise
from shared.wire.records import Setup
from shared.wire.requests import Leave, Say
from tests.lobby.web.page.device import LAPTOP
from tests.processes import eventually
from tests.shared.machines.spectrum.builders import basic, line, tap
from tests.shared.programs import signals

NAME, MARKUP = "<img src=x onerror=a", "<img src=x onerror=alert(1)>"


def test_what_people_type_stays_text_and_nothing_comes_from_elsewhere(party):
    server = party.host("--name", "<b>Den</b>")
    friend = party.friend(NAME)
    friend.open_room(Setup("tally", seats=2, title="<script>alert(2)</script>"), MARKUP)
    ann = party.device(LAPTOP).arrive(server.web, "Ann")
    friend.send(Say(f"{MARKUP}!"))
    ann.sees("<b>Den</b>", f"{NAME}: {MARKUP}!", "People (2)", "in a room")
    ann.enter("Say something", "héllo 🙂")
    eventually(lambda: [it for it in [*friend.session.chat] if it.text == "héllo 🙂"])
    assert ann.browser.title == "<b>Den</b> - Zedcade"

    ann.tap("Join", "Ready")
    assert ann.browser.title == f"{MARKUP} - <b>Den</b>"
    assert ann.ask("document.querySelectorAll('img[src=x], b, body script').length") == 0
    assert ann.ask("[...document.fonts].map((font) => font.status)") == ["loaded"]
    loaded = ann.ask("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert loaded and all(name.startswith(ann.ask("location.origin")) for name in loaded)
    ann.tap("◀ Leave")
    ann.until(lambda: ann.browser.title == "<b>Den</b> - Zedcade")


def test_an_owner_sets_up_a_room(party):
    server = party.host()
    ann, wendy = party.device().arrive(server.web, "Ann"), party.friend()
    ann.tap("New room", "Percy", "Seats: previous", "Armour: next", "Deployment: next")
    ann.tap("Turn time: previous", "Level: next")
    ann.fill("Name the room", "Tank club")
    ann.tap("Open the room")
    wendy.join("Tank club")
    chosen = {"armour": 4, "deployment": "random", "deadline": 45, "level": "BULLRING"}
    assert wendy.room.setup.seats == 3 and wendy.room.setup.options.items() >= chosen.items()

    ann.tap("Options")
    ann.choose_file(next(level_store.SHIPPED.glob("MAZE.*")))
    ann.sees("MAZE")
    ann.tap("Use these")
    eventually(lambda: wendy.room.setup.options["level"] == "MAZE")

    ann.tap("Game", "Diamond Digger", "Mode: next", "Time limit: next", "Use these")
    eventually(lambda: wendy.room.setup.game == "digger")
    assert (wendy.room.setup.mode, wendy.room.setup.options["minutes"]) == ("race", 1)
    ann.tap("Add bot")
    eventually(lambda: wendy.room.seats[2].bot)

    ann.tap("Settings", "Locked: by invitation")
    ann.enter("The room's name", "Cave")
    eventually(lambda: (wendy.room.name, wendy.room.locked) == ("Cave", True))
    ann.tap("Settings", "Remove someone…", "Wendy", "Remove")
    eventually(lambda: not wendy.room)


def test_programs_come_from_the_library_or_the_phone(party, tmp_path):
    (library := tmp_path / "server" / "library").mkdir(parents=True)
    for name in "apples", "pears":
        (library / f"{name}.tap").write_bytes(tap(basic(line(10, "PRINT", 1), name=name)))
    (either := tmp_path / "either.bas").write_text('10 PRINT "HI"\n')
    (photo := tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(100_000))
    server = party.host()
    ann = party.device().arrive(server.web, "Ann")

    ann.tap("New room", "Library")
    ann.fill("Search", "PEA")
    ann.until(lambda: ann.texts(".shelf .white") == ["pears"])
    ann.tap("pears.tap")
    ann.until(lambda: ann.texts(".options label")[-1:] == ["Tape of saves from a file…"])
    ann.tap("Open the room", "Game")
    assert "pears" in ann.texts(".waiting-room h2")[0].lower()

    ann.choose_file(photo)
    assert "photo.jpg" in ann.until(lambda: ann.texts(".toast"))[0].lower()
    ann.choose_file(either)
    ann.tap("VZ200", "Use these")
    ann.until(lambda: "either" in ann.texts(".waiting-room h2")[0].lower())

    ann.tap("Game")
    ann.choose_file(either)  # It is not asked again.
    ann.sees("Run it on the ZX Spectrum")


def test_an_owner_brings_two_files_and_puts_in_a_third(party, tmp_path):
    paths = [tmp_path / f"side {side}.bas" for side in "abc"]
    for path, text in zip(paths, ("10 CRUN", "10 CRUN", '10 PRINT"THIRD"'), strict=True):
        path.write_text(text)
    ann, wendy = party.device().arrive(party.host().web, "Ann"), party.friend()
    ann.tap("New room")
    ann.choose_file("\n".join(map(str, paths[:2])))
    ann.tap("Open the room", "Start")
    wendy.join("Ann's room")
    ann.tap("Menu")
    ann.choose_file(paths[2])
    eventually(lambda: wendy.session.play)
    wendy.sees_on_screen("THIRD")

    # What the page makes of a recording that is too long to send.
    wave = signals.sound(signals.vz([signals.vz_block(b"A", b"image")]), 96_000, hiss=0.05)
    long = signals.wav(0 * wave, wave / 50, rate=96_000, bits=24, extensible=True)
    script = """import(new URL("programs/recordings.js", document.querySelector("script[src]").src))
        .then((it) => it.shortened(new Blob([
            Uint8Array.from(atob(arguments[0]), (c) => c.charCodeAt())])))
        .then(async (blob) => [...new Uint8Array(await blob.arrayBuffer())])"""
    short = bytes(ann.ask(script, base64.b64encode(long).decode()))
    assert len(short) < len(long) / 11
    assert recognise(short, "a").content == recognise(long, "a").content


def test_a_link_means_one_room_for_ever(party):
    server = party.host()
    wendy = party.friend()
    link = wendy.open_room(Setup("tally", seats=2), "Before")
    eventually(wendy.rooms)
    wendy.send(Leave())
    eventually(lambda: not wendy.rooms())
    wendy.close()
    server.process.terminate()
    server.process.wait()

    server = party.host()
    party.friend("Eve").open_room(Setup("tally", seats=2), "After")
    ann = party.device().arrive(f"{server.web}#{link.partition('#')[2]}", "Ann")
    ann.sees("That room has closed", "After")
    ann.place_of("Join")
