// What `bindery serve` adds to each page: it reloads on a change, swaps styles in place and shows faults.

/**
 * @typedef {{ severity: string, text: string }} Fault
 * @typedef {{ pages: number, styles: number, faults: Fault[], total: number }} Status
 */

(() => {
  const served = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
  const pages = Number(served.pages);
  let styles = Number(served.styles);
  const SCROLL = "bindery-preview-scroll";
  const FOLDED = "bindery-preview-folded";

  /** A reload would otherwise jump to the URL's fragment. */
  function restoreScroll() {
    const saved = JSON.parse(sessionStorage.getItem(SCROLL) ?? "null");
    sessionStorage.removeItem(SCROLL);
    if (saved?.url !== location.href) return;
    const scroll = () => scrollTo({ top: saved.top, behavior: "instant" });
    scroll();
    addEventListener("load", scroll);
  }

  function reload() {
    sessionStorage.setItem(SCROLL, JSON.stringify({ url: location.href, top: scrollY }));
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

  /** @param {Status} status */
  function showFaults({ faults, total }) {
    document.querySelector(".bindery-faults")?.remove();
    if (total === 0) return;
    const panel = document.createElement("details");
    const hasErrors = faults.some((fault) => fault.severity === "error");
    panel.className = "bindery-faults";
    panel.style.cssText = `position:fixed;z-index:9999;right:1rem;bottom:1rem;max-width:calc(100vw - 2rem);
      max-height:50vh;overflow:auto;margin:0;padding:.5rem 1rem;border-radius:6px;background:#1b1f27;color:#f0f2f5;
      border:2px solid ${hasErrors ? "#f4564e" : "#e3b341"};font:13px/1.4 ui-monospace,monospace`;
    // Once folded it stays so, until there are more faults than then.
    panel.open = total > Number(sessionStorage.getItem(FOLDED) ?? 0);
    const summary = panel.appendChild(document.createElement("summary"));
    summary.textContent = `${total} ${total === 1 ? "fault" : "faults"}`;
    summary.onclick = () => sessionStorage.setItem(FOLDED, String(panel.open ? total : 0));
    for (const fault of faults) {
      const text = panel.appendChild(document.createElement("div"));
      text.style.cssText = "white-space:pre;margin:1em 0";
      text.textContent = fault.text;
    }
    document.body.append(panel);
  }

  /** @type {EventSource | undefined} */
  let events;

  /** A browser allows six connections to a server, so a tab that is out of sight gives up its own. */
  function connect() {
    events?.close();
    if (document.hidden) return;
    const source = (events = new EventSource("/_bindery/events"));
    source.onmessage = (message) => {
      const status = /** @type {Status} */ (JSON.parse(message.data));
      if (status.pages !== pages) {
        source.close();
        return reload();
      }
      if (status.styles !== styles) {
        styles = status.styles;
        swapStyles();
      }
      showFaults(status);
    };
    source.onerror = () => {
      source.close();
      setTimeout(connect, 500);
    };
  }

  restoreScroll();
  document.addEventListener("visibilitychange", connect);
  connect();
})();
