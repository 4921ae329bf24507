// An exercise: a student's marks on a tree. The stepper draws them, and the server judges them.

import { call } from "./api.js";
import { byId } from "./dom.js";

const MOST_REMARKS = 5;

export class Exercise {
  /** `onChange(id)` is called when a mark changes, and `onChoose(id)` to go to a node. */
  constructor(subject, nodes, { onChange, onChoose }) {
    Object.assign(this, { subject, nodes, onChange, onChoose });
    this.key = `marks ${JSON.stringify(Object.entries(subject).sort())}`;
    const { values = {}, cuts = [] } = JSON.parse(sessionStorage.getItem(this.key) ?? "{}");
    this.values = values;
    this.cuts = new Set(cuts.filter((id) => id < nodes.length));
    this.verdicts = new Map();
    this.report();
  }

  /** Marks outlast a reload, and a visit to another tree. */
  keep() {
    sessionStorage.setItem(this.key, JSON.stringify({ values: this.values, cuts: [...this.cuts] }));
  }

  /** With no marks to clear, this brings back those that were last cleared. */
  clear() {
    const marks = { values: this.values, cuts: this.cuts };
    Object.assign(this, this.cleared ?? { values: {}, cuts: new Set() }, { verdicts: new Map() });
    this.cleared = this.cleared ? null : marks;
    this.keep();
    this.report();
  }

  status(id) {
    for (let node = this.nodes[id]; node; node = this.nodes[node.parent]) {
      if (this.cuts.has(node.id)) return "pruned";
    }
    return "done";
  }

  look(id) {
    const { children, text } = this.nodes[id];
    const verdict = { true: "right", false: "wrong" }[this.verdicts.get(id)?.right];
    if (!children.length) return { text, verdict };
    if (this.status(id) === "pruned") return { verdict };
    return { text: this.values[id]?.replace("<=", "≤").replace(">=", "≥") || "?", verdict };
  }

  reason(id) {
    return this.verdicts.get(id)?.remark ?? "";
  }

  editor({ id, parent, children }) {
    const form = byId("mark-editor").content.firstElementChild.cloneNode(true);
    const { value, cut } = form.elements;
    const pruned = this.status(id) === "pruned";
    const changed = () => {
      this.cleared = null;
      this.verdicts.delete(id);
      this.keep();
      this.report();
    };
    value.value = this.values[id] ?? "";
    value.oninput = () => {
      this.values[id] = value.value.trim();
      changed();
    };
    cut.textContent = pruned ? "Not pruned" : "Mark as pruned";
    form.onsubmit = (event) => {
      event.preventDefault();
      this.onChange(id);
    };
    cut.onclick = () => {
      if (!pruned) this.cuts.add(id);
      else for (let at = id; at !== null; at = this.nodes[at].parent) this.cuts.delete(at);
      changed();
      this.onChange(id);
    };
    if (pruned || !children.length) value.parentElement.remove();
    if (parent === null) cut.parentElement.remove();
    return form.elements.length ? form : null;
  }

  async check() {
    const showing = Object.entries(this.values).filter(([id]) => id in this.nodes && this.status(id) !== "pruned");
    const marks = { values: Object.fromEntries(showing), cuts: [...this.cuts] };
    const result = await call("/api/lab/check", { ...this.subject, ...marks });
    this.verdicts = new Map(result.verdicts.map((verdict) => [verdict.node, verdict]));
    return result;
  }

  /** The score, and the first few remarks: a later mistake often follows from an earlier one. */
  report({ summary = "", solved = false } = {}) {
    byId("clear").textContent = this.cleared ? "Bring marks back" : "Clear marks";
    byId("score").textContent = summary;
    byId("score").classList.toggle("solved", solved);
    const remarks = [...this.verdicts.values()].filter(({ remark }) => remark);
    remarks.sort((one, other) => one.right - other.right);
    const items = remarks.slice(0, MOST_REMARKS).map(({ node, right, remark }) => {
      const [item, button] = ["li", "button"].map((tag) => document.createElement(tag));
      button.textContent = `${right ? "✓" : "✗"} ${remark}`;
      button.className = right ? "right" : "wrong";
      button.onclick = () => this.onChoose(node);
      item.append(button);
      return item;
    });
    byId("feedback").replaceChildren(...items);
  }
}
