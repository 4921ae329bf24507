// One node's picture, around the origin.

const OUTLINES = {
  max: "M0-17 20 17H-20Z",
  min: "M0 17 20-17H-20Z",
  chance: "M-17 0a17 17 0 1 0 34 0a17 17 0 1 0-34 0Z",
  player: "M0-17 20 0 0 17-20 0Z",
};
const TAG_BASELINE = { max: 12, min: -3, chance: 4, player: 4 };
const VERDICTS = { right: "✓", wrong: "✗" };
const BOARD_TOP = 24;

const leafWidth = (text) => Math.max(28, 7.5 * text.length + 12);

function outline(kind, text = "", name = "pw-shape") {
  if (kind !== "leaf") return svg("path", { class: name, d: OUTLINES[kind] });
  const width = leafWidth(text);
  return svg("rect", { class: name, x: -width / 2, y: -13, width, height: 26, rx: 5 });
}

/** How far the picture may reach to the left and right of its centre. */
function reach(node, trace) {
  const board = node.board === null ? 0 : trace.board_size / 2;
  const shape = node.kind === "leaf" ? leafWidth(node.text) / 2 : 20;
  const left = Math.max(shape, board, node.label.length * 3.2);
  const beside = node.kind === "leaf" ? 0 : 26 + Math.max(30, 7.5 * node.text.length);
  return { left, right: Math.max(left, beside) };
}

/** The depth below its centre at which a node's picture ends, and its edges start. */
function foot(node, trace) {
  return node.board === null ? 17 : BOARD_TOP + trace.board_size;
}

class Glyph {
  constructor(node, trace) {
    const leaf = node.kind === "leaf";
    const text = (name, x, y, words = "") => svg("text", { class: `pw-${name}`, x, y }, words);
    const size = trace.board_size;
    const below = foot(node, trace);
    this.kind = node.kind;
    this.texts = {
      text: leaf ? text("number", 0, 4.5) : text("value", 26, -4),
      alpha: leaf ? null : text("window", 26, 8),
      beta: leaf ? null : text("window", 26, 19),
      verdict: text("verdict", leaf ? -9 : -28, leaf ? 29 : 5),
    };
    this.element = svg(
      "g",
      { "data-node": node.id },
      outline(node.kind, node.text, "pw-halo"),
      outline(node.kind, node.text),
      !leaf && node.tag && text("tag", 0, TAG_BASELINE[node.kind], node.tag),
      node.label && text("label", 0, -25, node.label),
      // As an image, a board from a user's drawing hook can run nothing and load nothing.
      node.board !== null &&
        svg("image", {
          href: `data:image/svg+xml,${encodeURIComponent(trace.boards[node.board])}`,
          x: -size / 2,
          y: BOARD_TOP,
          width: size,
          height: size,
        }),
      node.folded && text("folded", 0, below + 13, `+${count(node.folded)}`),
      ...Object.values(this.texts),
    );
  }

  /** Each write costs a layout, so only what differs is written. */
  show(classes, { text, alpha, beta, verdict }) {
    this.set("class", `pw-node pw-${this.kind} ${classes} ${verdict ? `pw-${verdict}` : ""}`);
    const words = {
      text,
      alpha: alpha && `α ${alpha}`,
      beta: beta && `β ${beta}`,
      verdict: VERDICTS[verdict],
    };
    for (const [name, element] of Object.entries(this.texts)) {
      const wanted = words[name] ?? "";
      if (element && element.textContent !== wanted) element.textContent = wanted;
    }
  }

  set(name, value) {
    if (this.element.getAttribute(name) !== value) this.element.setAttribute(name, value);
  }
}
