// The outline: marking the section being read, and standing in for the contents of a printed book.
/* global all, borrow, create, elementAt */

/** An outline with more entries opens only the branch being read. */
const LONG_OUTLINE = 24;

/** @param {HTMLElement} outline */
function followScroll(outline) {
  const entries = [...outline.querySelectorAll("a")].flatMap((link) => {
    const heading = elementAt(link.hash);
    return heading ? [{ link, heading }] : [];
  });
  /** @type {HTMLAnchorElement | undefined} */
  let current;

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
    if (!link) return;
    link.ariaCurrent = "location";
    for (let item = link.closest("li"); item; item = item.parentElement?.closest("li") ?? null) item.classList.add("open");
    // A branch that closes above an entry must not move it from under the pointer.
    if (before?.height) outline.scrollTop += link.getBoundingClientRect().top - before.top;
    if (!outline.matches(":hover")) keepInSight();
  }

  outline.classList.toggle("long", entries.length > LONG_OUTLINE);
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
    contents.replaceChildren(create("p", { class: "title" }, "Contents"), borrow(chapters, location.href));
    elementAt(chapters.querySelector("a")?.hash ?? "")?.before(contents);
  });
  addEventListener("afterprint", () => contents.remove());
}

all(".page-outline").forEach(followScroll);
all(".print-page:not(:has(main > .contents)) .page-outline > ul").forEach(printContents);
