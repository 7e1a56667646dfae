"""Requests whose answers wait for the disk or a child process."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from lobby.people import Person
from lobby.service.throttle import Throttle
from shared.errors import Refused, ZedcadeError, code_of
from shared.wire.replies import Refusal

PENDING_MAX = 8  # For one person.


class PendingRequests:
    def __init__(self, throttle: Throttle) -> None:
        self.now = 0.0  # For an answer, which comes later than its request.
        self._throttle = throttle
        self._counts: Counter[Person] = Counter()

    def advance(self, now: float) -> None:
        """Call before any answers are collected."""
        self.now = now

    def begin(
        self, person: Person, request: Struct, then: Callable[[Any], None]
    ) -> tuple[Callable[[Any], None], Callable[[str], None]]:
        """What to call with the result, or else with why there is none. `then` may refuse."""
        if self._counts[person] >= PENDING_MAX:
            raise Refused("the server is still answering you: wait a moment", "rate")
        self._counts[person] += 1
        tag = str(request.__struct_config__.tag)

        def done(result: Any) -> None:
            self._counts -= Counter([person])
            self.serve(person, request, partial(then, result))

        def failed(why: str) -> None:
            self._counts -= Counter([person])
            person.send(Refusal(tag, "refused", why))

        return done, failed

    def serve(self, person: Person, request: Struct, answer: Callable[[], None]) -> None:
        """As if it had just been asked."""
        try:
            with self._throttle.charged(person, self.now):
                answer()
        except ZedcadeError as error:
            person.send(Refusal(str(request.__struct_config__.tag), code_of(error), str(error)))
