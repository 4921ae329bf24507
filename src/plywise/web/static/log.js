// The moves as a score sheet: a column for each player, and rows for chance, comments and variations.

import { button, byId, element, tell } from "./dom.js";
import { MARKS, pointAt } from "./review.js";

const CHANCE = -1;
const NAGS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };

export function showLog(view, go) {
  const { log, players, node, taken_back } = view;
  const holder = byId("log");
  const played = log.slice(0, log.findIndex((turn) => turn.node === node) + 1);
  const latest = played.slice(Math.max(0, played.findLastIndex((turn) => turn.player !== CHANCE)));
  const told = latest.map((turn) => `${players[turn.player] ?? "Chance"}: ${turn.shown ?? "hidden"}`);
  tell("last-move", told.join(". "));
  if (!log.length && !taken_back.length) {
    holder.replaceChildren(element("p", { className: "muted" }, "None yet."));
    return;
  }
  const hadFocus = holder.contains(document.activeElement);
  const heads = ["", ...players].map((name) => element("th", { scope: "col" }, name));
  const head = element("thead", {}, element("tr", {}, ...heads));
  holder.replaceChildren(element("table", {}, head, element("tbody", {}, ...rows(view, go))));
  if (hadFocus) holder.focus({ preventScroll: true });
  const current = holder.querySelector("[aria-current]");
  const offset = current ? current.getBoundingClientRect().top - holder.getBoundingClientRect().top : -Infinity;
  holder.scrollTop = Math.max(0, holder.scrollTop + offset - holder.clientHeight / 2);
}

/** Rows are numbered only if the log goes back to the start. */
function rows(view, go) {
  const seats = view.players.length;
  const variations = Map.groupBy(view.variations, ({ of }) => of);
  const made = [];
  let [round, column, cells, dealt] = [0, Infinity, null, null];
  const addRow = (className, label, ...contents) => {
    made.push(element("tr", { className }, element("th", { scope: "row" }, label), ...contents));
    return contents;
  };
  const addWide = (className, ...contents) => {
    [cells, dealt] = [null, null];
    return addRow(className, "", element("td", { colSpan: seats }, ...contents))[0];
  };
  const addLine = (className, turns, depth) => {
    const cell = addWide(className);
    cell.style.paddingLeft = `${5 + 10 * Math.min(depth, 6)}px`;
    for (const turn of turns) append(cell, turn, view, go);
    for (const turn of turns) addVariations(turn, depth + 1);
  };
  const addVariations = ({ node }, depth) => {
    for (const { log } of depth < 50 ? (variations.get(node) ?? []) : []) addLine("variation", log, depth);
  };
  for (const turn of view.log) {
    if (turn.player === CHANCE) {
      const cell = dealt ?? addWide("chance");
      append((dealt = cell), turn, view, go);
    } else {
      const isNewRound = turn.player < column || seats === 1;
      if (isNewRound || !cells) {
        const label = isNewRound && view.is_whole ? `${++round}` : "";
        cells = addRow("", label, ...Array.from({ length: seats }, () => element("td")));
      }
      [column, dealt] = [turn.player, null];
      append(cells[column], turn, view, go);
    }
    if (turn.comment) addWide("comment", turn.comment);
    addVariations(turn, 0);
  }
  if (view.taken_back.length) addLine("taken-back", view.taken_back, 0);
  return made;
}

function append(cell, { node, player, shown, nags = [] }, view, go) {
  const mistake = pointAt(node)?.mistake;
  const mark = MARKS[mistake] ?? nags.map((nag) => NAGS[nag] ?? "").join("");
  const className = `move ${player === CHANCE ? "chance" : ""} ${mistake ?? ""}`;
  const move = button(() => go(node), { className, tabIndex: -1 }, (shown ?? "hidden") + mark);
  if (node === view.node) move.ariaCurrent = "step";
  if (shown === null) {
    // A deal may have dozens of cards that the person does not see.
    move.run = (cell.lastChild?.run ?? 0) + 1;
    if (move.run > 1) {
      cell.lastChild.remove();
      move.append(` ×${move.run}`);
    }
  }
  cell.append(" ", move);
}
