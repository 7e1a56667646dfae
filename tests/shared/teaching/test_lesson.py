"""Teaching as a player would, and then playing with what was learnt."""

from itertools import islice

import pytest

from shared import catalogue
from shared.errors import Refused
from shared.key_script import frames_of
from shared.machines.vz200 import processor
from shared.profiles.profile import Number, read_profile
from shared.profiles.scored import with_profile
from shared.teaching.lesson import Lesson
from shared.timeline import Entry
from tests.shared.profiles.programs import AT, BASIC, EVERY, encoded, recipe_of, showing, taps

MACHINES = ["vz200", "spectrum"]


class Pupil:
    def __init__(self, recipe, presses=()):
        self.game, self.recipe, self.log = catalogue.find(recipe.game), recipe, []
        self.computer, self.lesson = self.game.create(recipe), Lesson(self.game, recipe, "Game")
        self.frames = frames_of(presses, self.game.controls, "the test")

    def run(self, frames):
        for bits in islice(self.frames, frames):
            self.log.append(Entry(len(self.log) + 1, [(0, bits)]))
            self.computer.step([bits])
            self.lesson.watch(self.computer)

    def until(self, frame):
        self.run(frame - len(self.log))

    def see(self, value, topic="score"):
        self.lesson.see(topic, self.computer, value)
        return self.lesson.finding(topic, self.computer).state

    def see_when(self, state, value):
        while self.computer.peek(AT, len(state)) != state:
            self.run(1)
            assert len(self.log) < 2000
        self.run(2)
        return self.see(value)

    def play(self, presses=(), frames=2000):
        """Afresh, from the profile's file."""
        profile = read_profile(self.lesson.profile().written())
        machine = self.game.create(with_profile(self.game, self.recipe, profile))
        for bits in islice(frames_of(presses, self.game.controls, "the test"), frames):
            machine.step([bits])
        return machine


def program(machine, states):
    if machine == "vz200" and not processor.installed():
        pytest.skip("VZ200 machine code needs the z80 package")
    return recipe_of(showing(machine, states), machine)


WAYS = [
    (("binary", 1), 250),
    (("binary", 2, "little"), 61_000),
    (("binary", 2, "big"), 61_000),
    (("binary", 3, "little"), 9_876_540),
    (("binary", 4, "big"), 987_654_320),
    (("binary", 2, "little", 0, 1), 612_340),
    (("bcd", 2), 9_870),
    (("bcd", 3, "little"), 987_650),
    (("bcd", 3, "big", 0, 1), 9_876_540),
    (("digits", 5), 98_760),
    (("digits", 6, "big", 48), 987_650),
    (("digits", 5, "little", 16), 98_760),
    (("digits", 4, "big", 0xF9, 1), 98_760),
    (("padded", 6, "big", 48), 987_650),
]


@pytest.mark.parametrize(("way", "final"), WAYS, ids=str)
@pytest.mark.parametrize("machine", MACHINES)
def test_each_way_of_keeping_a_score_is_found_and_followed_beyond_its_samples(machine, way, final):
    """Beside it are the lives, a timer, and a high score that is not cleared at the end."""
    values = [0, 30, 70, 120, 180, final - 10, final, 0]
    states = [
        b"\x03"
        + encoded(value, *way)
        + bytes([99 - n])
        + encoded(max(values[: n + 1]), *way)
        + b"\x07"
        for n, value in enumerate(values)
    ]
    pupil = Pupil(program(machine, states))
    assert pupil.see_when(states[1], 30) == "more"
    pupil.see_when(states[3], 120)
    assert pupil.see_when(states[4], 180) == "found"
    pupil.run(4 * EVERY)
    outcome = pupil.play().outcome()
    assert outcome and outcome.scores[0].points == final


def test_a_wrong_number_finds_nothing_and_can_be_taken_back():
    states = [value.to_bytes(2) for value in (0, 310, 720, 1130)]
    pupil = Pupil(program("spectrum", states))
    pupil.see_when(states[1], 310)
    assert pupil.see_when(states[2], 270) == "nothing"
    pupil.lesson.undo("score")
    assert pupil.see(720) == "found"


def test_two_counters_that_part_ways_need_another_sample():
    pairs = [(0, 0), (17, 17), (41, 41), *[(50, 90)] * 4, (66, 99)]
    states = [bytes([9, first, 9, second, 9]) for first, second in pairs]
    pupil = Pupil(program("spectrum", states))
    pupil.see_when(states[1], 17), pupil.see_when(states[2], 41)
    pupil.run(4 * EVERY + 2)
    assert pupil.lesson.finding("score", pupil.computer).state == "more"
    assert pupil.see_when(states[-1], 99) == "found"
    assert pupil.lesson.profile().score.address == AT + 3


@pytest.mark.parametrize(("machine", "name"), [("vz200", "SC"), ("spectrum", "SCORE")])
def test_basic_variables_lives_the_end_and_a_start(machine, name):
    pupil = Pupil(recipe_of(BASIC[machine].encode(), machine), taps("QQWQWW", first=200))
    pupil.until(190)
    pupil.lesson.start_here(pupil.log, 190)
    for frame, score, lives in (228, 35, 3), (288, 70, 2), (348, 105, 1):
        pupil.until(frame)
        pupil.see(score), pupil.see(lives, "lives")
    pupil.until(400)
    pupil.lesson.game_over(pupil.computer)
    profile = pupil.lesson.profile()
    assert (profile.score, profile.lives) == (
        Number("variable", name=name),
        Number("variable", name="L"),
    )
    assert profile.over.text == "GAME OVER"
    assert pupil.play(taps("QW", first=0), 60).scores()[0].note == "2 lives"
    assert pupil.play(taps("WQWQQQW QQQ", first=0)).outcome().scores[0].points == 140


@pytest.mark.parametrize("machine", MACHINES)
def test_digits_that_are_only_on_the_screen(machine):
    listing = BASIC[machine].replace(";SC;", ";SC*3;").replace(";score;", ";score*3;")
    pupil = Pupil(recipe_of(listing.encode(), machine), taps("QQ", first=200))
    for frame, score in (228, 105), (258, 210):
        pupil.until(frame)
        pupil.see(score)
    assert pupil.play(taps("Q" * 11 + "WWW", first=200)).outcome().scores[0].points == 1155


@pytest.mark.parametrize("machine", MACHINES)
def test_a_program_that_stops_is_over(machine):
    listing = BASIC[machine].rpartition("80 PRINT")[0]
    pupil = Pupil(recipe_of(listing.encode(), machine), taps("QQ", first=200))
    for frame, score in (228, 35), (258, 70):
        pupil.until(frame)
        pupil.see(score)
    assert pupil.play(taps("QWWW", first=200)).outcome().scores[0].points == 35


def test_an_end_with_no_words_takes_two_games_and_not_where_the_first_was_lost():
    game = [(0, 0, 1), (310, 0, 2), (720, 0, 3), *[(720, 1, 8)] * 3]
    game += [(0, 0, 1), (550, 0, 2), *[(550, 1, 9)] * 3]
    states = [
        bytes([7]) + score.to_bytes(2) + bytes([7, over, where]) for score, over, where in game
    ]
    pupil = Pupil(program("spectrum", states))
    with pytest.raises(Refused, match="first type the score"):
        pupil.lesson.game_over(pupil.computer)
    pupil.see_when(states[1], 310), pupil.see_when(states[2], 720)
    pupil.run(3 * EVERY + 5)
    pupil.lesson.game_over(pupil.computer)
    assert pupil.lesson.ending().state == "more"
    pupil.see_when(states[7], 550)
    pupil.run(3 * EVERY + 5)
    pupil.lesson.game_over(pupil.computer)
    assert [(at, byte) for at, byte in pupil.lesson.profile().over.memory if at >= AT] == [
        (AT + 4, 1)
    ]


def test_the_lives_mark_the_end_when_they_go_past_zero():
    game = [(0, 2), (310, 2), (720, 1), (720, 0), (990, 0), (990, 255), (990, 255)]
    states = [score.to_bytes(2) + bytes([7, lives, 7]) for score, lives in game]
    pupil = Pupil(program("spectrum", states))
    for number in 1, 2, 4:
        pupil.see_when(states[number], game[number][0]), pupil.see(game[number][1], "lives")
    pupil.run(2 * EVERY)
    pupil.lesson.game_over(pupil.computer)
    assert pupil.lesson.profile().over.lives == 255
    assert pupil.play().outcome().scores[0].points == 990


@pytest.mark.parametrize("marked", [True, False])
def test_a_high_score_just_above_the_score_is_no_part_of_it(marked):
    pairs = [(0, 0), (0, 3), (0, 20), (0, 20), (20, 20), (20, 0), (20, 4), (20, 9)]
    states = [
        b"\xff" + encoded(top, "digits", 4) + encoded(score, "digits", 4) + b"\xff"
        for top, score in pairs
    ]
    pupil = Pupil(program("spectrum", states))
    pupil.see_when(states[1], 3), pupil.see_when(states[2], 20)
    pupil.run(EVERY)
    if marked:
        pupil.lesson.game_over(pupil.computer)
    pupil.run(5 * EVERY)
    assert pupil.lesson.profile().score == Number("digits", AT + 5, length=4)


def test_the_other_players_score_in_the_next_byte_is_no_part_of_it():
    pairs = [(0, 0), (37, 0), (59, 0), (59, 1), (61, 1), (61, 2)]
    states = [bytes([9, *pair, 9]) for pair in pairs]
    pupil = Pupil(program("spectrum", states))
    pupil.see_when(states[1], 37), pupil.see_when(states[2], 59)
    pupil.run(4 * EVERY)
    assert pupil.lesson.finding("score", pupil.computer).value == 61


def test_dots_on_the_screen_are_not_taken_for_the_lives():
    listing = b'10 MODE(1):POKE 29500,77\n20 IF INKEY$<>"Q" THEN 20\n30 POKE 29500,76:GOTO 30'
    pupil = Pupil(recipe_of(listing, "vz200"), taps("Q"))
    pupil.until(90), pupil.see(77, "lives"), pupil.until(150), pupil.see(76, "lives")
    lives = pupil.lesson.profile().lives
    assert not lives or lives.address != 29500


def ended(game, typed, marked):
    """`game` has the score, the lives and a flag at each moment. `typed` and `marked` index it."""
    states = [
        s.to_bytes(2) + bytes([7, lives, 7, flag, n]) for n, (s, lives, flag) in enumerate(game)
    ]
    pupil = Pupil(program("spectrum", states))
    for number in sorted({*typed, *marked}):
        while pupil.computer.peek(AT + 6, 1)[0] != number:
            pupil.run(1)
        pupil.run(2)
        if number in typed:
            pupil.see(game[number][0]), pupil.see(game[number][1], "lives")
        else:
            pupil.lesson.game_over(pupil.computer)
    return pupil


def test_a_last_life_that_is_never_taken_off_is_not_the_end():
    game = [(0, 4, 0), (310, 4, 0), (720, 3, 0), (990, 2, 0), (990, 1, 0), *[(990, 1, 1)] * 3]
    pupil = ended(game, typed=(1, 2, 3), marked=(7,))
    assert pupil.lesson.profile().lives and pupil.lesson.ending().state == "more"


def test_later_games_need_no_sample_and_an_end_that_is_missed_does_no_harm():
    game = [(0, 3, 0), (310, 3, 0), (720, 3, 0), *[(720, 3, 1)] * 3]
    over = ended(game * 3, typed=(1, 2), marked=(11, 17)).lesson.profile().over
    assert (AT + 5, 1) in over.memory
    assert not {AT, AT + 1} & dict(over.memory).keys()  # Though both ended on the same score.


def test_a_score_that_shows_only_at_the_end():
    listing = BASIC["vz200"].replace('PRINT@0,"SCORE";SC;" LIVES";L', "REM")
    listing = listing.replace('"GAME OVER":FOR I=1 TO 900:NEXT:GOTO 10', '"YOUR SCORE";SC')
    listing += '90 IF INKEY$="S" THEN 10 ELSE 90\n'
    pupil = Pupil(recipe_of(listing.encode(), "vz200"), taps("QQWWW SQQQWWW SQQWWW"))
    for frame, score in (260, 70), (500, 105):
        pupil.until(frame), pupil.see(score), pupil.run(10)
        pupil.lesson.game_over(pupil.computer)
    pupil.until(720)
    pupil.lesson.game_over(pupil.computer)
    assert pupil.lesson.profile().over.text == "YOUR SCORE"
    assert pupil.play(taps("QWWW")).outcome().scores[0].points == 35


def test_one_early_slip_is_outvoted():
    values = (0, 310, 720, 1130, 1540)
    states = [value.to_bytes(2) for value in values]
    pupil = Pupil(program("spectrum", states))
    pupil.see_when(states[1], 300)
    assert [pupil.see_when(states[n], values[n]) for n in (2, 3, 4)][1:] == ["nothing", "found"]


def test_a_digit_that_carries_has_not_been_cleared():
    states = [b"\x09" + encoded(value, "digits", 5) + b"\x09" for value in (0, 30, 90, 100, 180)]
    pupil = Pupil(program("spectrum", states))
    pupil.see_when(states[1], 30), pupil.see_when(states[2], 90)
    pupil.run(3 * EVERY)
    assert pupil.lesson.finding("score", pupil.computer).value == 180


@pytest.mark.parametrize(
    ("later", "final"),
    [((59 + 256, 61 + 256, 61 + 512), 61), ((250, 4, 260), 260), ((250, 0, 256), 256)],
    ids=["the other player scores", "caught in a carry", "carried to 256"],
)
def test_a_race_tells_a_carry_from_a_neighbour_that_the_lesson_never_saw(later, final):
    states = [b"\x09" + value.to_bytes(2, "little") + b"\x09" for value in (0, 37, 59, *later)]
    pupil = Pupil(program("spectrum", states))
    pupil.see_when(states[1], 37), pupil.see_when(states[2], 59)
    assert pupil.play(frames=400).scores()[0].points == final
