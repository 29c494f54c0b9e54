// Marks each table and diagram as `wide` or as one that `fits`.
// A table's head can stick to the window or to its scrolling box, not both; CSS cannot tell which it needs.
/* global all */

const tableBoxes = new ResizeObserver((entries) => {
  const measured = entries.map(({ target: box }) => ({ box, isWide: box.scrollWidth > box.clientWidth + 1 }));
  // In the next frame, since a box that is resized from within its observer is reported as an error.
  requestAnimationFrame(() => {
    for (const { box, isWide } of measured) {
      box.classList.toggle("wide", isWide);
      box.classList.toggle("fits", !isWide);
      // Only a box that scrolls needs the keyboard.
      if (isWide) box.setAttribute("tabindex", "0");
      else box.removeAttribute("tabindex");
    }
  });
});

for (const box of all("main :is(div.table, div.diagram)")) tableBoxes.observe(box);

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = all("main details:not([open])");
  const setOpen = (/** @type {boolean} */ open) => folded.forEach((details) => details.toggleAttribute("open", open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});
