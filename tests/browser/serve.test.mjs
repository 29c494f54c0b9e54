// The preview, as its author sees it in a browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Site, preview, visit } from "./support.mjs";

const LONG_TEXT = "A paragraph.\n\n".repeat(300);

const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

test("a saved edit reloads the page, in either markup", async (t) => {
  const site = new Site("-- a.md --\n# Before\n-- b.adoc --\n= Before\n");
  const { url } = await preview(t, site);
  for (const [name, mark] of [["a.md", "#"], ["b.adoc", "="]]) {
    await visit(url, `${name[0]}.html`, async (page) => {
      await heading(page, "Before");
      site.write(name, `${mark} After\n`);
      await heading(page, "After");
    });
  }
});

test("a reload keeps the scroll position, even with a fragment in the URL", async (t) => {
  const site = new Site(`-- a.md --\n# A\n## Start\n${LONG_TEXT}`);
  const { url } = await preview(t, site);
  await visit(url, "a.html#start", async (page) => {
    await page.evaluate(() => scrollTo({ top: 3000, behavior: "instant" }));
    site.write("a.md", `# A\n## Start\n${LONG_TEXT}## Added\n`);
    await heading(page, "Added");
    await page.waitForLoadState("load");
    assert.equal(await page.evaluate(() => scrollY), 3000);
  });
});

test("a style sheet is swapped without a reload", async (t) => {
  const site = new Site(`-- site.toml --
[theme]
css = ["extra.css"]
-- extra.css --
h1 { color: rgb(1, 2, 3) }
-- a.md --
# A
`);
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    await page.evaluate(() => (window.sameDocument = true));
    site.write("extra.css", "h1 { color: rgb(4, 5, 6) }");
    await page.waitForFunction(() => getComputedStyle(document.querySelector("h1")).color === "rgb(4, 5, 6)");
    assert.equal(await page.evaluate(() => window.sameDocument), true);
  });
});

test("faults show over the page as text, and go when they are mended", async (t) => {
  const site = new Site('-- site.toml --\n-- a.md --\n# A\n[x](gone.md) `<img src="x">`\n');
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    const faults = page.locator(".bindery-faults");
    assert.match(await faults.innerText(), /undefined-link[^]*a\.md:2:5[^]*<img src="x">/);
    site.write("a.md", "# Mended\n");
    await heading(page, "Mended");

    site.write("site.toml", "title = ");
    await faults.getByText("site.toml:1").waitFor();
    await heading(page, "Mended");
    site.write("site.toml", "");
    await faults.waitFor({ state: "detached" });
  });
});

test("the page catches up after the server is restarted", async (t) => {
  const site = new Site("-- a.md --\n# Before\n");
  const { url, stop } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    await stop();
    site.write("a.md", "# While down\n");
    await preview(t, site, new URL(url).port);
    await heading(page, "While down");
    site.write("a.md", "# Since\n");
    await heading(page, "Since");
  });
});
