"""Completion, in each markup's spelling."""

import pytest

from editor import Start
from manual import MANUAL

# What is typed, and what the best completion adds to or makes of it.
SPELLINGS = {
    "content/guide/linker.md": [
        ("[a](../ab", "[a](../abi.adoc"),
        ("[a](abi", "[a](../abi.adoc"),
        ("[a](/gui", "[a](/guide/linker.md"),
        ("![a](", "![a](../map.png"),
        ("[a](#out", "[a](#output-sections"),
        ("[a](../abi.adoc#rel", "[a](../abi.adoc#relocs"),
        ("[label]: ../index.md#", "[label]: ../index.md#home"),
        ("[paper.fo", "[paper.fold"),
        ("[`aui", "[`auipc"),
        ("[a](sym:rv:lu", "[a](sym:rv:lui"),
        ("{{#include ../../exa", "{{#include ../../examples/"),
        ("{{#include ../../examples/", "{{#include ../../examples/start.s"),
        ("{{#include ../../examples/start.s:ex", "{{#include ../../examples/start.s:exit"),
        ("{{#attr re", "{{#attr release"),
        ("{{< tabs", "{{< tabs"),
        ("!!! warn", "!!! warning"),
        ("> [!W", "> [!WARNING"),
    ],
    "content/index.md": [("[a][l", "[a][ld")],
    "content/abi.adoc": [
        ("<<rel", "<<relocs"),
        ("xref:gui", "xref:guide/linker.md"),
        ("xref:guide/linker.md#scr", "xref:guide/linker.md#scripts"),
        ("image::", "image::map.png"),
        ("sym:paper.gl", "sym:paper.glue"),
        ("include::../examples/s", "include::../examples/start.s"),
        ("include::../examples/start.s[tags=exit;en", "include::../examples/start.s[tags=exit;entry"),
        ("{xl", "{xlen"),
        ("ifdef::rel", "ifdef::release"),
        ("cite:[levine99, kn", "cite:[levine99, knuth68"),
        ("[WAR", "[WARNING"),
    ],
}


@pytest.mark.parametrize("client", ["visual-studio-code", "neovim"])
async def test_each_kind_of_name_completes(start: Start, client: str) -> None:
    editor = await start(MANUAL, client)
    for name, lines in SPELLINGS.items():
        assert [(typed, *(await editor.complete(name, typed))[:1]) for typed, _ in lines] == lines


async def test_prose_and_outside_urls_complete_to_nothing(start: Start) -> None:
    editor = await start(MANUAL)
    for typed in ["Plain words", "[a](https://", "[a](index.md) and", "m[l", "[a](gone.md#"]:
        assert await editor.complete("content/index.md", typed) == []


async def test_an_unsaved_heading_completes_at_once(start: Start) -> None:
    editor = await start(MANUAL)
    assert await editor.complete("content/index.md", "[a](guide/linker.md#ma") == []
    editor.replace("content/guide/linker.md", "### Order", "### Map files")
    assert await editor.complete("content/index.md", "[a](guide/linker.md#ma") == [
        "[a](guide/linker.md#map-files"
    ]
