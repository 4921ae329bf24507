// The graph of a game, and its mistakes. The server judges each move; this keeps what it has said.

import { button, byId, element, shape } from "./dom.js";

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const [WIDTH, HEIGHT] = [320, 96];

let [serial, points] = [null, new Map()];

export const pointAt = (node) => points.get(node);
export const notePoint = (point) => points.set(point.node, point);

/** The moves that can be judged. With hidden cards they are only the person's own. */
const judgeable = ({ log, people, is_hidden }) =>
  log.filter(({ player }) => (is_hidden ? people.includes(player) : player >= 0));

export const unjudged = (view) => judgeable(view).flatMap(({ node }) => (points.has(node) ? [] : [node]));

export function showReview(view, go) {
  if (view.serial !== serial) [serial, points] = [view.serial, new Map()];
  const turns = judgeable(view);
  const judged = turns.flatMap((turn, at) => (points.has(turn.node) ? [{ ...turn, ...pointAt(turn.node), at }] : []));
  byId("graph").hidden = !judged.length;
  byId("graph").replaceChildren(graph(judged, turns, view, go));
  const slips = judged.filter(({ mistake }) => mistake);
  const items = slips.map(({ node, player, shown, mistake, better }) => {
    const move = element("b", { className: mistake }, shown + MARKS[mistake]);
    const text = ` ${view.players[player]}’s ${mistake}. Better: ${better}`;
    return element("li", {}, button(() => go(node), { className: "move" }, move, text));
  });
  const isClean = judged.length && judged.length === turns.length && !slips.length && !view.is_hidden;
  byId("mistakes").replaceChildren(...items, ...(isClean ? [element("li", {}, "No mistake was found.")] : []));
}

function graph(judged, turns, view, go) {
  const step = WIDTH / turns.length;
  const place = ({ at, standing }) => [step * (at + 0.5), 4 + (HEIGHT - 8) * (1 - standing)];
  const line = judged.map(place);
  const area = line.length ? [[line[0][0], HEIGHT / 2], ...line, [line.at(-1)[0], HEIGHT / 2]] : [];
  const leader = view.is_hidden ? "you" : view.players[0];
  const column = (turn, at) => {
    const name = turn.node === view.node ? "column current" : "column";
    const box = shape("rect", { class: name, x: step * at, width: step, height: HEIGHT }, shape("title", {}, turn.shown));
    box.onclick = () => go(turn.node);
    return box;
  };
  const mark = (point) => {
    const [cx, cy] = place(point);
    return point.mistake ? [shape("circle", { class: point.mistake, cx, cy, r: 3.5 })] : [];
  };
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `How the game stood for ${leader}` },
    shape("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    shape("polygon", { class: "area", points: area.join(" ") }),
    shape("polyline", { class: "curve", points: line.join(" ") }),
    shape("text", { x: 4, y: 12 }, `Better for ${leader}`),
    ...judged.flatMap(mark),
    ...turns.map(column),
  );
}
