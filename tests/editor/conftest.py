"""A site in a scratch folder, the real server, and a real client with an editor's capabilities."""

import re
from collections.abc import AsyncIterator
from pathlib import Path

import pytest_asyncio
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from editor import BINDERY, Editor, Start


@pytest_asyncio.fixture
async def start(tmp_path: Path) -> AsyncIterator[Start]:
    """Write files, each of which starts with a line `-- PATH --`, and open their folder in an editor."""
    editors: list[Editor] = []

    async def start(files: str, client: str = "visual-studio-code", encoding: str | None = None) -> Editor:
        root = tmp_path / "a site"
        parts = re.split(r"^-- (.+) --\n", files, flags=re.MULTILINE)
        for name, text in zip(parts[1::2], parts[2::2]):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        capabilities = client_capabilities(client)
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding or "utf-16"])
        session = await ClientServerConfig(server_command=[BINDERY, "lsp"]).start()
        assert isinstance(session, LanguageClient)
        session.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
        folder = types.WorkspaceFolder(root.as_uri(), root.name)
        result = await session.initialize_session(
            types.InitializeParams(capabilities, workspace_folders=[folder])
        )
        assert result.capabilities.position_encoding == (encoding or "utf-16")
        editors.append(Editor(session, root, encoding or "utf-16"))
        return editors[-1]

    yield start
    for editor in editors:
        await editor.client.shutdown_session()
        await editor.client.stop()  # type: ignore[no-untyped-call]
