// Pieces that slide and can be dragged. They are found in the picture, so this serves any game.

import { shape } from "./dom.js";

const MILLISECONDS = 180;
const MOST_ANIMATED = 12;

/** Stock pieces, and single letters that stand for pieces. Places are in the picture's units. */
export function piecesOf(svg) {
  const found = [...svg.querySelectorAll("g > use, text[font-weight]")];
  return found
    .filter((node) => node.tagName === "use" || /^\D$/u.test(node.textContent))
    .map((node) => {
      const scale = node.parentNode.transform?.baseVal.consolidate()?.matrix.a ?? 1;
      const look = node.textContent || `${node.getAttribute("href")} ${node.parentNode.getAttribute("fill")}`;
      return { node, look, scale, x: scale * node.getAttribute("x"), y: scale * node.getAttribute("y") };
    });
}

/** Each piece that is new comes from the nearest like one that has gone, or else fades in. */
export function animate(before, now) {
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  const key = ({ look, x, y }) => `${look} ${x} ${y}`;
  const without = (pieces, others) => {
    const keys = new Set(others.map(key));
    return pieces.filter((piece) => !keys.has(key(piece)));
  };
  const [gone, come] = [without(before, now), without(now, before)];
  if (come.length > MOST_ANIMATED) return;
  for (const piece of come) {
    const distance = ({ x, y }) => Math.hypot(x - piece.x, y - piece.y);
    const [origin] = gone.filter(({ look }) => look === piece.look).sort((a, b) => distance(a) - distance(b));
    if (origin) gone.splice(gone.indexOf(origin), 1);
    const [x, y] = origin ? [origin.x - piece.x, origin.y - piece.y].map((gap) => gap / piece.scale) : [];
    const frames = origin ? { transform: [`translate(${x}px, ${y}px)`, "none"] } : { opacity: [0, 1] };
    piece.node.animate(frames, { duration: MILLISECONDS, easing: "ease-out" });
  }
}

/** A copy of the top piece in a box, which follows the pointer above all the others. */
export class Lifted {
  constructor(svg, box) {
    const isInside = ({ x, y }) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
    this.svg = svg;
    this.piece = piecesOf(svg).findLast(isInside);
    this.copy = shape("g", { class: "lifted" });
    if (this.piece) {
      const { node } = this.piece;
      const paint = node.parentNode === svg ? shape("g") : node.parentNode.cloneNode();
      paint.append(node.cloneNode(true));
      this.copy.append(paint);
      node.setAttribute("opacity", 0.3);
    }
    svg.append(this.copy);
  }

  follow({ clientX, clientY }) {
    if (!this.piece) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    this.copy.setAttribute("transform", `translate(${x - this.piece.x} ${y - this.piece.y})`);
  }

  drop() {
    this.copy.remove();
    this.piece?.node.removeAttribute("opacity");
  }
}
