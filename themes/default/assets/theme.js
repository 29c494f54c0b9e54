// What the theme's scripts share. Bindery joins them after this one, in one scope.
/* exported all, create, elementAt, fetchPage, borrow */

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 */
function create(tag, attributes, text = "") {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

/**
 * The element that a URL's fragment names.
 * @param {string} hash With its `#`.
 * @param {Document} page
 */
function elementAt(hash, page = document) {
  try {
    return page.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return page.getElementById(hash.slice(1));
  }
}

/** @type {Map<string, Promise<Document | null>>} */
const fetchedPages = new Map();

/**
 * Another page of this site. `null` for any other URL, and from `file://`, where no page may read another.
 * @param {string} href
 */
function fetchPage(href) {
  const url = href.split("#")[0];
  const root = new URL(document.documentElement.dataset.root ?? "./", document.baseURI).href;
  const isDownload = /\.(pdf|zip|[gx]z|tar|tgz|bz2|zst|png|jpe?g|svg|gif|mp4)$/i.test(url);
  if (!url.startsWith("http") || !url.startsWith(root) || isDownload) return Promise.resolve(null);
  const load = async () => {
    const response = await fetch(url);
    if (response.ok && response.headers.get("content-type")?.includes("html")) {
      return new DOMParser().parseFromString(await response.text(), "text/html");
    }
    await response.body?.cancel();
    return null;
  };
  const page = fetchedPages.get(url) ?? load().catch(() => (fetchedPages.delete(url), null));
  fetchedPages.set(url, page);
  return page;
}

/**
 * A copy of part of the page at `base`, fit to show in this one: its URLs absolute, and with no ids.
 * @param {Element} original
 * @param {string} base
 */
function borrow(original, base) {
  const copy = /** @type {HTMLElement} */ (original.cloneNode(true));
  for (const extra of all("script, iframe, .permalink, .footnote-back, .copy-button, .enlarge-button, .branch-switch, .bitfield-rows", copy)) extra.remove();
  for (const element of [copy, ...all("*", copy)]) {
    element.removeAttribute("id");
    element.removeAttribute("aria-current");
    for (const name of ["href", "src"]) {
      const url = element.getAttribute(name);
      if (url !== null && URL.canParse(url, base)) element.setAttribute(name, new URL(url, base).href);
    }
  }
  return copy;
}
