"""Definitions, references, hover, the outline and the search of symbols."""

import os
import shutil
from collections.abc import Sequence

import pytest
from lsprotocol import types

from editor import Start
from manual import MANUAL, PAPER

HOME, LINKER, ABI = "content/index.md", "content/guide/linker.md", "content/abi.adoc"


async def test_definitions(start: Start) -> None:
    editor = await start(MANUAL)
    cases = [
        (HOME, "#output-‸sections", f"{LINKER}:5 Output sections"),
        (HOME, "[the ‸sections]", f"{LINKER}:5 Output sections"),
        (HOME, "[scripts][l‸d]", f"{LINKER}:11 Scripts"),
        (HOME, "abi.adoc#‸relocs", f"{ABI}:6 Relocations"),
        (HOME, "`l‸ui`", "opcodes/rv_x:2 lui"),
        (HOME, "‸map.png", "content/map.png:1"),
        (HOME, "start.s:‸entry", "examples/start.s:1 # ANCHOR: entry"),
        (LINKER, "../in‸dex.md", f"{HOME}:1"),
        ("content/SUMMARY.md", "‸abi.adoc", f"{ABI}:1"),
        (ABI, "<<Calling ‸convention>>", f"{ABI}:11 Calling convention"),
        (ABI, "examples/‸start.s", "examples/start.s:4 # tag::exit[]"),
        (ABI, "cite:[lev‸ine99]", "content/works.bib:1 levine99"),
        (ABI, "{xl‸en}", f"{ABI}:3 xlen"),
    ]
    found = [(await editor.definition(name, place) or "")[: len(target)] for name, place, target in cases]
    assert found == [target for _, _, target in cases]
    assert await editor.definition(HOME, "Lo‸ad") is None


async def test_an_op_leads_into_its_td_file_which_counts_once_saved(start: Start) -> None:
    if not shutil.which("llvm-tblgen-22") and "CI" not in os.environ:
        pytest.skip("needs llvm-tblgen-22")
    files = "".join(f"-- {name} --\n{(PAPER / name).read_text()}" for name in ["Paper.td", "Base.td"])
    settings = "[[symbols]]\nname = 'x'\nkind = 'tablegen'\npath = 'Paper.td'\npages = 'ops'"
    editor = await start(f"{files}-- site.toml --\n{settings}\n-- content/a.md --\n[paper.glue]\n")
    found = await editor.definition("content/a.md", "paper.‸glue")
    assert found and found.startswith("Paper.td:") and '"glue"' in found
    editor.replace("Paper.td", '"glue"', '"paste"')
    await editor.diagnostics()
    editor.save()
    saved = types.TextDocumentIdentifier(editor.uri("Paper.td"))
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(saved))
    assert "content/a.md:1 [paper.glue] undefined-symbol" in await editor.diagnostics()


async def test_references(start: Start) -> None:
    editor = await start(MANUAL)

    async def lines(name: str, place: str, with_definition: bool = False) -> list[str]:
        return [found.split()[0] for found in await editor.references(name, place, with_definition)]

    assert await lines(LINKER, "## Out‸put") == [f"{ABI}:9", f"{LINKER}:13", f"{HOME}:3"]
    assert await lines(ABI, "[[rel‸ocs]]") == [f"{ABI}:8", f"{HOME}:3"]
    assert await lines(HOME, "`l‸ui`", True) == [f"{ABI}:9", f"{HOME}:4", "opcodes/rv_x:2"]
    assert await lines("opcodes/rv_x", "‸lui") == [f"{ABI}:9", f"{HOME}:4"]
    assert await lines("examples/start.s", "‸_start") == [f"{ABI}:14", f"{HOME}:7"]
    assert await lines(LINKER, "# ‸Linker") == ["content/SUMMARY.md:2", f"{ABI}:9", f"{HOME}:3", f"{HOME}:10"]


async def test_hover(start: Start) -> None:
    editor = await start(MANUAL)
    assert await editor.hover(HOME, "paper.‸fold") == "`paper.fold`\n\nop in paper\n\nFolds a sheet in half"
    assert (await editor.hover(HOME, "#output-‸sections")).split("\n\n") == [
        "Output sections",
        "Each holds input sections. Back home.",
        "`guide/linker.html#output-sections`",
    ]


async def test_outline(start: Start) -> None:
    editor = await start(MANUAL)

    def tree(sections: Sequence[object] | None) -> list[object]:
        return [
            (one.name, one.range.start.line + 1, one.range.end.line + 1, tree(one.children))
            for one in sections or []
            if isinstance(one, types.DocumentSymbol)
        ]

    async def outline(name: str) -> list[object]:
        params = types.DocumentSymbolParams(types.TextDocumentIdentifier(editor.uri(name)))
        return tree(await editor.client.text_document_document_symbol_async(params))

    sections: list[object] = [("Output sections", 5, 10, [("Order", 9, 10, [])]), ("Scripts", 11, 14, [])]
    assert await outline(LINKER) == [("Linker", 1, 14, sections)]
    assert await outline(ABI) == [
        ("ABI", 1, 18, [("Relocations", 6, 10, []), ("Calling convention", 11, 18, [])])
    ]


async def test_workspace_symbols(start: Start) -> None:
    editor = await start(MANUAL)

    async def search(query: str) -> list[str]:
        found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(query)) or []
        return [f"{one.name} {editor.name(one.location.uri)}" for one in found]

    assert await search("reloc") == [f"relocs {ABI}", f"Relocations {ABI}"]
    assert await search("auipc") == ["auipc opcodes/rv_x"]
