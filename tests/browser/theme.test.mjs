// The theme's behaviour, under a sub-path and from `file://`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { MARKUP, manual } from "./manual.mjs";
import { PHONE } from "./reading.mjs";
import { Site, axeViolations, visit } from "./support.mjs";

/** @typedef {import("playwright-core").Page} Page */

const urls = await manual.urls();

/** @param {Page} page */
const isDark = (page) => page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128);
/** @type {(page: Page, selector: string) => Promise<number>} */
const topOf = (page, selector) => page.$eval(selector, (element) => Math.round(element.getBoundingClientRect().top));
/** @param {Page} page */
const shownTabs = (page) => page.locator(".tab:visible").evaluateAll((tabs) => tabs.map((tab) => tab.dataset.tab));

/**
 * Presses a listing's copy button, and pastes the clipboard into a field.
 * @param {Page} page
 * @param {number} number
 */
async function copied(page, number) {
  const button = page.locator(".copy-button").nth(number);
  // The button's word of success passes, so it is noted as it comes.
  await button.evaluate((button) => {
    window.said = new Promise((resolve) => new MutationObserver(() => resolve(button.title)).observe(button, { attributes: true }));
  });
  await button.click();
  assert.equal(await page.evaluate(() => window.said), "Copied");
  const field = await page.evaluateHandle(() => document.body.appendChild(document.createElement("textarea")));
  await field.press("ControlOrMeta+v");
  return field.inputValue();
}

for (const [way, root] of Object.entries(urls)) {
  test(`${way}: the navigation, breadcrumbs and page turns lead through the site`, () =>
    visit(root, "index.html", async (page) => {
      const steps = [
        [".site-navigation >> text=Linker", "ld/index.html"],
        ["a[rel=next]", "ld/guide.html"],
        [".page-breadcrumbs >> text=Linker", "ld/index.html"],
        [".site-title", "index.html"],
      ];
      for (const [link, name] of steps) {
        await page.click(link);
        await page.waitForURL(root + name);
        assert.equal(await page.$eval(".site-navigation [aria-current]", (link) => link.href), root + name);
      }
      // A closed branch opens in place where pages can be fetched, and is entered where they cannot.
      await page.click("[aria-label='Pages in Linker']");
      await page.waitForSelector(".site-navigation >> text=Guide");
      assert.equal(page.url(), root + (way === "http" ? "index.html" : "ld/index.html"));
      await page.waitForLoadState();
      await page.click("[aria-label='Pages in Linker']");
      await page.waitForSelector(".site-navigation >> text=Guide", { state: "hidden" });
    }));

  test(`${way}: the navigation shows the current page, and keeps its place`, () =>
    visit(root, "topics/t50.html", async (page) => {
      await page.waitForFunction(() => document.querySelector(".site-navigation").scrollTop > 0);
      const link = ".site-navigation a[href='t42.html']";
      const before = await topOf(page, link);
      assert.ok(before > 50 && before < 300, `at ${before}`);
      await page.click(link);
      await page.waitForURL(`${root}topics/t42.html`);
      await page.waitForFunction(() => document.querySelector(".site-navigation").scrollTop > 0);
      assert.ok(Math.abs((await topOf(page, ".site-navigation [aria-current]")) - before) <= 1);
    }));

  test(`${way}: the outline follows the scroll, and a permalink clears the header`, () =>
    visit(root, "ld/guide.html", async (page) => {
      await page.$eval("#tall", (heading) => heading.scrollIntoView());
      await page.waitForSelector(".page-outline [aria-current]:text-is('Tall')");
      await page.click("#memory .permalink");
      await page.waitForSelector(".page-outline [aria-current]:text-is('Memory')");
      assert.equal(page.url(), `${root}ld/guide.html#memory`);
      assert.ok((await topOf(page, "#memory")) >= (await page.locator(".site-header").boundingBox()).height);
    }));

  test(`${way}: a tab's choice holds for every group and the next page, unless the URL names another`, () =>
    visit(root, "spec/builds.html", async (page) => {
      assert.deepEqual(await shownTabs(page), ["Groovy", "Groovy"]);
      await page.click("role=tab[name='Kotlin'] >> nth=0");
      assert.deepEqual(await shownTabs(page), ["Kotlin", "Kotlin"]);
      await page.goto(`${root}spec/tests.html`);
      assert.deepEqual(await shownTabs(page), ["Kotlin"]);
      await page.press("role=tab[name='Kotlin']", "ArrowRight");
      assert.deepEqual(await shownTabs(page), ["Groovy"]);
      await page.goto(`${root}spec/builds.html#second`);
      assert.deepEqual(await shownTabs(page), ["Groovy", "Kotlin"]);
    }));

  test(`${way}: colours follow the system until chosen, and are set before the body is read`, () =>
    visit(root, "index.html", async (page) => {
      assert.equal(await isDark(page), false);
      await page.click(".scheme-switch");
      assert.equal(await isDark(page), true);
      await page.addInitScript(() => {
        const note = () => (window.firstScheme ??= document.body && (document.documentElement.dataset.scheme ?? "none"));
        new MutationObserver(note).observe(document, { childList: true, subtree: true });
      });
      await page.goto(`${root}ld/guide.html`);
      assert.deepEqual([await page.evaluate(() => window.firstScheme), await isDark(page)], ["dark", true]);
      await page.click(".scheme-switch");
      assert.equal(await isDark(page), false);
      await page.emulateMedia({ colorScheme: "dark" });
      await page.waitForSelector("html[data-scheme=dark]");
    }));

  test(`${way}: copying leaves out prompts, output, line numbers and callouts`, () =>
    visit(root, "ld/guide.html", async (page) => {
      assert.equal(await copied(page, 0), "ld a.o \\\n    -o a\ncurl -O x &&\n./a");
      assert.match(await copied(page, 1), /^\/\/ Starts here\.\nint main.*\}$/);
      await page.goto(`${root}spec/builds.html`);
      assert.match(await copied(page, 0), /^int a; ?\nint b;$/);
    }));

  test(`${way}: markup in a title stays text`, () =>
    visit(root, "markup.html", async (page) => {
      assert.equal(await page.title(), `${MARKUP} · Acme`);
      assert.equal(await page.textContent(".site-navigation [aria-current]"), MARKUP);
      assert.equal(await page.textContent(".page-outline a"), `${MARKUP} again`);
      assert.equal(await page.locator("img").count(), 0);
    }));

  test(`${way}: without JavaScript a phone has the navigation, the outline, every tab and dark colours`, () =>
    visit(
      root,
      "ld/guide.html",
      async (page) => {
        assert.equal(await isDark(page), true);
        assert.equal(await page.locator(".search-open:visible, .scheme-switch:visible").count(), 0);
        await page.click(".outline-open");
        await page.click(".page-outline >> text=Tall");
        assert.equal(page.url(), `${root}ld/guide.html#tall`);
        await page.click(".navigation-open");
        await page.click(".site-navigation >> text=Specification");
        await page.waitForURL(`${root}spec.html`);
        await page.click(".page-children >> text=Tests");
        await page.waitForURL(`${root}spec/tests.html`);
        assert.deepEqual(await page.locator(".tab-label:visible").allTextContents(), ["Groovy", "Kotlin"]);
      },
      { ...PHONE, javaScriptEnabled: false, colorScheme: "dark" },
    ));
}

test("text for one language is shown with that language's tab", async () => {
  const site = new Site(`
-- content/index.adoc --
= Packing

[tabs]
Groovy:: a
Kotlin:: b

[.multi-language-text.lang-groovy]
A closure.

[.multi-language-text.lang-kotlin]
A lambda.

[.multi-language-text.lang-scala]
No tab has this language.
`);
  await visit((await site.build().urls()).http, "index.html", async (page) => {
    const shown = () => page.locator(".multi-language-text:visible").allTextContents();
    assert.deepEqual(await shown(), ["A closure.", "No tab has this language."]);
    await page.click("role=tab[name='Kotlin']");
    assert.deepEqual(await shown(), ["A lambda.", "No tab has this language."]);
  });
});

test("a rule in SUMMARY.md ends a part, and a package's folder keeps its spelling", async () => {
  const site = new Site(`
-- site.toml --
symbols = [{ name = "go", kind = "go-api", path = "go1.txt", pages = "api" }]
-- go1.txt --
pkg text/template, func New(string) *Template
-- content/SUMMARY.md --
# Summary
# Back end
- [Codegen](codegen.md)

---

[Glossary](glossary.md)
-- content/codegen.md --
-- content/glossary.md --
`).build();
  const root = (await site.urls()).http;
  await visit(root, "glossary.html", async (page) => {
    assert.doesNotMatch(await page.textContent(".page-breadcrumbs"), /Back end/);
    assert.equal(await page.textContent(".site-navigation .separated"), "Glossary");
    await page.click(".site-navigation a[href^='api/']");
    await page.waitForSelector(".site-navigation a:text-is('text')");
  });
});

test("a card previews a section, an instruction and a title full of markup", () =>
  visit(urls.http, "index.html", async (page) => {
    const cards = { "memory": "Regions have an origin.", "addi.d": "0x02c00000", "the markup": MARKUP };
    for (const [link, text] of Object.entries(cards)) {
      await page.hover(`main >> text=${link}`);
      await page.locator(".preview-card", { hasText: text }).waitFor();
    }
    assert.equal(await page.locator("img").count(), 0);
    await page.keyboard.press("Escape");
    assert.equal(await page.locator(".preview-card").count(), 0);
  }));

test("a hand-written URL of a symbol has the symbol's card, and counts as a mention", () =>
  visit(urls.file, "by-hand.html", async (page) => {
    const cards = { Markdown: "method bytes.Buffer.Grow", raw: "type bytes.Buffer", local: "instruction addi.d", Package: "package bytes" };
    for (const [link, text] of Object.entries(cards)) {
      await page.keyboard.press("Escape");
      await page.hover(`main a:text-is('${link}')`);
      await page.locator(".preview-card", { hasText: text }).waitFor();
    }
    await page.goto(`${urls.file}la/la/addi.d.html`);
    assert.ok((await page.locator(".mentions a").allTextContents()).includes("By hand"));
  }));

test("from file://, a card previews a symbol and a section of the same page", () =>
  visit(urls.file, "index.html", async (page) => {
    await page.hover("main a.symbol");
    await page.locator(".preview-card", { hasText: "instruction addi.d" }).waitFor();
    await page.goto(`${urls.file}ld/guide.html`);
    await page.hover("text=the gap");
    await page.locator(".preview-card", { hasText: "Regions have an origin." }).waitFor();
  }));

test("a table's head stays in sight, whether the table scrolls in its box or with the page", () =>
  visit(urls.http, "ld/guide.html#wide", async (page) => {
    await page.waitForSelector(".table.wide");
    await page.$eval(".table.wide", (box) => box.scrollTo(200, 500));
    assert.ok(await page.$eval(".table.wide", (box) => box.scrollLeft > 0 && box.scrollTop > 0));
    assert.equal(await topOf(page, ".wide thead"), await topOf(page, ".table.wide"));
    await page.$eval("text=row30", (cell) => cell.scrollIntoView());
    assert.equal(await topOf(page, ".fits thead"), (await page.locator(".site-header").boundingBox()).height);
  }));

test("no page is wider than a phone", () =>
  visit(
    urls.http,
    "index.html",
    async (page) => {
      for (const name of ["ld/guide.html", "spec/builds.html", "la/la/addi.d.html", "markup.html"]) {
        await page.goto(urls.http + name);
        await page.waitForFunction(() => !document.querySelector("main :is(.table, .diagram):not(.wide, .fits)"));
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
      }
    },
    PHONE,
  ));

test("paper gets the content alone, in light colours, with every tab", () =>
  visit(urls.http, "spec/builds.html", async (page) => {
    await page.emulateMedia({ media: "print", colorScheme: "dark" });
    await page.waitForSelector("html[data-scheme=dark]");
    assert.equal(await isDark(page), false);
    assert.equal(await page.locator("header:visible, nav:visible, button:visible").count(), 0);
    assert.equal((await shownTabs(page)).length, 4);
  }));

test("a printed book lists its chapters after its title", () =>
  visit(urls.http, "spec/print.html", async (page) => {
    const listed = page.locator("main > h1 ~ .contents a");
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.equal(await listed.first().textContent(), "1. Builds");
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    assert.equal(await listed.count(), 0);
  }));

test("the 404 page has its styles, links and search at any depth", () =>
  visit(
    urls.http,
    "no/such/page.html",
    async (page) => {
      assert.equal(await page.textContent("h1"), "Page not found");
      await page.click(".search-open");
      await page.keyboard.type("regions");
      await page.keyboard.press("Enter");
      await page.waitForURL(`${urls.http}ld/guide.html#memory`);
    },
    { missing: /page\.html$/ },
  ));

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no violation on a guide page, an instruction page and a chapter, in ${colorScheme}`, () =>
    visit(
      urls.http,
      "index.html",
      async (page) => {
        for (const name of ["ld/guide.html", "la/la/addi.d.html", "spec/builds.html"]) {
          await page.goto(urls.http + name);
          assert.deepEqual(await axeViolations(page), [], name);
        }
      },
      { colorScheme },
    ));
}
