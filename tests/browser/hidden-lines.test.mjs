// The lines that an mdBook listing hides.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Site, axeViolations, visit } from "./support.mjs";

const site = new Site(`-- book.toml --
-- src/SUMMARY.md --
- [A](a.md)
-- src/a.md --
# A

\`\`\`rust
# fn main() {
let fits = 1 < 2;
# } // <b>
\`\`\`
`).build();

test("a button shows a listing's hidden lines, and hides them again", async () =>
  visit((await site.urls()).http, "a.html", async (page) => {
    const button = page.getByRole("button", { name: "Show hidden lines" });
    await button.click();
    assert.equal(await page.textContent("main pre"), "fn main() {\nlet fits = 1 < 2;\n} // <b>\n");
    assert.deepEqual(await axeViolations(page, "main"), []);
    await button.click();
    assert.equal(await page.textContent("main pre"), "let fits = 1 < 2;\n");
  }));
