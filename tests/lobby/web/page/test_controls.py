"""Fingers, keys and gamepads, as the match's log has them. The page knows nothing of these toys."""

from selenium.webdriver import Keys

from shared.wire.records import Setup
from shared.wire.requests import Say
from tests.lobby.web.page.device import LAPTOP, SIDEWAYS, UPRIGHT
from tests.processes import eventually

_GAMEPAD = """
const buttons = Array.from({ length: 16 }, (_, n) => ({ pressed: arguments[0].includes(n) }));
navigator.getGamepads = () => [{ buttons, axes: arguments[1] }];
dispatchEvent(new Event("gamepadconnected"));
"""


def playing(party, setup, size=UPRIGHT, relay=None):
    if not relay:
        party.host()
    wendy = party.friend()
    link = wendy.open_room(setup)
    ann = party.device(size).arrive(relay.before(link) if relay else link, "Ann")
    ann.tap("Ready")
    wendy.start()
    ann.place_of("Menu")
    return ann, wendy


def overlap(a, b):
    return min(a[2], b[2]) - max(a[0], b[0]) > 1 and min(a[3], b[3]) - max(a[1], b[1]) > 1


def test_two_thumbs_slide_and_fire_whichever_way_the_phone_is_held(party):
    ann, wendy = playing(party, Setup("tally", seats=2))
    for size in UPRIGHT, SIDEWAYS:
        ann.resize(size)
        ann.until(lambda: [box[2] - box[0] >= 320 for box in ann.boxes("canvas")] == [True])
        for box in ann.boxes(".pad, .fire"):
            assert not overlap(box, *ann.boxes("canvas"))
            assert box[2] <= size.width and box[3] <= size.height
        ann.touch("left", *ann.place_of(selector=".pad .UP"))
        ann.touch("right", *ann.place_of(selector=".fire"))
        wendy.sees_held(1, "up", "fire")
        ann.touch("left", *ann.place_of(selector=".pad .LEFT"))
        wendy.sees_held(1, "left", "fire")
        ann.lift("right")
        wendy.sees_held(1, "left")
        ann.lift("left")
        wendy.sees_held(1)
        assert ann.ask("[scrollX, scrollY, visualViewport.scale, `${getSelection()}`]") == [
            0,
            0,
            1,
            "",
        ]

    ann.tap("Menu", "Controller only", "Close")
    ann.sees("Eyes on the big screen")
    assert not ann.boxes("canvas")
    with ann.holding(Keys.DOWN, ".pad .DOWN"):
        wendy.sees_held(1, "down")


def test_keys_and_gamepads_play_and_are_let_go_when_the_page_is_hidden(party):
    ann, wendy = playing(party, Setup("tally", seats=2), LAPTOP)
    with ann.holding("b", None), ann.holding(Keys.RIGHT, None):
        wendy.sees_held(1, "B", "right")
    wendy.sees_held(1)
    ann.browser.execute_script(_GAMEPAD, [0], [-1, 0])
    wendy.sees_held(1, "left", "fire")
    ann.browser.execute_script(_GAMEPAD, [], [0, 0])
    wendy.sees_held(1)

    wendy.send(Say("go on", in_room=True))
    ann.sees("go on")
    ann.press(Keys.TAB)
    ann.enter("Say something", "ab")
    eventually(lambda: wendy.session.chat[-1].text == "ab")
    ann.press(Keys.ESCAPE)

    with ann.holding("b", None):
        wendy.sees_held(1, "B")
        ann.browser.minimize_window()
        ann.until(lambda: ann.ask("document.hidden"))
        wendy.sees_held(1)


def test_a_slow_link_is_shown_and_a_seat_is_held_through_a_change_of_network(party):
    party.host()
    ann, wendy = playing(party, Setup("tally", seats=2), relay=(relay := party.relay(delay_s=0.08)))
    ann.sees("window would feel quicker")
    ann.until(lambda: ann.boxes(".mine .bars.poor"))
    relay.go_silent()
    eventually(lambda: wendy.session.play.status.presence[1] == "away")
    with ann.holding(Keys.UP, ".pad .UP"):  # From before the link is back.
        wendy.sees_held(1, "up")


def test_a_lost_server_is_announced_below_the_title_and_no_link_is_rated(party):
    ann, _ = playing(party, Setup("tally", seats=2))
    ann.until(lambda: ann.boxes(".mine .bars"))
    party.server.kill()
    ann.sees("Reconnecting")
    (bar,), (notice,) = ann.boxes(".bar"), ann.boxes(".toast.waiting")
    assert notice[1] >= bar[3] and not ann.boxes(".bars")


def test_a_machine_s_own_keyboard_comes_up_on_demand(party):
    ann, wendy = playing(party, Setup("vz200", seats=2))
    ann.tap("Keys")
    for key in "P", "SHIFT", "K", "RETURN":
        ann.tap_on(f".keyboard [data-key={key}]")
    wendy.sees_on_screen("P/")
    ann.tap("Menu", "Type or paste…")
    ann.press("?6*7")
    ann.tap("Type it")
    wendy.sees_on_screen(" 42")


def test_a_game_in_turns_gets_its_buttons_from_the_server(party):
    ann, wendy = playing(party, Setup("bids", seats=2, options={"length": 1}))
    ann.tap("9", "3", "Undo", "8")
    ann.until(lambda: ann.texts(".entered li") == ["9", "8"])
    ann.tap_on("[data-key=RETURN]")
    ann.sees("Waiting for Wendy")
    wendy.plays = True
    ann.sees("Ann wins!")
    assert wendy.room.outcome.scores[1].points == 17

    ann.tap("Rematch")
    wendy.start()
    ann.sees("Your move")
