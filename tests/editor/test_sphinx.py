"""A Sphinx site, in reStructuredText and MyST."""

from editor import Start

MANUAL = """\
-- conf.py --
project = "Tools"
release = "2.4"
extensions = ["myst_parser"]
-- index.rst --
Tools
=====

.. |name| replace:: The tools

.. toctree::

   guide/ld
   notes

See :ref:`Linker-Scripts`, :ref:`the maps <maps>`, :doc:`guide/ld` and :option:`ld -o` [Lev99]_.

.. literalinclude:: start.s

.. [Lev99] A book.
-- start.s --
ret
-- guide/ld.rst --
======
Linker
======

.. program:: ld

.. option:: -o FILE

   Names the output.

Read Sections_, `Scripts`_ and maps_.

Sections
--------

.. _linker-scripts:

Scripts
-------

They place sections.

.. _maps:

Maps
----
-- notes.md --
(my-notes)=
# Notes

See {ref}`linker-scripts`, [the linker](guide/ld.rst), [these](#my-notes) and [below](#r_x-types).

## R_X types
"""
HOME, LINKER, NOTES = "index.rst", "guide/ld.rst", "notes.md"


async def test_diagnostics_and_fixes(start: Start) -> None:
    editor = await start(MANUAL)
    assert await editor.diagnostics() == []
    for name, right, wrong in [
        (HOME, "<maps>", "<mapz>"),
        (HOME, "literalinclude", "literalinclued"),
        (HOME, ":doc:", ":dco:"),
        (HOME, "   notes", "   ntoes"),
        (NOTES, "`linker-scripts`", "`Linker-script`"),
    ]:
        editor.replace(name, right, wrong)
        [fix] = await editor.actions(name, f"‸{wrong}")
        editor.apply(fix.edit)
        assert await editor.diagnostics() == []


async def test_completion(start: Start) -> None:
    editor = await start(MANUAL)
    spellings = [
        (HOME, ":ref:`link", ":ref:`linker-scripts"),
        (HOME, ":ref:`Text <my", ":ref:`Text <my-notes"),
        (HOME, ":doc:`gui", ":doc:`guide/ld"),
        (HOME, ":option:`", ":option:`ld -o"),
        (HOME, ".. literalinclude:: st", ".. literalinclude:: start.s"),
        (HOME, ".. toct", ".. toctree"),
        (HOME, ".. toctree::\n   :hidden:\n\n   no", ".. toctree::\n   :hidden:\n\n   notes"),
        (HOME, "See :numr", "See :numref"),
        (HOME, "See |na", "See |name"),
        (HOME, "See |rel", "See |release"),
        (HOME, "See [L", "See [Lev99"),
        (NOTES, "{ref}`ma", "{ref}`maps"),
        (NOTES, "{doc}`gui", "{doc}`guide/ld"),
        (NOTES, "```{literali", "```{literalinclude"),
        (NOTES, "```{literalinclude} st", "```{literalinclude} start.s"),
    ]
    assert [
        (name, typed, *(await editor.complete(name, typed))[:1]) for name, typed, _ in spellings
    ] == spellings


async def test_navigation(start: Start) -> None:
    editor = await start(MANUAL)
    assert await editor.definition(HOME, "Linker-‸Scripts") == f"{LINKER}:16 linker-scripts"
    assert await editor.definition(HOME, "   guide/‸ld") == f"{LINKER}:1"
    assert await editor.definition(HOME, ":: ‸start.s") == "start.s:1"
    assert await editor.definition(LINKER, "Sec‸tions_") == f"{LINKER}:13 Sections"
    assert (await editor.definition(HOME, "ld ‸-o") or "").startswith(f"{LINKER}:7")
    found = await editor.references(LINKER, "‸Scripts\n--")
    assert [place.split()[0] for place in found] == [f"{LINKER}:11", f"{HOME}:11", f"{NOTES}:4"]
    assert (await editor.hover(NOTES, "linker-‸scripts")).startswith("Scripts\n\nThey place sections.")


async def test_renames(start: Start) -> None:
    editor = await start(MANUAL)
    editor.publish()
    await editor.rename(HOME, "Linker-‸Scripts", "ld-scripts")
    await editor.rename(LINKER, ".. _ma‸ps", "map-files")
    await editor.rename(LINKER, "‸Sections\n--", "Output sections")
    await editor.rename(LINKER, "‸Linker\n==", "The linker")
    await editor.rename(NOTES, "(my‸-notes)=", "remarks")
    await editor.rename(NOTES, "## ‸R_X", "Types")
    await editor.move(LINKER, "ld.rst")
    assert editor.text("ld.rst").startswith("==========\nThe linker\n==========\n")
    assert (
        "`Output sections`_, `Scripts`_ and map-files_.\n\nOutput sections\n---------------\n"
        in editor.text("ld.rst")
    )
    assert "   ld\n" in editor.text(HOME)
    assert ":ref:`ld-scripts`, :ref:`the maps <map-files>`, :doc:`ld` and" in editor.text(HOME)
    assert "{ref}`ld-scripts`, [the linker](ld.rst), [these](#remarks) and [below](#types)" in editor.text(
        NOTES
    )
    assert editor.check() == []
