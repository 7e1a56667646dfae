"""Reading and watching the last turn again, by pictures."""

from tests.viewers import match_of


def test_a_general_reads_the_last_round_and_watches_it_again_alone(world):
    ann, bob = match_of(world, "percy", tanks=1)
    ann.tap_keys("RETURN")
    assert "V" not in [button["key"] for button in ann.scene["buttons"]]
    ann.tap_keys("LEFT", "LEFT", "RETURN")
    bob.tap_keys("RETURN")
    world.until(lambda: ann.scene["recap"])
    assert ann.scene["recap"][0] == bob.scene["recap"][0] == "Round 1: nobody was hit."
    assert ann.scene["buttons"][-1] == {"key": "V", "label": "Watch again", "enabled": True}
    world.run(0.5)
    planning, seen = ann.stills[0], len(bob.frames)
    ann.tap_keys("V")
    assert ann.scene["reviewing"]
    assert ann.stills[0] != planning
    world.until(lambda: not ann.scene["reviewing"])
    world.run(0.2)
    assert (ann.stills[0], len(bob.frames)) == (planning, seen)
