"""Tapes, snapshots and small programs, written from the formats' descriptions."""

import struct
import zlib
from functools import reduce
from operator import xor

from shared.machines.spectrum.game import GAME
from shared.machines.spectrum.keyboard import CONTROLS
from shared.programs import reading
from shared.programs.formats import FORMATS

BANK = 16384

# BASIC

TOKENS = {
    "SPECTRUM": 0xA3, "PLAY": 0xA4, "INKEY$": 0xA6, "CODE": 0xAF, "VAL": 0xB0, "PEEK": 0xBE,
    "USR": 0xC0, "BEEP": 0xD7, "OUT": 0xDF, "REM": 0xEA, "GOTO": 0xEC, "INPUT": 0xEE,
    "LOAD": 0xEF, "PAUSE": 0xF2, "PRINT": 0xF5, "RANDOMIZE": 0xF9, "CLEAR": 0xFD,
    "VERIFY": 0xD6,
}  # fmt: skip


def line(number, *words):
    """A line of BASIC from keywords, whole numbers and plain text."""
    text = b""
    for word in words:
        if isinstance(word, int):
            text += b"%d\x0e\0\0" % word + struct.pack("<HB", word, 0)
        else:
            text += bytes([TOKENS[word]]) if word in TOKENS else word.encode("latin-1")
    return struct.pack(">H", number) + struct.pack("<H", len(text) + 1) + text + b"\r"


# Tapes


def block(flag, payload):
    return bytes([flag]) + payload + bytes([reduce(xor, payload, flag)])


def saved(kind, payload, first, second, name):
    header = struct.pack("<B10sHHH", kind, name.encode().ljust(10), len(payload), first, second)
    return [block(0, header), block(255, payload)]


def basic(*lines, name="test", start=0):
    text = b"".join(lines)
    return saved(0, text, start, len(text), name)


def code(payload, address=0x8000, name="code"):
    return saved(3, payload, address, 0x8000, name)


def machine_code(program, address=0x8000):
    """The blocks of a tape that loads machine code and calls it."""
    loader = line(
        10, "CLEAR", address - 1, ":", "LOAD", '""', "CODE", ":", "RANDOMIZE", "USR", address
    )
    return basic(loader) + code(program, address)


def tap(blocks):
    return b"".join(struct.pack("<H", len(data)) + data for data in blocks)


def tzx(*chunks):
    return b"ZXTape!\x1a\x01\x14" + b"".join(chunks)


def u24(number):
    return number.to_bytes(3, "little")


def standard(*blocks, pause=1000):
    return b"".join(struct.pack("<BHH", 0x10, pause, len(data)) + data for data in blocks)


def turbo(data, pilot=2168, count=3223, sync=(667, 735), bits=(855, 1710), used=8, pause=1000):
    timing = struct.pack("<B6HBH", 0x11, pilot, *sync, *bits, count, used, pause)
    return timing + u24(len(data)) + data


def tone(length, count):
    return struct.pack("<BHH", 0x12, length, count)


def pulses(*lengths):
    return struct.pack(f"<BB{len(lengths)}H", 0x13, len(lengths), *lengths)


def pure_data(data, bits=(855, 1710), used=8, pause=0):
    return struct.pack("<B2HBH", 0x14, *bits, used, pause) + u24(len(data)) + data


def sampled(levels, length, pause=0):
    """`levels` is a string of 0 and 1."""
    data = int(levels + "0" * (-len(levels) % 8), 2).to_bytes((len(levels) + 7) // 8, "big")
    return struct.pack("<BHHB", 0x15, length, pause, len(levels) % 8 or 8) + u24(len(data)) + data


def sized(kind, body):
    return struct.pack("<BI", kind, len(body)) + body


def csw(samples, rate=35_000, packed=False, pause=0):
    data = b"".join(bytes([n]) if n < 256 else struct.pack("<BI", 0, n) for n in samples)
    head = struct.pack("<H", pause) + u24(rate) + struct.pack("<BI", 1 + packed, len(samples))
    return sized(0x18, head + (zlib.compress(data) if packed else data))


def generalised(pilot_symbols, runs, data_symbols, count, data, pause=0):
    """A symbol is its start rule and then its pulses; those of one alphabet are equally long."""

    def alphabet(symbols):
        return b"".join(struct.pack(f"<B{len(symbol) - 1}H", *symbol) for symbol in symbols)

    def shape(total, symbols):
        return struct.pack("<IBB", total, len(symbols[0]) - 1 if symbols else 0, len(symbols))

    body = struct.pack("<H", pause) + shape(len(runs), pilot_symbols) + shape(count, data_symbols)
    body += alphabet(pilot_symbols) + b"".join(struct.pack("<BH", *run) for run in runs)
    return sized(0x19, body + alphabet(data_symbols) + data)


def word_block(kind, value):
    """A pause (20), jump (23) or loop start (24)."""
    return struct.pack("<BH", kind, value & 0xFFFF)


def text_block(kind, text):
    return bytes([kind, len(text)]) + text


def rom_pulses(data):
    """What the ROM saves for one block."""
    bits = [bit for byte in data for bit in f"{byte:08b}" for _ in range(2)]
    pilot = [2168] * (8063 if data[0] < 128 else 3223)
    return [*pilot, 667, 735, *(1710 if bit == "1" else 855 for bit in bits)]


# Snapshots

REGISTERS = {
    "af": 0x1143, "bc": 0x2233, "de": 0x4455, "hl": 0x6677, "af2": 0x8891, "bc2": 0x99AA,
    "de2": 0xBBCC, "hl2": 0xDDEE, "ix": 0x1357, "iy": 0x2468, "sp": 0xBF00, "pc": 0x8000,
    "i": 0x3F, "r": 0x85, "iff": 0, "im": 1, "border": 2,
}  # fmt: skip


def banks(program=b"\x18\xfe", screen=b""):
    """Eight banks, each ending in its own number, with the program at 8000."""
    starts = {2: program, 5: screen}
    return [starts.get(n, b"").ljust(BANK - 1, b"\0") + bytes([n]) for n in range(8)]


def _pack(shape, registers, names):
    return struct.pack(shape, *(registers[name] for name in names.split()))


def sna(ram, paging=None, **changes):
    r = REGISTERS | changes
    if paging is None:
        memory = bytearray(ram[5] + ram[2] + ram[0])
        r["sp"] -= 2
        struct.pack_into("<H", memory, r["sp"] - BANK, r["pc"])
    else:
        memory = ram[5] + ram[2] + ram[paging & 7] + struct.pack("<HBB", r["pc"], paging, 0)
        memory += b"".join(ram[n] for n in range(8) if n not in (5, 2, paging & 7))
    r["iff"] *= 4
    order = "i hl2 de2 bc2 af2 hl de bc iy ix iff r af sp im border"
    return _pack("<B9HBB2HBB", r, order) + memory


def z80_packed(data):
    packed, at = bytearray(), 0
    while at < len(data):
        ahead = data[at : at + 255]
        run = len(ahead) - len(ahead.lstrip(ahead[:1]))
        if run >= 5 or (run > 1 and data[at] == 0xED):
            packed += bytes([0xED, 0xED, run, data[at]])
        else:
            run = 2 if data[at] == 0xED else 1
            packed += data[at : at + run]
        at += run
    return bytes(packed)


def z80(ram, version=3, machine=0, packed=True, paging=0, flags=0, ay=bytes(16), **changes):
    r = REGISTERS | changes
    r["pc1"] = r["pc"] if version == 1 else 0
    r["bits"] = r["r"] >> 7 | r["border"] << 1 | (packed and version == 1) << 5
    header = _pack(">H", r, "af") + _pack("<4H3B4H", r, "bc hl pc1 sp i r bits de bc2 de2 hl2")
    header += _pack(">H", r, "af2") + _pack("<2H3B", r, "iy ix iff iff im")
    if version == 1:
        memory = ram[5] + ram[2] + ram[0]
        return header + (z80_packed(memory) + b"\0\xed\xed\0" if packed else memory)
    extra = struct.pack("<H5B", r["pc"], machine, paging, 0, flags, 7) + ay
    if version == 3:
        extra = (extra + struct.pack("<HB", 17_000, 3)).ljust(54, b"\0")
    is_48 = machine < (3 if version == 2 else 4)
    pages = {8: ram[5], 4: ram[2], 5: ram[0]} if is_48 else dict(enumerate(ram, 3))
    body = b""
    for page, data in pages.items():
        data = z80_packed(data) if packed else data
        body += struct.pack("<HB", len(data) if packed else 0xFFFF, page) + data
    return header + struct.pack("<H", len(extra)) + extra + body


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body


def szx(ram, machine=1, packed=True, paging=0, time=0, more=b"", port_1ffd=0, **changes):
    r = REGISTERS | changes
    registers = _pack("<12H5B", r, "af bc de hl af2 bc2 de2 hl2 ix iy sp pc i r iff iff im")
    data = b"ZXST" + bytes([1, 4, machine, 0]) + chunk(b"CRTR", bytes(36))
    data += chunk(b"Z80R", registers + struct.pack("<IBBH", time, 0, 0, 0))
    data += chunk(b"SPCR", bytes([r["border"], paging, port_1ffd, 0, 0, 0, 0, 0])) + more
    for n in {0: (5,), 1: (5, 2, 0)}.get(machine, range(8)):
        page = zlib.compress(ram[n]) if packed else ram[n]
        data += chunk(b"RAMP", bytes([packed, 0, n]) + page)
    return data


# Running


def load(file):
    """A recipe's program."""
    return reading.read(FORMATS, reading.File(file, trial=False)).content["program"]


def start(file=None, model="auto"):
    content = {} if file is None else {"program": load(file)}
    return GAME.create(GAME.recipe(options={"model": model}, content=content))


def running(program, model="48", screen=b"", **state):
    """A machine about to run this hex at 8000, with interrupts disabled."""
    ram = banks(bytes.fromhex(program), screen)
    return start(szx(ram, {"48": 1, "128": 2, "+2": 3}[model], **state))


def run(spectrum, ticks, held=0):
    for _ in range(ticks):
        spectrum.step([held])
    return spectrum


def screen(spectrum):
    return "\n".join(row.rstrip() for row in spectrum.report()["screen"]).strip()


def video(spectrum):
    return bytes.fromhex(spectrum.report()["vram_hex"])


def run_until(spectrum, text, limit=200):
    """Returns how many ticks it took for the text to be on the screen."""
    for tick in range(0, limit, 5):
        if text in screen(spectrum):
            return tick
        run(spectrum, 5)
    raise AssertionError(f"no {text!r} after {limit} ticks:\n{screen(spectrum)}")


def type_text(spectrum, text, hold=CONTROLS.hold_ticks, gap=CONTROLS.gap_ticks):
    for character in text:
        for chord in CONTROLS.typed[character]:
            run(run(spectrum, hold, chord), gap)
