// Cuts a register diagram into rows where the whole would be too small to read, or would scroll.
/* global all, create */
/* exported cutRegisters */

/** At a smaller scale, bit numbers are under 8 px. */
const SMALLEST_SCALE = 0.7;
const MOST_ROWS = 6;

/** @typedef {{x: number, isBoundary: boolean}} Cut A line between two bits, or between two fields. */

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
  const labels = all("text", diagram).map((text) => {
    const { left, right } = text.getBoundingClientRect();
    return [left, right].map((side) => origin + ((side - box.left) * width) / box.width);
  });
  const uprights = Array.from(lines.matchAll(/M([-\d.]+) ([-\d.]+)V([-\d.]+)/g), ([, x, top, bottom]) => ({
    x: +x,
    isBoundary: edges.includes(+top) && edges.includes(+bottom),
  }));
  return uprights.filter(({ x }) => !labels.some(([left, right]) => left + 1 < x && x < right - 1));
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
 * The rows that stand in for a diagram in a box of this width, if it needs any and can be cut.
 * @param {SVGSVGElement} diagram
 * @param {number} room
 */
function rowsOf(diagram, room) {
  const whole = diagram.viewBox.baseVal;
  const longest = room / SMALLEST_SCALE;
  const isCramped = whole.width > longest || diagram.getBoundingClientRect().width > room + 1;
  if (!room || !isCramped) return undefined;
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
  for (const { diagram, rows } of plans) if (rows) diagram?.after(rows);
}
