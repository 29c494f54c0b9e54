// Fits a register diagram to its box: by shrinking it while it can be read, and then by cutting it into rows.
/* global all, create */
/* exported cutRegisters */

/** In pixels. */
const SMALLEST_TEXT = 8.2;
/** A field with no ticks may be cut at so many even steps across the diagram. */
const FREE_CUTS = 48;
const MOST_ROWS = 6;

/** @typedef {{x: number, isBoundary: boolean}} Cut A place within a field, or between two. */

/**
 * Where a diagram of one lane can be cut without parting a label. One of several lanes has no such place.
 * @param {SVGSVGElement} diagram
 * @returns {Cut[]}
 */
function cutsOf(diagram) {
  const lines = all("path.l", diagram).map((path) => path.getAttribute("d")).join("");
  const edges = [...new Set(Array.from(lines.matchAll(/M[-\d.]+ ([-\d.]+)H/g), (line) => +line[1]))];
  if (edges.length !== 2) return [];
  const { x: origin, width } = diagram.viewBox.baseVal;
  const box = diagram.getBoundingClientRect();
  // A text with a place for each character is a row of bits, which may be cut at any tick.
  const labels = all("text:not([x*=' '])", diagram).map((text) => {
    const { left, right } = text.getBoundingClientRect();
    return [left, right].map((side) => origin + ((side - box.left) * width) / box.width);
  });
  const uprights = Array.from(lines.matchAll(/M([-\d.]+) ([-\d.]+)V([-\d.]+)/g), ([, x, top, bottom]) => ({
    x: +x,
    isBoundary: edges.includes(+top) && edges.includes(+bottom),
  }));
  const isTicked = uprights.some(({ isBoundary }) => !isBoundary);
  const steps = Array.from({ length: isTicked ? 0 : FREE_CUTS }, (_, step) => origin + (step * width) / FREE_CUTS);
  return [...uprights, ...steps.map((x) => ({ x, isBoundary: false }))].filter(({ x }) => !labels.some(([left, right]) => left + 1 < x && x < right - 1));
}

/**
 * The ends of `count` rows, none longer than `longest`: between fields where that can be, and as even as can be.
 * @param {Cut[]} cuts
 * @param {DOMRect} whole
 * @param {number} count
 * @param {number} longest
 */
function chooseCuts(cuts, { x: start, width }, count, longest) {
  const end = start + width;
  const chosen = [start];
  for (let left = count - 1; left > 0; left--) {
    const last = chosen[chosen.length - 1];
    const even = last + (end - last) / (left + 1);
    const possible = cuts.filter(({ x }) => x > last + longest / 8 && x <= last + longest && end - x <= left * longest);
    possible.sort((a, b) => +b.isBoundary - +a.isBoundary || Math.abs(a.x - even) - Math.abs(b.x - even));
    if (!possible.length) return undefined;
    chosen.push(possible[0].x);
  }
  return [...chosen, end];
}

/**
 * How far a diagram may shrink.
 * @param {SVGSVGElement} diagram
 */
function smallestScale(diagram) {
  const sizes = [diagram, ...all("[font-size]", diagram)].map((text) => Number(text.getAttribute("font-size")) || Infinity);
  return Math.min(1, SMALLEST_TEXT / sizes.reduce((a, b) => Math.min(a, b)));
}

/**
 * The rows that stand in for a diagram in a box of this width, if it needs any and can be cut.
 * @param {SVGSVGElement} diagram
 * @param {number} room
 */
function rowsOf(diagram, room) {
  const whole = diagram.viewBox.baseVal;
  const longest = room / smallestScale(diagram) - 2;
  if (!room || whole.width <= longest + 2) return undefined;
  const cuts = cutsOf(diagram);
  let ends;
  for (let count = Math.max(2, Math.ceil(whole.width / longest)); !ends && count <= MOST_ROWS; count++) {
    ends = chooseCuts(cuts, whole, count, longest);
  }
  if (!ends) return undefined;
  // Each row takes in the line at its ends.
  const spans = ends.slice(1).map((end, at) => [ends[at] - 1, end - ends[at] + 2]);
  const scale = Math.min(1, room / Math.max(...spans.map(([, width]) => width)));
  const rows = create("div", { class: "bitfield-rows", role: "img", "aria-label": diagram.ariaLabel ?? "" });
  for (const [x, width] of spans) {
    const row = rows.appendChild(/** @type {SVGSVGElement} */ (diagram.cloneNode(true)));
    row.ariaHidden = "true";
    row.setAttribute("viewBox", `${x} ${whole.y} ${width} ${whole.height}`);
    row.setAttribute("width", String(Math.floor(width * scale)));
    row.removeAttribute("height");
  }
  return rows;
}

/** @param {HTMLElement[]} boxes Those that hold a register diagram are fitted to their width. */
function cutRegisters(boxes) {
  for (const box of boxes) box.querySelector(":scope > .bitfield-rows")?.remove();
  const plans = boxes.map((box) => {
    const diagram = box.querySelector(":scope > .bitfield");
    return { diagram, rows: diagram instanceof SVGSVGElement ? rowsOf(diagram, box.clientWidth) : undefined };
  });
  for (const { diagram, rows } of plans) {
    if (!(diagram instanceof SVGSVGElement)) continue;
    diagram.style.setProperty("--least-width", `${diagram.viewBox.baseVal.width * smallestScale(diagram)}px`);
    if (rows) diagram.after(rows);
  }
}
