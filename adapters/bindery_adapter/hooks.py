"""Which strings the hooks that rewrite a text look for. Bindery takes a line that has none of them for prose."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Callable, Iterable
from types import CodeType, FrameType
from typing import Any

from .channel import Channel
from .files import ADAPTER, is_standard

Rewrite = Callable[[str], str]

# The syntax of templates is always watched.
TEMPLATE_MARKS = ["{{", "}}", "{%", "%}", "{#", "#}", "${", "%("]
# Each method that fills a template, with what starts a field there.
FILLING = {"format": "{", "format_map": "{", "substitute": "$", "safe_substitute": "$"}
# The code of these packages only calls the hooks, or looks for the syntax of templates.
LIBRARIES = {"docutils", "jinja2", "markdown", "markupsafe", "mkdocs", "mkdocs_macros", "sphinx", "yaml"}
# Nothing tells what happens to a text that is handed to another program.
OUTSIDE = {"subprocess", "socket"}
# Follows the last part of a parsed pattern, to close a run of plain characters there.
END: tuple[str, Any] = ("END", None)
# Nearly every line of prose has such a string.
COMMON = re.compile(r"""[\w.,;:'"()/-]?""")
NEUTRAL = "Lorem ipsum.\n"
LONGEST_MARK = 40
MOST_TRIALS = 5000


class Hooks:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.found = set(TEMPLATE_MARKS)
        # The hooks may look for something that no list of strings describes.
        self.is_opaque = False
        # What rewrites each text, by its page and, if it is included there, its own name.
        self._rewrites: dict[tuple[str, str], Rewrite] = {}
        self._seen: set[object] = set()
        # The strings that the hooks have held in variables. It is `None` while those could come from a page.
        self._held: set[str] | None = None

    def run(self, page: str, call: str, rewrite: Rewrite, text: str) -> str:
        """Rewrites a text, and notes the constants and the patterns of the code that does so."""
        self._rewrites[page, call] = rewrite
        writes = self.channel.files.writes
        sys.setprofile(None if self.is_opaque else self._watch)
        try:
            return rewrite(text)
        finally:
            sys.setprofile(None)
            # To try such a hook on another text would overwrite its files.
            self.is_opaque |= self.channel.files.writes > writes

    def marks(self, _: object) -> list[str] | None:
        """Adds the strings that come from settings or data. One counts only if the hooks change it, so no secret does."""
        tried: set[str] = set()
        for key, rewrite in self._rewrites.items():
            held = self._held = set()
            if self.is_opaque:
                break
            with contextlib.suppress(Exception, SystemExit):
                self.run(*key, rewrite, NEUTRAL)
            new = held - tried - self.found
            if new and self._keeps(rewrite, ""):
                tried |= new
                self.is_opaque |= len(tried) > MOST_TRIALS
                self._add(it for it in new if not self.is_opaque and not self._keeps(rewrite, it))
        return None if self.is_opaque else sorted(self.found)

    def probe(self, request: dict[str, Any]) -> list[str | None]:
        """What the hooks make of other texts in the place of those that they have rewritten."""
        return [
            self._tried(self._rewrites.get((it["page"], it["call"])), it["text"]) for it in request["texts"]
        ]

    def _tried(self, rewrite: Rewrite | None, text: str) -> str | None:
        self.channel.working_on(None)
        with contextlib.suppress(Exception, SystemExit):
            return self.channel.files.scrubbed(rewrite(text)) if rewrite else None
        return None

    def _keeps(self, rewrite: Rewrite, line: str) -> bool:
        text = f"{NEUTRAL}\n{line}\n\n{NEUTRAL}"
        return text.strip() in (self._tried(rewrite, text) or "")

    def _add(self, strings: Iterable[str]) -> None:
        lines = (line.strip()[:LONGEST_MARK] for text in strings for line in text.splitlines())
        self.found.update(line for line in lines if line)

    def _watch(self, frame: FrameType, event: str, argument: object) -> None:
        owner = getattr(argument, "__self__", None) if event == "c_call" else None
        self.is_opaque |= _package(frame) in OUTSIDE
        while isinstance(owner, re.Pattern) and _package(frame) == "re" and frame.f_back:
            frame = frame.f_back
        code = frame.f_code
        if _package(frame) in LIBRARIES or is_standard(code.co_filename):
            return
        # The constants of a compiled template are the text of its page.
        if code.co_filename.startswith(("<", str(ADAPTER))):
            return
        if code not in self._seen:
            self._seen.add(code)
            self._note_constants(code)
        if isinstance(owner, re.Pattern) and owner not in self._seen:
            self._seen.add(owner)
            self._note_pattern(owner)
        if self._held is not None:
            named = [frame.f_globals.get(name) for name in code.co_names]
            values = [owner, *named, *frame.f_locals.values(), *code.co_consts]
            self._held.update(it for it in _strings(values) if len(it) <= 2 * LONGEST_MARK)

    def _note_constants(self, code: CodeType) -> None:
        texts = [it for it in _strings(code.co_consts) if not COMMON.fullmatch(it.strip())]
        self._add(map(str.lower, texts) if "upper" in code.co_names else texts)
        self._add(FILLING[name] for name in code.co_names if name in FILLING)

    def _note_pattern(self, pattern: re.Pattern[Any]) -> None:
        parser = sys.modules.get("re._parser") or sys.modules["sre_parse"]
        runs: list[str] = []
        self.is_opaque |= not _needs_literal(parser.parse(pattern.pattern, pattern.flags), runs)
        self._add(map(str.lower, runs) if pattern.flags & re.IGNORECASE else runs)


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _strings(values: Iterable[object]) -> list[str]:
    """The strings among some values, and directly within those that are collections."""
    kinds = (dict, frozenset, list, set, tuple)
    items = (it for value in values for it in (value if isinstance(value, kinds) else [value]))
    return [it for it in items if isinstance(it, str)]


def _needs_literal(parts: Iterable[tuple[Any, Any]], runs: list[str]) -> bool:
    """Adds the runs of plain characters in a parsed pattern to `runs`, and tells whether each match holds one."""
    is_needed, run = False, ""
    for operator, value in [*parts, END]:
        name = str(operator)
        if name == "LITERAL":
            run += chr(value)
            continue
        if not COMMON.fullmatch(run.strip()):
            runs.append(run)
            is_needed = True
        run = ""
        if name == "BRANCH":
            branches = [_needs_literal(branch, runs) for branch in value[1]]
            is_needed |= all(branches)
        elif name in ("SUBPATTERN", "ASSERT"):
            is_needed |= _needs_literal(value[-1], runs)
        elif name.endswith("_REPEAT"):
            is_needed |= _needs_literal(value[-1], runs) and value[0] > 0
    return is_needed
