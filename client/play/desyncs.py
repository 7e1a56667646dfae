"""Keeping the evidence when this computer's state has differed from the server's."""

import logging
import time
from pathlib import Path

from shared.errors import ZedcadeError
from shared.files import data_folder
from shared.pacing.follower import Follower
from shared.replay import Header, Replay, Saved

log = logging.getLogger(__name__)

REPORTS_KEPT = 10


def write_report(header: Header, follower: Follower) -> Path | None:
    agreed, since, reached = follower.evidence()
    folder = data_folder() / "desyncs"
    path = folder / f"{header.recipe.game}-{time.time_ns()}.zcr"
    try:
        Replay(header, [Saved(agreed), since, Saved(reached)]).write(path)
        reports = sorted(folder.glob("*.zcr"), key=lambda report: report.stat().st_mtime)
        for old in reports[:-REPORTS_KEPT]:
            old.unlink()
    except (ZedcadeError, OSError) as error:
        log.warning("no report of the difference was kept: %s", error)
        return None
    return path
