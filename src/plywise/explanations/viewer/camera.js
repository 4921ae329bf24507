// Which part of the tree is in view. Game trees are far wider than high, so zooming out narrows
// the picture, but stops flattening it once all its rows fit.

const MARGIN = 16;
const CLOSEST = 2.5;

class Camera {
  constructor(trace, onChange) {
    this.tree = { width: trace.width, height: trace.height };
    this.onChange = onChange;
    this.width = this.height = 0;
    this.x = this.y = 0;
    this.zoom = 1;
    this.fitted = true; // it shows everything, and goes on doing so when resized
    this.zoomChosen = false; // by the reader, so following keeps it
    this.flight = 0;
  }

  get zoomY() {
    return Math.max(this.zoom, Math.min(1.25, this.room("height")));
  }

  room(side) {
    return Math.max(1, this[side] - 2 * MARGIN) / this.tree[side];
  }

  get widest() {
    return Math.min(this.room("width"), this.room("height"), 1.35);
  }

  toScreen({ x, y }) {
    return { x: this.x + x * this.zoom, y: this.y + y * this.zoomY };
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    if (this.fitted) this.fit();
    else this.moveTo(this.x, this.y);
  }

  fit() {
    this.zoom = this.widest;
    this.fitted = true;
    this.moveTo(
      (this.width - this.tree.width * this.zoom) / 2,
      (this.height - this.tree.height * this.zoomY) / 2,
    );
  }

  /** Part of the tree always stays in view. */
  moveTo(x, y) {
    this.x = clamp(x, this.width / 3 - this.tree.width * this.zoom, (this.width * 2) / 3);
    this.y = clamp(y, this.height / 3 - this.tree.height * this.zoomY, (this.height * 2) / 3);
    this.onChange();
  }

  pan(dx, dy) {
    this.land();
    this.fitted = false;
    this.moveTo(this.x + dx, this.y + dy);
  }

  /** The point (x, y) of the screen stays where it is. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    this.land();
    const { zoom, zoomY } = this;
    this.zoom = clamp(zoom * factor, this.widest, CLOSEST);
    this.fitted = false;
    if (this.zoom === this.widest) return this.fit();
    this.moveTo(x - ((x - this.x) * this.zoom) / zoom, y - ((y - this.y) * this.zoomY) / zoomY);
  }

  /** Centre on a node, along each axis on which it is near the edge or beyond it. */
  reveal(node, below) {
    if (this.fitted) return;
    const at = this.toScreen(node);
    const side = Math.min(100, this.width / 4);
    const hidden = at.y < 40 || at.y > this.height - below * this.zoomY;
    const dx = at.x < side || at.x > this.width - side ? this.width / 2 - at.x : 0;
    const spare = this.height - this.tree.height * this.zoomY; // no blank beyond the last row
    const y = clamp(this.y + this.height / 2 - at.y, Math.min(spare, 0), Math.max(spare, MARGIN));
    const dy = hidden ? y - this.y : 0;
    if (dx || dy) this.fly(dx, dy);
  }

  fly(dx, dy) {
    this.land();
    const { x, y } = this;
    const far = Math.abs(dx) > 3 * this.width;
    if (far || matchMedia("(prefers-reduced-motion: reduce)").matches) {
      return this.moveTo(x + dx, y + dy);
    }
    const start = performance.now();
    const advance = () => {
      const share = 1 - (1 - Math.min(1, (performance.now() - start + 16) / 200)) ** 3;
      this.moveTo(x + dx * share, y + dy * share);
      if (share < 1) this.flight = requestAnimationFrame(advance);
    };
    advance();
  }

  land() {
    cancelAnimationFrame(this.flight);
  }
}
