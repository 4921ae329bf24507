// The little form beside a node of a typed tree: set a leaf's value, or move a branch.

function pathTo(nodes, node) {
  return node.parent === null ? [] : [...pathTo(nodes, nodes[node.parent]), node.index];
}

/** The id of the node at the end of a path, or of the last one that is in the picture. */
export function nodeAt(nodes, path) {
  return path.reduce((id, place) => nodes[id].children[place] ?? id, 0);
}

/** `apply(edit, path)` makes an edit, after which the node is at that path. */
export function treeEditor(nodes, node, apply) {
  const form = document.getElementById("tree-editor").content.firstElementChild.cloneNode(true);
  const { value, left, right } = form.elements;
  const path = pathTo(nodes, node);
  const siblings = nodes[node.parent]?.children.length ?? 1;
  if (node.kind !== "leaf" && siblings === 1) return null;

  const attempt = (edit, after) =>
    apply({ path, ...edit }, after).catch((error) => {
      Object.assign(form.querySelector(".error"), { hidden: false, textContent: error.message });
    });

  // The node's text may be rounded.
  value.value = Array.isArray(node.value) ? `(${node.value.join(", ")})` : node.value;
  if (node.kind !== "leaf") value.parentElement.remove();
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt({ value: value.value }, path);
  };
  for (const [button, to] of [[left, node.index - 1], [right, node.index + 1]]) {
    button.disabled = to < 0 || to >= siblings;
    button.onclick = () => attempt({ to }, [...path.slice(0, -1), to]);
  }
  return form;
}
