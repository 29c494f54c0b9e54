// A copy button on each listing.
/* global all, binderySay, create */

/**
 * What a reader would type: of a session, the commands without prompts and output. Line numbers and
 * callouts are drawn by the style sheet, and so are no part of the text.
 * @param {HTMLElement} listing
 */
function textToCopy(listing) {
  const copy = /** @type {HTMLElement} */ (listing.cloneNode(true));
  if (!copy.querySelector(".prompt")) return copy.textContent.replace(/\n$/, "");
  // Marks each line that held output, so that the line goes with it.
  for (const output of all(".output", copy)) output.replaceWith(output.textContent.replace(/[^\n]+/g, "\0"));
  for (const prompt of all(".prompt", copy)) prompt.remove();
  const lines = copy.textContent.split("\n");
  const isBlank = (/** @type {string} */ line) => line.trim() === "";
  let inOutput = false;
  const typed = lines.filter((line) => !(inOutput = line.includes("\0") || (inOutput && isBlank(line))));
  return typed.join("\n").trim();
}

/** @param {string} text */
async function writeClipboard(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Over plain HTTP, as on an intranet, there is no `navigator.clipboard`.
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", supply, { once: true });
  if (!document.execCommand("copy")) throw new Error("copying is not allowed");
}

for (const listing of all("main pre:has(> code)")) {
  const frame = create("div", { class: "copy-frame" });
  const button = create("button", { type: "button", class: "icon-button copy-button" });
  /** @param {string} key */
  const say = (key) => {
    button.title = button.ariaLabel = binderySay(key);
    button.classList.toggle("copied", key === "copied");
  };
  say("copy");
  button.addEventListener("click", async () => {
    say(await writeClipboard(textToCopy(listing)).then(() => "copied", () => "copy-refused"));
    setTimeout(say, 2000, "copy");
  });
  listing.replaceWith(frame);
  frame.append(listing, button);
}

// Beside it, a button that shows a listing's hidden lines.
for (const frame of all(".copy-frame:has(.hidden-lines)")) {
  const button = create("button", { type: "button", class: "icon-button copy-button reveal-button" });
  button.title = button.ariaLabel = binderySay("show-hidden-lines");
  button.ariaPressed = "false";
  button.addEventListener("click", () => {
    const isShown = button.ariaPressed === "false";
    button.ariaPressed = String(isShown);
    for (const lines of all(".hidden-lines", frame)) lines.textContent = isShown ? (lines.dataset.text ?? "") : "";
  });
  frame.append(button);
}
