// The search dialog. Whatever comes from the index or the query enters the page as text nodes only.
/* global SearchIndex, answer, binderyMemory, excerptOf, marksIn */

const RESULTS_AT_A_TIME = 8;
/** In milliseconds. Each query may fetch shards, so those on the way to a word are not run. */
const TYPING_PAUSE = 120;
/** Tells the next page which term to scroll to, when that has no id of its own. */
const SOUGHT_TERM = "term";

const siteRoot = new URL(document.documentElement.dataset.root || ".", document.baseURI);

/** @type {WeakMap<object, IndexFile>} What each script of the index has handed over. */
const delivered = new WeakMap();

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
 */
function marked(text, words) {
  let at = 0;
  const nodes = marksIn(text, words).flatMap(([start, end]) => {
    const before = text.slice(at, start);
    at = end;
    return [before, searchElement("mark", {}, text.slice(start, end))];
  });
  return [...nodes, text.slice(at)];
}

/**
 * @param {Entry} entry
 * @param {Set<string>} words
 */
function resultLink({ url, kind, isSymbol, isDeprecated, number, title, place, text }, words) {
  /** @type {(name: string, ...children: (Node | string)[]) => HTMLElement} */
  const part = (name, ...children) => searchElement("span", { class: `search-${name}` }, ...children);
  const name = marked(title, words);
  const link = searchElement(
    "a",
    { role: "option", tabindex: "-1", href: new URL(url, siteRoot).href },
    part("title", number, ...(isSymbol ? [searchElement("code", {}, ...name)] : name)),
    part("kind", isDeprecated ? `deprecated ${kind}` : kind),
    part("place", searchElement("bdi", {}, place)),
    part("excerpt", ...marked(excerptOf(text, words, title), words)),
  );
  if (!isSymbol && (kind === "term" || kind === "table row")) link.dataset.term = title;
  return link;
}

/**
 * Scrolls to the first term or row of this name after the URL's fragment.
 * @param {string} title
 */
function revealTerm(title) {
  const start = document.querySelector(":target");
  const term = [...document.querySelectorAll("main :is(dt, tr > :first-child, li code:first-child)")].find((element) => {
    const name = element.textContent?.trim().replace(/[ \t\r\n]+/g, " ");
    const isAhead = !start || element.contains(start) || start.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
    return isAhead && `${title}, `.startsWith(`${name}, `);
  });
  document.querySelector(".search-found")?.classList.remove("search-found");
  term?.classList.add("search-found");
  term?.scrollIntoView({ block: "center" });
}

class SearchDialog {
  input = searchElement("input", {
    type: "text",
    role: "combobox",
    placeholder: "Search",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "go",
    maxlength: "300",
    "aria-label": "Search",
    "aria-autocomplete": "list",
    "aria-controls": "search:results",
    "aria-expanded": "false",
  });
  list = searchElement("div", { id: "search:results", role: "listbox", "aria-label": "Results", hidden: "" });
  status = searchElement("p", { role: "status" });
  more = searchElement("button", { type: "button", class: "search-more", hidden: "" }, "More results");
  /** @type {Promise<SearchIndex> | undefined} */
  index;
  /** @type {{index: SearchIndex, answer: Answer, next: number, seen: Set<string>} | undefined} What the list shows. */
  shown;
  /** @type {HTMLAnchorElement[]} */
  links = [];
  active = 0;
  /** Counts changes to the query, so that a late answer to an earlier one is dropped. */
  turn = 0;
  timer = 0;

  constructor() {
    const { input, list, more } = this;
    const close = searchElement("button", { type: "button" }, "Close");
    this.dialog = searchElement(
      "dialog",
      { class: "search", "aria-label": "Search" },
      searchElement("div", { class: "search-bar" }, input, close),
      list,
      searchElement("div", { class: "search-foot" }, this.status, more),
    );
    document.body.append(this.dialog);
    close.onclick = () => this.dialog.close();
    // The dialog has no padding, so only its backdrop is hit.
    this.dialog.onmousedown = (event) => void (event.target === this.dialog && this.dialog.close());
    input.oninput = () => {
      this.turn++;
      list.ariaBusy = "true";
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.search(), TYPING_PAUSE);
    };
    input.onkeydown = (event) => this.press(event);
    more.onclick = () => {
      input.focus();
      this.showMore();
    };
  }

  open() {
    if (!this.dialog.open) this.dialog.showModal();
    this.input.select();
    this.openIndex("").catch(() => (this.index = undefined));
  }

  /** @param {string} query Added to the URL, to get past a cache. */
  openIndex(query) {
    return (this.index ??= loadScript(`index.js${query}`).then((file) => new SearchIndex(loadScript, file)));
  }

  /** @param {KeyboardEvent} event */
  async press(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (this.list.ariaBusy === "true") await this.search();
    if (step) {
      if (this.active + step === this.links.length) await this.showMore();
      this.select((this.active + step + this.links.length) % this.links.length);
      this.links[this.active]?.scrollIntoView({ block: "nearest" });
    } else if (this.list.ariaBusy !== "true") {
      const { ctrlKey, metaKey, shiftKey } = event;
      this.links[this.active]?.dispatchEvent(new MouseEvent("click", { ctrlKey, metaKey, shiftKey }));
    }
  }

  /** @param {number} at */
  select(at) {
    this.active = at || 0;
    this.links.forEach((link, own) => link.setAttribute("aria-selected", String(own === at)));
    if (this.links[at]) this.input.setAttribute("aria-activedescendant", this.links[at].id);
    else this.input.removeAttribute("aria-activedescendant");
  }

  /**
   * Runs the query. A failure may come of a site rebuilt since its index was read, so it is tried once more afresh.
   * @returns {Promise<void>}
   */
  async search(isRetry = false) {
    clearTimeout(this.timer);
    const turn = ++this.turn;
    const query = this.input.value.normalize("NFC");
    let message = "";
    let shown;
    /** @type {HTMLAnchorElement[]} */
    let links = [];
    try {
      if (query.trim()) {
        const index = await this.openIndex(isRetry ? `?${Date.now()}` : "");
        shown = { index, answer: await answer(index, query), next: 0, seen: new Set() };
        if (turn !== this.turn) return;
        links = await this.nextLinks(shown);
        message = describeAnswer(shown.answer, query, shown.next - links.length);
      }
    } catch {
      if (turn !== this.turn) return;
      this.index = shown = undefined;
      if (!isRetry) return this.search(true);
      message = "The search index could not be loaded.";
    }
    if (turn !== this.turn) return;
    this.shown = shown;
    this.links = [];
    this.list.replaceChildren();
    this.append(links);
    this.select(0);
    this.status.textContent = message;
    this.list.ariaBusy = "false";
  }

  async showMore() {
    const { shown } = this;
    try {
      const links = shown ? await this.nextLinks(shown) : [];
      if (shown === this.shown) this.append(links);
    } catch {
      await this.search();
    }
  }

  /** @param {NonNullable<SearchDialog["shown"]>} shown */
  async nextLinks(shown) {
    const ids = shown.answer.entries.slice(shown.next, shown.next + RESULTS_AT_A_TIME);
    shown.next += ids.length;
    const entries = await Promise.all(ids.map((id) => shown.index.entry(id)));
    // A long section is several entries.
    const isNew = (/** @type {Entry} */ { url, title }) => shown.seen.size < shown.seen.add(`${url} ${title}`).size;
    return entries.filter(isNew).map((entry) => resultLink(entry, shown.answer.words));
  }

  /** @param {HTMLAnchorElement[]} links */
  append(links) {
    for (const link of links) {
      const at = this.links.push(link) - 1;
      link.id = `search:${at}`;
      link.onmousemove = () => this.select(at);
      link.onclick = (event) => void (event.ctrlKey || event.metaKey || event.shiftKey || this.follow(link));
    }
    this.list.append(...links);
    this.list.hidden = !this.links.length;
    this.input.setAttribute("aria-expanded", String(!this.list.hidden));
    this.more.hidden = !this.shown || this.shown.next >= this.shown.answer.entries.length;
  }

  /** @param {HTMLAnchorElement} link Is about to be followed. */
  follow({ dataset: { term }, pathname, hash }) {
    this.dialog.close();
    if (!term) return;
    if (pathname === location.pathname && hash) setTimeout(() => revealTerm(term));
    else binderyMemory.write("sessionStorage", SOUGHT_TERM, term);
  }
}

/**
 * @param {Answer} answer
 * @param {string} query
 * @param {number} repeats How many entries proved to be the same result as another.
 */
function describeAnswer({ entries, phrase, isMended, isPartial }, query, repeats) {
  const count = entries.length - repeats;
  if (!count) return `No results for “${query.trim()}”`;
  const results = count === 1 ? "1 result" : `${count.toLocaleString("en")} results`;
  return results + (isMended ? ` for “${phrase}”` : "") + (isPartial ? " with some of the words" : "");
}

function startSearch() {
  /** @type {(rows: any[], stamp: string) => void} */
  const binderySearch = (rows, stamp) => void delivered.set(document.currentScript ?? {}, { rows, stamp });
  Object.assign(window, { binderySearch });

  /** @type {SearchDialog | undefined} */
  let dialog;
  const open = () => (dialog ??= new SearchDialog()).open();
  for (const button of document.querySelectorAll(".search-open")) {
    button.removeAttribute("hidden");
    button.setAttribute("aria-haspopup", "dialog");
    button.setAttribute("aria-keyshortcuts", "/ Control+K Meta+K");
    button.addEventListener("click", open);
  }
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isTyping = target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (isCommand ? key !== "k" : key !== "/" || isTyping) return;
    event.preventDefault();
    open();
  });
  const term = binderyMemory.read("sessionStorage", SOUGHT_TERM);
  if (typeof term !== "string") return;
  binderyMemory.write("sessionStorage", SOUGHT_TERM, null);
  // The browser scrolls to the fragment until the page has loaded.
  addEventListener("load", () => setTimeout(() => revealTerm(term)));
}

startSearch();
