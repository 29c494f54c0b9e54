"""Renaming. Afterwards `bindery check` must find no dead link, and no published URL that is gone."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from editor import Start
from manual import MANUAL

HOME, LINKER, ABI = "content/index.md", "content/guide/linker.md", "content/abi.adoc"


async def test_a_heading_takes_its_links_along(start: Start) -> None:
    editor = await start(MANUAL)
    editor.publish()
    prepared = await editor.client.text_document_prepare_rename_async(
        types.PrepareRenameParams(*editor.cursor(HOME, "#output-‸sections"))
    )
    assert isinstance(prepared, types.PrepareRenamePlaceholder) and prepared.placeholder == "Output sections"
    await editor.rename(LINKER, "## Out‸put", "Segments & `PT_LOAD`")
    assert "(guide/linker.md#segments--pt_load)" in editor.text(HOME)
    assert "[above](#segments--pt_load)" in editor.text(LINKER)
    assert "xref:guide/linker.md#segments--pt_load[output-sections]" in editor.text(ABI)
    await editor.rename(ABI, "== ‸Calling", "Calls")
    assert "<<Calls>> and <<_calls,calls>>" in editor.text(ABI)
    assert editor.check() == []


async def test_an_id_is_renamed_from_its_definition_or_a_link(start: Start) -> None:
    editor = await start(MANUAL)
    editor.publish()
    await editor.rename(ABI, "[[rel‸ocs]]", "fixups")
    await editor.rename(HOME, "linker.md#scr‸ipts", "ld-scripts")
    await editor.rename(LINKER, "## Scr‸ipts", "Linker scripts")
    assert "[[fixups]]" in editor.text(ABI) and "<<fixups>>" in editor.text(ABI)
    assert "(abi.adoc#fixups)" in editor.text(HOME) and "[ld]: guide/linker.md#ld-scripts" in editor.text(
        HOME
    )
    assert editor.line(LINKER, "{#") == "## Linker scripts {#ld-scripts}"
    assert editor.check() == []


async def test_a_namesake_that_loses_its_number_is_followed(start: Start) -> None:
    editor = await start("-- a.md --\n# A\n\n[1](#notes) [2](#notes-1)\n\nNotes\n-----\n\n## Notes\n")
    await editor.rename("a.md", "‸Notes\n--", "First notes")
    assert (
        editor.text("a.md")
        == "# A\n\n[1](#first-notes) [2](#notes)\n\nFirst notes\n-----------\n\n## Notes\n"
    )


async def test_a_chapter_takes_its_page_along(start: Start) -> None:
    editor = await start(
        "-- book.adoc --\n= Book\n:doctype: book\n\ninclude::parts/one.adoc[]\n\n== Two\n\n<<_one>>\n"
        "-- parts/one.adoc --\n== One\n\n=== Inner\n-- index.md --\n[a](book/one.html#_inner)\n"
    )
    editor.publish()
    await editor.rename("parts/one.adoc", "== ‸One", "First")
    await editor.move("parts/one.adoc", "first.adoc")
    assert editor.text("index.md") == "[a](book/first.html#_inner)\n"
    assert "include::first.adoc[]\n\n== Two\n\n<<_first>>" in editor.text("book.adoc")
    assert editor.check() == []


async def test_a_file_is_followed_by_links_to_it_and_from_it(start: Start) -> None:
    spellings = "[a](guide/linker.html) [b](./guide/linker#order) [c](/guide/linker.md) <a href='guide/linker.md'>d</a>"
    editor = await start(MANUAL + f"-- content/styles.md --\n{spellings}\n")
    editor.publish()
    await editor.move(LINKER, "content/tools/gnu/the ld.md")
    assert editor.text("content/styles.md").strip() == spellings.replace("guide/linker", "tools/gnu/the%20ld")
    assert "[home](../../index.md)" in editor.text("content/tools/gnu/the ld.md")
    await editor.move("examples", "samples")
    await editor.move(ABI, "content/tools/abi.adoc")
    assert "{{#include ../samples/start.s:entry}}" in editor.text(HOME)
    assert "include::../../samples/start.s[tag=exit]" in editor.text("content/tools/abi.adoc")
    assert editor.check() == []


async def test_a_folder_moves_with_the_links_within_it(start: Start) -> None:
    editor = await start(
        "-- site.toml --\nurl-style = 'folder'\n-- index.md --\n[a](old/) ![b](old/b.png)\n-- old/b.png --\n"
        "-- old/README.md --\n[c](c.md) [home](../index.md)\n-- old/c.md --\n[up](./)\n"
    )
    editor.publish()
    await editor.move("old", "new/place")
    assert editor.text("index.md") == "[a](new/place/) ![b](new/place/b.png)\n"
    assert editor.text("new/place/README.md") == "[c](c.md) [home](../../index.md)\n"
    assert editor.check() == []


async def test_a_file_is_renamed_from_a_link(start: Start) -> None:
    editor = await start(MANUAL, "neovim")
    await editor.rename(HOME, "(‸map.png)", "art/layout.png")
    assert (editor.root / "content/art/layout.png").exists() and "(art/layout.png)" in editor.text(HOME)


@pytest.mark.parametrize("client", ["visual-studio-code", "neovim"])
async def test_a_redirect_that_was_not_added_stays_on_offer(start: Start, client: str) -> None:
    editor = await start(MANUAL, client)
    editor.publish()
    await editor.rename(ABI, "[[rel‸ocs]]", "fixups", confirm=False)
    assert editor.check() == ["the published anchor `abi.html#relocs` is gone"]
    [offer] = await editor.actions(ABI, "‸fixups")
    assert offer.title == "Redirect abi.html#relocs to abi.html#fixups"
    editor.apply(offer.edit)
    assert editor.check() == [] and await editor.actions(ABI, "‸fixups") == []


async def test_renaming_back_drops_the_redirect(start: Start) -> None:
    editor = await start(MANUAL)
    await editor.rename(ABI, "[[rel‸ocs]]", "fixups")
    await editor.rename(ABI, "[[fix‸ups]]", "relocs")
    assert editor.text("site.toml").endswith('[redirects]\n"abi.html#fixups" = "abi.html#relocs"\n')
    assert editor.check() == []


async def test_a_link_that_a_macro_writes_is_pointed_out(start: Start) -> None:
    editor = await start(
        "-- site.toml --\n[macros]\next = '<<ext-{{ target }}>>'\n-- a.adoc --\n= A\n\next:m[]\n\n[#ext-m]\n== M\n"
    )
    await editor.rename("a.adoc", "#ext‸-m", "mul")
    assert "ext:m[]\n\n[#mul]" in editor.text("a.adoc")
    assert "a.adoc:3:1" in editor.client.messages[0].message


@pytest.mark.parametrize(
    ("name", "place", "new", "reason"),
    [
        (LINKER, "{#scr‸ipts}", "order", "has an id `order` already"),
        (ABI, "[[rel‸ocs]]", "a b", "an id may hold"),
        (LINKER, "## Out‸put", " ", "needs some text"),
        (HOME, "`l‸ui`", "x", "where it is defined"),
        (HOME, "(‸map.png)", "abi.adoc", "exists already"),
        (HOME, "Lo‸ad", "x", "put the cursor"),
    ],
)
async def test_a_bad_rename_is_refused(start: Start, name: str, place: str, new: str, reason: str) -> None:
    editor = await start(MANUAL)
    with pytest.raises(JsonRpcException, match=reason):
        await editor.rename(name, place, new)
    assert await editor.diagnostics() == []
