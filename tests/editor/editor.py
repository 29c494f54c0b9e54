"""What an author does in an editor. A place is a file's name and some of its text, in which `‸` is the cursor."""

import json
import os
import re
import subprocess
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlparse

from lsprotocol import types
from pytest_lsp import LanguageClient

REPOSITORY = Path(__file__).resolve().parents[2]
BINDERY = os.environ.get("BINDERY", str(REPOSITORY / "target/debug/bindery"))
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}

Start = Callable[..., Awaitable["Editor"]]


@dataclass
class Editor:
    client: LanguageClient
    root: Path
    encoding: str
    buffers: dict[str, str] = field(default_factory=dict)
    version: int = 0

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def name(self, uri: str) -> str:
        return os.path.relpath(unquote(urlparse(uri).path), self.root)

    def text(self, name: str) -> str:
        return self.buffers[name] if name in self.buffers else (self.root / name).read_bytes().decode()

    def position(self, text: str, offset: int) -> types.Position:
        codec, unit = CODECS[self.encoding]
        lines = text[:offset].split("\n")
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)

    def offset(self, text: str, position: types.Position) -> int:
        codec, unit = CODECS[self.encoding]
        lines = text.split("\n")
        before = lines[position.line].encode(codec)[: position.character * unit].decode(codec)
        return sum(len(line) + 1 for line in lines[: position.line]) + len(before)

    def covered(self, name: str, span: types.Range) -> str:
        text = self.text(name)
        return text[self.offset(text, span.start) : self.offset(text, span.end)]

    def show(self, location: types.Location) -> str:
        name = self.name(location.uri)
        return f"{name}:{location.range.start.line + 1} {self.covered(name, location.range)}".strip()

    def open(self, name: str, text: str | None = None) -> None:
        if name not in self.buffers:
            self.buffers[name] = self.text(name) if text is None else text
            item = types.TextDocumentItem(self.uri(name), "text", self.version, self.buffers[name])
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def close(self, name: str) -> None:
        del self.buffers[name]
        document = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def edit(self, name: str, span: types.Range, new: str) -> None:
        self.open(name)
        text = self.buffers[name]
        self.buffers[name] = text[: self.offset(text, span.start)] + new + text[self.offset(text, span.end) :]
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
        change = types.TextDocumentContentChangePartial(span, new)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def replace(self, name: str, old: str, new: str) -> None:
        text = self.text(name)
        at = text.index(old)
        self.edit(name, types.Range(self.position(text, at), self.position(text, at + len(old))), new)

    def cursor(self, name: str, place: str) -> tuple[types.TextDocumentIdentifier, types.Position]:
        self.open(name)
        offset = self.text(name).index(place.replace("‸", "")) + place.index("‸")
        return types.TextDocumentIdentifier(self.uri(name)), self.position(self.text(name), offset)

    async def diagnostics(self) -> list[str]:
        """Each as `FILE:LINE TEXT CODE`. The server publishes what is due before it answers a request."""
        await self.client.workspace_symbol_async(types.WorkspaceSymbolParams("\0"))
        found = [
            (uri, diagnostic)
            for uri, diagnostics in self.client.diagnostics.items()
            for diagnostic in diagnostics
        ]
        return sorted(
            f"{self.show(types.Location(uri, diagnostic.range))} {diagnostic.code}"
            for uri, diagnostic in found
        )

    async def complete(self, name: str, line: str) -> list[str]:
        """Type a last line, and return it as each completion would leave it."""
        self.open(name)
        before = self.text(name)
        end = self.position(before, len(before))
        self.edit(name, types.Range(end, end), "\n" + line)
        text = self.text(name)
        typed = types.Range(end, self.position(text, len(text)))
        params = types.CompletionParams(types.TextDocumentIdentifier(self.uri(name)), typed.end)
        result = await self.client.text_document_completion_async(params)
        assert isinstance(result, types.CompletionList)
        lines = []
        for item in result.items:
            assert isinstance(item.text_edit, types.TextEdit) and item.text_edit.range.end == typed.end
            lines.append(
                text[len(before) + 1 : self.offset(text, item.text_edit.range.start)]
                + item.text_edit.new_text
            )
        self.edit(name, typed, "")
        return lines

    async def definition(self, name: str, place: str) -> str | None:
        found = await self.client.text_document_definition_async(
            types.DefinitionParams(*self.cursor(name, place))
        )
        return self.show(found) if isinstance(found, types.Location) else None

    async def references(self, name: str, place: str, with_definition: bool = False) -> list[str]:
        params = types.ReferenceParams(types.ReferenceContext(with_definition), *self.cursor(name, place))
        return [self.show(found) for found in await self.client.text_document_references_async(params) or []]

    async def hover(self, name: str, place: str) -> str:
        found = await self.client.text_document_hover_async(types.HoverParams(*self.cursor(name, place)))
        assert found and isinstance(found.contents, types.MarkupContent)
        return found.contents.value

    async def actions(self, name: str, place: str) -> list[types.CodeAction]:
        document, position = self.cursor(name, place)
        params = types.CodeActionParams(
            document, types.Range(position, position), types.CodeActionContext([])
        )
        found = await self.client.text_document_code_action_async(params) or []
        return [action for action in found if isinstance(action, types.CodeAction)]

    async def rename(self, name: str, place: str, new: str, confirm: bool = True) -> None:
        params = types.RenameParams(*self.cursor(name, place), new)
        self.apply(await self.client.text_document_rename_async(params), confirm)

    async def move(self, old: str, new: str, confirm: bool = True) -> None:
        params = types.RenameFilesParams([types.FileRename(self.uri(old), self.uri(new))])
        self.apply(await self.client.workspace_will_rename_files_async(params), confirm)
        self.rename_on_disk(old, new)
        self.client.workspace_did_rename_files(params)

    def rename_on_disk(self, old: str, new: str) -> None:
        self.save()
        for name in list(self.buffers):
            self.close(name)
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def apply(self, edit: types.WorkspaceEdit | None, confirm: bool = True) -> None:
        """Without `confirm`, the changes that the editor would ask about are declined."""
        assert edit

        def apply_all(uri: str, edits: Sequence[object]) -> None:
            wanted = [one for one in edits if confirm or not getattr(one, "annotation_id", None)]
            texts = [one for one in wanted if isinstance(one, types.TextEdit | types.AnnotatedTextEdit)]
            for one in sorted(texts, key=lambda one: (one.range.start, one.range.end), reverse=True):
                self.edit(self.name(uri), one.range, one.new_text)

        for uri, edits in (edit.changes or {}).items():
            apply_all(uri, edits)
        for change in edit.document_changes or []:
            if isinstance(change, types.TextDocumentEdit):
                apply_all(change.text_document.uri, change.edits)
            elif isinstance(change, types.RenameFile):
                self.rename_on_disk(self.name(change.old_uri), self.name(change.new_uri))
            elif isinstance(change, types.CreateFile) and confirm:
                (self.root / self.name(change.uri)).touch()

    def save(self) -> None:
        for name, text in self.buffers.items():
            (self.root / name).write_bytes(text.encode())

    def run(self, *words: str) -> str:
        """Save every buffer, and run the command."""
        self.save()
        done = subprocess.run([BINDERY, *words], cwd=self.root, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    def publish(self) -> None:
        self.run("build", "--out", "../published")

    def check(self) -> list[str]:
        """The messages of `bindery check`, which also looks for each URL that was published."""
        urls = self.root.parent / "published/urls.txt"
        report = self.run("check", "--format", "json", *(["--published", str(urls)] if urls.exists() else []))
        return [json.loads(line)["message"] for line in report.splitlines()]

    def line(self, name: str, pattern: str) -> str:
        return next(line for line in self.text(name).splitlines() if re.search(pattern, line))
