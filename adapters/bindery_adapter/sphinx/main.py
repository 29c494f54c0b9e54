"""The requests that Bindery makes of Sphinx."""

from __future__ import annotations

import contextlib
import gc
from pathlib import Path
from typing import Any

from ..channel import Channel, Reply
from ..hooks import Hooks


class Adapter:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.hooks = Hooks(channel)
        self.contexts = contextlib.ExitStack()

    def settings(self, request: dict[str, Any]) -> object:
        """Starts Sphinx. It is imported only now, so that its absence is a failure like any other."""
        from sphinx.util.docutils import docutils_namespace, patch_docutils

        from .manual import Manual
        from .settings import settings

        self.contexts.enter_context(patch_docutils(request["folder"]))
        self.contexts.enter_context(docutils_namespace())
        self.manual = Manual(Path(request["folder"]), Path(request["scratch"]), request["tags"], self.channel)
        return settings(self.manual, request["keys"], request["native"])

    def texts(self, request: dict[str, Any]) -> list[Reply]:
        from .texts import answer

        return [answer(self.manual, self.hooks, *numbered) for numbered in enumerate(request["questions"])]

    def calls(self, request: dict[str, Any]) -> list[Reply]:
        from .calls import Reading

        return Reading(self.manual, request["questions"]).replies()

    def rest(self, _: dict[str, Any]) -> object:
        """What is known only at the end, such as the modules that were imported for no call in particular."""
        manual, files = self.manual, self.channel.files
        files.note_modules()
        manual.note_sources_of_doxygen()
        read = {*manual.shared_dependencies, *files.take()} - set(manual.dependencies_of_settings)
        return {"depends": sorted(read), "dropped": manual.dropped(), "pictures": manual.pictures}


def main() -> None:
    # Nearly all that Sphinx builds stays in use, so looking for garbage often only takes time.
    gc.set_threshold(200_000, 50, 50)
    adapter = Adapter(Channel())
    handlers = [
        adapter.settings,
        adapter.texts,
        adapter.calls,
        adapter.rest,
        adapter.hooks.marks,
        adapter.hooks.probe,
    ]
    adapter.channel.serve(handlers)
