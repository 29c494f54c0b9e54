// Measures the search of a built site, through its own dialog in Chromium.
//
//   node bench/search.mjs SITE [--draws 200] [--seed 1] [--query TEXT]… [--answers FILE] [--words FAMILY=FOLDER]…
//
// - Answers: how many of the queries in FILE find the section that it lists for them in the first three results.
// - Words: how many random machine words, of the instructions in FOLDER of the site, are decoded as llvm-mc does.
//   FAMILY is `riscv` or `loongarch`.
// - Headings: of those that occur once, how many find their section in the first three results.
// - Instructions: how many mnemonics find an instruction of that name first.
// - Size: what a first query fetches, each file gzipped, for each --query or else for some common words.
//
// The headings are read from the pages and the mnemonics from `objects.inv`, not from the index.

import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import zlib from "node:zlib";

import { launchBrowser } from "./browser.mjs";
import { validWords } from "./machine-words.mjs";

const COMMON = ["the", "compiler", "type", "co", "type inference", "how to run the compiler tests", "compielr"];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    draws: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    query: { type: "string", multiple: true, default: COMMON },
    answers: { type: "string" },
    words: { type: "string", multiple: true, default: [] },
  },
});
if (positionals.length !== 1) {
  console.error("usage: node bench/search.mjs SITE [--draws N] [--seed N] [--query TEXT]… [--answers FILE] [--words FAMILY=FOLDER]…");
  process.exit(2);
}
const site = path.resolve(positionals[0]);
const root = `${pathToFileURL(site).href}/`;

/** A seeded source of 32 random bits. */
function seeded() {
  let state = Number(options.seed);
  const half = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 16;
  return () => ((half() << 16) | half()) >>> 0;
}

/**
 * A seeded random choice of items, none twice.
 * @template T
 * @param {T[]} items
 */
function draw(items) {
  const next = seeded();
  const keyed = items.map((item) => ({ item, key: next() }));
  return keyed.sort((a, b) => a.key - b.key).slice(0, Number(options.draws)).map(({ item }) => item);
}

/** @typedef {import("playwright-core").Page} Page */

/**
 * Opens the dialog on the front page, with nothing of the index loaded.
 * @param {Page} page
 */
async function openDialog(page) {
  await page.goto(`${root}index.html`);
  await page.keyboard.press("/");
}

/**
 * @param {Page} page
 * @param {string} query
 */
async function resultsOf(page, query) {
  await page.fill("[role=combobox]", query);
  await page.waitForSelector("[role=listbox][aria-busy=false]", { state: "attached" });
  return page.$$eval("[role=option]", (links) =>
    links.map((link) => ({
      url: link.getAttribute("href"),
      title: link.querySelector(".search-title")?.textContent,
      kind: link.querySelector(".search-kind")?.textContent ?? "",
    })),
  );
}

/**
 * Each heading whose text no other has, without its number, and the URLs that lead to it.
 * @param {Page} page
 */
async function uniqueHeadings(page) {
  const names = fs.readdirSync(site, { recursive: true, encoding: "utf8" }).sort();
  const headings = [];
  for (const name of names.filter((name) => /(?<!\bprint|^404)\.html$/.test(name))) {
    const main = fs.readFileSync(path.join(site, name), "utf8").match(/<main.*<\/main>/s)?.[0] ?? "";
    const url = pathToFileURL(path.join(site, name)).href;
    headings.push(...(main.match(/<(h[1-6]) id=.*?<\/\1>/gs) ?? []).map((html, at) => ({ html, url, isFirst: !at })));
  }
  const parsed = await page.evaluate(
    (headings) =>
      headings.map(({ html, url, isFirst }) => {
        const heading = new DOMParser().parseFromString(html, "text/html").body.children[0];
        heading.querySelectorAll(".number, annotation").forEach((part) => part.remove());
        const urls = [`${url}#${heading.id}`, ...(isFirst && heading.tagName === "H1" ? [url] : [])];
        return { text: heading.textContent.trim().replace(/\s+/g, " "), urls };
      }),
    headings,
  );
  const counts = new Map();
  for (const { text } of parsed) counts.set(text.toLowerCase(), (counts.get(text.toLowerCase()) ?? 0) + 1);
  return parsed.filter(({ text }) => text && counts.get(text.toLowerCase()) === 1);
}

function mnemonics() {
  const inventory = fs.readFileSync(path.join(site, "objects.inv"));
  const lines = zlib.inflateSync(inventory.subarray(inventory.indexOf("zlib.\n") + 6)).toString();
  return [...new Set(Array.from(lines.matchAll(/^(?:\S+:)?(\S+) bindery:(?:pseudo-)?instruction /gm), (line) => line[1]))];
}

/**
 * The groups of a file of answers: `[LABEL]`, and then lines of a URL and the queries that should find it.
 * @param {string} file
 */
function answersIn(file) {
  const groups = fs.readFileSync(file, "utf8").split(/^\[/m).slice(1);
  return groups.map((group) => {
    const [label, ...lines] = group.trim().split("\n");
    const answers = lines.map((line) => line.split(" ")).flatMap(([url, ...queries]) => queries.map((query) => ({ query, url })));
    return { label: label.slice(0, -1), answers };
  });
}

/**
 * @template T
 * @param {string} label
 * @param {T[]} items
 * @param {(item: T) => Promise<string | undefined>} missOf What to print if the item is not found.
 */
async function report(label, items, missOf) {
  const drawn = draw(items);
  const misses = [];
  for (const item of drawn) misses.push(...[await missOf(item)].filter(Boolean));
  if (drawn.length) console.log(`${label}: ${drawn.length - misses.length} of ${drawn.length}, drawn from ${items.length}`);
  for (const miss of misses) console.log(`  missed: ${miss}`);
}

const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  const headings = Number(options.draws) ? await uniqueHeadings(page) : [];
  await openDialog(page);
  for (const { label, answers } of options.answers ? answersIn(options.answers) : []) {
    await report(`${label} in the first three`, answers, async ({ query, url }) => {
      const found = (await resultsOf(page, query)).slice(0, 3);
      // A row or a term may lead to its section too, but is no answer.
      return found.some((result) => result.kind === "section" && decodeURIComponent(result.url) === decodeURIComponent(root + url)) ? undefined : query;
    });
  }
  for (const [family, folder] of options.words.map((option) => option.split("="))) {
    await report(`Words of ${family} decoded`, validWords(path.join(site, folder), family, 4, seeded()), async ({ word, lines }) => {
      const titles = (await resultsOf(page, `0x${word}`)).map(({ title }) => title);
      return lines.some((line) => titles.includes(line)) ? undefined : `0x${word} is ${lines[0]}, not ${titles[0]}`;
    });
  }
  await report("Headings in the first three", headings, async ({ text, urls }) => {
    const found = (await resultsOf(page, text)).slice(0, 3).map(({ url }) => decodeURIComponent(url));
    return urls.some((url) => found.includes(decodeURI(url))) ? undefined : text;
  });
  await report("Instructions first", mnemonics(), async (name) => {
    const [first] = await resultsOf(page, name);
    return first?.title === name && first.kind.endsWith("instruction") ? undefined : name;
  });

  /** @type {string[]} */
  const fetched = [];
  page.on("request", (request) => request.url().includes("/_bindery/search/") && fetched.push(request.url()));
  for (const query of options.query) {
    fetched.length = 0;
    await openDialog(page);
    await resultsOf(page, query);
    const bytes = fetched.reduce((sum, url) => sum + zlib.gzipSync(fs.readFileSync(fileURLToPath(url))).length, 0);
    console.log(`First query “${query}”: ${Math.round(bytes / 1000)} kB gzipped in ${fetched.length} files`);
  }
} finally {
  await browser.close();
}
