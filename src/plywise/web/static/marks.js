// What is drawn over the board: targets, a hint's frames, and the best move's arrow.

import { shape } from "./dom.js";

export const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
const side = ({ width, height }) => Math.min(width, height);

export function dot(box) {
  const { x, y } = middle(box);
  return shape("circle", { class: "target", cx: x, cy: y, r: side(box) / 7 });
}

export function frame(box, kind) {
  const gap = side(box) / 16;
  const size = { width: box.width - 2 * gap, height: box.height - 2 * gap };
  return shape("rect", { class: kind, x: box.x + gap, y: box.y + gap, ...size, rx: 2 * gap });
}

/** Through some boxes' middles. A move of one spot gets an arrow that points down at it. */
export function arrow(boxes) {
  const size = Math.min(...boxes.map(side), 120);
  const points = boxes.map(middle);
  if (points.length === 1) {
    const [{ x, y }] = points;
    points.splice(0, 1, { x, y: y - 0.36 * size }, { x, y: y + 0.36 * size });
  }
  const [from, tip] = points.slice(-2);
  const length = Math.hypot(tip.x - from.x, tip.y - from.y) || 1;
  const [dx, dy] = [(tip.x - from.x) / length, (tip.y - from.y) / length].map((part) => part * size);
  const base = { x: tip.x - 0.4 * dx, y: tip.y - 0.4 * dy };
  const wing = (sign) => ({ x: base.x + sign * 0.26 * dy, y: base.y - sign * 0.26 * dx });
  const listed = (corners) => corners.map(({ x, y }) => `${x},${y}`).join(" ");
  return shape(
    "g",
    { class: "best" },
    shape("polyline", { points: listed([...points.slice(0, -1), base]), "stroke-width": 0.18 * size }),
    shape("polygon", { points: listed([tip, wing(1), wing(-1)]) }),
  );
}
