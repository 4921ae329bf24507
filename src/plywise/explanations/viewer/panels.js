// What stands around the picture: buttons, the legend and the comparison.

const ICONS = {
  start: "M6 5v14M18 6l-8 6 8 6z",
  back: "M15 5l-7 7 7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  next: "M9 5l7 7-7 7",
  end: "M18 5v14M6 6l8 6-8 6z",
  out: "M6 12h12",
  in: "M6 12h12M12 6v12",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};
const KEYS =
  "In the picture: ← → step, Space plays, Home and End jump, + − zoom, 0 fits, " +
  "Shift with an arrow chooses a node, Enter opens it.";

function iconButton(icon, label, click) {
  const button = html("button", { type: "button", class: `pw-button pw-${icon}-button`, click });
  return relabel(button, icon, label);
}

function relabel(button, icon, label) {
  button.replaceChildren(svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] })));
  return fill(button, { "aria-label": label, title: label }, []);
}

/** It names only what this tree has, unless that would give away an exercise. */
function legend({ nodes, algorithm }, exercise) {
  const has = (kind) => nodes.some((node) => node.kind === kind);
  const cuts = algorithm === "alphabeta";
  const picture = (classes, ...parts) =>
    svg("svg", { viewBox: "-22 -22 44 44", class: classes, "aria-hidden": "true" }, ...parts);
  const shape = (kind) => picture(`pw-node pw-${kind} pw-done`, outline(kind));
  const stroke = (name, d) => picture(`pw-key-${name}`, svg("path", { d }));
  const sign = (text) => html("b", {}, text);
  const entries = [
    has("max") && [shape("max"), "MAX"],
    has("min") && [shape("min"), "MIN"],
    has("chance") && [shape("chance"), "chance"],
    has("player") && [shape("player"), "a player's choice"],
    [shape("leaf"), "leaf"],
    !exercise && [stroke("chosen", "M-20 0H20"), "chosen line"],
    cuts && [stroke("cut", "M-22 0h10M12 0h10M-8 12l6-24M2 12l6-24"), "pruned"],
    cuts && [sign("≤ ≥"), "only a bound"],
    cuts && !exercise && [sign("α"), "MAX's best so far"],
    cuts && !exercise && [sign("β"), "MIN's best so far"],
    nodes.some((node) => node.folded) && [sign("+n"), "nodes folded away"],
  ];
  const items = entries.filter(Boolean).map((entry) => html("li", {}, ...entry));
  return html("ul", { class: "pw-legend", "aria-label": "Legend" }, ...items);
}

function comparison({ algorithm, counts }) {
  if (algorithm !== "alphabeta") return null;
  const row = (name, nodes, leaves) => {
    const bar = html("span");
    bar.style.width = `${(100 * nodes) / counts.minimax}%`;
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      html("td", { class: "pw-bar" }, bar),
      html("td", {}, count(nodes)),
      html("td", {}, count(leaves)),
    );
  };
  const heads = ["Nodes", "Leaves"].map((name) => html("th", { scope: "col" }, name));
  return html(
    "table",
    { class: "pw-comparison", "aria-label": "Nodes visited" },
    html("tr", {}, html("td", { colspan: 2 }), ...heads),
    row("Plain minimax", counts.minimax, counts.minimax_leaves),
    row("This search", counts.visited, counts.leaves),
    row("Best move order", counts.best, counts.best_leaves),
  );
}

function results(trace) {
  const sentences = trace.summary.map((sentence) => html("p", {}, sentence));
  const summary = html("div", { class: "pw-summary" }, ...sentences);
  return html("div", { class: "pw-results" }, summary, comparison(trace));
}

/** A node in words, for those who choose it. */
function describe(node, looks, players) {
  const { text, alpha, beta } = looks.look(node.id);
  const kind = { leaf: "", chance: "chance node" }[node.kind] ?? `${players[node.player]} node`;
  const facts = [
    kind,
    /[^?…]/.test(text ?? "") && `value ${text}`,
    alpha && `α ${alpha}, β ${beta}`,
    { pruned: "pruned", chosen: "on the chosen line" }[looks.status(node.id)],
    node.folded && `${count(node.folded)} nodes folded below it`,
  ];
  const name = node.name.charAt(0).toUpperCase() + node.name.slice(1);
  return `${name}: ${facts.filter(Boolean).join(", ")}. ${looks.reason(node.id)}`;
}
