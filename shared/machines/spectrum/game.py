"""The Spectrum's entry in the catalogue."""

from functools import partial

from shared.bots import random_keys
from shared.game import ClockGame
from shared.machines.recorder import TAPE
from shared.machines.spectrum import models
from shared.machines.spectrum.keyboard import CONTROLS
from shared.machines.spectrum.spectrum import PLAY, RESET, REWIND, TURN, Spectrum, tape_in
from shared.options import Choice
from shared.profiles.profile import ROLE, START_ROLE
from shared.profiles.scored import scored
from shared.simulation import AT_ONE_KEYBOARD, SEATS_MAX

_MODELS_HELP = "usr0 is a 128K in 48 BASIC. A snapshot chooses its own"

GAME = ClockGame(
    id="spectrum",
    title="ZX Spectrum",
    blurb="A 48K or 128K Spectrum, for any tape or snapshot that you bring",
    credit="Amstrad allows its ROMs to be passed on, and keeps the copyright. Z80 by SkoolKit.",
    rules=2,
    earlier_rules=(1,),
    engine=models.engine(),
    seats={"shared": AT_ONE_KEYBOARD, "race": range(1, SEATS_MAX + 1)},
    options=(Choice("model", "Model", ("auto", "48", "128", "usr0"), _MODELS_HELP),),
    keys=(("Arrows, fire", "joystick"), ("Shift", "CAPS SHIFT"), ("Ctrl", "SYMBOL SHIFT")),
    commands={
        RESET: "Reset",
        REWIND: "Rewind the tape",
        TURN: "Turn the tape over",
        PLAY: "Play or stop the tape",
    },
    check_insert=tape_in,
    roles=("program", TAPE, ROLE, START_ROLE),
    create=partial(scored, Spectrum),
    controls=CONTROLS,
    bot=partial(random_keys, CONTROLS),
    one_screen=True,
)
