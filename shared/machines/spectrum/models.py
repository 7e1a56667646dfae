"""The Spectrums that we emulate: their timing and their ROMs."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import skoolkit

ModelName = Literal["48", "128", "+2"]

BANK = 0x4000


@dataclass(frozen=True)
class Model:
    """Times are T-states of the processor, counted from the frame's interrupt."""

    name: ModelName
    rom_files: tuple[str, ...]  # The last holds 48K BASIC, the font and the tape loader.
    line: int
    frame: int
    interrupt: int  # How long the interrupt stays active.
    contended: int  # When the video circuit first holds up the processor, as the picture starts.
    banks: int

    @property
    def paged(self) -> bool:
        return self.banks == 8

    @cached_property
    def roms(self) -> tuple[bytes, ...]:
        return tuple(Path(name).read_bytes() for name in self.rom_files)


MODELS: dict[ModelName, Model] = {
    "48": Model("48", (skoolkit.ROM48,), 224, 69_888, 32, 14_335, 3),
    "128": Model("128", skoolkit.ROM128, 228, 70_908, 36, 14_361, 8),
    "+2": Model("+2", skoolkit.ROM_PLUS2, 228, 70_908, 36, 14_361, 8),
}


def engine() -> str:
    """All that a Spectrum's state depends on besides our own code."""
    checksums = (f"{zlib.crc32(rom):08x}" for model in MODELS.values() for rom in model.roms)
    return f"skoolkit {skoolkit.VERSION}, ROMs {' '.join(checksums)}"
