"""Keys, text and taps from those who take pictures."""

import pytest

from shared.games.percy import layout
from shared.games.percy.simulation import Percy
from shared.input.percy import PercyEntry
from shared.simulation import OWNER
from shared.wire.requests import Leave
from tests.viewers import match_of, running, watching


def test_a_key_shows_at_the_next_tick_and_a_tap_lasts_one(world):
    player, _ = match_of(world, "tally")
    tally, count = running(world, player).timeline.simulation, len(player.frames)
    player.wire.send("key", "PAD_A", True)
    player.wire.send("key", "PAD_A", False)
    world.step()
    assert tally.totals == [1, 0]
    world.step()
    assert len(player.frames) == count + 1
    world.run(1)
    assert tally.totals == [1, 0]


@pytest.mark.parametrize("how", ["release", "hide", "drop", "silence", "leave", "replay"])
def test_keys_are_released(world, how):
    _, player = match_of(world, "tally")
    timeline = running(world, player).timeline
    player.ask("key", "A", True)
    player.ask("machine", "B", True)
    world.run(2)
    assert timeline.inputs == [0, 3]
    if how == "drop":
        player.wire.cut()
    elif how == "silence":
        player.frozen = player.wire.up.stalled = True
        world.run(1)
    elif how == "replay":
        world.disk_stalled = True
        player.ask("replay", "0123")
    else:
        player.ask(*(("look", "none") if how == "hide" else (how,)))
    world.run(0.1)
    assert timeline.inputs == [0, 0]


def test_a_key_that_is_held_through_a_stall_or_a_countdown_counts_after_it(world):
    player, _ = match_of(world, "tally", fast=False)
    timeline = running(world, player).timeline
    for _ in range(150):  # More changes than a match would queue.
        player.wire.send("key", "B", True)
        player.wire.send("key", "B", False)
    assert not player.ask("key", "A", True) and player.scene["seconds_left"] == 3
    world.run(3.2)
    assert timeline.inputs == [1, 0] and (2, 0) not in timeline.simulation.seen
    player.wire.up.stalled = True
    world.run(1.6)
    assert timeline.inputs == [0, 0]
    player.wire.up.stalled = False
    world.run(0.1)
    assert timeline.inputs == [1, 0]


def test_a_reload_keeps_the_seat_and_starts_the_picture_afresh(world):
    player, other = match_of(world, "tally")
    player.wire.cut()
    world.run(1)
    assert other.scene["seats"][0]["presence"] == "away"
    player.connect()
    world.run(0.1)
    player.tap_keys("A")
    world.run(2)
    assert player.scene["seat"] == 0 and player.stills == other.stills
    assert player.scene["seats"][0]["score"]["points"] == 1
    assert player.scene["seats"][0]["presence"] == "here"


def test_refusals(world):
    player, _ = match_of(world, "tally")
    for name in "", "Cy":
        assert watching(world, player.room["id"], name).ask("key", "A", True) == "spectator"
    assert player.ask("machine", "BREAK", True) and player.ask("stick", "Kempston")
    assert player.ask("text", "HELLO") and player.ask("key", "A" * 41, True)
    assert [bool(player.ask("key", f"K{n}", True)) for n in range(33)] == [False] * 32 + [True]
    player.ask("release")
    for _ in range(60):
        player.wire.send("key", "A", True)
        player.wire.send("key", "A", False)
    assert player.ask("key", "B", True) == "rate"
    world.run(3)
    assert running(world, player).timeline.inputs == [2, 0]


def test_typing_at_a_prompt_by_text_and_by_the_machines_own_keys(world):
    (player,) = match_of(world, "vz200", 1)
    world.until(lambda: player.scene["typing"])
    assert player.ask("text", "print 6*€") and "€" in player.refusals[-1][2]
    world.run(3)
    for name in "7", "7", "RETURN":  # All in one packet, as after a stall.
        player.wire.send("machine", name, True)
        player.wire.send("machine", name, False)
    world.run(2)
    screen = running(world, player).timeline.simulation.report()["screen"]
    assert "462" in [row.strip() for row in screen]


def percy(world):
    """Two generals in their first round, and a spectator."""
    general, rival = match_of(world, "percy", fast=False)
    assert [button["key"] for button in general.scene["buttons"]] == ["Y", "N", "L"]
    assert not any(button["enabled"] for button in rival.scene["buttons"])
    rival.tap_keys("Y")
    assert running(world, general).timeline.simulation.awaited() == (OWNER,)
    general.tap_keys("Y")
    world.until(lambda: general.scene["seats"][0]["awaited"])
    return general, rival, watching(world, general.room["id"])


def test_a_general_sees_the_plan_grow_takes_it_back_and_sends_it(world):
    general, rival, _ = percy(world)
    match, blank = running(world, general), general.stills[0]
    general.tap_keys("LEFT")
    assert match.held_order(0).draft == b"L" and len(general.scene["entered"]) == 1
    assert general.stills[0] != blank
    general.tap_keys("BACKSPACE")
    assert general.stills[0] == blank and not general.scene["entered"]
    box = layout.cell_box(match.timeline.simulation.war.tanks[-1].cell)
    general.ask("tap", box.x + 1, box.y + 1)
    assert match.held_order(0).draft
    general.ask("tap", layout.SEND_BUTTON.x + 2, layout.SEND_BUTTON.y + 2)
    assert general.scene["sealed"] and rival.scene["seats"][0]["ready"]
    tick, count = match.timeline.tick, len(rival.frames)
    rival.tap_keys("UP", "SPACE", "RETURN")
    assert match.timeline.tick == tick + 1
    assert not any(button["enabled"] for button in general.scene["buttons"])
    world.until(lambda: general.scene["seats"][0]["awaited"])
    assert len(rival.frames) > count + 30 and not general.scene["sealed"]


def test_a_round_is_drawn_once_for_all_its_generals_and_spectators(world, monkeypatch):
    general, rival, _ = percy(world)
    frames, plain = [], Percy.picture
    monkeypatch.setattr(
        Percy, "picture", lambda it, view: frames.append(view.frame) or plain(it, view)
    )
    for viewer in general, rival:
        viewer.tap_keys("UP", "RETURN")
    world.until(lambda: general.scene["seats"][0]["awaited"])
    played = [frame for frame in frames if frame is not None]
    assert played == list(range(running(world, general).timeline.simulation.animation_ticks()))


def test_taps_may_take_only_a_share_of_the_processor(world, monkeypatch):
    def costly(self, simulation, seat, draft, x, y):
        world.work_s += 0.1
        return draft

    general, _, _ = percy(world)
    monkeypatch.setattr(PercyEntry, "after_tap", costly)
    assert [general.ask("tap", 9, 9) for _ in range(6)] == [""] * 4 + ["rate"] * 2


def test_what_others_are_sent_is_the_same_whatever_a_general_plans(make_world):
    def traffic(*plan):
        world = make_world()
        general, *others = percy(world)
        for viewer in general, *others:
            viewer.look("all", sound=True)
            viewer.wire.down.carried.clear()
        for message in plan:
            general.wire.send(*message)
            world.step()
        world.run(0.02 * (20 - len(plan)))
        general.tap_keys("RETURN")
        world.run(2)
        assert others[0].scene["seats"][0]["ready"]
        return [bytes(viewer.wire.down.carried) for viewer in (general, *others)]

    keys = [("key", name, True) for name in ("UP", "LEFT", "SPACE", "BACKSPACE", "RIGHT", "W")]
    seen = [traffic(), traffic(*keys), traffic(*(("tap", 20 * n, 60) for n in range(16)))]
    assert [len(set(theirs)) for theirs in zip(*seen, strict=True)] == [3, 1, 1]


def test_whoever_is_handed_a_seat_sees_nothing_of_its_plan(make_world):
    def first_sight(*keys):
        world = make_world()
        general, _, _ = percy(world)
        heir = watching(world, general.room["id"], "Cy")
        for name in keys:
            general.wire.send("key", name, True)
        world.run(0.1)
        assert not general.ask("stand", heir.me)
        assert heir.scene["seat"] == 0 and general.scene["seat"] is None
        return heir.frames, heir.scenes

    assert first_sight() == first_sight("UP", "LEFT", "SPACE")


def test_an_owner_with_no_seat_chooses_the_arena(world):
    players = world.room("percy")
    owner = watching(world, players[0].room.id, "Cy")
    for player in players:
        player.ask(Leave())
    assert not owner.ask("bot", 0, True) + owner.ask("bot", 1, True) + owner.ask("start", False)
    war = running(world, owner).timeline.simulation
    owner.tap_keys("L")
    assert war.war.level_name and war.awaited() == (OWNER,)
    owner.ask("tap", layout.KEEP_BUTTON.x + 2, layout.KEEP_BUTTON.y + 2)
    assert OWNER not in war.awaited() and not owner.scene["buttons"]
