// One small manual, with all that the theme dresses: guide pages, a book and an instruction.

import { filler, lines } from "./reading.mjs";
import { Site } from "./support.mjs";

export const MARKUP = "<img src=x onerror=alert(1)>";

const tabs = (/** @type {string} */ id) => `[tabs]
====
Groovy:: In Groovy.
Kotlin:: [[${id}]]In Kotlin.
====
`;

export const manual = new Site(`
-- site.toml --
title = "Acme"
base-url = "/docs/v1/"

[[symbols]]
name = "la"
kind = "loongarch-opcodes"
path = "la.txt"
pages = "la"

[[symbols]]
name = "go"
kind = "go-api"
path = "go1.txt"
url = "https://pkg.example/"
-- go1.txt --
pkg bytes, type Buffer struct
pkg bytes, method (*Buffer) Grow(int)
-- content/by-hand.md --
# By hand

[Markdown](https://pkg.example/bytes/#Buffer.Grow), <a href="https://pkg.example/bytes#Buffer">raw</a> and
[local](la/la/addi.d.html).

## [Package](https://pkg.example/bytes/)
-- la.txt --
02c00000 addi.d DJSk12
-- content/index.md --
# Acme

See [memory](ld/guide.md#memory), [\`addi.d\`] and [the markup](markup.md).
-- content/markup.md --
# \\${MARKUP}

## \\${MARKUP} again
-- content/ld/index.md --
# Linker
-- content/ld/guide.md --
# Guide

A [link](../index.md), \`code\` and a note.[^n]

> [!WARNING]
> Mind [the gap](#memory).

\`\`\`console
$ ld a.o \\
    -o a
ld: warning: no entry
$ curl -O x &&
> ./a
  % Total    % Received
\`\`\`

\`\`\`c linenos hl_lines=2
// Starts here.
int main(void) { return puts("${"long ".repeat(30)}"); }
\`\`\`

## Memory

Regions have an origin.

${filler(40)}
## Wide

${["Head", "---", ...Array(50).fill("R_ACME_RELOCATION")].map((cell) => `| ${cell} `.repeat(9) + "|").join("\n")}

## Tall

| Name |
| --- |
${lines(50, (number) => `| row${number} |`)}

${filler(40)}
[^n]: The note.
${lines(60, (number) => `-- content/topics/t${number}.md --\n# Topic ${number}`)}
-- content/spec.adoc --
= Specification
:doctype: book
:sectnums:

== Builds

${tabs("first")}
${tabs("second")}
[source,c]
----
int a; // <1>
int b;
----
<1> The first.

.Fields
[cols="1,1"]
|===
|Name |Bits

|rd |5
|===

[wavedrom]
....
{reg: [{bits: 7, name: "opcode"}, {bits: 25, name: "imm"}]}
....

TIP: See <<_tests>>.

== Tests

${tabs("third")}
`).build();
