// The main things that a reader and an author do, in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startFirefox, withoutFirefox } from "./firefox.mjs";
import { Site, preview } from "./support.mjs";

const site = new Site(`
-- content/index.md --
# Acme
-- content/ld/index.md --
# Linker
-- content/ld/scripts.md --
# Scripts

## Memory

Regions have an origin.
`).build();
const urls = await site.urls();

test("Firefox", { skip: withoutFirefox }, async (t) => {
  const firefox = await startFirefox(t);

  await t.test("searches from file://", async () => {
    await firefox.go(`${urls.file}index.html`);
    await firefox.click(".search-open");
    await firefox.type("regoins");
    await firefox.until(`document.querySelector("[role=option] mark")?.textContent === "Regions"`);
    await firefox.click("[role=option]");
    await firefox.until(`location.href === "${urls.file}ld/scripts.html#memory"`);
  });

  await t.test("unfolds the navigation and follows it", async () => {
    await firefox.go(`${urls.http}index.html`);
    await firefox.click(".branch-switch");
    await firefox.click(".site-navigation a[href$='scripts.html']");
    await firefox.until(`document.querySelector(".site-navigation [aria-current]")?.textContent === "Scripts"`);
    assert.equal(await firefox.evaluate("location.href"), `${urls.http}ld/scripts.html`);
  });

  await t.test("reloads a saved page", async () => {
    await firefox.go((await preview(t, site)).url);
    site.write("content/index.md", "# Saved\n");
    await firefox.until(`document.querySelector("h1")?.textContent === "Saved"`);
  });

  assert.deepEqual(firefox.errors, []);
});
