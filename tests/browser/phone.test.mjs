// What is too wide, too small or too long for a phone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, comesIntoSight, filler, lines } from "./reading.mjs";
import { Site, axeViolations, visit } from "./support.mjs";

const CAPTION = "The registers of the machine, with their numbers and all that there is to say of them. ".repeat(3);

const site = new Site(`
-- site.toml --
[[symbols]]
name = "la"
kind = "loongarch-opcodes"
path = "la.txt"
pages = "la"
-- la.txt --
02c00000 addi.d DJSk12
14000000 lu12i.w DSj20
00001400 clz.w DJ
-- content/index.md --
# Home

<table><tr>${"<td>R_ACME_RELOCATION</td>".repeat(6)}</tr></table>

So $${lines(30, (number) => `x_{${number}}`).replaceAll("\n", " + ")}$ holds.

\`\`\`sh
ld --gc-sections --icf=all -o a.out main.o
\`\`\`

![Stages](stages.svg)
-- content/stages.svg --
<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="300"><rect width="1200" height="300" fill="teal"/></svg>
-- content/registers.adoc --
= Registers

.${CAPTION}
|===
|Name |Number |Meaning |Alias

${lines(120, (number) => `|[[r${number}]]REGISTER_NUMBER_${number} |${number} |${"Holds a value. ".repeat(8)}|ANOTHER_AND_MUCH_LONGER_NAME_OF_REGISTER_${number}`)}
|===

${filler(10)}
[[after]]
== After

${filler(40)}
-- content/long.md --
# Long

${lines(15, (number) => `## Part ${number}\n\n### Detail ${number}\n\n${filler(10)}`)}
`).build();
const root = (await site.urls()).http;

/** @type {(page: import("playwright-core").Page, selector: string) => Promise<number>} */
const excessOf = (page, selector) => page.$eval(selector, (element) => element.scrollWidth - element.clientWidth);

test("raw tables and long formulas scroll by themselves, the copy button covers nothing, and a picture enlarges", () =>
  visit(
    root,
    "index.html",
    async (page) => {
      assert.equal(await excessOf(page, "html"), 0);
      assert.ok((await excessOf(page, "main table")) > 0 && (await excessOf(page, "main math")) > 0);
      const [button, code] = await Promise.all([".copy-button", "pre code"].map((selector) => page.locator(selector).boundingBox()));
      assert.ok(button.y + button.height <= code.y + 1, "the button is above the first line");

      const width = async () => Math.round((await page.locator("dialog img").boundingBox()).width);
      await page.tap("main img");
      assert.equal(await width(), 1200);
      await page.getByRole("button", { name: "Zoom in" }).tap();
      assert.equal(await width(), 1800);
      assert.deepEqual(await axeViolations(page, "dialog"), []);
      await page.getByRole("button", { name: "Close" }).tap();
      await page.getByRole("button", { name: "Enlarge" }).press("Enter");
      assert.equal(await width(), 1200);
    },
    { ...PHONE, hasTouch: true },
  ));

test("a link into or past a wide table lands on its target, and the caption is whole", () =>
  visit(
    root,
    "registers.html#r70",
    async (page) => {
      await comesIntoSight(page.locator("tr:has(#r70)"));
      await page.goto(`${root}index.html`);
      await page.goto(`${root}registers.html#after`);
      await comesIntoSight(page.locator("#after"));
      for (const width of [360, 950]) {
        await page.setViewportSize({ width, height: 640 });
        await page.waitForFunction(() => document.querySelector("caption").offsetWidth === document.querySelector(".table").clientWidth);
        assert.ok((await excessOf(page, ".table")) > 0);
      }
    },
    PHONE,
  ));

test("an encoding is cut into rows that can be read, and enlarges whole", () =>
  visit(
    root,
    "index.html",
    async (page) => {
      for (const name of ["addi.d", "clz.w", "lu12i.w"]) {
        await page.goto(`${root}la/la/${name}.html`);
        assert.equal(await excessOf(page, ".diagram"), 0);
        const rows = await page.locator(".bitfield:visible").evaluateAll((rows) =>
          rows.map((row) => ({ scale: row.getScreenCTM().a, from: row.viewBox.baseVal.x, width: row.viewBox.baseVal.width })),
        );
        assert.equal(rows.length, 2);
        assert.ok(rows.every(({ scale }) => scale * 11.9 >= 8), JSON.stringify(rows));
        assert.ok(rows[0].from <= 0 && rows[0].from + rows[0].width >= rows[1].from && rows[1].from + rows[1].width >= 791, "no bit is lost");
      }
      await page.click(".bitfield-rows");
      assert.ok((await page.locator("dialog .bitfield").boundingBox()).width >= 794);
      await page.keyboard.press("Escape");
      await page.setViewportSize({ width: 1400, height: 640 });
      await page.waitForSelector(".bitfield-rows", { state: "detached" });
    },
    PHONE,
  ));

test("a long outline unfolds", () =>
  visit(
    root,
    "long.html",
    async (page) => {
      await page.click(".outline-open");
      assert.equal(await page.isVisible(".page-outline >> text=Detail 9"), false);
      await page.getByRole("button", { name: "Sections in Part 9" }).click();
      await page.click(".page-outline >> text=Detail 9");
      await comesIntoSight(page.locator("#detail-9"));
    },
    PHONE,
  ));

test("a picture keeps the height that its author gave, and a wide one its shape", async () => {
  const site = new Site(`-- a.svg --
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"/>
-- index.md --
# A

<img src="a.svg" alt="Low" height="20"> <img src="a.svg" alt="Wide" width="1000" height="500">
`).build();
  const use = async (page) => {
    const [low, wide] = await Promise.all(["Low", "Wide"].map((name) => page.getByAltText(name).boundingBox()));
    assert.deepEqual([low.width, low.height], [40, 20]);
    assert.ok(wide.width <= 360 && Math.abs(wide.width - 2 * wide.height) < 1, JSON.stringify(wide));
  };
  await visit((await site.urls()).http, "index.html", use, { viewport: { width: 360, height: 640 } });
});
