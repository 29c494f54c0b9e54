// A card that shows where a link in the content leads, when the pointer or the focus rests on it.
/* global create, elementAt, fetchPage, borrow */

const PREVIEW_DELAY = 350;
const HEADINGS = "h1, h2, h3, h4, h5, h6";

const previewCard = create("div", { class: "preview-card", id: "bindery:preview", role: "tooltip" });
/** @type {HTMLAnchorElement | null} */
let previewedLink = null;
let previewTimer = 0;

/**
 * The start of what `target` stands for: a section, a term with its definition, a table's row, or a block.
 * @param {Element} target
 * @param {string} base The URL of its page.
 */
function openingOf(target, base) {
  const block = target.closest(`${HEADINGS}, p, li, dt, tr, pre, figure, div, aside`) ?? target;
  if (!block.closest("main")) return [];
  const row = target.closest("tr");
  if (row) {
    const table = create("table", {});
    const head = row.closest("table")?.tHead;
    if (head && !head.contains(row)) table.append(borrow(head, base));
    table.createTBody().append(borrow(row, base));
    return [table];
  }
  if (block.matches("li")) {
    const item = create("div", {});
    item.append(...borrow(block, base).childNodes);
    return [item];
  }
  const isHeading = block.matches(HEADINGS);
  const parts = [isHeading ? create("p", { class: "preview-title" }, block.textContent) : borrow(block, base)];
  let length = 0;
  let next = isHeading || block.matches("dt") || !block.textContent.trim() ? block.nextElementSibling : null;
  for (; next && length < 300 && parts.length < 5; next = next.nextElementSibling) {
    if (next.matches(`${HEADINGS}, dt, .footnotes, .mentions`)) break;
    parts.push(borrow(next, base));
    length += next.textContent.length;
  }
  return parts;
}

/**
 * What a symbol's link says of it: its kind and name, then a line for each fact.
 * @param {HTMLAnchorElement} link
 */
function symbolDetails(link) {
  const lines = link.dataset.details?.split("\n") ?? [];
  return lines.map((line, index) => create("p", { class: index === 0 ? "preview-title" : "preview-note" }, line));
}

/** @param {HTMLAnchorElement} link */
async function showPreview(link) {
  const isHere = link.href.split("#")[0] === location.href.split("#")[0];
  const page = isHere ? document : await fetchPage(link.href);
  if (link !== previewedLink) return;
  const target = page && (link.hash ? elementAt(link.hash, page) : page.querySelector("main h1"));
  const excerpt = target ? openingOf(target, link.href) : [];
  const details = symbolDetails(link);
  if (details.length > 0 && excerpt[0]?.matches(".preview-title")) excerpt.shift();
  const shown = excerpt.map((part) => part.textContent).join(" ");
  const parts = [...details.filter((line, index) => index === 0 || !shown.includes(line.textContent)), ...excerpt];
  if (parts.length === 0) return;
  previewCard.replaceChildren(...parts);
  previewCard.style.left = "0";
  document.body.append(previewCard);
  link.setAttribute("aria-describedby", previewCard.id);

  const at = link.getBoundingClientRect();
  const { width, height } = previewCard.getBoundingClientRect();
  const fitsBelow = at.bottom + height + 12 < innerHeight;
  previewCard.style.left = `${Math.max(8, Math.min(at.left, document.documentElement.clientWidth - width - 8))}px`;
  previewCard.style.top = `${fitsBelow ? at.bottom + 6 : at.top - height - 6}px`;
}

function hidePreview() {
  clearTimeout(previewTimer);
  previewedLink?.removeAttribute("aria-describedby");
  previewedLink = null;
  previewCard.remove();
}

/** @param {Event} event The pointer or the focus has come to its target. */
function considerPreview(event) {
  const { target } = event;
  if (!(target instanceof Element) || (event instanceof PointerEvent && event.pointerType === "touch")) return;
  if (event.type === "focusin" && !target.matches(":focus-visible")) return;
  const link = target.closest("main a[href]:not(.permalink, .footnote-back, .contents a, .all-pages-page a)");
  if (previewCard.contains(target) || (link && link === previewedLink)) {
    if (previewCard.isConnected) clearTimeout(previewTimer);
  } else if (link instanceof HTMLAnchorElement) {
    hidePreview();
    // The card takes the place of the browser's own tooltip.
    if (link.matches(".symbol[title]")) {
      link.dataset.details = link.title;
      link.removeAttribute("title");
    }
    previewedLink = link;
    previewTimer = setTimeout(showPreview, PREVIEW_DELAY, link);
  } else if (previewCard.isConnected) {
    // The pointer may be on its way to the card.
    clearTimeout(previewTimer);
    previewTimer = setTimeout(hidePreview, 200);
  } else {
    hidePreview();
  }
}

addEventListener("pointerover", considerPreview);
addEventListener("focusin", considerPreview);
addEventListener("keydown", ({ key }) => key === "Escape" && hidePreview());
addEventListener("scroll", () => previewCard.isConnected && hidePreview(), { passive: true });
for (const event of ["hashchange", "pagehide"]) addEventListener(event, hidePreview);
