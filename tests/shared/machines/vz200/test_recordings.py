"""Our BASIC against recordings of the V2.0 ROM.

probes.jsonl has programs with their video memory (zlib and base64), latch and time.
dialect.jsonl has [listing, what was typed, the screen], mostly of corners and mistakes.
"""

import base64
import json
import re
import zlib
from pathlib import Path

import pytest

from shared.machines.vz200.keyboard import KEYS
from shared.machines.vz200.machine import VZ200
from tests.reference import REFERENCE, needs_reference
from tests.shared.machines.vz200.rig import basic, needs_z80, run_until, session


def recorded(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def case(value, listing, name):
    return pytest.param(
        value, id=name, marks=[needs_z80] * ("POKE30863" in listing.replace(" ", ""))
    )


@pytest.mark.parametrize(
    "probe", [case(probe, probe["listing"], probe["name"]) for probe in recorded("probes.jsonl")]
)
def test_probe(probe):
    program = basic(probe["listing"])
    assert zlib.crc32(program.image) == probe["program_crc"]
    machine, frames = VZ200(program), 0
    while frames != probe["stop"] and not machine.at_ready():
        machine.step([KEYS[key] for first, last, key in probe["keys"] if first <= frames <= last])
        frames += 1
        assert frames < 2 * probe["frames"] + 10
    report = machine.report()
    machine.close()
    assert report["vram_hex"] == zlib.decompress(base64.b64decode(probe["vram"])).hex()
    assert report["latch"] == probe["latch"]
    if probe["tier"] == "timing":
        assert frames == pytest.approx(probe["frames"], rel=0.15, abs=2)


@pytest.mark.parametrize(
    "recording", [case(entry, entry[0], entry[0][:50]) for entry in recorded("dialect.jsonl")]
)
def test_dialect(recording):
    listing, typed, screen = recording
    assert session(listing, typed) == screen


@pytest.mark.parametrize(
    ("statement", "milliseconds"),
    [
        ("A=I+B", 4.0),
        ("A=I/B", 7.1),
        ("A=RND(400)", 8.2),
        ("A=PEEK(B)", 3.5),
        ("A=I^B", 43),
        ("A$=MID$(B$,2,1)", 5.5),
        ("A$=STR$(I)", 9.9),
        ("MODE(1)", 41),
    ],
)
def test_a_statement_takes_its_measured_time(statement, milliseconds):
    def frames(body):
        machine = VZ200(basic(f'10 B=7:B$="ABC":FORI=1TO500{body}:NEXT'))
        return run_until(machine, machine.at_ready)

    each = (frames(":" + statement) - frames("")) * 20 / 500
    assert each == pytest.approx(milliseconds, rel=0.15)


@needs_reference
@pytest.mark.parametrize("keys", [(), (",",)])
def test_the_original_spacer_ends_as_recorded(keys):
    manual = (REFERENCE / "manuals" / "spacer.txt").read_text("latin-1")
    games = json.loads((REFERENCE / "spacer" / "recorded.json").read_text("utf-8"))
    game = games["held_key_games"][","] if keys else games["no_key_game"]
    machine = VZ200(basic("\n".join(re.findall(r"(?m)^\d [A-Z].*", manual))))
    assert run_until(machine, machine.at_ready, *keys) == pytest.approx(game["frames"], rel=0.1)
    assert machine.report()["vram_hex"] == game["vram_hex"]
