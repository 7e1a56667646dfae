"""The child process: one job comes on standard input, and its answer goes to standard output."""

import io
import sys

from lobby.programs.jobs import Answer, Drawn, Failed, Found, Job, Preview, Unsure
from shared import catalogue
from shared.codec import pack, unpack
from shared.errors import ZedcadeError
from shared.previews import preview
from shared.programs import MACHINES, SeveralPrograms, WhichMachine, recognise


def answer(job: Job) -> Answer:
    if isinstance(job, Preview):
        png = io.BytesIO()
        preview(catalogue.find(job.game), {}).image().save(png, "PNG", optimize=True)
        return Drawn(png.getvalue())
    try:
        program = recognise(job.data, job.name, job.machine, job.member)
    except SeveralPrograms as error:
        members = [(member, member) for member in error.members]
        return Unsure("member", f"{error.name} holds several programs. Which one?", members)
    except WhichMachine as error:
        text = f"The BASIC in {error.name} would suit either computer. Which is it for?"
        return Unsure("machine", text, list(MACHINES.items()))
    return Found(program.game, program.title, program.content, program.notes)


def main() -> None:
    try:
        result: Answer | Failed = answer(unpack(sys.stdin.buffer.read(), Job, "the job"))
    except ZedcadeError as error:
        result = Failed(str(error))
    sys.stdout.buffer.write(pack(result))


if __name__ == "__main__":
    main()
