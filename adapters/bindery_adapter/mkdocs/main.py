"""Runs the hooks and plugins of a MkDocs site, as far as they choose, generate or rewrite Markdown."""

from __future__ import annotations

import json
import logging
import sys
from functools import partial
from typing import Any, TypedDict

import yaml
from mkdocs.config import load_config
from mkdocs.config.config_options import Plugins
from mkdocs.plugins import BasePlugin
from mkdocs.structure.pages import Page
from mkdocs.utils import meta

from ..channel import Channel, Reply
from ..hooks import Hooks
from .docstrings import EXTENSIONS, Docstrings, is_of_docstrings
from .extensions import AddedExtensions
from .structure import Structure

# This stands around each of a page's macros, and between their results.
MARK = "\u241e"
# Bindery has all that these plugins do to the content, whatever events they handle.
WHOLLY_FOLLOWED = {"autorefs", "gen-files", "group", "macros", "mkdocstrings"}
# These events work on finished HTML, which MkDocs does not get to make.
LATE_EVENTS = ["page_content", "page_context", "post_page", "post_build"]
JINJA_MARKS = ["variable", "block", "comment"]


class Call(TypedDict):
    """One question. Its `text` is a page, a page with its macros marked, or a `:::` block."""

    kind: str
    page: str
    text: str


class Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def plain_name(plugin: str) -> str:
    """A plugin's name as `mkdocs.yml` has it."""
    return plugin.removeprefix("material/").partition(" #")[0]


def leave_out(built_in: list[str]) -> None:
    """Has MkDocs load, for each plugin that Bindery stands in for, one that has its options and does nothing."""
    load = Plugins.load_plugin

    def load_unless_built_in(option: Plugins, name: str, config: Any) -> Any:
        if plain_name(name) not in built_in or plain_name(name) == "group":
            return load(option, name, config)
        idle: Any = type("Idle", (), {"config": config or {}})()
        option.plugins[name] = idle
        return idle

    Plugins.load_plugin = load_unless_built_in  # type: ignore[method-assign,assignment]


class Adapter:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.hooks = Hooks(channel)
        self.warnings = Warnings()
        logging.getLogger("mkdocs").addHandler(self.warnings)

    def start(self, request: dict[str, Any]) -> dict[str, object]:
        leave_out(request["built_in"])
        config = load_config(request["file"], strict=False, site_dir=request["scratch"])
        self.config = config
        self.macros: Any = config.plugins.get("macros")
        if self.macros:
            # The plugin would put the report of an error in the place of the page.
            sys.modules["mkdocs_macros.plugin"].format_error = raise_again  # type: ignore[attr-defined]
        listed, options = list(config.markdown_extensions), repr(config.mdx_configs)
        self.structure = Structure(
            config, self.channel.files, lambda: bool(self.handling("files") - WHOLLY_FOLLOWED)
        )
        added = [it for it in config.markdown_extensions if it not in listed and not is_of_docstrings(it)]
        self.extensions = AddedExtensions(added, config.mdx_configs)
        self.docstrings = Docstrings(config)
        extensions = sorted(EXTENSIONS.intersection(config.markdown_extensions))

        rewriting = set().union(*map(self.handling, ["page_read_source", "page_markdown"])) - WHOLLY_FOLLOWED
        has_own_steps = self.macros and (self.macros.pre_macro_functions or self.macros.post_macro_functions)
        kinds = {
            "page": rewriting or has_own_steps or self.extensions.extensions,
            "macro": self.macros,
            "docstring": "mkdocstrings" in config.plugins or extensions,
        }
        self.hooks.found.update(mark for pair in (self.delimiters() if self.macros else []) for mark in pair)
        followed = {plain_name(name): self.late_events(name) for name in config.plugins}
        generated, warnings = self.structure.generated()
        warnings += [
            f"a plugin adds the Markdown extension `{name}`, which is not supported"
            for name in self.extensions.unfollowed
        ]
        if repr(config.mdx_configs) != options:
            warnings.append("a plugin changes the options of a Markdown extension, which has no effect")
        settings = {
            "followed": {name: events for name, events in followed.items() if name not in request["built_in"]}
            | {name: [] for name in extensions},
            "warnings": warnings,
            "delimiters": self.delimiters() if self.macros else None,
            **self.structure.settings(),
        }
        return {
            "asks": [kind for kind, is_asked in kinds.items() if is_asked],
            "plugins": json.dumps(settings, indent=1, ensure_ascii=False),
            "depends": self.dependencies(),
            "generated": generated,
        }

    def answer(self, request: dict[str, list[Call]]) -> dict[str, object]:
        replies = []
        for number, call in enumerate(request["calls"]):
            self.channel.working_on(number)
            self.warnings.messages.clear()
            try:
                reply = self.reply_to(call)
            except (Exception, SystemExit) as error:
                reply = Reply(error=self.channel.files.scrubbed(self.channel.describe(error)))
            reply["warnings"] = [self.channel.files.scrubbed(text) for text in self.warnings.messages]
            replies.append(reply)
        self.channel.working_on(None)
        blocks = [reply for call, reply in zip(request["calls"], replies) if call["kind"] == "docstring"]
        self.docstrings.link([reply for reply in blocks if "text" in reply], self.structure.files)
        for reply in blocks:
            if "text" in reply:
                reply["text"] = self.channel.files.scrubbed(reply["text"])
        # A plugin may keep what it has read for later calls, so no file belongs to one call alone.
        return {"replies": replies, "depends": self.dependencies()}

    def reply_to(self, call: Call) -> Reply:
        page = self.config._current_page = self.structure.page(call["page"])
        if call["kind"] == "docstring":
            return Reply(text=self.docstrings.render(call["text"], page))
        if call["kind"] == "macro":
            return Reply(text=MARK.join(self.rewritten(page, call["text"]).split(MARK)[1::2]))
        text = self.hooks.run(call["page"], "", partial(self.rewritten, page), call["text"])
        return Reply() if text == call["text"] else Reply(text=text)

    def rewritten(self, page: Page, source: str) -> str:
        """The page's source once the plugins have changed its text and its front matter."""
        config, files = self.config, self.structure.files
        config._current_page = page
        # The public way to set this would make the page forget its file.
        page.file._content = source
        page = config.plugins.on_pre_page(page, config=config, files=files)
        page.read_source(config)
        body, values = meta.get_data(source)
        text = config.plugins.on_page_markdown(page.markdown or "", page=page, config=config, files=files)
        text = self.extensions.run(text)
        if self.macros and "title" in page.meta and self.macros.has_j2(str(page.meta["title"])):
            page.meta["title"] = self.macros.render(str(page.meta["title"]))
        if page.meta == values:
            return source[: len(source) - len(body)] + text
        plain = json.loads(json.dumps(page.meta, default=str))
        return f"---\n{yaml.safe_dump(plain, allow_unicode=True)}---\n{text}"

    def handling(self, event: str) -> set[str]:
        return {plain_name(name) for name, plugin in self.config.plugins.items() if handles(plugin, event)}

    def late_events(self, name: str) -> list[str]:
        if name == "macros" and self.macros.post_build_functions:
            return ["on_post_build"]
        events = [] if plain_name(name) in WHOLLY_FOLLOWED else LATE_EVENTS
        return [f"on_{event}" for event in events if handles(self.config.plugins[name], event)]

    def delimiters(self) -> list[list[str]]:
        environment = self.macros.env
        return [
            [getattr(environment, f"{kind}_{end}_string") for end in ["start", "end"]] for kind in JINJA_MARKS
        ]

    def dependencies(self) -> list[str]:
        self.channel.files.note_modules()
        return self.channel.files.take()


def handles(plugin: BasePlugin[Any], event: str) -> bool:
    """Whether a plugin or hook has a handler of its own. Every plugin inherits one that does nothing."""
    handler = getattr(plugin, f"on_{event}", None)
    inherited = getattr(BasePlugin, f"on_{event}", None)
    return handler is not None and getattr(handler, "__func__", handler) is not inherited


def raise_again(error: Exception, **_: object) -> str:
    raise error


def main() -> None:
    channel = Channel()
    adapter = Adapter(channel)
    channel.serve([adapter.start, adapter.answer, adapter.hooks.marks, adapter.hooks.probe])
