// What an engineer types into search: numbers, machine words and mnemonics. And what the result then shows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { comesIntoSight, filler, lines, search } from "./reading.mjs";
import { Site, axeViolations, visit } from "./support.mjs";

const site = new Site(`
-- site.toml --
[[symbols]]
name = "rv"
kind = "riscv-opcodes"
path = "rv"
pages = "rv"

[[symbols]]
name = "la"
kind = "loongarch-opcodes"
path = "la.txt"
pages = "la"
-- rv/arg_lut.csv --
${"rd,11,7 rs1,19,15 rs2,24,20 imm12,31,20 csr,31,20 rm,14,12 bimm12hi,31,25 bimm12lo,11,7 rd_p,4,2 rs1_p,9,7".replaceAll(" ", "\n")}
c_uimm7lo,6,5
c_uimm7hi,12,10
-- rv/csrs.csv --
0x300, "mstatus"
-- rv/extensions/rv_i --
addi rd rs1 imm12 14..12=0 6..0=0x13
beq bimm12hi rs1 rs2 bimm12lo 14..12=0 6..0=0x63
jalr rd rs1 imm12 14..12=0 6..0=0x67
$pseudo_op rv_i::jalr ret 31..7=0x100 6..0=0x67
csrrs rd rs1 csr 14..12=2 6..0=0x73
fcvt.w.s rd rs1 rm 31..20=0xc00 6..0=0x53
c.lw rd_p rs1_p c_uimm7lo c_uimm7hi 15..13=2 1..0=0
-- la.txt --
02c00000 addi.d DJSk12
2c000000 vld VdJSk12
40000000 beqz JSd5k16 @orig_fmt=JSd5k16ps2
-- content/index.md --
# Home

See \`slog\`, its \`Logger\`, and \`slog.Loggers2\` or \`blog.Logger\`.
-- content/spec.adoc --
= Specification
:sectnums:

== Hints

Some uses of ADD are hints. Such an ADD or LW does nothing, like any ADD to x0, or LW to x0.

|===
|Name |Condition

|ADD |rd=x0
|LW |rd=x0
|===

=== ADD.UW

== Arithmetic

[wavedrom]
....
{reg: [{bits: 7, name: "opcode", attr: "OP"}, {bits: 25, name: "funct", attr: "ADD"}]}
....

ADD sums two registers, and an ADD ignores overflow.

== Loads

The LB, LH, and [#norm:lw_op]#LW instructions read memory.# A _hart_ runs them.(((endianness)))

== Trap Delegation (medeleg and mideleg) Registers

== Traps

\`mideleg\` is read on a trap. \`mideleg\` may be zero. Endianness and endianness matter to a hart, or any hart.
-- content/changes.md --
# Changes

## v1.20.0

Fixes CVE-2020-8555 in 2 places (#97013), and v1.20.20 will again.

${filler(600)}Fixes a crash (#94112).

${filler(300)}
## Hints

| Name | Meaning |
| --- | --- |
| \`fence.i\` | The first use. |
${lines(60, (number) => `| ${number} | Free. |`)}
| \`fence.i\` | A second purpose. |

${lines(30, (number) => `## Widget ${number}\n\nA widget, described at a length that fills the list. ${"More. ".repeat(30)}\n`)}
`).build();
const urls = await site.urls();

/** @type {(page: import("playwright-core").Page, query: string) => Promise<string[]>} */
const titles = async (page, query) => (await search(page, query)).map(({ title }) => title);

test("a number is never answered with another, and a correction is announced", () =>
  visit(urls.http, "index.html", async (page) => {
    for (const query of ["CVE-2020-8558", "#97019", "#9701", "v1.20.2", "fixes crash 94113", "0x2c0"]) {
      assert.deepEqual(await titles(page, query), [], query);
    }
    for (const query of ["CVE-2020-8555", "2020-8555", "#97013", "1.20.0", "v1.20"]) {
      assert.deepEqual(await titles(page, query), ["v1.20.0"], query);
    }
    assert.deepEqual([await titles(page, "slog.Logger"), await page.textContent(".search-notice")], [["Home"], ""]);
    await search(page, "carsh");
    assert.equal(await page.textContent(".search-notice"), "Nothing matches “carsh”. Showing results for “crash”.");
    // The section is several entries of the index.
    assert.equal((await search(page, "said")).length, 1);
    assert.equal(await page.textContent("dialog [role=status]"), "1 result");
  }));

test("the section that defines a name comes before the rows and the text that use it", () =>
  visit(urls.http, "index.html", async (page) => {
    const expected = {
      "add": "2. Arithmetic",
      "lw": "3. Loads",
      "hart": "3. Loads",
      "endianness": "3. Loads",
      "mideleg": "4. Trap Delegation (medeleg and mideleg) Registers",
      "1.1": "1.1. ADD.UW",
    };
    for (const [query, title] of Object.entries(expected)) assert.equal((await titles(page, query))[0], title, query);
    assert.match((await search(page, "arithmetic"))[0].excerpt, /^ADD sums/);
  }));

test("a machine word is decoded, from a table that no other query fetches", () =>
  visit(urls.http, "index.html", async (page) => {
    const fetched = [];
    page.on("request", (request) => request.url().includes("instructions.js") && fetched.push(request.url()));
    const [instruction] = await search(page, "addi");
    assert.deepEqual([instruction.title, instruction.excerpt, fetched], ["addi", "addi rd, rs1, imm", []]);
    // The lines are those of `llvm-mc -M no-aliases`.
    const expected = {
      "0x00558513": ["addi a0, a1, 5"],
      "00558513": ["addi a0, a1, 5"],
      "13 85 55 00": ["addi a0, a1, 5"],
      "[0x13,0x85,0x55,0x00]": ["addi a0, a1, 5"],
      "0xfeb50ce3": ["beq a0, a1, -8"],
      "0x00008067": ["ret", "jalr zero, 0(ra)", "ret", "jalr", "rv_i"],
      "0x30002573": ["csrrs a0, mstatus, zero"],
      "0xc0051553": ["fcvt.w.s a0, fa0, rtz"],
      "0x41c8": ["c.lw a0, 4(a1)"],
      "0x2c00000": ["addi.d $zero, $zero, 0"],
      "0x43fffc9f": ["beqz $a0, -4"],
      "0xfffffffe": [],
    };
    for (const [query, found] of Object.entries(expected)) assert.deepEqual(await titles(page, query), found, query);
    assert.equal(fetched.length, 1);
  }));

for (const [way, root] of Object.entries(urls)) {
  test(`${way}: a result shows the word's fields, the deep match or the very row, and Back resumes the search`, () =>
    visit(root, "index.html", async (page) => {
      await search(page, "0x00558513");
      await page.keyboard.press("Enter");
      await page.waitForSelector(".machine-word");
      assert.equal(await page.textContent("h1"), "addi");
      const fields = await page.$$eval(".machine-word li", (items) => items.map((item) => item.innerText.replace(/\s+/g, " ").trim()));
      assert.deepEqual(fields, ["31:20 000000000101 imm[11:0]", "19:15 01011 rs1", "14:12 000", "11:7 01010 rd", "6:0 0010011"]);
      if (way === "http") assert.deepEqual(await axeViolations(page, ".machine-word"), []);

      await search(page, "94112");
      await page.keyboard.press("Enter");
      await comesIntoSight(page.locator("main mark", { hasText: "94112" }));

      await search(page, "fence.i");
      await page.click("[role=option]:has-text('second purpose')");
      await comesIntoSight(page.locator("tr:has-text('second purpose') .search-found"));
      assert.equal(await page.locator("main mark:has-text('94112')").count(), 0);

      for (const [query, chosen] of [["fence.i", "second purpose"], ["94112", "crash"]]) {
        await page.goBack();
        await page.waitForSelector(`dialog[open] [aria-selected=true]:has-text('${chosen}')`);
        assert.equal(await page.inputValue("[role=combobox]"), query);
        await page.keyboard.press("Escape");
        await page.waitForFunction(() => !history.state.binderySearch);
      }
    }));
}

test("a new query starts at the top of the list, and a slow one does not leave the old answer", () =>
  visit(
    urls.http,
    "index.html",
    async (page) => {
      await search(page, "widget");
      assert.ok(await page.$eval("[role=listbox]", (list) => (list.scrollTo(0, 500), list.scrollTop)));
      await search(page, "described");
      assert.equal(await page.$eval("[role=listbox]", (list) => list.scrollTop), 0);

      const held = new Promise((resolve) => page.route(/instructions\.js/, resolve));
      await page.fill("[role=combobox]", "0x00558513");
      await page.waitForSelector("dialog [role=status]:text-is('Searching…')");
      assert.equal(await page.locator("[role=option]").count(), 0);
      await (await held).continue();
      await page.waitForSelector("[role=option]:has-text('addi a0')");
    },
    { viewport: { width: 800, height: 500 } },
  ));
