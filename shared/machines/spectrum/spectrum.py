"""The Spectrum as a simulation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from shared import codec
from shared.errors import BadData
from shared.machines.recorder import TAPE, UNUSED, Recorder, RecorderState
from shared.machines.spectrum import (
    boot,
    display,
    editor,
    program,
    saving,
    tapfile,
    text,
    variables,
)
from shared.machines.spectrum.audio import Audio
from shared.machines.spectrum.beam import Beam
from shared.machines.spectrum.cpu import IFF, PC, T
from shared.machines.spectrum.deck import IDLE_MAX, IDLE_STOP_FRAMES, Deck, Motor, Position
from shared.machines.spectrum.keyboard import INPUT_MASK, KEY, MATRIX_BITS
from shared.machines.spectrum.machine import Machine, Outputs
from shared.machines.spectrum.models import BANK
from shared.machines.spectrum.program import Hardware, Snapshot, Start, Tape
from shared.picture import Picture
from shared.profiles.computer import Computer
from shared.simulation import INSERT_BYTES_MAX, Event, OptionValue, Recipe, Recording, View
from shared.sound import SILENCE, Samples

RESET, REWIND, TURN, PLAY = "reset", "rewind", "turn", "play"

# A fast-forwarded tick starts no further frame once it has cost this much. See `finish_frame`.
FAST_FORWARD_COST = 3600
_LOADING_FRAMES = 3  # A load is under way until nothing has listened to the tape for this long.
_CHARS = 23606
_STARTS: dict[OptionValue, Start] = {"48": "48", "128": "128", "usr0": "usr0"}
_BANKS_128 = (5, 2, 0, 1, 3, 4, 6, 7)  # From address 16384, as a profile numbers them.


class _State(Struct, array_like=True, forbid_unknown_fields=True):
    hardware: Hardware
    tape: Position | None
    held: Annotated[int, Meta(ge=0, le=INPUT_MASK)]
    waiting: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=MATRIX_BITS)], ...], Meta(max_length=editor.WAITING_MAX)
    ]


class _FullState(_State):
    """Only once the recorder or the printer has been used, so that older digests still hold."""

    recorder: RecorderState = UNUSED


class _InsertedState(_FullState):
    inserted: Annotated[bytes, Meta(max_length=INSERT_BYTES_MAX)] = b""


def tape_in(content: bytes) -> Tape:
    """Raises BadData."""
    if not isinstance(found := program.decode(content), Tape):
        raise BadData("a snapshot cannot go in the tape deck: start it as a program of its own")
    return found


class Spectrum(Computer):
    """A tick is one frame, or several while a tape loads or the editor lags behind the typing."""

    rows = 24
    dot_memory = range(BANK, BANK + display.DISPLAY_BYTES)

    def __init__(self, recipe: Recipe) -> None:
        content = recipe.content.get("program")
        self._program = None if content is None else program.decode(content)
        self._format_1 = isinstance(self._program, Tape) and self._program.format_1
        self._asked = _STARTS.get(recipe.options.get("model", ""))
        if recipe.rules == 1 and not self._program:
            self._asked = self._asked or _STARTS["128"]  # At its menu.
        self._sides = self._program.sides if self._program else ()
        self._inserted = b""  # The last tape that the owner put in. Its sides follow those.
        self._deck = self._deck_with(b"")
        self._recorder = Recorder(tapfile.FORMAT, recipe.content.get(TAPE, b""))
        self._machine = Machine(self._start(), self._deck, self._recorder)
        self._machine.records = recipe.rules > 1
        self._keys = editor.TypeAhead()
        self._beam, self._audio = Beam(), Audio()
        self._shown: Outputs | None = None
        self._samples: Samples | None = SILENCE  # None until they are asked for.

    def _deck_with(self, inserted: bytes) -> Deck | None:
        """Raises BadData."""
        sides = self._sides + (tape_in(inserted).sides if inserted else ())
        return Deck(sides) if sides else None

    def _start(self) -> Hardware:
        deck = self._deck
        if deck:
            # A second side may hold only later parts, which nothing can start from.
            basic = program.first_file(deck.sides[deck.side]) == program.PROGRAM_HEADER
            deck.move_to(Position(deck.side if basic else 0))
        if isinstance(self._program, Snapshot):
            return self._program.hardware
        if deck is None:
            return boot.switched_on(self._asked) if self._asked else boot.in_128_basic()
        start = self._asked or (self._program.model if self._program else "128")
        code = program.first_file(deck.sides[deck.side]) == program.CODE_HEADER
        return boot.loading(start, code, banner=self._format_1)

    def step(
        self, inputs: Sequence[int], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        for event in events:
            if isinstance(event.value, bytes):
                self._insert(event.value)
            else:
                self._obey(event.kind)
        held = 0
        for keys in inputs:
            held |= keys
        machine = self._machine
        self._keys.take(held & INPUT_MASK, machine.cpu)

        self._press()
        if shown:
            self._shown, self._samples = machine.record(), None
            self._beam.scan(machine)
        else:
            self._shown, self._samples = None, SILENCE
        cost = machine.finish_frame()
        while cost < FAST_FORWARD_COST and (self._keys.waiting or self._can_fast_forward()):
            self._press()
            cost += machine.finish_frame()

    def _press(self) -> None:
        machine, deck = self._machine, self._deck
        # Only a frame's true cost bounds how many more are run for what is being typed.
        machine.counting = self._format_1 or bool(self._keys.waiting)
        held = self._keys.next_frame(machine.cpu)
        if deck and deck.idle < _LOADING_FRAMES:
            held &= ~KEY["SPACE"]  # Loaders take it for BREAK, and somebody is sure to be firing.
        machine.hold(held)
        # A loader with no time to spare would miss pulses.
        machine.cpu.contend(not deck or self._format_1 or not self.loading())

    def _can_fast_forward(self) -> bool:
        deck = self._deck
        if deck is None or not deck.motor:
            return False
        if deck.idle <= 1:
            return True
        # A loader that looks away for a moment keeps interrupts disabled.
        looks_away = deck.idle <= IDLE_STOP_FRAMES and not self._machine.cpu.registers[IFF]
        return looks_away and not deck.in_pause

    def _insert(self, content: bytes) -> None:
        with suppress(BadData):  # Only a forged log has such content.
            if content and (deck := self._deck_with(content)):
                deck.move_to(Position(len(self._sides), idle=IDLE_MAX))
                self._inserted, self._deck, self._machine.deck = content, deck, deck

    def _obey(self, command: str) -> None:
        deck = self._deck
        if command == RESET:
            self._machine.load(self._start())
            self._keys.waiting.clear()
            self._recorder.position = None
        elif deck and command == REWIND:
            deck.wind(deck.side)
        elif deck and command == TURN:
            deck.wind((deck.side + 1) % len(deck.sides))
        elif deck and command == PLAY:
            if deck.motor:
                deck.stop()
            else:
                deck.start(self._machine.cpu.registers[T], Motor.HELD)

    def snapshot(self) -> bytes:
        tape = self._deck.position() if self._deck else None
        keys = self._keys
        fields = self._machine.save(), tape, keys.held, tuple(keys.waiting)
        recorder = self._recorder.state()
        if self._inserted:
            return codec.pack(_InsertedState(*fields, recorder, self._inserted))
        return codec.pack(_State(*fields) if recorder == UNUSED else _FullState(*fields, recorder))

    def restore(self, snapshot: bytes) -> None:
        state = codec.unpack(snapshot, _InsertedState, "the Spectrum's snapshot")
        if state.hardware.model != self._machine.model.name:
            raise BadData("the snapshot is of another model of Spectrum")
        self._recorder.check(state.recorder)
        deck = self._deck if state.inserted == self._inserted else self._deck_with(state.inserted)
        if deck and state.tape:
            deck.check(state.tape)
            deck.move_to(state.tape)
        elif deck or state.tape:
            raise BadData("the snapshot is of another Spectrum program")
        self._inserted, self._deck, self._machine.deck = state.inserted, deck, deck
        self._machine.load(state.hardware)
        self._recorder.restore(state.recorder)
        self._keys = editor.TypeAhead(state.held, state.waiting)
        self._shown, self._samples = None, SILENCE

    def picture(self, view: View) -> Picture:
        machine = self._machine
        if self._shown:
            return self._beam.picture(machine.model, self._shown, machine.flash)
        return display.picture(machine.cpu.screen, machine.port_fe, machine.flash)

    def sound(self) -> Samples:
        if self._samples is None and self._shown:
            self._samples = self._audio.render(self._shown, self._machine.model.frame)
        return SILENCE if self._samples is None else self._samples

    def wants_text(self) -> bool:
        return editor.at_prompt(self._machine.cpu)

    def idle_commands(self) -> tuple[str, ...]:
        if self._deck is None:
            return REWIND, TURN, PLAY
        return () if len(self._deck.sides) > 1 else (TURN,)

    def recording(self, seat: int | None = None) -> Recording:
        return self._recorder.recording()

    def notice(self) -> str:
        return self._missing_file() or self._deck_notice() or self._recorder.notice()

    def _missing_file(self) -> str:
        cpu, deck = self._machine.cpu, self._deck
        listening = cpu.in_basic_rom and cpu.registers[PC] in saving.ROM_LISTENING
        if not listening or (deck and not deck.run_out):
            return ""
        name = saving.wanted_name(cpu)
        if name is None or (deck and name in deck.names):
            return "" if deck else "What the program waits for is not on the tape: press BREAK"
        shown = "".join(chr(code) if 0x20 <= code < 0x7F else "?" for code in name).rstrip()
        return f'"{shown}" is not on the tape: press BREAK'

    def _deck_notice(self) -> str:
        deck = self._deck
        if deck is None:
            return ""
        two_sided = len(deck.sides) > 1
        name = f"side {chr(ord('A') + deck.side % 26)}" if two_sided else "the tape"
        if deck.motor and deck.idle <= IDLE_STOP_FRAMES:
            return f"Loading {name}: {deck.percent()}%"
        if deck.motor == Motor.HELD:
            return f"Playing {name}: {deck.percent()}%"
        if deck.run_out:
            return f"End of {name}: rewind it{' or turn it over' if two_sided else ''}"
        return ""

    def peek(self, address: int, length: int) -> bytes:
        cpu, data = self._machine.cpu, b""
        banks = _BANKS_128 if cpu.model.paged else (0, 1, 2)
        while len(data) < length:
            page, at = divmod(address + len(data), BANK)
            if page > len(banks):
                break
            size, start = min(length - len(data), BANK - at), banks[page - 1] * BANK + at
            data += cpu.ram[start : start + size] if page else bytes(size)
        return data

    def variables(self) -> Iterator[tuple[str, int]]:
        return variables.numbers(self.peek)

    def text_row(self, row: int) -> str:
        font = self.peek(self._machine.cpu.word(_CHARS) + 256, text.FONT_BYTES)
        return text.row(self._machine.cpu.screen, row, font).upper()

    def program_over(self) -> bool:
        return editor.takes_command(self._machine.cpu)

    def loading(self) -> bool:
        return (
            self._deck is not None and bool(self._deck.motor) and self._deck.idle < _LOADING_FRAMES
        )

    def report(self) -> dict[str, object]:
        screen = self._machine.cpu.screen[: display.DISPLAY_BYTES]
        return {
            "screen": text.rows(screen),
            "vram_hex": screen.hex(),
            "border": self._machine.port_fe & 7,
            "model": self._machine.model.name,
        }

    def close(self) -> None:
        self._machine.cpu.close()
