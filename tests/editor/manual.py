"""A small manual in several markups, with no diagnostic."""

from editor import REPOSITORY

PAPER = REPOSITORY / "examples/paper"

MANUAL = f"""\
-- site.toml --
[attributes]
release = "2.4"

[[symbols]]
name = "rv"
kind = "riscv-opcodes"
path = "opcodes"
pages = "rv"

[[symbols]]
name = "paper"
kind = "tablegen"
path = "paper/paper.json"
pages = "ops"
-- paper/paper.json --
{(PAPER / "paper.json").read_text()}
-- opcodes/arg_lut.csv --
"rd", 11, 7
-- opcodes/rv_x --
# Upper immediates
lui rd 6..0=0x37
auipc rd 6..0=0x17
-- examples/start.s --
# ANCHOR: entry
_start:
# ANCHOR_END: entry
# tag::exit[]
  ret
# end::exit[]
-- content/SUMMARY.md --
- [Home](index.md)
- [Linker](guide/linker.md)
- [ABI](abi.adoc)
-- content/index.md --
# Home

See [the sections](guide/linker.md#output-sections), [scripts][ld] and [the table](abi.adoc#relocs).
Load with [`lui`], then [paper.fold]. ![Map](map.png)

```asm
{{{{#include ../examples/start.s:entry}}}}
```

[ld]: guide/linker.md#scripts
-- content/map.png --
A picture.
-- content/guide/linker.md --
# Linker

It joins objects.

## Output sections

Each holds input sections. Back [home](../index.md).

### Order

## Scripts {{#scripts}}

See [above](#output-sections).
-- content/abi.adoc --
= ABI
:bibtex-file: works.bib
:xlen: 64

[[relocs]]
== Relocations

Words have {{xlen}} bits cite:[levine99]. See <<relocs>>, <<Calling convention>> and <<_calling_convention,calls>>.
Also xref:guide/linker.md#output-sections[output-sections] and sym:lui[].

== Calling convention

----
include::../examples/start.s[tag=exit]
----

bibliography::[]
-- content/works.bib --
@book{{levine99, author = {{Levine, John}}, title = {{Linkers and Loaders}}, year = 1999}}
@book{{knuth68, author = {{Knuth, Donald}}, title = {{Fundamental Algorithms}}, year = 1968}}
"""
