"""The conversation with Bindery: a line of JSON for each request, and one for its reply."""

from __future__ import annotations

import json
import os
import traceback
from collections.abc import Callable, Iterable
from typing import Any, TypedDict

from .files import Files


class Reply(TypedDict, total=False):
    """What the tool says to one question."""

    text: str
    error: str
    warnings: list[str]
    sets_state: bool
    depends: list[str]


class Channel:
    """It takes over the standard streams, so that what an extension prints or reads disturbs nothing."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), encoding="utf-8")
        self._replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.files = Files()

    def working_on(self, call: int | None) -> None:
        """Says at which call of the request a failure is to be reported. The time limit starts anew."""
        self._send("working", call)

    def serve(self, functions: Iterable[Callable[[Any], object]]) -> None:
        """Answers requests until there are no more. Each names one of the functions in `ask`."""
        handlers = {function.__name__: function for function in functions}
        try:
            for line in self._requests:
                request = json.loads(line)
                try:
                    self._send("reply", handlers[request["ask"]](request))
                except (Exception, SystemExit) as error:
                    self._send("failure", self.files.scrubbed(self.describe(error)))
        finally:
            self.files.remove_created()
        # Python would take a while to free what the tool has built.
        os._exit(0)

    def describe(self, error: BaseException) -> str:
        """The words of an exception, and then the lines of the project's own code that led to it."""
        while cause := getattr(error, "orig_exc", None) or error.__cause__ or error.__context__:
            if not any(
                self.files.name_of(frame.filename) for frame in traceback.extract_tb(cause.__traceback__)
            ):
                break
            error = cause
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if self.files.name_of(frame.filename)]
        places = [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in own[-3:]]
        return "\n".join([f"{type(error).__name__}: {str(error).strip()}", *places])

    def _send(self, key: str, value: object) -> None:
        self._replies.write(json.dumps({key: value}) + "\n")
        self._replies.flush()
