// Several versions of one manual side by side, and the outline of a long changelog.

import assert from "node:assert/strict";
import { test } from "node:test";

import { comesIntoSight, filler, search } from "./reading.mjs";
import { Site, visit } from "./support.mjs";

const site = new Site(`-- content/ld.md --\n# Linker\n${filler(60)}## Flags\n${filler(60)}`);

/**
 * @param {string} name
 * @param {string} folder
 */
function publish(name, folder, settings = "") {
  site.write("site.toml", `${settings}\n[version]\nname = "${name}"\n`).build("--out", `public/${folder}`);
}

site.write("content/old.md", "# Old\n").write("content/moved.md", "# Moved\n");
publish("1.9", "1.9");
site.write("content/new.md", "# New\n## Sections\n");
publish(
  "1.10",
  "1.10",
  `exclude = ["old.md", "moved.md"]
  redirects = { "moved.html" = "new.html", "ld.html#segments" = "new.html#sections" }`,
);
publish("<b>next", "next é", 'url-style = "folder"');
site.run("versions", "public");

for (const way of /** @type {const} */ (["http", "file"])) {
  test(`the switcher stays on the page where it exists (${way})`, async () => {
    const root = (await site.urls())[way];
    const routes = [
      ["1.9/ld.html#flags", "1.10/ld.html#flags"],
      ["1.9/moved.html", "1.10/new.html"],
      ["1.9/old.html#old", "1.10/index.html"],
      // The older version cannot know the new names.
      ["1.10/new.html", "1.9/moved.html"],
      ["1.10/new.html#sections", "1.9/ld.html#segments"],
    ];
    await visit(root, "versions.html", async (page) => {
      for (const [from, to] of routes) {
        await page.goto(root + from);
        await page.getByRole("combobox", { name: "Version" }).selectOption(to.split("/")[0]);
        await page.waitForURL(root + to);
      }
    });
  });
}

test("an arrow key only looks through the versions, and Enter chooses one", async () => {
  const root = (await site.urls()).http;
  await visit(root, "1.9/ld.html", async (page) => {
    const switcher = page.getByRole("combobox", { name: "Version" });
    const asked = [];
    page.on("request", (request) => request.isNavigationRequest() && asked.push(request.url()));
    for (const key of ["ArrowUp", "ArrowUp", "ArrowDown"]) await switcher.press(key);
    assert.equal(await switcher.inputValue(), "1.10");
    await switcher.press("Enter");
    await page.waitForURL(`${root}1.10/ld.html`);
    assert.deepEqual(asked, [`${root}1.10/ld.html`]);
  });
});

test("names stay text, and versions may differ in their URL style", async () => {
  const root = (await site.urls()).http;
  await visit(root, "1.10/ld.html", async (page) => {
    const switcher = page.getByRole("combobox", { name: "Version" });
    await switcher.waitFor();
    assert.deepEqual(await switcher.locator("option").allTextContents(), ["<b>next", "1.10 (latest)", "1.9"]);
    await switcher.selectOption("<b>next");
    await page.waitForURL(`${root}next%20%C3%A9/ld/`);
    await page.goBack();
    assert.equal(await switcher.inputValue(), "1.10");
  });
});

test("only an old version has the notice, which leads to the latest", async () => {
  const root = (await site.urls()).http;
  const notice = (/** @type {import("playwright-core").Page} */ page) => page.locator(".version-notice");
  await visit(root, "1.9/old.html", async (page) => {
    assert.equal(await notice(page).getByRole("link").getAttribute("href"), `${root}1.10/index.html`);
    await page.goto(`${root}1.9/ld.html#flags`);
    await comesIntoSight(notice(page));
    await comesIntoSight(page.locator("#flags"));
    await notice(page).getByRole("link", { name: "Read this page for 1.10" }).click();
    await page.waitForURL(`${root}1.10/ld.html#flags`, { waitUntil: "networkidle" });
    assert.equal(await notice(page).count(), 0);
  });
});

test("a version that is not listed yet shows its name alone", async () => {
  const alone = new Site('-- site.toml --\nversion.name = "1"\n-- content/a.md --\n').build("--out", "public/1");
  const check = (/** @type {import("playwright-core").Page} */ page) => page.locator("a.version:not([href])").waitFor();
  await visit((await alone.urls()).http, "1/a.html", check, { missing: /v1\/versions\.js$/ });
});

test("a long changelog's outline lists its versions, and opens the one being read", async () => {
  const versions = Array.from({ length: 20 }, (_, patch) => `v1.2.${20 - patch}`);
  const sections = versions.map((name) => `# ${name}\n\n## Downloads\n\n## Changes\n\n${"Text.\n\n".repeat(30)}`);
  const changelog = new Site(`-- CHANGELOG.md --\n---\ntitle: Changelog\n---\n${sections.join("")}`).build();
  await visit((await changelog.urls()).http, "CHANGELOG.html#v127", async (page) => {
    await page.locator(".page-outline [aria-current]", { hasText: "v1.2.7" }).waitFor();
    const shown = await page.locator(".page-outline a:visible").allTextContents();
    assert.deepEqual(shown, versions.flatMap((name) => (name === "v1.2.7" ? [name, "Downloads", "Changes"] : name)));

    // The outline, the permalink and search give out the id that a later release cannot take.
    assert.equal(await page.getAttribute(".page-outline a:visible:text-is('Changes')", "href"), "#v127-changes");
    assert.equal(await page.getAttribute("#changes-13 .permalink", "href"), "#v127-changes");
    assert.match((await search(page, "v1.2.7 changes"))[0].url, /#v127-changes$/);
    await page.keyboard.press("Enter");
    await comesIntoSight(page.locator("#changes-13"));
  });
});
