// Marks each table and diagram as `wide` or as one that `fits`.
// A table's head can stick to the window or to its scrolling box, not both; CSS cannot tell which it needs.
/* global all */

/** @type {WeakMap<Element, number>} The width at which each box was last measured. */
const measuredWidths = new WeakMap();

/** @param {Element[]} boxes */
function markWide(boxes) {
  // A wide table is laid out more loosely, so it is measured without the mark. All at once, for one layout.
  for (const box of boxes) box.classList.remove("wide", "fits");
  const areWide = boxes.map((box) => box.scrollWidth > box.clientWidth + 1);
  boxes.forEach((box, index) => {
    box.classList.add(areWide[index] ? "wide" : "fits");
    // Only a box that scrolls needs the keyboard.
    if (areWide[index]) box.setAttribute("tabindex", "0");
    else box.removeAttribute("tabindex");
  });
}

const tableBoxes = new ResizeObserver((entries) => {
  const changed = entries.filter(({ target: box, borderBoxSize: [{ inlineSize }] }) => {
    // One that fitted may have grown, as when a picture in it has loaded.
    const isStale = measuredWidths.get(box) !== inlineSize || (box.matches(".fits") && box.scrollWidth > inlineSize + 1);
    measuredWidths.set(box, inlineSize);
    return isStale;
  });
  // In the next frame, since a box that is resized from within its observer is reported as an error.
  requestAnimationFrame(() => markWide(changed.map(({ target }) => target)));
});

for (const box of all("main :is(div.table, div.diagram)")) tableBoxes.observe(box);

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = all("main details:not([open])");
  const setOpen = (/** @type {boolean} */ open) => folded.forEach((details) => details.toggleAttribute("open", open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});
