// The outline: marking the section being read, and standing in for the contents of a printed book.
/* global all, binderySay, borrow, create, elementAt */

/** An outline with more entries opens only the branch being read. */
const LONG_OUTLINE = 24;

/**
 * Lets the reader unfold the branches of a long outline. Returns what brings the switches up to date.
 * @param {HTMLElement} outline
 */
function addOutlineSwitches(outline) {
  const switches = all("li:not(:only-child):has(> ul)", outline).map((item) => {
    const link = /** @type {HTMLElement} */ (item.firstElementChild);
    const label = binderySay("sections-in", { title: link.textContent });
    const button = create("button", { type: "button", class: "branch-switch", "aria-label": label });
    button.addEventListener("click", () => {
      item.dataset.chosen = button.ariaExpanded = String(button.ariaExpanded !== "true");
    });
    link.after(button);
    return { item, button };
  });
  return () => {
    for (const { item, button } of switches) button.ariaExpanded = item.dataset.chosen ?? String(item.matches(".open"));
  };
}

/** @param {HTMLElement} outline */
function followScroll(outline) {
  const entries = [...outline.querySelectorAll("a")].flatMap((link) => {
    const heading = elementAt(link.hash);
    return heading ? [{ link, heading }] : [];
  });
  /** @type {HTMLAnchorElement | undefined} */
  let current;
  const isLong = entries.length > LONG_OUTLINE;
  const updateSwitches = isLong ? addOutlineSwitches(outline) : () => {};

  /** The last heading that has passed the top of the window. */
  function beingRead() {
    const line = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) + 24;
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (entries[middle].heading.getBoundingClientRect().top <= line) low = middle + 1;
      else high = middle;
    }
    // The last sections of a page may be too short ever to get there.
    if (scrollY + innerHeight < document.documentElement.scrollHeight - 2) return entries[low - 1];
    const named = entries.slice(Math.max(low - 1, 0)).find(({ heading }) => heading === elementAt(location.hash));
    return named ?? (scrollY > 0 ? entries.at(-1) : undefined);
  }

  function keepInSight() {
    if (!current) return;
    const box = outline.getBoundingClientRect();
    const { top, bottom } = current.getBoundingClientRect();
    const margin = box.height / 8;
    outline.scrollTop += Math.min(top - box.top - margin, 0) + Math.max(bottom - box.bottom + margin, 0);
  }

  function update() {
    const link = beingRead()?.link;
    if (link === current) return;
    const before = link?.getBoundingClientRect();
    current?.removeAttribute("aria-current");
    for (const item of all(".open", outline)) item.classList.remove("open");
    current = link;
    for (let item = link?.closest("li"); item; item = item.parentElement?.closest("li")) item.classList.add("open");
    updateSwitches();
    if (!link) return;
    link.ariaCurrent = "location";
    // A branch that closes above an entry must not move it from under the pointer.
    if (before?.height) outline.scrollTop += link.getBoundingClientRect().top - before.top;
    if (!outline.matches(":hover")) keepInSight();
  }

  outline.classList.toggle("long", isLong);
  updateSwitches();
  for (const event of ["scroll", "resize", "hashchange", "load"]) addEventListener(event, update, { passive: true });
  outline.addEventListener("toggle", keepInSight);
  outline.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && outline.matches(":popover-open")) outline.hidePopover();
  });
  update();
}

/** @param {HTMLElement} chapters The outline's list. */
function printContents(chapters) {
  const contents = create("div", { class: "contents" });
  addEventListener("beforeprint", () => {
    contents.replaceChildren(create("p", { class: "title" }, binderySay("contents")), borrow(chapters, location.href));
    elementAt(chapters.querySelector("a")?.hash ?? "")?.before(contents);
  });
  addEventListener("afterprint", () => contents.remove());
}

all(".page-outline").forEach(followScroll);
all(".print-page:not(:has(main > .contents)) .page-outline > ul").forEach(printContents);
