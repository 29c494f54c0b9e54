"""Diagnostics as one types, and their quick fixes."""

import pytest
from lsprotocol import types

from editor import Start
from manual import MANUAL


async def test_an_unsaved_edit_breaks_and_fixes_other_files(start: Start) -> None:
    editor = await start(MANUAL)
    assert await editor.diagnostics() == []
    editor.replace("content/guide/linker.md", "## Output sections", "## Segments")
    assert [diagnostic.split()[0] for diagnostic in await editor.diagnostics()] == [
        "content/abi.adoc:9",
        "content/guide/linker.md:13",
        "content/index.md:3",
    ]
    editor.close("content/guide/linker.md")
    assert await editor.diagnostics() == []


async def test_a_buffer_stands_for_a_new_page_an_example_or_a_table(start: Start) -> None:
    editor = await start(MANUAL)
    editor.replace("content/index.md", "See", "[New](new.md)")
    assert await editor.diagnostics() == ["content/index.md:3 new.md undefined-link"]
    editor.open("content/new.md", "# New\n")
    assert await editor.diagnostics() == []
    editor.replace("examples/start.s", "ANCHOR: entry", "ANCHOR: start")
    editor.replace("opcodes/rv_x", "lui", "lux")
    assert [diagnostic.split()[-1] for diagnostic in await editor.diagnostics()] == [
        "undefined-symbol",
        "undefined-region",
    ]


async def test_a_file_that_changes_on_disk_is_followed(start: Start) -> None:
    editor = await start(MANUAL)
    assert await editor.diagnostics() == []
    (editor.root / "content/map.png").unlink()
    change = types.FileEvent(editor.uri("content/map.png"), types.FileChangeType.Deleted)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert await editor.diagnostics() == ["content/index.md:4 map.png undefined-link"]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("content/index.md", "#output-sections", "#output-sectoins"),
        ("content/index.md", "(abi.adoc#", "(aib.adoc#"),
        ("content/index.md", "md#scripts", "md#script"),
        ("content/index.md", "[paper.fold]", "[paper.fodl]"),
        ("content/index.md", "start.s:entry", "start.s:entyr"),
        ("content/index.md", "start.s:entry", "strat.s:entry"),
        ("content/abi.adoc", "<<relocs>>", "<<relcos>>"),
        ("content/abi.adoc", "#output-sections[", "#output-section["),
        ("content/abi.adoc", "cite:[levine99]", "cite:[levin99]"),
        ("content/abi.adoc", "tag=exit", "tag=exti"),
        ("site.toml", "pages = ", "pgaes = "),
    ],
)
async def test_a_suggestion_is_a_quick_fix(start: Start, name: str, right: str, wrong: str) -> None:
    editor = await start(MANUAL)
    original = editor.text(name)
    editor.replace(name, right, wrong)
    [fix] = await editor.actions(name, f"‸{wrong}")
    editor.apply(fix.edit)
    assert editor.text(name) == original


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
async def test_positions_count_in_the_encoding_asked_for(
    start: Start, encoding: str, mark: str, end: str
) -> None:
    page = f"{mark}寄存器🚀 [a](#größe) [b](#寄存){end}{end}## 🚀 寄存器 {{#寄存器}}{end}{end}## Größen{end}"
    editor = await start(f"-- a.md --\n{page}", encoding=encoding)
    editor.open("a.md")
    assert await editor.diagnostics() == ["a.md:1 #größe undefined-anchor", "a.md:1 #寄存 undefined-anchor"]
    editor.replace("a.md", "#寄存)", "#寄存器)")
    editor.apply((await editor.actions("a.md", "#grö‸ße"))[0].edit)
    assert await editor.diagnostics() == []
    assert await editor.definition("a.md", "#寄‸存器") == "a.md:3 🚀 寄存器"
    assert await editor.complete("a.md", "🚀 [c](#寄") == ["🚀 [c](#寄存器"]


async def test_broken_settings_are_a_diagnostic_and_pages_are_still_checked(start: Start) -> None:
    editor = await start(MANUAL)
    assert await editor.diagnostics() == []
    editor.replace("site.toml", "[attributes]", "[attributes")
    editor.replace("content/index.md", "map.png", "gone.png")
    assert [diagnostic.split()[-1] for diagnostic in await editor.diagnostics()] == [
        "undefined-link",
        "config",
    ]
    editor.replace("site.toml", "[attributes", "[attributes]")
    assert await editor.diagnostics() == ["content/index.md:4 gone.png undefined-link"]


async def test_a_site_that_starts_broken_recovers(start: Start) -> None:
    editor = await start("-- site.toml --\ntitle = \n-- content/a.md --\n[b](b.md)\n")
    assert [diagnostic.split()[-1] for diagnostic in await editor.diagnostics()] == ["config"]
    assert await editor.definition("content/a.md", "‸b.md") is None
    editor.replace("site.toml", "title = ", "")
    assert await editor.diagnostics() == ["content/a.md:1 b.md undefined-link"]


async def test_each_site_of_a_workspace_is_found_from_its_files(start: Start) -> None:
    editor = await start(
        "-- README.md --\n[x](x.md)\n-- docs/site.toml --\n-- docs/a.md --\n[b](b.md)\n"
        "-- tools/manual/site.toml --\n-- tools/manual/c.md --\n[d](d.md)\n"
    )
    editor.open("README.md")
    assert await editor.diagnostics() == ["docs/a.md:1 b.md undefined-link"]
    editor.open("tools/manual/c.md")
    assert (await editor.diagnostics())[1:] == ["tools/manual/c.md:1 d.md undefined-link"]


async def test_each_meaning_of_an_ambiguous_symbol_is_a_quick_fix(start: Start) -> None:
    editor = await start(
        '-- site.toml --\n[[symbols]]\nname = "go"\nkind = "go-api"\npath = "api.txt"\nurl = "/pkg/"\n'
        "-- api.txt --\npkg crypto/rand, func Int() int\npkg math/rand, func Int() int\n"
        "-- content/a.md --\nCall [rand.Int].\n"
    )
    fixes = await editor.actions("content/a.md", "‸rand.Int")
    assert [fix.title.split("`")[3] for fix in fixes] == ["crypto/rand.Int", "math/rand.Int"]
    editor.apply(fixes[1].edit)
    assert editor.text("content/a.md") == "Call [math/rand.Int].\n"
    assert await editor.diagnostics() == []
