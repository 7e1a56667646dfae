"""A zip of the data folder that is sound even while the server runs."""

import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress
from pathlib import Path

from lobby import config
from lobby.net import certificate
from lobby.storage.sqlite import FILE_NAME, explained
from shared.errors import BadData, Refused, ZedcadeError, cause
from shared.system import replace_file


def back_up(folder: Path, target: Path) -> str:
    if target.exists():
        raise Refused(f"{target} exists already: name a new file")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            database, draft = Path(scratch, FILE_NAME), Path(scratch, "backup.zip")
            live = sqlite3.connect(folder / FILE_NAME)
            with closing(live), closing(sqlite3.connect(database)) as copy:
                live.backup(copy)
                if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise BadData(f"cannot back up: {folder / FILE_NAME} is damaged")
            # The replays come second, so that none is older than what the database says of it.
            others = [folder / certificate.FILE_NAME, folder / config.FILE_NAME]
            others += sorted((folder / "replays").glob("*.zcr"))
            with zipfile.ZipFile(
                draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
            ) as zipped:
                database.chmod(0o600)  # It holds tokens, and `unzip` keeps the mode.
                zipped.write(database, FILE_NAME)
                for path in others:
                    with suppress(FileNotFoundError):  # Pruned meanwhile, or never there.
                        zipped.write(path, path.relative_to(folder).as_posix())
            draft.chmod(0o600)  # It holds the server's private key.
            replace_file(draft, target)
    except sqlite3.DatabaseError as error:
        damaged = not isinstance(error, sqlite3.OperationalError)
        why = explained(error, folder / FILE_NAME if damaged else target)
        raise ZedcadeError(f"cannot back up: {why}") from None
    except OSError as error:
        raise ZedcadeError(f"cannot back up to {target}: {cause(error)}") from None
    return f"Backed up to {target}. To restore, unzip it into an empty data folder."
