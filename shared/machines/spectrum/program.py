"""Our own form of a tape or a snapshot: a recipe's "program".

It travels between computers and is stored in replays, so decoding checks all of it, and no
form that passes can crash the simulator or make a tick long.
"""

from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct, structs

from shared import codec
from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX
from shared.machines.spectrum import cpu
from shared.machines.spectrum.models import BANK, MODELS, ModelName

VERSION = 2
SIDES_MAX = 16
BLOCKS_MAX = 16_384  # On one side of a tape.
PULSE_MIN = 50  # Shorter pulses are played this long, which bounds the edges in a frame.
MILLISECOND = 3500

Byte = Annotated[int, Meta(ge=0, le=0xFF)]
Word = Annotated[int, Meta(ge=0, le=0xFFFF)]


class Hardware(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The whole computer at one moment."""

    model: ModelName
    registers: Annotated[tuple[int, ...], Meta(max_length=30)]
    ram: bytes
    port_fe: Byte = 0  # The last value written: border, MIC and speaker.
    paging: Byte = 0
    ay: Annotated[bytes, Meta(max_length=16)] = b""  # The sound chip's registers, if it has one.
    ay_selected: Byte = 0
    issue_2: bool = False
    frames: Annotated[int, Meta(ge=0, lt=32)] = 0  # Counts round, for FLASH.

    def __post_init__(self) -> None:
        model = MODELS[self.model]
        if not cpu.in_range(self.registers) or self.registers[cpu.T] >= model.frame:
            raise ValueError("a register is out of range")
        if len(self.ram) != model.banks * BANK or (self.paging and not model.paged):
            raise ValueError("the memory does not fit the model")
        if len(self.ay) != 16 and (self.ay or model.paged):
            raise ValueError("the sound chip's registers are missing")


class Block(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """A stretch of tape: a tone, single pulses, data and a pause, each of them optional.

    A pulse is the time between two edges, in T-states. A bit is two equal pulses.
    """

    level: Literal[0, 1] = 0  # During the first pulse.
    pilot: Word = 0
    pilot_count: Word = 0
    pulses: bytes = b""  # Four bytes each, little-endian.
    zero: Word = 0
    one: Word = 0
    data: bytes = b""
    spare_bits: Annotated[int, Meta(ge=0, le=7)] = 0  # Of the last byte, which are not played.
    pause: Word = 0  # Milliseconds.

    def __post_init__(self) -> None:
        if len(self.pulses) % 4 or (self.spare_bits and not self.data):
            raise ValueError("a block's length is wrong")

    @property
    def data_start(self) -> int:
        """How many pulses come before the data."""
        return self.pilot_count + len(self.pulses) // 4

    @property
    def pulse_count(self) -> int:
        return self.data_start + 16 * len(self.data) - 2 * self.spare_bits

    @property
    def is_standard(self) -> bool:
        """Recorded as the ROM saves, or near enough for the ROM to load it."""
        return (
            1900 <= self.pilot <= 2500
            and self.pilot_count >= 2000
            and len(self.pulses) == 8
            and 650 <= self.zero <= 1000
            and 1450 <= self.one <= 2000
            and len(self.data) >= 2
            and not self.spare_bits
        )

    @property
    def header_type(self) -> int | None:
        """PROGRAM_HEADER, CODE_HEADER or that of an array, if this is a header."""
        if len(self.data) == 19 and self.data[0] == 0 and self.is_standard:
            return self.data[1]
        return None


PROGRAM_HEADER, CODE_HEADER = 0, 3

Side = Annotated[tuple[Block, ...], Meta(max_length=BLOCKS_MAX)]


def first_file(side: Side) -> int | None:
    """The type of header that starts this side's program: BASIC for choice, or else code."""
    found = None
    for block in side[:64]:
        if block.header_type == PROGRAM_HEADER:
            return PROGRAM_HEADER
        if block.header_type == CODE_HEADER:
            found = CODE_HEADER
    return found


# "usr0" is a 128K in 48 BASIC with its paging still on, as the command USR 0 leaves it.
Start = Literal["48", "128", "usr0"]


class Tape(Struct, frozen=True, tag="tape", forbid_unknown_fields=True):
    model: Start  # What it seems to be for.
    sides: Annotated[tuple[Side, ...], Meta(min_length=1, max_length=SIDES_MAX)]
    # Such a tape keeps the 128K's banner and loads under contention, as its replays expect.
    format_1: bool = False


class Snapshot(Struct, frozen=True, tag="snapshot", forbid_unknown_fields=True):
    hardware: Hardware
    sides: Annotated[tuple[Side, ...], Meta(max_length=SIDES_MAX)] = ()  # For what it loads later.


Program = Tape | Snapshot


class Parsed(NamedTuple):
    program: Program
    notes: tuple[str, ...] = ()
    guessed: bool = False  # A tape's model, since the file does not state it.


class _Version(Struct):
    version: int


class _Stored(_Version, forbid_unknown_fields=True):
    program: Program


def encode(program: Program) -> bytes:
    content = codec.pack(_Stored(VERSION, program))
    if len(content) > PROGRAM_BYTES_MAX:
        raise BadData(f"the tape is too long: it needs more than {PROGRAM_BYTES_MAX:,} bytes")
    return content


@lru_cache(maxsize=2)  # The lanes of a race then share one copy, and one of a tape put in later.
def decode(content: bytes) -> Program:
    what = "the Spectrum program"
    if len(content) > PROGRAM_BYTES_MAX:
        raise BadData(f"{what} is larger than the limit of {PROGRAM_BYTES_MAX:,} bytes")
    if (version := codec.unpack(content, _Version, what).version) not in (1, VERSION):
        raise BadData(f"{what} is in format {version}, which needs a newer Zedcade")
    program = codec.unpack(content, _Stored, what).program
    if version == 1 and isinstance(program, Tape):
        return structs.replace(program, format_1=True)
    return program
