// Shows a diagram or a picture over the whole window, at any size.
/* global all, binderySay, create */

/** In pixels. A diagram opens large enough for its smallest text to be this high. */
const READABLE_TEXT = 12;
const ZOOM_STEP = 1.5;
/** In pixels. A picture that is smaller both ways is an icon. */
const LARGEST_ICON = 48;
/** In pixels: what the dialog's bar and padding take of the window. */
const ENLARGED_MARGIN = { across: 48, down: 100 };

/**
 * The width at which a picture fills the window, or else at which it can be read.
 * @param {HTMLImageElement | SVGSVGElement} picture A copy that is in the dialog.
 */
function enlargedWidth(picture) {
  const { width, height } = picture.getBoundingClientRect();
  const filling = Math.min((innerWidth - ENLARGED_MARGIN.across) / width, (innerHeight - ENLARGED_MARGIN.down) / height);
  const sizes = [...picture.querySelectorAll("text")].map((text) => {
    const { a = 1, b = 0 } = text.getScreenCTM() ?? {};
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
  });
  const readable = READABLE_TEXT / Math.min(...sizes.filter(Boolean));
  return width * Math.max(1, Math.min(filling, 3), Math.min(readable, 4));
}

/** @param {HTMLElement} original */
function enlarge(original) {
  const picture = /** @type {HTMLImageElement | SVGSVGElement} */ (original.cloneNode(true));
  picture.classList.remove("enlargeable");
  const own = original instanceof HTMLImageElement ? original.naturalWidth : original instanceof SVGSVGElement && original.viewBox.baseVal?.width;
  let width = Math.max(own || 0, original.getBoundingClientRect().width);
  /** @param {number} wanted */
  const resize = (wanted) => {
    width = wanted;
    picture.style.cssText += `; width: ${width}px; max-width: none; height: auto; max-height: none`;
  };

  // The frame has the classes by which a diagram is styled.
  const frame = create("div", { class: original.closest(".diagram")?.className ?? "" });
  frame.classList.remove("wide", "fits");
  frame.append(picture);
  const view = create("div", { class: "enlarged-view", tabindex: "0", autofocus: "" });
  view.append(frame);
  const bar = create("div", { class: "enlarged-bar" });
  const dialog = create("dialog", { class: "enlarged", "aria-label": binderySay("enlarge") });
  /** @param {number} factor Keeps what is in the middle of the window there. */
  const zoom = (factor) => {
    const [x, y] = [view.clientWidth / 2, view.clientHeight / 2];
    const [across, down] = [(view.scrollLeft + x) / view.scrollWidth, (view.scrollTop + y) / view.scrollHeight];
    resize(width * factor);
    view.scrollTo(across * view.scrollWidth - x, down * view.scrollHeight - y);
  };
  /** @type {[label: string, text: string, action: () => void][]} */
  const actions = [
    [binderySay("zoom-out"), "−", () => zoom(1 / ZOOM_STEP)],
    [binderySay("zoom-in"), "+", () => zoom(ZOOM_STEP)],
    [binderySay("close"), binderySay("close"), () => dialog.close()],
  ];
  for (const [label, text, action] of actions) {
    bar.appendChild(create("button", { type: "button", "aria-label": label, title: label }, text)).onclick = action;
  }
  dialog.append(bar, view);
  dialog.onclose = () => dialog.remove();
  document.body.appendChild(dialog).showModal();
  resize(width);
  resize(enlargedWidth(picture));
}

/** @param {HTMLElement} picture */
function makeEnlargeable(picture) {
  if (picture instanceof HTMLImageElement) {
    if (!picture.complete) return picture.addEventListener("load", () => makeEnlargeable(picture), { once: true });
    if (Math.max(picture.naturalWidth, picture.naturalHeight, picture.width) <= LARGEST_ICON) return;
  }
  const whole = picture.closest(".diagram, picture") ?? picture;
  const button = create("button", { type: "button", class: "enlarge-button", "aria-label": binderySay("enlarge") });
  picture.classList.add("enlargeable");
  button.addEventListener("click", () => enlarge(picture));
  whole.addEventListener("click", ({ target }) => {
    // A diagram may hold links, and text that is being selected.
    const isOnPicture = target instanceof Element && target.closest("svg, img, .bitfield-rows") && !target.closest("a");
    if (isOnPicture && getSelection()?.isCollapsed !== false) enlarge(picture);
  });
  if (whole.matches(".diagram")) whole.append(button);
  else whole.after(button);
}

all("main :is(img, :is(.diagram, figure, .image) > svg):not(a *, button *, summary *, [usemap])").forEach(makeEnlargeable);
