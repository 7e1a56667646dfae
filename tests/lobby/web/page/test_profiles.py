"""The shelf, and teaching a profile with a thumb."""

import time

from tests.processes import eventually
from tests.shared.profiles.programs import BASIC


def test_a_profile_is_taught_remembered_and_shelved(party, tmp_path):
    (program := tmp_path / "keys.bas").write_text(BASIC["vz200"])
    party.host()
    ann = party.device().arrive(party.hosts_link(), "Ann")
    ann.devtools("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    ann.tap("New room")
    ann.choose_file(program)
    ann.tap("Open the room", "Teach it to keep score", "Keys")
    time.sleep(1)  # The program's first lines.
    ann.tap("Start here")
    for score in "35", "70":
        with ann.holding("q", "[data-key=Q]"):
            time.sleep(0.4)
        time.sleep(0.4)
        ann.tap("Score", *score, "OK")
    ann.sees("✓ 70")
    ann.tap("Finish", "Keep the profile", "Download", "To the room")
    assert "[score]" in eventually(lambda: [*tmp_path.glob("*.toml")])[0].read_text()

    ann.tap("Game")
    ann.choose_file(program)
    ann.until(lambda: ann.find(selector="[aria-label='Race for score'][aria-checked=true]"))
    ann.tap("Use these", "Keep on the shelf")
    ann.sees("It keeps score", "It is on the shelf")
    ann.tap("Game", "Library")
    ann.sees("1 player, or a race", "No record yet")
    ann.until(lambda: ann.ask("document.querySelector('.shelf canvas')?.height") not in (None, 150))
