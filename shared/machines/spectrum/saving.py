"""The ROM's tape routines, working on the recorder. The addresses were found by watching them."""

from shared.machines.recorder import Recorder, Save
from shared.machines.spectrum import cpu as z80
from shared.machines.spectrum import tapfile
from shared.machines.spectrum.cpu import ALTERNATE, Cpu
from shared.machines.spectrum.deck import Deck
from shared.machines.spectrum.loaders import ROM_RETURNS, checksum
from shared.machines.spectrum.models import BANK
from shared.machines.spectrum.program import CODE_HEADER
from shared.machines.spectrum.tapfile import HEADER, HEADER_BYTES, FileKey, Shape

# The OUT instructions of the saving routine: for the pilot tone, and for the pulse after it.
PILOT_OUT, SYNC_OUT = 0x04DA, 0x04EC
ROM_LISTENING = frozenset((*range(0x056B, 0x0571), *range(0x05E3, 0x0605)))  # For a first edge.

_FULL_PILOTS = (0x1F80, 0x0C98)  # The count in HL, for a header and for data.
_SHORT_PILOT = 0x0600  # A second, in which to let go of the SPACE that answered "press any key".
_BLOCK_BYTES_MAX = 0xFFFD  # More than a TAP can say.
_WORKSP, _STKBOT = 0x5C61, 0x5C63
_T_ADDR, _VERIFY = 0x5C74, 2  # BASIC notes there which tape command it obeys.
_HEADER_SEARCH = 0x0771  # Where BASIC's LOAD goes on once it has read a header.
_ANY_NAME = 0xFF


def shorten_pilot(cpu: Cpu) -> None:
    if z80.pair(cpu.registers, z80.H) in _FULL_PILOTS:
        z80.set_pair(cpu.registers, z80.H, _SHORT_PILOT)


def save_block(cpu: Cpu, recorder: Recorder) -> None:
    """Record the block at once, and leave the ROM only its flag and checksum to send."""
    registers = cpu.registers
    # The ROM counts the flag as a byte before the data.
    before, length = z80.pair(registers, z80.IX), z80.pair(registers, z80.D) - 1 & 0xFFFF
    data = _memory(cpu, before + 1, min(length, _BLOCK_BYTES_MAX))
    recorder.record(tapfile.block(registers[ALTERNATE + z80.A], data))
    z80.set_pair(registers, z80.IX, before + length)
    z80.set_pair(registers, z80.D, 1)


def _memory(cpu: Cpu, start: int, length: int) -> bytes:
    return b"".join(
        cpu.read(start + done, min(length - done, BANK)) for done in range(0, length, BANK)
    )


def load_block(cpu: Cpu, recorder: Recorder, deck: Deck | None) -> bool:
    """Answer the ROM's loader from the recorder, unless that has nothing or it is `deck`'s turn."""
    if not recorder.blocks or (index := _choose(cpu, recorder, deck)) is None:
        return False
    recorder.position = index
    _read(cpu, tapfile.contents(recorder.blocks[index]))
    return True


def _asked(cpu: Cpu) -> Shape:
    return Shape(cpu.registers[ALTERNATE + z80.A], z80.pair(cpu.registers, z80.D))


def _verifies(cpu: Cpu) -> bool:
    return not cpu.registers[ALTERNATE + z80.F] & z80.CARRY


def wanted_header(cpu: Cpu) -> bytes | None:
    """In the ROM's loader: what BASIC is looking for, which it keeps just below the buffer."""
    start = z80.pair(cpu.registers, z80.IX) - HEADER_BYTES
    in_workspace = cpu.word(_WORKSP) <= start <= cpu.word(_STKBOT) - 2 * HEADER_BYTES
    searching = in_workspace or cpu.word(cpu.registers[z80.SP] + 2) == _HEADER_SEARCH
    return cpu.read(start, HEADER_BYTES) if searching and _asked(cpu) == HEADER else None


def wanted_name(cpu: Cpu) -> bytes | None:
    header = wanted_header(cpu)
    return header[1:11] if header and header[1] != _ANY_NAME else None


def _choose(cpu: Cpu, recorder: Recorder, deck: Deck | None) -> int | None:
    if header := wanted_header(cpu):
        save = _for_basic(header, cpu.peek(_T_ADDR) == _VERIFY, recorder, deck)
        return save.blocks.start if save else None
    asked, blocks, last = _asked(cpu), recorder.blocks, recorder.position
    follows = None if last is None or last + 1 == len(blocks) else tapfile.shape(blocks[last + 1])
    after_header = last is not None and tapfile.shape(blocks[last]) == HEADER
    if last is not None and follows and after_header and follows.flag == asked.flag != 0:
        return last + 1
    if deck and not _verifies(cpu) and _is_next_on(deck, asked):
        return None
    if asked == HEADER:
        return _for_own_search(recorder, after_header)
    if last is not None and follows == asked:
        return last + 1
    newest_first = range(len(blocks) - 1, -1, -1)
    shapes = [tapfile.shape(block) for block in blocks]
    if asked in shapes:
        return next(index for index in newest_first if shapes[index] == asked)
    if deck and asked in deck.shapes:
        return None
    # Some programs ask for more than they saved, and take what comes.
    for key, span in recorder.current_saves():
        if isinstance(key, Shape) and key.flag == asked.flag and (not deck or deck.ended):
            return span.start
    return None


def _is_next_on(deck: Deck, asked: Shape) -> bool:
    blocks, index = deck.sides[deck.side], deck.upcoming()
    if index is None:
        return bool(deck.motor)
    data = blocks[index].data if index < len(blocks) else b""
    return bool(data) and (data[0], len(data) - 2) == asked


def _for_basic(
    header: bytes, verifying: bool, recorder: Recorder, deck: Deck | None
) -> Save | None:
    wanted, named = FileKey.of(header), header[1] != _ANY_NAME
    found = [
        (key, save)
        for save in recorder.current_saves()
        if isinstance(key := save.key, FileKey)
        and key.kind == wanted.kind
        and (key.name == wanted.name or not named)
    ]
    saves = [save for key, save in found if key.variable == wanted.variable] or [
        save for _, save in found
    ]
    if named or not saves:
        return saves[0] if saves else None
    if deck and deck.has_ahead(wanted.kind) and not verifying:
        return None
    if wanted.kind == CODE_HEADER:
        address = slice(16, 18)  # In a block; a header has it at 13.
        there = [s for s in saves if recorder.blocks[s.blocks.start][address] == header[13:15]]
        saves = there or saves
    return recorder.next_or_newest(saves)


def _for_own_search(recorder: Recorder, passed_over: bool) -> int | None:
    """Machine code compares names itself. Each header that it passes over brings an older one."""
    headers = [
        save
        for save in recorder.current_saves()
        if tapfile.shape(recorder.blocks[save.blocks.start]) == HEADER
    ]
    if passed_over:
        older = [save for save in headers if save.blocks.start < (recorder.position or 0)]
        save = next(iter(older or headers), None)
    else:
        save = recorder.next_or_newest(headers)
    return save.blocks.start if save else None


def _read(cpu: Cpu, block: bytes) -> None:
    """Leave memory and registers as the ROM's loader does, whatever the block's length."""
    registers = cpu.registers
    start, length = z80.pair(registers, z80.IX), z80.pair(registers, z80.D)
    # With the zero flag set, the ROM takes the block's flag for data.
    skip = 0 if registers[ALTERNATE + z80.F] & z80.ZERO else 1
    data = block[skip : skip + length]
    done = len(data)
    if not _verifies(cpu):
        cpu.write(start, data)
    elif (there := _memory(cpu, start, done)) != data:
        done = next(at for at in range(done) if there[at] != data[at])
    whole = done == length and len(block) > skip + length
    damage = checksum(block[: skip + length + 1]) if whole else 1
    z80.set_pair(registers, z80.IX, start + done)
    z80.set_pair(registers, z80.D, length - done)
    registers[z80.A] = registers[z80.H] = damage
    registers[z80.F] = 0x02 if damage else 0x93  # Carry means success.
    registers[z80.B], registers[z80.L] = 0xB0, block[-1]
    registers[z80.PC] = ROM_RETURNS
