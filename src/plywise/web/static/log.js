// The moves so far, as a score sheet: a column for each player, with chance's moves in italics.

import { byId, element, tell } from "./dom.js";

const CHANCE = -1;

export function showLog({ log, players, plies }) {
  const holder = byId("log");
  const latest = log.slice(Math.max(0, log.findLastIndex((turn) => turn.player !== CHANCE)));
  const told = latest.map((turn) => `${players[turn.player] ?? "Chance"}: ${turn.shown ?? "hidden"}`);
  tell("last-move", told.join(". "));
  if (!log.length) {
    holder.replaceChildren(element("p", { className: "muted" }, "None yet."));
    return;
  }
  const heads = ["", ...players].map((name) => element("th", { scope: "col" }, name));
  const head = element("thead", {}, element("tr", {}, ...heads));
  const body = element("tbody", {}, ...rows(log, players.length, plies === log.length));
  holder.replaceChildren(element("table", {}, head, body));
  holder.scrollTop = holder.scrollHeight;
}

/** Rows are numbered only if the log goes back to the start. */
function rows(log, seats, isWhole) {
  const made = [];
  let [round, column, cell] = [0, Infinity, null];
  const addRow = (label, cells) => {
    made.push(element("tr", {}, element("th", { scope: "row" }, label), ...cells));
  };
  for (const { player, shown } of log) {
    if (player === CHANCE && !cell) {
      addRow("", [(cell = element("td", { colSpan: seats }))]);
    } else if (player !== CHANCE) {
      if (player < column || seats === 1) {
        addRow(isWhole ? `${++round}` : "", Array.from({ length: seats }, () => element("td")));
      }
      [column, cell] = [player, made.at(-1).cells[player + 1]];
    }
    const text = shown ?? "hidden";
    if (cell.hasChildNodes()) cell.append(player === CHANCE && cell.colSpan === 1 ? " " : ", ");
    cell.append(player === CHANCE ? element("i", {}, text) : text);
  }
  return made;
}
