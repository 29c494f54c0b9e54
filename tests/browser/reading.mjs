// What a reader does and sees, and text to fill pages with.

/** @typedef {import("playwright-core").Page} Page */

export const PHONE = { viewport: { width: 360, height: 640 } };

export const filler = (/** @type {number} */ count) => "Nothing of note is said here.\n\n".repeat(count);
/** @type {(count: number, line: (number: number) => string) => string} */
export const lines = (count, line) => Array.from({ length: count }, (_, number) => line(number)).join("\n");

/**
 * Opens the dialog, and returns the results of a query.
 * @param {Page} page
 * @param {string} query
 */
export async function search(page, query) {
  await page.keyboard.press("Control+k");
  await page.fill("[role=combobox]", query);
  await page.waitForSelector("[role=listbox][aria-busy=false]", { state: "attached" });
  return page.$$eval("[role=option]", (links) =>
    links.map((link) => {
      const [title, kind, place, excerpt] = [...link.children].map((part) => part.textContent);
      const marks = [...link.querySelectorAll("mark")].map((mark) => mark.textContent);
      return { url: link.getAttribute("href"), title, kind, place, excerpt, marks };
    }),
  );
}

/**
 * Waits until the start of an element is in the window, with nothing over it.
 * @param {import("playwright-core").Locator} locator
 */
export async function comesIntoSight(locator) {
  const isInSight = (/** @type {Element} */ element) => {
    const { left, top, height } = element.getClientRects()[0] ?? {};
    return height && element.contains(document.elementFromPoint(left + 2, top + Math.min(height / 2, 10)));
  };
  await locator.page().waitForFunction(isInSight, await locator.elementHandle());
}
