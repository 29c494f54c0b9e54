"""Sites that have another generator's settings, and no `site.toml`."""

from editor import Start


async def test_mkdocs(start: Start) -> None:
    editor = await start(
        "-- mkdocs.yml --\nsite_name: Tools\nmarkdown_extensions: [pymdownx.snippets]\n"
        "nav:\n  - index.md\n  - Linker: guide/ld.md\n"
        '-- docs/index.md --\n# Home\n\n[a](guide/ld.md#scripts) [b](guide/ld/)\n\n--8<-- "parts/note.txt"\n'
        "-- docs/guide/ld.md --\n# Linker\n\n## Scripts\n\n[Home](../index.md)\n-- parts/note.txt --\nA note.\n"
    )
    assert await editor.diagnostics() == []
    assert await editor.complete("docs/index.md", '--8<-- "parts/') == ['--8<-- "parts/note.txt']
    assert await editor.definition("docs/index.md", "parts/‸note") == "parts/note.txt:1"
    editor.publish()
    await editor.rename("docs/guide/ld.md", "## ‸Scripts", "Café & scripts")
    await editor.move("docs/guide/ld.md", "docs/linker.md")
    await editor.move("parts", "shared")
    assert '[a](linker.md#cafe-scripts) [b](linker/)\n\n--8<-- "shared/note.txt"' in editor.text(
        "docs/index.md"
    )
    assert "Linker: linker.md" in editor.text("mkdocs.yml")
    assert editor.text("site.toml").startswith('import = "mkdocs.yml"\n')
    assert editor.check() == []


async def test_hugo(start: Start) -> None:
    editor = await start(
        "-- hugo.toml --\nbaseURL = 'https://example.org/'\ntitle = 'Tools'\n"
        '-- content/_index.md --\n# Home\n\n[a]({{< ref "ld.md#scripts" >}}) [b](/docs/ld/)\n'
        "-- content/docs/ld.md --\n# Linker\n\n## Scripts\n"
    )
    assert await editor.diagnostics() == []
    assert await editor.definition("content/_index.md", "ld.md#‸scripts") == "content/docs/ld.md:3 Scripts"
    assert await editor.complete("content/_index.md", '{{< ref "docs/ld.md#s') == [
        '{{< ref "docs/ld.md#scripts'
    ]
    editor.publish()
    await editor.rename("content/docs/ld.md", "## ‸Scripts", "Maps")
    await editor.move("content/docs/ld.md", "content/docs/linker.md")
    assert '[a]({{< ref "linker.md#maps" >}}) [b](/docs/linker/)' in editor.text("content/_index.md")
    assert editor.check() == []


async def test_mdbook(start: Start) -> None:
    editor = await start(
        "-- book.toml --\n[book]\ntitle = 'Tools'\n-- src/SUMMARY.md --\n- [Home](README.md)\n- [Linker](./ld.md)\n"
        "-- src/README.md --\n# Home\n\n[a](ld.html)\n-- src/ld.md --\n# Linker\n"
    )
    assert await editor.references("src/ld.md", "# ‸Linker") == [
        "src/README.md:3 ld.html",
        "src/SUMMARY.md:2 [Linker](./ld.md)",
    ]
    editor.publish()
    await editor.move("src/ld.md", "src/linker.md")
    assert "[Linker](./linker.md)" in editor.text("src/SUMMARY.md")
    assert editor.check() == []
