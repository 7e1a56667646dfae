"""Small programs, one for each way of keeping a score."""

from shared import catalogue
from shared.machines.vz200 import vzfile
from shared.programs import recognise
from tests.shared.machines.spectrum import builders

AT = 0x9000
EVERY = 20  # Frames from one score to the next.
WAITS = {
    "spectrum": bytes.fromhex("fb 76"),  # EI, HALT
    "vz200": bytes.fromhex("3a0068 17 38fa 3a0068 17 30fa"),  # For field sync to come and go.
}


def encoded(value, kind, length, order="big", offset=0, zeros=0):
    value //= 10**zeros
    if kind == "binary":
        data = value.to_bytes(length)
    elif kind == "bcd":
        data = bytes.fromhex(f"{value:0{2 * length}}")
    else:
        text = f"{value:{length}}" if kind == "padded" else f"{value:0{length}}"
        data = bytes(32 if digit == " " else (int(digit) + offset) % 256 for digit in text)
    return data if order == "big" else data[::-1]


def showing(machine, states):
    """Machine code that puts each of `states` at AT in turn, and stays at the last."""
    width, table = len(states[0]), 0x8040
    wait = WAITS[machine]
    copy = b"\x11" + AT.to_bytes(2, "little") + b"\x01" + width.to_bytes(2, "little") + b"\xed\xb0"
    pause = bytes([0x06, EVERY]) + wait + bytes([0x10, 254 - len(wait)])
    body = b"\xc5" + copy + pause + b"\xc1"
    code = b"\xf3\x21" + table.to_bytes(2, "little") + bytes([0x06, len(states)])
    code += body + bytes([0x10, 254 - len(body)]) + b"\x18\xfe"
    code = code.ljust(table - 0x8000, b"\0") + b"".join(states)
    if machine == "vz200":
        return vzfile.write(vzfile.VzFile("SCORES", False, 0x8000, code))
    return builders.tap(builders.machine_code(code))


def recipe_of(data, machine, **how):
    program = recognise(data, "game", machine)
    return catalogue.find(program.game).recipe(content=program.content, **how)


# Q gains 35, W loses one of three lives, and with none left it says so and then starts again.
BASIC = {
    "vz200": """\
10 CLS:SC=0:L=3
20 PRINT@0,"SCORE";SC;" LIVES";L
30 A$=INKEY$:IF A$="" THEN 30
40 IF A$="Q" THEN SC=SC+35
50 IF A$="W" THEN L=L-1
60 IF INKEY$<>"" THEN 60
70 IF L>0 THEN 20
80 PRINT@200,"GAME OVER":FOR I=1 TO 900:NEXT:GOTO 10
""",
    "spectrum": """\
10 CLS: DIM b(3): LET z$="x": LET score=0: LET l=3
20 PRINT AT 0,0;"SCORE ";score;" LIVES ";l
30 LET a$=INKEY$: IF a$="" THEN GO TO 30
40 IF a$="q" THEN LET score=score+35
50 IF a$="w" THEN LET l=l-1
60 IF INKEY$<>"" THEN GO TO 60
70 IF l>0 THEN GO TO 20
80 PRINT AT 9,9;"GAME OVER": FOR i=1 TO 400: NEXT i: GO TO 10
""",
}


def taps(text, first=100, every=30):
    return [
        [first + every * n, first + every * n + 9, key] for n, key in enumerate(text) if key != " "
    ]
