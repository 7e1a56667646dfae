"""The child process: one job comes on standard input, and its answer goes to standard output."""

import io
import sys
from itertools import accumulate
from typing import BinaryIO

from msgspec import structs

from lobby.programs.jobs import (
    Answer,
    Describe,
    Described,
    Drawn,
    Failed,
    Found,
    Job,
    Prepare,
    Preview,
    Recognise,
    Unsure,
)
from shared import catalogue
from shared.codec import pack, unpack
from shared.errors import ZedcadeError
from shared.game import ClockGame
from shared.previews import preview
from shared.profiles.profile import fingerprint_of, read_profile
from shared.profiles.scored import with_profile
from shared.programs import (
    MACHINES,
    SEVERAL_FILES,
    SeveralPrograms,
    WhichMachine,
    recognise_together,
)
from shared.wire.framing import LENGTH_BYTES
from shared.wire.shelf import Item


def answer(job: Job) -> Answer:
    match job:
        case Preview():
            return Drawn(_png(job.game, {}))
        case Prepare():
            return _prepared(job)
        case Describe():
            return Described(_described(job))
    return _recognised(job)


def _png(game_id: str, content: dict[str, bytes]) -> bytes:
    png = io.BytesIO()
    preview(catalogue.find(game_id), {}, content).image().save(png, "PNG", optimize=True)
    return png.getvalue()


def _prepared(job: Prepare) -> Found:
    game = catalogue.find(job.game)
    assert isinstance(game, ClockGame)
    recipe = with_profile(game, game.recipe(content=job.content), read_profile(job.profile))
    return Found(job.game, job.title, recipe.content, options=recipe.options)


def _described(job: Describe) -> Item:
    """Where a file raises a question, its picture is of the first answer."""
    asked, name = Recognise(job.data, job.name, None, None), job.name.rpartition("/")[2]
    try:
        while isinstance(found := _recognised(asked), Unsure):
            asked = structs.replace(asked, **{found.about: found.choices[0][0]})
        picture = _png(found.game, found.content)
    except ZedcadeError as error:
        return Item(job.name, name, seen=True, fault=str(error))
    title = name.rpartition(".")[0] or name if asked.member else found.title
    game, program = "" if asked.machine else found.game, fingerprint_of(found.content)
    return Item(job.name, title, True, game, picture, program=program)


def _recognised(job: Recognise) -> Found | Unsure:
    try:
        program = recognise_together(_files(job), job.machine, job.member, job.whole)
    except SeveralPrograms as error:
        return _which(error.name, error.members)
    except WhichMachine as error:
        text = f"The BASIC in {error.name} would suit either computer. Which is it for?"
        return Unsure("machine", text, list(MACHINES.items()))
    if program.members:
        return _which(SEVERAL_FILES if job.together else job.name, program.members)
    return Found(program.game, program.title, program.content, program.notes)


def _files(job: Recognise) -> list[tuple[str, bytes]]:
    data, named = bytes(job.data), job.together or [(job.name, len(job.data))]
    ends = accumulate(size for _, size in named)
    return [(name, data[end - size : end]) for (name, size), end in zip(named, ends, strict=True)]


def _which(name: str, members: tuple[str, ...]) -> Unsure:
    choices = [(member, member) for member in members]
    return Unsure("member", f"There are several programs in {name}. Which one?", choices)


def _job(given: BinaryIO) -> Job:
    job: Job = unpack(given.read(int.from_bytes(given.read(LENGTH_BYTES))), Job, "the job")
    return structs.replace(job, data=given.read()) if isinstance(job, Recognise) else job


def main() -> None:
    try:
        result: Answer | Failed = answer(_job(sys.stdin.buffer))
    except ZedcadeError as error:
        result = Failed(str(error))
    sys.stdout.buffer.write(pack(result))


if __name__ == "__main__":
    main()
