// Runs before the page is first painted, so that neither its colours nor its navigation jump.
/* exported binderyMemory */

/** What the theme remembers. A browser may forbid storage; then nothing is remembered. */
const binderyMemory = {
  /**
   * @param {"localStorage" | "sessionStorage"} store
   * @param {string} key
   * @returns {unknown}
   */
  read(store, key) {
    try {
      return JSON.parse(window[store].getItem(`bindery-${key}`) ?? "null");
    } catch {
      return null;
    }
  },

  /**
   * @param {"localStorage" | "sessionStorage"} store
   * @param {string} key
   * @param {unknown} value
   */
  write(store, key, value) {
    try {
      window[store].setItem(`bindery-${key}`, JSON.stringify(value));
    } catch {
      // The choice lasts for this page.
    }
  },
};

(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemScheme = () => (system.matches ? "dark" : "light");

  /** @param {unknown} chosen */
  function setScheme(chosen = binderyMemory.read("localStorage", "scheme")) {
    root.dataset.scheme = chosen === "dark" || chosen === "light" ? chosen : systemScheme();
    document.querySelector(".scheme-switch")?.setAttribute("aria-pressed", String(root.dataset.scheme === "dark"));
  }

  setScheme();
  system.addEventListener("change", () => setScheme());
  for (const event of ["DOMContentLoaded", "pageshow", "storage"]) addEventListener(event, () => setScheme());
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest(".scheme-switch"))) return;
    const scheme = root.dataset.scheme === "dark" ? "light" : "dark";
    // To choose the system's scheme is to follow the system again.
    binderyMemory.write("localStorage", "scheme", scheme === systemScheme() ? null : scheme);
    setScheme(scheme);
  });

  /**
   * Puts this page's entry where it stood when the reader left the last page, or else in the middle.
   * @param {Element} navigation
   */
  function placeNavigation(navigation) {
    const current = navigation.querySelector("a[aria-current]");
    if (!(current instanceof HTMLAnchorElement)) return;
    const places = Object(binderyMemory.read("sessionStorage", "navigation"));
    const box = navigation.getBoundingClientRect();
    const top = current.getBoundingClientRect().top - box.top;
    const wanted = places[current.href];
    if (typeof wanted === "number") navigation.scrollTop += top - wanted;
    else if (top < 0 || top > box.height * 0.8) navigation.scrollTop += top - box.height / 2;
  }

  // The navigation is whole once the parser has reached `<main>`.
  const parsing = new MutationObserver(() => {
    if (!document.querySelector("main")) return;
    parsing.disconnect();
    const navigation = document.querySelector(".site-navigation");
    if (!navigation) return;
    // An observer reports before the first paint, and again when the navigation opens as a popover.
    let wasShown = false;
    new ResizeObserver(() => {
      if (!wasShown && navigation.clientHeight > 0) placeNavigation(navigation);
      wasShown = navigation.clientHeight > 0;
    }).observe(navigation);
  });
  parsing.observe(root, { childList: true, subtree: true });
})();
