"""The lines above and below the cave."""

from functools import lru_cache

from shared.games.digger import art, grid, keys, looks
from shared.games.digger.canvas import (
    BLACK,
    BLUE,
    BRIGHT,
    COLUMNS,
    CYAN,
    FLASH,
    GREEN,
    RED,
    WHITE,
    YELLOW,
    Canvas,
    Run,
    colours,
    lettering,
)
from shared.games.digger.cave import Cave
from shared.games.digger.cues import CUE_TICKS, CueKind
from shared.games.digger.game_loop import HURRY_SECONDS
from shared.games.digger.level import COLOURS
from shared.games.digger.powers import NAMES
from shared.games.digger.reach import is_shut_in
from shared.games.digger.state import Digger, Phase

TITLE_ROW, POWER_ROW, MESSAGE_ROW = 21, 22, 23

_TOLD = {CueKind.PRIZE, CueKind.POWER_ON, CueKind.LOCKED, CueKind.REFUSED, CueKind.SELECT}
_AIMLESS = {"W": "THE WAND FINDS NO MONSTER", "R": "THE ROD FINDS NOTHING TO FETCH"}


def draw(canvas: Canvas, cave: Cave, number: int, viewer: int | None) -> None:
    _progress(canvas, cave, number)
    crew = cave.state.diggers
    if viewer is None:
        canvas.fill(0, TITLE_ROW, *_banner(_news(cave) or "DIAMOND DIGGER"))
        for seat, digger in enumerate(crew):
            if not digger.gone:
                _summary(canvas, seat % 2 * 16, POWER_ROW + seat // 2, seat, digger)
        return
    digger = crew[viewer]
    canvas.fill(0, TITLE_ROW, *_title(viewer, digger.heading, digger.lives, digger.score))
    if digger.power or digger.carried:
        _powers(canvas, digger)
    if message := _message(cave, viewer):
        canvas.centre(MESSAGE_ROW, message, colours(GREEN))
    else:
        others = [seat for seat in range(len(crew)) if seat != viewer and not crew[seat].gone]
        for index, seat in enumerate(others):
            _standing(canvas, 11 * index, MESSAGE_ROW, seat, crew[seat])


@lru_cache(maxsize=16)  # The panel's parts seldom change.
def _banner(text: str) -> Run:
    canvas = Canvas()
    canvas.bar(0, colours(WHITE, BLUE))
    canvas.centre(0, text, colours(YELLOW, BLUE))
    return canvas.row(0)


@lru_cache(maxsize=256)
def _title(seat: int, heading: int, lives: int, score: int) -> Run:
    canvas = Canvas()
    canvas.bar(0, colours(WHITE, BLUE))
    canvas.write(0, 0, "DIAMOND DIGGER", colours(YELLOW, BLUE))
    canvas.write(15, 0, looks.ARROWS[heading], colours(WHITE, BLUE))
    canvas.put(18, 0, *looks.digger(seat))
    canvas.write(20, 0, "♥" * lives, colours(WHITE, BLUE))
    canvas.write(26, 0, f"{score:06}", colours(WHITE, BLUE))
    return canvas.row(0)


def _progress(canvas: Canvas, cave: Cave, number: int) -> None:
    state, timer = cave.state, colours(WHITE)
    if any(digger.power and digger.power.letter in "HS" for digger in state.diggers):
        timer = colours(BLACK, CYAN)
    elif state.seconds <= HURRY_SECONDS:
        timer = colours(WHITE, RED) | FLASH
    diamonds = state.tiles.count(grid.DIAMOND)
    canvas.fill(0, 0, *_top(number, cave.level.name, diamonds, state.keys))
    canvas.fill(29, 0, *_clock(state.seconds, timer))


@lru_cache(maxsize=256)
def _clock(seconds: int, attribute: int) -> Run:
    text = f"{seconds:03}"
    return lettering(text), bytes([attribute]) * len(text), text


@lru_cache(maxsize=256)
def _top(number: int, name: str, diamonds: int, keys_taken: int) -> Run:
    canvas = Canvas()
    canvas.write(0, 0, f"{number:02}", colours(YELLOW))
    canvas.write(3, 0, name, colours(WHITE))
    canvas.put(19, 0, *looks.DIAMOND, "*")
    canvas.write(20, 0, f"{diamonds:02}", colours(CYAN))
    for index, letter in enumerate(grid.KEYS):
        glyph, attribute = looks.key(index)
        if keys_taken >> index & 1:
            canvas.put(23 + index, 0, glyph, attribute, chr(letter))
        else:
            canvas.write(23 + index, 0, "-", attribute & ~BRIGHT)
    return canvas.row(0)


def _powers(canvas: Canvas, digger: Digger) -> None:
    """The one in use, and then those carried, each with its letter and how many there are."""
    entries = [(digger.power.letter, "", FLASH)] if digger.power else []
    for letter in keys.POWER_LETTERS:
        if count := digger.carried.count(letter):
            entries.append((letter, str(count) * (count > 1), FLASH * digger.selecting))
    if sum(2 + len(count) for _, count, _ in entries) > COLUMNS:
        entries = [(letter, "", flash) for letter, _, flash in entries]
    gap = sum(3 + len(count) for _, count, _ in entries) <= COLUMNS + 1
    column = 0
    for letter, many, flash in entries:
        ready = not flash and letter == digger.carried[-1:]  # For the fire button.
        canvas.write(
            column, POWER_ROW, letter, colours(BLACK, YELLOW) if ready else colours(YELLOW) | flash
        )
        canvas.put(column + 1, POWER_ROW, art.POWERS[letter], colours(WHITE) | flash)
        canvas.write(column + 2, POWER_ROW, many, CYAN)
        column += 2 + len(many) + gap


def _standing(canvas: Canvas, column: int, row: int, seat: int, digger: Digger) -> None:
    canvas.fill(column, row, *_figures(seat, digger.away, digger.lives, digger.score))


@lru_cache(maxsize=256)
def _figures(seat: int, away: bool, lives: int, score: int) -> Run:
    glyph, attribute = looks.digger(seat)
    attribute &= ~BRIGHT if away else 0xFF
    text = f"♥{lives} {score:06}"
    return glyph + lettering(text), bytes([attribute]) * (1 + len(text)), f"{seat + 1}{text}"


def _summary(canvas: Canvas, column: int, row: int, seat: int, digger: Digger) -> None:
    _standing(canvas, column, row, seat, digger)
    if not (digger.power or digger.carried):
        return
    shown = [(digger.power.letter, True)] if digger.power else []
    shown += [(letter, digger.selecting) for letter in dict.fromkeys(reversed(digger.carried))]
    for index, (letter, flashing) in enumerate(shown[:5]):
        attribute = colours(WHITE) | FLASH * flashing
        canvas.put(column + 10 + index, row, art.POWERS[letter], attribute, letter)


def _news(cave: Cave) -> str:
    """What concerns everyone."""
    state = cave.state
    if state.phase is Phase.READY:
        return "GET READY!"
    if state.phase is Phase.LOST:
        if not state.time:
            return "OUT OF TIME!"
        return "THE CAVE WINS THIS ONE" if any(d.gave_up for d in state.diggers) else "OUCH!"
    return "THE EXIT IS OPEN!" if cave.exit_open() else ""


def _message(cave: Cave, seat: int) -> str:
    state = cave.state
    digger = state.diggers[seat]
    if state.phase is not Phase.PLAY:
        return _news(cave)
    if not digger.lives:
        return "A FRIEND AT THE EXIT REVIVES YOU"
    if digger.selecting:
        return (
            "PRESS ITS LETTER, OR 1 TO CANCEL" if digger.carried else "NO POWER-UP YET. 1 TO CANCEL"
        )
    if digger.power:
        return _in_use(digger.power.letter)
    if digger.gave_up and (digger.down or digger.shield):
        return "IF ALL GIVE UP, THE CAVE RESETS"
    trapped = "SHUT IN? G GIVES UP A LIFE" if digger.alive and is_shut_in(cave, digger.cell) else ""
    return _latest(cave, seat) or trapped or _news(cave)


def _in_use(letter: str) -> str:
    return {"B": "BULLDOZER: STEER IT!", "D": "DYNAMITE: RUN!"}.get(letter, NAMES[letter])


def _latest(cave: Cave, seat: int) -> str:
    since = cave.state.tick - CUE_TICKS
    for cue in reversed(cave.cues):
        if cue.kind not in _TOLD or cue.seat != seat or cue.tick < since:
            continue
        if cue.kind is CueKind.PRIZE:
            return f"{NAMES[chr(cue.detail)]}: PRESS 1 THEN {chr(cue.detail)}"
        if cue.kind is CueKind.POWER_ON or (cue.kind is CueKind.SELECT and not cue.detail):
            break
        if cue.kind in (CueKind.REFUSED, CueKind.SELECT):
            letter = chr(cue.detail)
            if letter not in NAMES:
                return "YOU HAVE NO POWER-UP"
            if cue.kind is CueKind.SELECT:
                return f"FIRE USES {NAMES[letter]}"
            carried = letter in cave.state.diggers[seat].carried
            return _AIMLESS.get(letter, "") if carried else f"YOU HAVE NO {NAMES[letter]}"
        if cue.kind is CueKind.LOCKED:
            if cue.detail == grid.EXIT:
                return "FIRST TAKE EVERY DIAMOND AND KEY"
            ink = looks.KEY_INKS[grid.DOORS.index(cue.detail)]
            return f"YOU NEED THE {COLOURS[ink].upper()} KEY"
    return ""
