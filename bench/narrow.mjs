// Opens every page of some built sites in a phone's window, and lists those that scroll sideways.
//
//   node bench/narrow.mjs SITE… [--width 360]
//
// It also counts the register diagrams that scroll in their own box, and those with text under 8 px.

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

import { launchBrowser } from "./browser.mjs";

const { values, positionals: sites } = parseArgs({ allowPositionals: true, options: { width: { type: "string", default: "360" } } });
if (!sites.length) {
  console.error("usage: node bench/narrow.mjs SITE… [--width N]");
  process.exit(2);
}

/** Runs in the page. */
function measure() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const boxes = [...document.querySelectorAll("main .diagram:has(.bitfield)")];
  const sizeOf = (text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
  const isTiny = (text) => text.getBoundingClientRect().width > 0 && sizeOf(text) < 8;
  return {
    excess: scrollWidth - clientWidth,
    diagrams: boxes.length,
    scrolling: boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).length,
    tiny: boxes.filter((box) => [...box.querySelectorAll("text")].some(isTiny)).length,
  };
}

const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: Number(values.width), height: 640 } });
  await page.route(/^https?:/, (route) => route.abort());
  for (const site of sites) {
    const read = (/** @type {string} */ name) => fs.readFileSync(path.join(site, name), "utf8");
    const names = fs.readdirSync(site, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".html"));
    // A redirect has no theme, and the 404 page finds its own only on a server.
    const pages = names.filter((name) => name !== "404.html" && read(name).includes("_bindery/theme.css")).sort();
    const total = { wide: 0, diagrams: 0, scrolling: 0, tiny: 0 };
    for (const name of pages) {
      await page.goto(pathToFileURL(path.resolve(site, name)).href, { timeout: 300_000 });
      const { excess, ...counts } = await page.evaluate(measure);
      if (excess > 0) console.log(`  ${name} is ${excess} px too wide`);
      total.wide += +(excess > 0);
      // A book's print page repeats its chapters.
      if (path.basename(name) !== "print.html") for (const key in counts) total[key] += counts[key];
    }
    console.log(`${site}: ${total.wide} of ${pages.length} pages scroll sideways`);
    if (total.diagrams) console.log(`  of ${total.diagrams} diagrams, ${total.scrolling} scroll and ${total.tiny} have text under 8 px`);
    if (total.wide) process.exitCode = 1;
  }
} finally {
  await browser.close();
}
