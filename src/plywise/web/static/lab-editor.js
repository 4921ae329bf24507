// The little form beside a node of a typed tree: set a leaf's value, or move a branch.

import { showProblem } from "./lab-source.js";

function pathTo(nodes, node) {
  return node.parent === null ? [] : [...pathTo(nodes, nodes[node.parent]), node.index];
}

/** The id of the node at the end of a path, or of the last one that is in the picture. */
export function nodeAt(nodes, path) {
  return path.reduce((id, place) => nodes[id].children[place] ?? id, 0);
}

/** A number with many digits, as the fraction that it was typed as. */
function exact(number) {
  for (let under = 2; String(number).length > 12 && under <= 1000; under++) {
    if (Math.round(number * under) / under === number) return `${Math.round(number * under)}/${under}`;
  }
  return String(number);
}

/** `apply(edit, path)` makes an edit, and then selects the node at that path, if one is given. */
export function treeEditor(nodes, node, apply) {
  const form = document.getElementById("tree-editor").content.firstElementChild.cloneNode(true);
  const { value, left, right } = form.elements;
  const path = pathTo(nodes, node);
  const siblings = nodes[node.parent]?.children.length ?? 1;
  if (node.kind !== "leaf" && siblings === 1) return null;

  const attempt = (edit, after) =>
    apply({ path, ...edit }, after).catch((error) => {
      if (!after) return showProblem(error);
      Object.assign(form.querySelector(".error"), { hidden: false, textContent: error.message });
    });

  // The node's text may be rounded.
  const typed = Array.isArray(node.value) ? `(${node.value.map(exact).join(", ")})` : exact(node.value);
  value.value = typed;
  form.leave = () => node.kind === "leaf" && value.value.trim() && value.value !== typed && attempt({ value: value.value });
  if (node.kind !== "leaf") value.parentElement.remove();
  form.onsubmit = (event) => {
    event.preventDefault();
    form.leave = null;
    attempt({ value: value.value }, path);
  };
  for (const [button, to] of [[left, node.index - 1], [right, node.index + 1]]) {
    button.disabled = to < 0 || to >= siblings;
    button.onclick = async () => {
      const setting = form.leave?.();
      form.leave = null;
      await setting;
      attempt({ to }, [...path.slice(0, -1), to]);
    };
  }
  return form;
}
