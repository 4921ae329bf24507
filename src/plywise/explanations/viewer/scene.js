// The picture of the tree. Only nodes that are in view, and large enough to read, are elements.
// Edges, and the nodes of rows too crowded to read, are strokes on a canvas under them.

const SMALLEST = 0.4; // the scale below which a node is only a dot
const READABLE = 0.7;
const OVERVIEW_SIZE = 0.9;
const OFF_SCREEN = 120;
const STROKES = {
  waiting: { width: 1, dash: [] },
  pruned: { width: 1, dash: [4, 4] },
  done: { width: 1, dash: [] },
  open: { width: 2.5, dash: [] },
  chosen: { width: 4, dash: [] },
};

/** The nodes level by level. A row's slack is how much larger it could be drawn without overlap. */
function rowsOf(trace) {
  const rows = [];
  const depths = [];
  for (const node of trace.nodes) {
    depths[node.id] = node.parent === null ? 0 : depths[node.parent] + 1;
    const row = (rows[depths[node.id]] ??= { nodes: [], slack: Infinity });
    const before = row.nodes.at(-1);
    if (before) {
      const needed = reach(before, trace).right + reach(node, trace).left + 2;
      row.slack = Math.min(row.slack, Math.max(1, (node.x - before.x) / needed));
    }
    row.nodes.push(node);
  }
  return { rows, rowOf: (node) => rows[depths[node.id]] };
}

class Scene {
  /** `looks` tells each node's `status(id)` and `look(id)`, and the current `step`. */
  constructor(trace, camera, looks) {
    Object.assign(this, { trace, camera, looks, selected: null }, rowsOf(trace));
    this.glyphs = new Map();
    this.canvas = html("canvas");
    this.layer = svg("svg");
    this.element = html(
      "div",
      { class: "pw-scene", "aria-hidden": "true" },
      this.canvas,
      this.layer,
    );
  }

  /** The scale of a row's glyphs. Sparse rows stay large when the camera draws back. */
  size(row) {
    const { zoom, zoomY } = this.camera;
    const headroom = this.trace.board_size ? 1.05 : 1.5;
    return Math.max(zoom, Math.min(OVERVIEW_SIZE, zoomY * headroom, zoom * row.slack));
  }

  /** The scale of a node's glyph, or 0 if it is a dot. */
  scale(node) {
    const size = this.size(this.rowOf(node));
    if (size >= SMALLEST) return size;
    return node.id === this.looks.step?.node || node.id === this.selected ? READABLE : 0;
  }

  readable(node) {
    return this.size(this.rowOf(node)) >= READABLE;
  }

  nodeAt(point) {
    let [nearest, least] = [null, Infinity];
    for (const node of this.trace.nodes) {
      const { x, y } = this.camera.toScreen(node);
      const size = this.size(this.rowOf(node));
      const board = node.board === null ? 0 : foot(node, this.trace) * size;
      const away = Math.hypot(point.x - x, point.y - clamp(point.y, y, y + board));
      if (away < Math.min(least, Math.max(22, 32 * size))) [nearest, least] = [node.id, away];
    }
    return nearest;
  }

  draw() {
    const visible = this.rows.map((row) => row.nodes.filter((node) => this.edgeInView(node)));
    this.inks ??= inksOf(this.element);
    this.placeGlyphs(visible.flat());
    const pen = this.blankCanvas();
    for (const status of Object.keys(STROKES)) {
      pen.strokeStyle = pen.fillStyle = this.inks[status];
      for (const nodes of visible) this.strokeRow(pen, nodes, status);
    }
    this.markEdges(pen, visible.flat());
  }

  edgeInView({ x, parent }) {
    const above = this.trace.nodes[parent ?? 0].x;
    return this.inView(Math.min(x, above), Math.max(x, above));
  }

  inView(left, right) {
    const { x, zoom, width } = this.camera;
    return x + right * zoom > -OFF_SCREEN && x + left * zoom < width + OFF_SCREEN;
  }

  placeGlyphs(nodes) {
    const { camera, looks, glyphs } = this;
    const current = looks.step?.node;
    const shown = new Set();
    // Moved as a whole by CSS, the layer needs no layout and no painting.
    this.layer.style.transform = `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px)`;
    for (const node of nodes) {
      const { id, x, y } = node;
      const scale = this.inView(x, x) && this.scale(node);
      if (!scale) continue;
      if (!glyphs.has(id)) {
        glyphs.set(id, new Glyph(node, this.trace));
        this.layer.append(glyphs.get(id).element);
      }
      const glyph = glyphs.get(id);
      const classes = [`pw-${looks.status(id)}`];
      if (id === current) classes.push("pw-current");
      if (id === this.selected) classes.push("pw-selected");
      glyph.set("transform", `translate(${x * camera.zoom} ${y * camera.zoomY}) scale(${scale})`);
      glyph.show(classes.join(" "), looks.look(id));
      shown.add(id);
    }
    for (const [id, glyph] of glyphs) {
      if (shown.has(id)) continue;
      glyph.element.remove();
      glyphs.delete(id);
    }
  }

  blankCanvas() {
    const { canvas, camera } = this;
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    // This keeps the canvas off the GPU, which is very slow where it is only emulated.
    const pen = canvas.getContext("2d", { willReadFrequently: true, alpha: false });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = this.inks.paper;
    pen.fillRect(0, 0, camera.width, camera.height);
    return pen;
  }

  /** The ends, on the screen, of the edge that leads to a node; null for the root. */
  edge(node) {
    const parent = this.trace.nodes[node.parent];
    if (!parent) return null;
    const [from, to] = [this.camera.toScreen(parent), this.camera.toScreen(node)];
    from.y += foot(parent, this.trace) * this.scale(parent);
    const top = node.label ? 37 : node.kind === "leaf" ? 13 : 17;
    to.y -= top * this.scale(node);
    return [from, to];
  }

  strokeRow(pen, nodes, status) {
    if (!nodes.length) return;
    const size = this.size(this.rowOf(nodes[0]));
    const crowded = size < SMALLEST;
    const dot = status === "pruned" ? 2 : clamp(Math.round(size * 22), 3, 9);
    let last = -Infinity;
    const { width, dash } = STROKES[status];
    // Lines of one device pixel are much the cheapest to draw.
    pen.lineWidth = crowded && width === 1 ? 1 / devicePixelRatio : width;
    pen.setLineDash(crowded ? [] : dash);
    pen.beginPath();
    for (const node of nodes) {
      // Lines less than two pixels apart would only make a blot.
      if ((node.x - last) * this.camera.zoom < 2 || this.looks.status(node.id) !== status) continue;
      const ends = this.edge(node);
      if (!ends) continue;
      last = node.x;
      const [from, to] = cropped(ends, this.camera.width);
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
      if (crowded) pen.fillRect(Math.round(to.x - dot / 2), Math.round(to.y - dot / 2), dot, dot);
    }
    pen.stroke();
  }

  /** Two strokes across each edge that is cut, and an arrow on the one that a value goes up. */
  markEdges(pen, nodes) {
    const { looks, trace } = this;
    pen.setLineDash([]);
    pen.lineWidth = 2;
    pen.strokeStyle = this.inks.cut;
    for (const node of nodes) {
      if (looks.status(node.id) !== "pruned" || looks.status(node.parent) === "pruned") continue;
      const size = this.size(this.rowOf(node));
      const ends = size > SMALLEST / 2 && this.edge(node);
      if (!ends) continue;
      const at = along(ends, 0.62, Math.max(size, READABLE));
      for (const shift of [-2.5, 2.5]) line(pen, at(shift - 2, -7), at(shift + 2, 7));
    }
    const ends = looks.step?.kind === "update" && this.edge(trace.nodes[looks.step.child]);
    if (!ends) return;
    const at = along(ends, 0.5, 1);
    pen.lineWidth = STROKES.open.width;
    pen.strokeStyle = this.inks.open;
    line(pen, ...ends);
    line(pen, at(5, -7), at(-5, 0), at(5, 7));
  }
}

/** An edge can be many screens long, and all of its dashes would be worked out. */
function cropped([from, to], width) {
  const slope = (to.y - from.y) / (to.x - from.x || 1);
  return [from, to].map(({ x, y }) => {
    const inside = clamp(x, -OFF_SCREEN, width + OFF_SCREEN);
    return { x: inside, y: y + (inside - x) * slope };
  });
}

function inksOf(element) {
  const style = getComputedStyle(element);
  const names = [...Object.keys(STROKES), "cut", "paper"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--pw-${name}`)]));
}

function line(pen, ...points) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  pen.stroke();
}

/** Points measured down and across an edge, from some share of the way along it. */
function along([from, to], share, scale) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const unit = scale / Math.hypot(dx, dy);
  return (down, across) => ({
    x: from.x + dx * share + (dx * down - dy * across) * unit,
    y: from.y + dy * share + (dy * down + dx * across) * unit,
  });
}
