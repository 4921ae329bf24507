// How each node looks after some number of steps. It reads the trace and decides nothing.

class Replay {
  constructor({ nodes, steps }) {
    this.nodes = nodes;
    this.steps = steps;
    this.position = 0;
    this.latest = nodes.map(() => null); // each node's last step so far
    this.earlier = []; // what each step replaced there, to go back
    this.cutAt = nodes.map(() => Infinity);
    steps.forEach((step, index) => step.pruned.forEach((id) => (this.cutAt[id] = index)));
    for (const { id, parent } of nodes.slice(1)) {
      this.cutAt[id] = Math.min(this.cutAt[id], this.cutAt[parent]);
    }
  }

  get step() {
    return this.steps[this.position - 1] ?? null;
  }

  get finished() {
    return this.position === this.steps.length;
  }

  seek(position) {
    const goal = clamp(position, 0, this.steps.length);
    for (; this.position < goal; this.position++) {
      const step = this.steps[this.position];
      this.earlier[this.position] = this.latest[step.node];
      this.latest[step.node] = step;
    }
    while (this.position > goal) {
      this.position--;
      this.latest[this.steps[this.position].node] = this.earlier[this.position];
    }
  }

  /** One of: waiting, open, done, chosen, pruned. */
  status(id) {
    if (this.cutAt[id] < this.position) return "pruned";
    if (this.finished && this.nodes[id].chosen) return "chosen";
    const step = this.latest[id];
    if (!step) return "waiting";
    return ["enter", "update", "cut"].includes(step.kind) ? "open" : "done";
  }

  look(id) {
    const node = this.nodes[id];
    const { text = "", alpha = null, beta = null } = this.latest[id] ?? {};
    return node.kind === "leaf" ? { text: node.text } : { text, alpha, beta };
  }

  /** Why the node, or some of its children, were pruned, once that has happened. */
  reason(id) {
    let node = this.nodes[id];
    while (this.status(node.id) === "pruned") node = this.nodes[node.parent];
    return node.children.some((child) => this.status(child) === "pruned") ? node.reason : "";
  }
}
