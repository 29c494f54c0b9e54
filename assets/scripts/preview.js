// What `bindery serve` adds to each page: it reloads on a change, swaps styles in place and shows diagnostics.

/**
 * @typedef {{ severity: string, text: string, key: string }} Diagnostic
 * @typedef {{ pages: number, styles: number, diagnostics: Diagnostic[], total: number }} Status
 * @typedef {{ url: string, top: number, folds: Record<string, boolean> }} Place
 */

(() => {
  const served = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
  const pages = Number(served.pages);
  let styles = Number(served.styles);
  const PLACE = "bindery-preview-place";
  const FOLDED = "bindery-preview-folded";
  const PANEL = `position:fixed;z-index:9999;right:.5rem;box-sizing:border-box;max-width:calc(100vw - 1rem);margin:0;
    padding:.5rem 1rem;border-radius:6px;background:#1b1f27;color:#f0f2f5;font:13px/1.4 ui-monospace,monospace`;

  /** The page's folded blocks, each under a name that outlives edits elsewhere in the page. */
  function foldedBlocks() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    const blocks = /** @type {NodeListOf<HTMLDetailsElement>} */ (
      document.querySelectorAll("details:not(.bindery-diagnostics)")
    );
    return [...blocks].map((block) => {
      const summary = block.querySelector("summary")?.textContent ?? "";
      counts.set(summary, (counts.get(summary) ?? 0) + 1);
      return { block, name: `${counts.get(summary)} ${summary}` };
    });
  }

  /** @type {Place | null} Where the reader was before the last reload. */
  let place = JSON.parse(sessionStorage.getItem(PLACE) ?? "null");
  /** How near this page came to it. A save may leave the file empty for a moment. */
  let reached = -1;
  /** Saves may follow each other so fast that a page is left before it has loaded. */
  let isLeaving = false;
  /** Each folded block as its author wrote it. */
  const written = new Map(foldedBlocks().map(({ block, name }) => [name, block.open]));

  /** A reload would otherwise jump to the URL's fragment, and close what the reader had opened. */
  function restorePlace() {
    sessionStorage.removeItem(PLACE);
    if (place?.url !== location.href) place = null;
    if (!place) return;
    const { top, folds } = place;
    for (const { block, name } of foldedBlocks()) block.open = folds[name] ?? block.open;
    const scroll = () => {
      scrollTo({ top, behavior: "instant" });
      reached = scrollY;
    };
    scroll();
    addEventListener("load", () => {
      scroll();
      setTimeout(() => isLeaving || (history.scrollRestoration = "auto"));
    });
  }

  function reload() {
    isLeaving = true;
    const folds = { ...place?.folds };
    for (const { block, name } of foldedBlocks()) {
      if (block.open === written.get(name)) delete folds[name];
      else folds[name] = block.open;
    }
    const hasMoved = document.readyState === "complete" && scrollY !== reached;
    const top = place && !hasMoved ? place.top : scrollY;
    sessionStorage.setItem(PLACE, JSON.stringify({ url: location.href, top, folds }));
    // The browser would go back to where this page stood, which may be short of the place.
    history.scrollRestoration = "manual";
    location.reload();
  }

  /** Each old sheet stays until its successor has loaded, so the page is never unstyled. */
  function swapStyles() {
    for (const old of /** @type {NodeListOf<HTMLLinkElement>} */ (document.querySelectorAll("link[rel=stylesheet]"))) {
      const url = new URL(old.href);
      if (url.origin !== location.origin || "replaced" in old.dataset) continue;
      url.searchParams.set("preview", String(styles));
      const fresh = /** @type {HTMLLinkElement} */ (old.cloneNode());
      fresh.href = url.href;
      fresh.onload = fresh.onerror = () => old.remove();
      old.dataset.replaced = "";
      old.after(fresh);
    }
  }

  /** A style sheet may change the page itself, as when a listing includes it. */
  async function reloadIfChanged() {
    const answer = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (answer && answer.headers.get("etag") !== `"${served.hash}"`) reload();
  }

  let shown = "";

  /** @param {Status} status */
  function showDiagnostics({ diagnostics, total }) {
    // An unchanged panel keeps its scroll position and its selection.
    const fresh = JSON.stringify([diagnostics, total]);
    if (fresh === shown) return;
    shown = fresh;
    document.querySelector(".bindery-diagnostics")?.remove();
    if (total === 0) return sessionStorage.removeItem(FOLDED);
    const panel = document.createElement("details");
    const hasErrors = diagnostics.some((diagnostic) => diagnostic.severity === "error");
    panel.className = "bindery-diagnostics";
    panel.style.cssText = `${PANEL};bottom:.5rem;max-height:50vh;overflow:auto;
      border:2px solid ${hasErrors ? "#f4564e" : "#e3b341"}`;

    // Once folded it stays so, until a diagnostic comes that it did not show then.
    /** @type {{ keys: string[], total: number } | null} */
    const folded = JSON.parse(sessionStorage.getItem(FOLDED) ?? "null");
    const keys = diagnostics.map((diagnostic) => diagnostic.key);
    panel.open = !folded || total > folded.total || keys.some((key) => !folded.keys.includes(key));
    const remember = (/** @type {boolean} */ isFolded) =>
      sessionStorage.setItem(FOLDED, JSON.stringify(isFolded ? { keys, total } : null));
    remember(!panel.open);
    const summary = panel.appendChild(document.createElement("summary"));
    summary.textContent = `${total} ${total === 1 ? "problem" : "problems"}`;
    summary.onclick = () => remember(panel.open);

    const texts = diagnostics.map((diagnostic) => diagnostic.text);
    if (total > diagnostics.length) {
      summary.textContent += `, ${diagnostics.length} shown`;
      texts.push(`… and ${total - diagnostics.length} more. \`bindery check\` lists them all.`);
    }
    for (const text of texts) {
      const block = panel.appendChild(document.createElement("div"));
      block.style.cssText = "white-space:pre-wrap;overflow-wrap:anywhere;margin:1em 0";
      block.textContent = text;
    }
    document.body.append(panel);
  }

  const stopped = document.createElement("div");
  stopped.className = "bindery-stopped";
  stopped.role = "status";
  stopped.style.cssText = `${PANEL};top:.5rem;border:2px solid #e3b341`;
  stopped.textContent = "The preview server has stopped. This page reloads when it is back.";

  /** @type {EventSource | undefined} */
  let events;
  let failures = 0;

  /** A browser allows six connections to a server, so a tab that is out of sight gives up its own. */
  function connect() {
    events?.close();
    if (document.hidden) return;
    const source = (events = new EventSource("/_bindery/events"));
    source.onmessage = (message) => {
      failures = 0;
      stopped.remove();
      const status = /** @type {Status} */ (JSON.parse(message.data));
      if (status.pages !== pages) {
        source.close();
        return reload();
      }
      if (status.styles !== styles) {
        styles = status.styles;
        swapStyles();
        reloadIfChanged();
      }
      showDiagnostics(status);
    };
    source.onerror = () => {
      source.close();
      // Leaving the page breaks the connection too.
      if (++failures === 2) document.body.append(stopped);
      setTimeout(connect, 500);
    };
  }

  /** With `--editor`, each block carries the URL that opens its source. */
  function offerSources() {
    const BLOCK = "[data-source]";
    if (!document.querySelector(BLOCK)) return;
    const open = (/** @type {Element | null | undefined} */ block, /** @type {Event} */ event) => {
      if (!(block instanceof HTMLElement)) return;
      event.preventDefault();
      location.assign(block.dataset.source ?? "");
    };
    const firstInView = () => {
      const top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
      const innermost = [...document.querySelectorAll(`${BLOCK}:not(:has(${BLOCK}))`)];
      return innermost.find((block) => block.getBoundingClientRect().bottom > top);
    };
    addEventListener("click", (event) => {
      if (event.altKey && event.target instanceof Element) open(event.target.closest(BLOCK), event);
    });
    addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, [contenteditable]");
      if (event.key !== "e" || event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
      open([...document.querySelectorAll(`${BLOCK}:hover`)].at(-1) ?? firstInView(), event);
    });
  }

  offerSources();
  restorePlace();
  document.addEventListener("visibilitychange", connect);
  connect();
})();
