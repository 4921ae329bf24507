// Shows what the engine has found, and a position's estimate term by term.

import { byId, element, tell } from "./dom.js";

const TERMS_AT_FIRST = 7;
const brief = new Intl.NumberFormat("en", { notation: "compact" });

/** Two decimals suit most scales. Whole and large numbers need none, and tiny ones more. */
function signed(value) {
  const number = { inf: Infinity, "-inf": -Infinity }[value] ?? Number(value);
  const size = Math.abs(number);
  const decimals = Number.isInteger(number) || size >= 100 ? 0 : size < 0.01 ? 4 : 2;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return number.toLocaleString("en", { ...digits, signDisplay: "exceptZero" }).replace("-", "−");
}

const isDuel = ({ values }) => values.length === 2 && signed(values[0]) === signed(-values[1]);

/** Two opposed players' values are told from the first one's side, so that they do not flip. */
const seatOf = (report) => (isDuel(report) ? 0 : report.mover);

function meaning(report, { players, has_chance }) {
  const { values, proven, plies } = report;
  const distance = plies ? ` in ${plies} ${plies === 1 ? "ply" : "plies"}` : "";
  if (proven && isDuel(report) && !has_chance) {
    return values[0] ? `${players[values[0] > 0 ? 0 : 1]} wins${distance}, proven` : "a proven draw";
  }
  const whose = players.length > 1 ? `for ${players[seatOf(report)]}, ` : "";
  const all = players.length > 1 && !isDuel(report) ? ` (${values.map(signed).join(", ")})` : "";
  return `${whose}${proven ? "proven" : "an estimate"}${all}`;
}

function candidate({ line, values, proven, share }, report) {
  const figure = share === undefined ? signed(values[seatOf(report)]) : `${Math.round(100 * share)}%`;
  const mark = proven && !report.proven ? " proven" : "";
  const text = element("span", { className: "line", title: line.join(" ") });
  text.append(element("b", {}, line[0]), " ", line.slice(1).join(" "));
  return element("li", {}, text, element("span", {}, figure + mark));
}

export function showReport(report, view) {
  byId("report").hidden = !report;
  if (!report) return;
  byId("value").textContent = signed(report.values[seatOf(report)]);
  byId("meaning").textContent = meaning(report, view);
  byId("candidates").replaceChildren(...report.candidates.map((each) => candidate(each, report)));
  const unit = { mcts: "simulations", ismcts: "simulations", cfr: "iterations" }[report.algorithm];
  byId("effort").textContent = [
    `Depth ${report.depth}`,
    `${brief.format(report.nodes)} ${unit ?? "nodes"}`,
    `${report.seconds.toFixed(1)} s`,
    report.algorithm + (report.compiled ? "" : ", interpreted"),
  ].join(" · ");
}

export function showActivity(text, isBusy = false) {
  tell("activity", text);
  byId("activity").classList.toggle("busy", isBusy);
}

export function showEstimate({ estimate, players }) {
  byId("estimate").hidden = !estimate;
  if (!estimate) return;
  const whose = players.length > 1 ? ` for ${players[0]}` : "";
  byId("estimate-title").textContent = `Estimate${whose}`;
  byId("total").textContent = signed(estimate.total);

  const terms = estimate.terms.toSorted((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  const more = byId("more-terms");
  const showsAll = more.getAttribute("aria-expanded") === "true";
  const shown = showsAll ? terms : terms.slice(0, TERMS_AT_FIRST);
  byId("terms").replaceChildren(...shown.map((term) => termRow(term, Math.abs(terms[0][1]))));
  const offer = showsAll ? "Show only the largest" : `Show all ${terms.length} terms`;
  tell("more-terms", terms.length > TERMS_AT_FIRST ? offer : "");
  more.onclick = () => {
    more.setAttribute("aria-expanded", !showsAll);
    showEstimate({ estimate, players });
  };
}

function termRow([name, share], largest) {
  const bar = element("span", { className: share < 0 ? "minus" : "" });
  bar.style.width = `${(50 * Math.abs(share)) / largest || 0}%`;
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, name.replaceAll("_", " ")),
    element("td", { className: "gauge" }, bar),
    element("td", {}, signed(share)),
  );
}
