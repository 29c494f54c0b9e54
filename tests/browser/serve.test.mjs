// The preview, as its author sees it in a browser.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Site, preview, visit } from "./support.mjs";

const LONG_TEXT = "A paragraph.\n\n".repeat(300);

const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

/** Waits until `read` gives `expected` in the loaded page. One save may reload it twice, on a busy machine. */
async function settlesTo(page, read, expected) {
  const holds = `document.readyState === "complete" && JSON.stringify((${read})()) === ${JSON.stringify(JSON.stringify(expected))}`;
  await page.waitForFunction(holds).catch(async () => assert.deepEqual(await page.evaluate(read), expected));
}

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
    await settlesTo(page, () => scrollY, 3000);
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

test("diagnostics show over the page as text, and go when they are mended", async (t) => {
  const site = new Site('-- site.toml --\n-- a.md --\n# A\n[x](gone.md) `<img src="x">`\n');
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    const diagnostics = page.locator(".bindery-diagnostics");
    assert.match(await diagnostics.innerText(), /undefined-link[^]*a\.md:2:5[^]*<img src="x">/);
    site.write("a.md", "# Mended\n");
    await heading(page, "Mended");

    site.write("site.toml", "title = ");
    await diagnostics.getByText("site.toml:1").waitFor();
    await heading(page, "Mended");
    site.write("site.toml", "");
    await diagnostics.waitFor({ state: "detached" });
  });
});

test("the page catches up after the server is restarted", async (t) => {
  const site = new Site("-- a.md --\n# Before\n");
  const { url, stop } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    await stop();
    await page.getByText("The preview server has stopped").waitFor();
    site.write("a.md", "# While down\n");
    await preview(t, site, new URL(url).port);
    await heading(page, "While down");
    site.write("a.md", "# Since\n");
    await heading(page, "Since");
  });
});

const hasColour = (page, colour) =>
  page.waitForFunction((colour) => getComputedStyle(document.querySelector("h1") ?? document.body).color === colour, colour);

test("a sheet that is named before it exists loads, with the edits made meanwhile", async (t) => {
  const site = new Site("-- content/a.md --\n# Before\n");
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    site.write("site.toml", '[theme]\ncss = ["extra.css"]\n');
    await page.locator(".bindery-diagnostics").getByText("extra.css").waitFor();
    site.write("content/a.md", "# Meanwhile\n").write("extra.css", "h1 { color: rgb(4, 5, 6) }");
    await heading(page, "Meanwhile");
    await hasColour(page, "rgb(4, 5, 6)");
  });
});

test("a sheet that a page includes as a listing reloads that page", async (t) => {
  const site = new Site("-- a.md --\n```\n{{#include x.css}}\n```\n-- x.css --\n.before {}\n");
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    site.write("x.css", ".after {}\n");
    await page.getByText(".after").waitFor();
  });
});

test("a comment or script that is left open does not end live reload", async (t) => {
  const site = new Site("-- content/a.md --\n# Start\n-- themes/templates/footer.html --\n");
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    for (const [round, open] of ["<!--", '<script type="text/plain">', "<textarea>"].entries()) {
      site.write("themes/templates/footer.html", `<h2>Open ${round}</h2>${open}`);
      await heading(page, `Open ${round}`);
      site.write("themes/templates/footer.html", `<h2>Closed ${round}</h2>`);
      await heading(page, `Closed ${round}`);
    }
    await settlesTo(page, () => [document.compatMode, document.documentElement.lang], ["CSS1Compat", "en"]);
  });
});

test("a page that its template fails on shows the diagnostic, and comes back", async (t) => {
  const site = new Site("-- content/a.md --\n-- content/b.md --\n# Middle\n-- content/c.md --\n");
  const { url } = await preview(t, site);
  const use = async (page) => {
    site.write("themes/templates/footer.html", "{% if page.title == 'Middle' %}{{ no.such }}{% endif %}");
    await heading(page, "cannot be rendered");
    await page.locator(".bindery-diagnostics").getByText("footer.html:1").waitFor();
    site.write("themes/templates/footer.html", "");
    await heading(page, "Middle");
  };
  await visit(url, "b.html", use, { missing: /b\.html$/ });
});

test("under a sub-path, the page of a renamed file is styled and its links work", async (t) => {
  const site = new Site('-- site.toml --\nbase-url = "https://example.org/acme/v1/"\n-- index.md --\n# Home\n-- x/a.md --\n');
  const { url } = await preview(t, site);
  const use = async (page) => {
    fs.renameSync(`${site.root}/x/a.md`, `${site.root}/x/b.md`);
    await heading(page, "Page not found");
    await page.waitForFunction(() => document.styleSheets[0]?.cssRules.length > 10);
    await page.locator("main").getByRole("link", { name: "Home" }).click();
    await heading(page, "Home");
    site.write("index.md", "# Still live\n");
    await heading(page, "Still live");
  };
  await visit(url, "x/a.html", use, { missing: /x\/a\.html$/ });
});

test("a folded panel opens for a new diagnostic, and not for an old one that moved", async (t) => {
  const site = new Site("-- a.md --\n# A\n[x](one.md)\n");
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    await page.locator(".bindery-diagnostics summary").click();
    site.write("a.md", "# Moved\n\n\n[x](one.md)\n");
    await page.locator(".bindery-diagnostics:not([open])", { hasText: "a.md:4" }).waitFor();
    site.write("a.md", "# A\n[x](two.md)\n");
    await page.locator(".bindery-diagnostics[open]", { hasText: "two.md" }).waitFor();
  });
});

test("the panel fits a phone, and says how many diagnostics it leaves out", async (t) => {
  const site = new Site(`-- a.md --\n${`${"Long words. ".repeat(9)}[x](gone.md)\n\n`.repeat(53)}`);
  const { url } = await preview(t, site);
  const use = async (page) => {
    const panel = page.locator(".bindery-diagnostics");
    assert.match(await panel.innerText(), /^53 problems, 50 shown[^]*and 3 more/);
    const { x, width } = await panel.boundingBox();
    assert.ok(x >= 0 && x + width <= 360, `${x} + ${width}`);
    assert.ok(await panel.evaluate((element) => element.scrollWidth <= element.clientWidth));
  };
  await visit(url, "a.html", use, { viewport: { width: 360, height: 640 } });
});

test("open blocks and the place outlive a reload, and a moment in which the file is empty", async (t) => {
  const text = `<details><summary>More</summary>\n\n${LONG_TEXT}</details>\n\n<details><summary>More</summary></details>\n\n`;
  const site = new Site(`-- a.md --\n# A\n\n${text}`);
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    await page.getByText("More").first().click();
    await page.evaluate(() => scrollTo({ top: 3000, behavior: "instant" }));
    site.write("a.md", "");
    await page.getByText("More").first().waitFor({ state: "detached" });
    site.write("a.md", `# A\n\n${text}## Added\n`);
    await heading(page, "Added");
    const state = () => [scrollY, ...[...document.querySelectorAll("main details")].map((block) => block.open)];
    await settlesTo(page, state, [3000, true, false]);
  });
});

test("a page that is left just as it has loaded does not let the browser restore its place", async (t) => {
  const site = new Site(`-- a.md --\n# A\n\n${LONG_TEXT}`);
  const { url } = await preview(t, site);
  await visit(url, "a.html", async (page) => {
    await page.evaluate(() => scrollTo({ top: 3000, behavior: "instant" }));
    // Timers are held until the next save has started its reload.
    await page.addInitScript(() => {
      const held = [];
      window.setTimeout = (act) => held.push(act);
      addEventListener("beforeunload", () => {
        for (const act of held) act();
        sessionStorage.restoration = history.scrollRestoration;
      });
    });
    site.write("a.md", "# Short\n");
    await settlesTo(page, () => document.title.includes("Short"), true);
    site.write("a.md", `# Long\n\n${LONG_TEXT}`);
    await settlesTo(page, () => [scrollY, sessionStorage.restoration], [3000, "manual"]);
  });
});

test("a click with Alt, or a key, opens a block's source at its line", async (t) => {
  const site = new Site(`-- a.md --
# Title

> One.
>
> Quoted.

{{#include _part.md}}
-- _part.md --

~~~c
int included;
~~~
-- b.adoc --
= Title

* One
* Listed
`);
  const { url } = await preview(t, site, "0", ["--editor", "test-editor:{path}:{line}"]);
  /** What an action would hand to the system, which is kept from opening it. */
  const opened = async (page, action) => {
    await page.evaluate(() => {
      window.opened = new Promise((resolve) => {
        navigation.onnavigate = (event) => (event.preventDefault(), resolve(event.destination.url));
      });
    });
    await action();
    return (await page.evaluate(() => window.opened)).replace(`test-editor:${site.root}/`, "");
  };
  await visit(url, "a.html", async (page) => {
    assert.equal(await opened(page, () => page.keyboard.press("e")), "a.md:1");
    assert.equal(await opened(page, () => page.getByText("Quoted.").click({ modifiers: ["Alt"] })), "a.md:5");
    await page.getByText("included").hover();
    assert.equal(await opened(page, () => page.keyboard.press("e")), "_part.md:2");
  });
  await visit(url, "b.html", async (page) => {
    assert.equal(await opened(page, () => page.getByText("Listed").click({ modifiers: ["Alt"] })), "b.adoc:4");
  });
});
