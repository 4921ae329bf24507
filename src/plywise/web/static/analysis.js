// Shows what the engine has found, and a position's estimate term by term.

import { button, byId, element, picture, tell } from "./dom.js";

const TERMS_AT_FIRST = 7;
const brief = new Intl.NumberFormat("en", { notation: "compact" });

/** Two decimals suit most scales. Whole and large numbers need none, and tiny ones more. */
export function signed(value) {
  const number = { inf: Infinity, "-inf": -Infinity }[value] ?? Number(value);
  const size = Math.abs(number);
  const decimals = Number.isInteger(number) || size >= 100 ? 0 : size < 0.01 ? 4 : 2;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return number.toLocaleString("en", { ...digits, signDisplay: "exceptZero" }).replace("-", "−");
}

const isOpposed = (view) => view.is_duel && view.players.length === 2;
const isDecided = ({ proven }, view) => proven && isOpposed(view) && !view.has_chance && !view.is_hidden;

/** A proven result is put in words, since as a number a win could look less than an estimate. */
function figure(verdict, seat, view) {
  const value = verdict.values[seat];
  if (!isDecided(verdict, view)) return signed(value);
  if (!value) return "draw";
  const margin = Math.abs(value) === 1 ? "" : ` by ${signed(value).slice(1)}`;
  return `${value > 0 ? "win" : "loss"}${margin}${verdict.moves ? ` in ${verdict.moves}` : ""}`;
}

function meaning(report, view) {
  const { players } = view;
  const whose = players.length > 1 ? `for ${players[report.seat]}, ` : "";
  const all = view.is_duel ? "" : ` (${report.values.map(signed).join(", ")})`;
  return `${whose}${report.proven ? "proven" : "an estimate"}${all}`;
}

/** With a `follow`, each move of the line can be clicked, to play as far as that. */
function candidate(each, seat, report, view, follow) {
  const { line, share, visits, proven } = each;
  const percent = (part) => `${Math.round(100 * part)}%`;
  const mark = proven && !report.proven && !isDecided(each, view) ? " proven" : "";
  const text = element("span", { className: "line" });
  for (const [at, { shown }] of line.entries()) {
    const moves = line.slice(0, at + 1).map((ply) => ply.text);
    // A line is redrawn as the search deepens, which could come between a press and its release.
    const properties = { className: "move", tabIndex: at ? -1 : 0, onpointerdown: () => follow(moves) };
    const byKey = ({ detail }) => detail || follow(moves);
    text.append(follow ? button(byKey, properties, shown) : element("span", {}, shown), " ");
  }
  const total = report.candidates.reduce((sum, other) => sum + other.visits, 0);
  const effort = total && report.candidates.length > 1 ? ` · ${percent(visits / total)}` : "";
  const value = share === undefined ? figure(each, seat, view) + mark : percent(share);
  const aside = element("span", { className: "muted", title: "Its share of these moves’ simulations" }, effort);
  return element("li", {}, text, element("span", {}, value, aside));
}

function showGauge(report, view) {
  const gauge = byId("gauge");
  gauge.hidden = view.is_hidden || view.players.length < 2;
  gauge.classList.toggle("idle", !report);
  gauge.classList.toggle("turned", view.is_flipped && isOpposed(view));
  const paints = isOpposed(view) ? view.pieces.map((piece) => piece && picture(piece)) : [];
  for (const [seat, name] of ["--first", "--second"].entries()) {
    const [fill, stroke] = ["fill", "stroke"].map((part) => paints[seat]?.getAttribute(part));
    gauge.style.setProperty(name, (fill === "none" ? stroke : fill) ?? "");
  }
  if (!report) return;
  gauge.ariaValueNow = Math.round(100 * report.standing);
  gauge.title = `${gauge.ariaValueNow}% for ${view.players[report.seat]}`;
  gauge.firstElementChild.style.height = `${100 * report.standing}%`;
}

export function showReport(report, view, follow = null) {
  byId("report").hidden = !report;
  showGauge(report, view);
  if (!report) return;
  const isLoss = isDecided(report, view) && report.values[report.seat] < 0;
  const seat = isLoss ? 1 - report.seat : report.seat; // A win is told from the winner's side.
  byId("value").textContent = figure(report, seat, view);
  byId("meaning").textContent = meaning({ ...report, seat }, view);
  byId("candidates").replaceChildren(...report.candidates.map((each) => candidate(each, seat, report, view, follow)));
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
