"""Recordings of tapes, made from the formats' descriptions. Pulses are in a Spectrum's T-states."""

import struct
import zlib

import numpy as np

from tests.shared.machines.spectrum.builders import chunk, rom_pulses

CLOCK = 3_500_000
SECOND = CLOCK


def spectrum(blocks, pilot=1200, gap=SECOND // 2):
    """With pilots shorter than the ROM's, so that the tests are quick."""
    return [n for data in blocks for n in (*rom_pulses(data)[-16 * len(data) - 2 - pilot :], gap)]


def vz_block(name, image, address=0x7AE9, kind=0xF0):
    body = struct.pack("<HH", address, address + len(image)) + image
    return b"\x80" * 40 + b"\xfe" * 5 + bytes([kind]) + name + b"\0", body + struct.pack(
        "<H", sum(body) & 0xFFFF
    ) + bytes(4)


def cas(*blocks):
    return b"".join(head + body for head, body in blocks)


def vz(blocks, gap=SECOND // 2):
    """A one is three short cycles, and a nought a short and a long. A pause follows the name."""

    def spelt(data):
        bits = "".join(f"{byte:08b}" for byte in data)
        return [n for bit in bits for n in ([970] * 6 if bit == "1" else [970, 970, 1940, 1940])]

    pulses = []
    for head, body in blocks:
        pulses += spelt(head)
        pulses[-1] += 10_000
        pulses += [*spelt(body), gap]
    return pulses


def sound(pulses, rate=22_050, speed=1.0, hiss=0.0, hum=0.0, wow=0.0, seed=0):
    """From -1 to 1. As on a tape, it has no steady part, and so falls silent in the gaps."""
    edges = np.cumsum([CLOCK // 10, *pulses, CLOCK // 10]) / CLOCK / speed
    edges += wow / 12 * np.sin(12 * edges)
    area = np.cumsum(np.diff(edges, prepend=0) * (-1.0) ** np.arange(len(edges)))
    times = np.arange(int(edges[-1] * rate)) / rate
    wave = np.diff(np.interp(times, np.append(0, edges), np.append(0, area))) * rate
    since = times[1:] - np.append(0, edges)[np.searchsorted(edges, times[1:])]
    wave *= np.exp(-since / 0.003)
    wave += hiss * np.random.default_rng(seed).standard_normal(len(wave))
    return (0.45 * (wave + hum * np.sin(2 * np.pi * 50 * times[1:]))).clip(-1, 1)


def wav(*channels, rate=22_050, bits=16, floats=False, extensible=False):
    frames = np.stack(channels, axis=1)
    if floats:
        data = frames.astype(f"<f{bits // 8}").tobytes()
    elif bits == 8:
        data = (frames * 127 + 128).astype("u1").tobytes()
    else:
        whole = (frames * (2**31 - 1)).astype("<i4").reshape(-1, 1).view("u1")
        data = whole[:, 4 - bits // 8 :].tobytes()
    kind, size = 3 if floats else 1, len(channels) * bits // 8
    shape = struct.pack("<HIIHH", len(channels), rate, rate * size, size, bits)
    form = struct.pack("<H", 0xFFFE if extensible else kind) + shape
    if extensible:
        form += struct.pack("<HHIH14x", 22, bits, 0, kind)
    body = chunk(b"fmt ", form) + chunk(b"LIST", b"odd") + b"\0" + chunk(b"data", data)
    return chunk(b"RIFF", b"WAVE" + body)


def csw(pulses, version=2, rate=44_100):
    samples = np.diff(np.rint(np.cumsum([0, *pulses]) * rate / CLOCK)).astype(int).tolist()
    data = b"".join(bytes([n]) if n < 256 else struct.pack("<BI", 0, n) for n in samples)
    start = b"Compressed Square Wave\x1a"
    if version == 1:
        return start + struct.pack("<BBHBB3x", 1, 1, rate, 1, 0) + data
    head = struct.pack("<BBIIBBB16s", 2, 0, rate, len(samples), 2, 0, 3, b"test")
    return start + head + b"ext" + zlib.compress(data)


def pzx(*chunks, title=b""):
    return chunk(b"PZXT", b"\1\0" + title) + b"".join(chunks)


def puls(*runs):
    """Each is a length, or a count and a length."""
    words = []
    for run in runs:
        count, length = run if isinstance(run, tuple) else (1, run)
        words += [0x8000 | count] if count > 1 or length > 0xFFFF else []
        words += [0x8000 | length >> 16, length & 0xFFFF] if length > 0x7FFF else [length]
    return chunk(b"PULS", struct.pack(f"<{len(words)}H", *words))


def pzx_data(data, level=1, zero=(855, 855), one=(1710, 1710), tail=945, bits=None):
    count = (8 * len(data) if bits is None else bits) | level << 31
    shape = f"<IHBB{len(zero) + len(one)}H"
    return chunk(b"DATA", struct.pack(shape, count, tail, len(zero), len(one), *zero, *one) + data)


def pzx_standard(*blocks):
    return b"".join(
        puls((8063 if data[0] < 128 else 3223, 2168), 667, 735)
        + pzx_data(data)
        + chunk(b"PAUS", struct.pack("<I", SECOND))
        for data in blocks
    )
