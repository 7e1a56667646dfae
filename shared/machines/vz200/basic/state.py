"""All that BASIC remembers outside the machine's memory."""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct

from shared.machines.vz200.board import RAM


class Phase(IntEnum):
    """What the interpreter is about to read.

    A phase plus an address is a *place*. A statement that can wait is cut into steps, each with
    a place, so that the place is all there is to save.
    """

    COMMAND = 1 << 16  # A line that was typed at the prompt.
    LINE = 2 << 16  # A line's link and number.
    SEPARATOR = 3 << 16  # The colon or zero after a statement.
    BRANCH = 4 << 16  # What follows THEN or ELSE.
    ELSE = 5 << 16  # The rest of a false IF.
    PRINT = 6 << 16
    USING = 7 << 16
    INPUT = 8 << 16
    READ = 9 << 16
    SOUND = 10 << 16
    LIST = 11 << 16
    NEXT = 12 << 16
    DIM = 13 << 16
    TAPE = 14 << 16  # Nothing: what it waits for is not on the tape.
    READY = 15 << 16
    TAPE_INPUT = 16 << 16
    LOADED_CODE = 17 << 16  # Nothing: the machine code from a tape or disk is about to start.


ADDRESS = 0xFFFF  # Masks a place.
TYPE_AHEAD_MAX = 64
USR_CALLS_MAX = 16
ACCUMULATOR_BYTES = 9  # With its type.

Place = Annotated[int, Meta(ge=0, le=max(Phase) + ADDRESS)]
Word = Annotated[int, Meta(ge=0, le=0xFFFF)]
Time = Annotated[int, Meta(ge=0, le=2**40)]
Keys = Annotated[int, Meta(ge=0, lt=2**48)]
Text = Annotated[bytes, Meta(max_length=255)]


class State(Struct, array_like=True):
    place: Place = Phase.READY.value
    statement: Place = 0  # The start of the current one.
    failed: Place = 0  # The statement that RESUME goes back to.
    stopped: Place = 0  # Where CONT goes on, or 0.
    stack: Annotated[int, Meta(ge=RAM, le=0xFFFF)] = RAM
    interrupts: bool = True

    # Statements that are under way.
    answer: Text = b""  # What has not yet been used of the line that was typed.
    format: Text = b""  # Of PRINT USING,
    format_at: Word = 0  # and how far it has got.
    last_listed: Word = 0
    queued: Word = 0  # Characters that the real machine would still have in its buffer,
    queued_cost: Time = 0  # the time that they will take to show,
    queued_ahead: Time = 0  # the interrupts that came before them and are still to be counted,
    queued_column: Word = 0  # and the cursor's column without them.
    tone_edges: Word = 0
    tone_half_period: Annotated[int, Meta(ge=1000, le=0xFFFF)] = 1000
    resting: bool = False  # The tone is silent.

    # The keyboard and the line editor.
    held: Keys = 0
    key: Keys = 0  # The one of them that counts.
    repeat_in: Word = 0
    typed: Annotated[bytes, Meta(max_length=TYPE_AHEAD_MAX)] = b""
    function_key: bool = False  # CTRL-RETURN was the last key.
    breaking: bool = False
    editing: bool = False
    answer_column: Word = 0  # Where the reply to an INPUT starts.

    # Machine code.
    in_processor: bool = False
    owed: Time = 0  # What is left of the statement that an interrupt hook cut into.
    usr_site: Word = 0
    # By the address of each USR or & in the current step that has returned: the accumulator, and
    # for & the address at which its text ends.
    usr_results: Annotated[
        dict[
            Word,
            Annotated[bytes, Meta(min_length=ACCUMULATOR_BYTES, max_length=ACCUMULATOR_BYTES + 2)],
        ],
        Meta(max_length=USR_CALLS_MAX),
    ] = {}
    stuck_at: Word | None = None  # The machine code that could not be run.
