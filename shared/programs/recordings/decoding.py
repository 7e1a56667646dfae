"""From a recording to the program on it, for whichever machine saved it."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX
from shared.machines.spectrum import tapes
from shared.machines.spectrum.program import PROGRAM_HEADER, Block
from shared.programs import spectrum_files, vz_files
from shared.programs.program import SPECTRUM, VZ200, Program, distinct
from shared.programs.reading import File, NotAProgram
from shared.programs.recordings import csw, edges, spectrum_signal, vz_signal, wav
from shared.programs.recordings.edges import Pulses
from shared.programs.recordings.spectrum_signal import Heard

BYTES_MAX = 512 * 1024 * 1024  # A side of a C90, at a CD's quality.

_SMOOTHINGS_S = (0.00009, 0.00018, 0.00027)
_RETRIED_SAMPLES_MAX = 130_000_000  # In all, which bounds the time that a bad recording takes.
_PROGRAM_GAP_MS = 4000
_BLOCK_OVERHEAD = 40


class _Tape(NamedTuple):
    vz: list[bytes]
    spectrum: list[Heard]
    damaged: int

    @property
    def merit(self) -> tuple[int, int]:
        sound = len(self.vz) + sum(one.block.is_standard for one in self.spectrum) - self.damaged
        return sound, -self.damaged


def read_wav(file: File) -> Program:
    return _program(_hearings(wav.read(file.data)), file)


def read_csw(file: File) -> Program:
    return _program([csw.pulses(file.data)], file)


def _hearings(sound: wav.Sound) -> Iterator[Pulses]:
    """A channel at a time, since a tape's head can be askew, or one lead the wrong way round."""
    channels = sorted(sound.channels, key=edges.loudness, reverse=True)
    ways = [(channel, smoothing) for smoothing in _SMOOTHINGS_S for channel in channels]
    for channel, smoothing in ways[: 1 + _RETRIED_SAMPLES_MAX // len(channels[0])]:
        yield edges.pulses(channel, sound.rate, smoothing)


def _program(hearings: Iterable[Pulses], file: File) -> Program:
    best, has_pilot = _Tape([], [], 0), False
    for pulses in hearings:
        tape = _decoded(pulses, file.machine)
        if not (tape.vz or tape.spectrum):
            has_pilot |= spectrum_signal.has_pilot(pulses)
        del pulses
        if tape.merit > best.merit or not (best.vz or best.spectrum):
            best = tape
        if (best.vz or best.spectrum) and not best.damaged:
            break
    if best.vz:
        return vz_files.from_cassette(best.vz, file)
    if best.spectrum:
        return _from_spectrum(best.spectrum, file)
    if has_pilot:
        raise BadData("it sounds like a Spectrum's tape, but none of its blocks is whole")
    raise NotAProgram("no VZ200 or Spectrum program can be heard in the recording")


def _decoded(pulses: Pulses, machine: str | None) -> _Tape:
    """`machine` matters only for a tape that has both machines' programs."""
    vz, spectrum = vz_signal.blocks(pulses), spectrum_signal.blocks(pulses)
    if vz and (machine == VZ200 or not spectrum or machine != SPECTRUM):
        return _Tape(vz, [], sum(map(vz_signal.is_damaged, vz)))
    return _Tape([], spectrum, len(_damaged([one.block for one in spectrum])))


def _damaged(blocks: list[Block]) -> list[int]:
    """Their numbers, from 1. A header at the very end has lost its data."""
    pairs = enumerate(pairwise([Block(), *blocks, Block()]), 1)
    return [number for number, pair in pairs if spectrum_signal.is_damaged(*pair)]


def _from_spectrum(heard: list[Heard], file: File) -> Program:
    """A side may have several programs, with long gaps between. Later ones stay on the tape."""
    blocks = [one.block for one in heard]
    tapes.refuse_other_computers(tuple(blocks))
    basic = [at for at, block in enumerate(blocks) if block.header_type == PROGRAM_HEADER]
    starts = basic[:1] + [at for at in basic[1:] if heard[at].gap_ms > _PROGRAM_GAP_MS] or [0]
    names = distinct(blocks[at].data[2:12] for at in starts)
    chosen = names.index(file.choose(names, first_will_do=True))
    start, end = starts[chosen] if chosen else 0, [*starts, len(blocks)][chosen + 1]
    sizes = accumulate(len(b.data) + len(b.pulses) + _BLOCK_OVERHEAD for b in blocks[start:])
    fitting = start + sum(size < PROGRAM_BYTES_MAX for size in sizes)
    if fitting < end:
        raise BadData(f"the tape is too long: it needs more than {PROGRAM_BYTES_MAX:,} bytes")
    own = tuple(blocks[start:end])
    notes = [
        f"block {number} of the recording is damaged, and may not load"
        for number in _damaged(list(own))
    ]
    parsed = tapes.make_tape([own], later=tuple(blocks[end:fitting]))
    return spectrum_files.as_program(parsed._replace(notes=tuple(notes)), file)
