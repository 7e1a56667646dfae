"""A picture of each game, for those who cannot draw their own."""

from collections.abc import Callable
from functools import partial

from lobby.programs.jobs import Answer, Drawn, Preview
from lobby.programs.sandbox import Sandbox


class Previews:
    """Each is drawn when first asked for. Starting a machine would hold up a tick."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._drawn: dict[str, bytes] = {}
        self._waiting: dict[str, list[Callable[[bytes | None], None]]] = {}

    def png(self, game_id: str, then: Callable[[bytes | None], None]) -> None:
        if game_id in self._drawn:
            then(self._drawn[game_id])
        elif game_id in self._waiting:
            self._waiting[game_id].append(then)
        else:
            self._waiting[game_id] = [then]
            answer = partial(self._answer, game_id)
            self._sandbox.run(Preview(game_id), answer, answer)

    def _answer(self, game_id: str, answer: Answer | str) -> None:
        if isinstance(answer, Drawn):
            self._drawn[game_id] = answer.png
        for then in self._waiting.pop(game_id):
            then(self._drawn.get(game_id))
