// Old URLs, which only a browser can follow to the end.

import { test } from "node:test";

import { Site, visit } from "./support.mjs";

const site = new Site(`-- site.toml --
[redirects]
"linker.html" = "ld.html"
"linker.html#flags" = "flags.html#länge"
"ld.html#segs" = "ld.html#segments"
-- ld.md --
# ld
## Segments
-- flags.md --
# Flags
## Länge
-- spec.adoc --
= Spec
:doctype: book

[#loads]
== Loads

[#norm:aligned]
=== Alignment
`).build();

const ROUTES = [
  ["linker.html", "ld.html"],
  ["linker.html#segments", "ld.html#segments"],
  ["linker.html#flags", "flags.html#länge"],
  ["linker.html#segs", "ld.html#segments"],
  ["ld.html#segs", "ld.html#segments"],
  ["spec.html#norm:aligned", "spec/loads.html#norm:aligned"],
  ["spec.html#norm%3Aaligned", "spec/loads.html#norm:aligned"],
];

for (const way of ["http", "file"]) {
  test(`an old URL arrives at its section, by ${way}`, async () => {
    const root = (await site.urls())[way];
    await visit(root, "index.html", async (page) => {
      for (const [old, now] of ROUTES) {
        await page.goto(`${root}index.html`);
        await page.evaluate((url) => location.assign(url), root + old);
        await page.waitForURL((url) => decodeURIComponent(url.href) === root + now);
      }
    });
  });
}
