// What the dialog and the page that it leads to share. Whatever comes from the index or the query enters the page
// as text nodes only.
/* global SearchIndex, marksIn */
/* exported siteRoot, searchElement, marked, loadIndex */

const siteRoot = new URL(document.documentElement.dataset.root || ".", document.baseURI);

/** @type {WeakMap<object, IndexFile>} What each script of the index has handed over. */
const delivered = new WeakMap();

Object.assign(window, {
  /** @type {(rows: any[], stamp: string) => void} */
  binderySearch: (rows, stamp) => void delivered.set(document.currentScript ?? {}, { rows, stamp }),
});

/** @type {Loader} */
const loadScript = (name) =>
  new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(`_bindery/search/${name}`, siteRoot).href;
    script.onload = script.onerror = () => {
      const file = delivered.get(script);
      script.remove();
      if (file) resolve(file);
      else reject(new Error(`${name} did not load`));
    };
    document.head.append(script);
  });

/** @param {string} query Added to the URL, to get past a cache. */
const loadIndex = async (query = "") => new SearchIndex(loadScript, await loadScript(`index.js${query}`));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function searchElement(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * A text with its matches in `<mark>`.
 * @param {string} text
 * @param {Set<string>} words
 * @param {Record<string, string>} attributes Of each mark.
 */
function marked(text, words, attributes = {}) {
  let at = 0;
  const nodes = marksIn(text, words).flatMap(([start, end]) => {
    const before = text.slice(at, start);
    at = end;
    return [before, searchElement("mark", attributes, text.slice(start, end))];
  });
  return [...nodes, text.slice(at)];
}
