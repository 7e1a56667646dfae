"""Opening the files that the user brings, with what they have said of them before."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from client import disks
from shared import files
from shared.errors import ZedcadeError
from shared.programs import Program, WhichMachine, recognise_together

log = logging.getLogger(__name__)

Named = Sequence[tuple[str, bytes]]

_ANSWERS_MAX = 1000


class _Answers(msgspec.Struct):
    version: Literal[1]
    machines: dict[str, Literal["vz200", "spectrum"]]  # By a hash of the listing, oldest first.


def _path() -> Path:
    return files.data_folder() / "listings.json"


def _key(named: Named, member: str | None) -> str:
    hashes = sorted(hashlib.sha256(data).digest() for _, data in named)
    choice = (member or "").casefold().encode(errors="replace")
    return hashlib.sha256(b"".join(hashes) + choice).hexdigest()[:32]


def _answers() -> dict[str, str]:
    """Without them, the user is only asked again."""
    try:
        return dict(msgspec.json.decode(files.read_text(_path()), type=_Answers).machines)
    except (ZedcadeError, msgspec.DecodeError, RecursionError):
        return {}


def _remember(key: str, machine: str) -> None:
    answers = _answers()
    if answers.pop(key, None) == machine:
        return
    newest = dict([*answers.items(), (key, machine)][-_ANSWERS_MAX:])
    try:
        files.write(_path(), msgspec.json.encode({"version": 1, "machines": newest}), durable=False)
    except ZedcadeError as error:
        log.warning("your answer is not remembered: %s", error)


def opened(
    named: Named, machine: str | None, member: str | None, implied: str | None = None
) -> Program:
    """Raises as `recognise` does. For a listing that suits both, `machine` is remembered.

    `implied` settles such a listing too, but only this once.
    """
    try:
        program = recognise_together(named, machine, member)
    except WhichMachine:
        if not (known := implied or _answers().get(_key(named, member))):
            raise
        return recognise_together(named, known, member)
    if program.either:
        _remember(_key(named, member), program.game)
    return program


def to_insert(named: Named, machine: str, member: str | None, copies: Path | None) -> Program:
    """For a running machine. A disk comes as the user left it, if its copy is in `copies`."""
    program = recognise_together(named, machine, member, whole=True)
    if copies:
        program.content["program"] = disks.with_kept_copy(program.content["program"], copies)
    return program
