"""One square wave, as the Spectrum's speaker gives: a pitch for each tick."""

from functools import lru_cache
from typing import NamedTuple

from shared.games.digger.cave import Cave
from shared.games.digger.cues import Cue, CueKind
from shared.games.digger.state import Phase
from shared.simulation import TICKS_PER_SECOND
from shared.sound import SILENCE, Samples, speaker

VOLUME = 0.2
REST, NOISE, RUMBLE = 0, -5000, -900  # Below zero is noise, with about that pitch.

Pitches = tuple[float, ...]  # In hertz.


def _tune(notes: str, ticks: int) -> Pitches:
    """Each note, such as C#5, lasts `ticks`. A dash holds it and a full stop is a rest."""
    pitches: list[float] = []
    for note in notes.split():
        if note == "-":
            pitches[-1:] = [pitches[-2]] * ticks + [REST]
        elif note == ".":
            pitches += [REST] * ticks
        else:
            semitone = "C D EF G A B".index(note[0]) + ("#" in note) + 12 * int(note[-1])
            pitches += [440 * 2 ** ((semitone - 57) / 12)] * (ticks - 1) + [REST]
    return tuple(pitches)


def _sweep(start: float, end: float, ticks: int) -> Pitches:
    return tuple(start * (end / start) ** (tick / (ticks - 1)) for tick in range(ticks))


_TUNES = {
    Phase.TITLE: _tune(
        "D4 . D4 F4 A4 . F4 A4 D5 - C5 A4 G4 - . . C4 . C4 E4 G4 . E4 G4 C5 - A#4 G4 A4 - . . "
        "D4 . D4 F4 A4 . F4 A4 D5 - E5 F5 E5 D5 C5 A4 "
        "A#4 D5 A#4 G4 A4 C#5 E5 C#5 D5 - A4 - D4 - - -",
        8,
    ),
    Phase.READY: _tune("D4 F4 A4 D5 -", 6),
    Phase.CLEARED: _tune("F4 A4 C5 F5 - .", 4) + (1400, REST, REST) * 25 + _tune("C6 F6 -", 5),
    Phase.OVER: _tune("A4 - G4 F4 E4 - F4 C#4 D4 - - -", 11),
    Phase.WON: _tune("D5 D5 D5 A4 - D5 F#5 - D5 F#5 A5 - - . G5 F#5 E5 G5 F#5 E5 D5 C#5 D5 - -", 8),
}

_EFFECTS: dict[CueKind, Pitches] = {
    CueKind.STEP: (70,),
    CueKind.DIG: (NOISE,),
    CueKind.PUSH: (RUMBLE, 80) * 3,
    CueKind.WOBBLE: (180, REST, REST, 150, REST, REST) * 2,
    CueKind.THUD: (RUMBLE, 90, 60),
    CueKind.HURRY: (1760,) * 3,
    CueKind.PRIZE_LAID: (2100, REST, 2600, REST, 3100),
    CueKind.DIAMOND: (1320, 1760, 2640),
    CueKind.SMASH: (NOISE, RUMBLE, NOISE, RUMBLE),
    CueKind.SELECT: (880, 1100),
    CueKind.REFUSED: (110,) * 8,
    CueKind.LOCKED: (140, 140, REST, 110, 110, 110),
    CueKind.DOOR: _sweep(120, 420, 10),
    CueKind.POWER_OFF: _sweep(900, 300, 6),
    CueKind.POWER_ON: _sweep(300, 2400, 8),
    CueKind.PRIZE: _tune("C5 G5 E5 C6 G5 E6", 3),
    CueKind.KEY: _tune("G5 B5 D6 G6 -", 4),
    CueKind.HATCH: (NOISE, 500, NOISE, 700, NOISE, 900),
    CueKind.KILL: _sweep(1800, 200, 9),
    CueKind.ARRIVE: _sweep(400, 1600, 4) * 3,
    CueKind.BLAST: _sweep(NOISE, -150, 24),
    CueKind.EXIT_OPEN: _tune("D5 F#5 A5 D6 A5 D6 - -", 5),
    CueKind.DEATH: _sweep(1200, 500, 10) + _sweep(800, 300, 12) + _sweep(500, 60, 24),
}
_LONGEST = max(map(len, _EFFECTS.values()))


class _Wave(NamedTuple):
    """Where a wave has got to, so that ticks join cleanly."""

    level: float = VOLUME
    wait: float = 0.0  # The part of a half wave still to come.
    noise: int = 0xACE1


class Beeper:
    def __init__(self) -> None:
        self._wave = _Wave()

    def play(self, cave: Cave) -> Samples:
        samples, self._wave = _tick(_pitch(cave), self._wave)
        return samples


@lru_cache(maxsize=1024)  # Every sound starts alike after a rest, so most ticks are known.
def _tick(pitch: float, wave: _Wave) -> tuple[Samples, _Wave]:
    if not pitch:
        return SILENCE, _Wave()
    half_wave = TICKS_PER_SECOND / (2 * abs(pitch))
    level, noise, changes = wave.level, wave.noise, []
    time = wave.wait * half_wave
    while time < 1:
        noise = noise >> 1 ^ (0xB400 if noise & 1 else 0)
        if pitch > 0 or noise & 1:
            level = -level
            changes.append((time, level))
        time += half_wave
    samples = speaker(wave.level, changes, 1)
    samples.flags.writeable = False
    return samples, _Wave(level, (time - 1) / half_wave, noise)


def _pitch(cave: Cave) -> float:
    state = cave.state
    if tune := _TUNES.get(state.phase):
        return tune[state.clock] if state.clock < len(tune) else REST
    loudest: Cue | None = None
    for cue in reversed(cave.cues):
        age = state.tick - cue.tick
        if age >= _LONGEST:
            break
        if 0 <= age < len(_EFFECTS[cue.kind]) and (not loudest or cue.kind > loudest.kind):
            loudest = cue
    if not loudest:
        return _drone(cave) if state.phase is Phase.PLAY else REST
    pitch = _EFFECTS[loudest.kind][state.tick - loudest.tick]
    # Diamonds ring higher as fewer are left.
    return pitch * (1 - min(loudest.detail, 50) / 125) if loudest.kind is CueKind.DIAMOND else pitch


def _drone(cave: Cave) -> float:
    for digger in cave.state.diggers:
        if digger.using("B"):
            return (55, 70)[cave.state.tick // 2 % 2]
        if digger.using("D"):
            return (NOISE, REST, REST)[cave.state.tick % 3]
    return REST
