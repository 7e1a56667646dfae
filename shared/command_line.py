"""What the two commands have in common: a failure is one line, never a traceback."""

import argparse
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from shared.errors import ZedcadeError, cause
from shared.text import one_line


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {one_line(message)} (see {self.prog} --help)\n")


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 19 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"must be a number from {low} to {high}, not {text!r}")
        return int(text)

    return parse


def run_command(program: str, body: Callable[[], None]) -> int:
    """The exit status of `body`."""
    for stream in sys.stdout, sys.stderr:
        # A console that lacks a character should show a stand-in, not fail.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        body()
        sys.stdout.flush()
    except ZedcadeError as error:
        print(f"{program}: {one_line(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # Then the reader has all that it wants.
            where = f"{error.filename}: " if error.filename else ""
            print(f"{program}: {one_line(where + cause(error))}", file=sys.stderr)
        # Python would try the output again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0
