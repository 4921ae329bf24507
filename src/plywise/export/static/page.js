// A plain page for any game, as a start to copy. To give it your own board, replace `draw`.

import { CHANCE, SIMULTANEOUS, load } from "./engine.js";

const game = await load();
const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const [seat, level, board, status, moves, log] = ["seat", "level", "board", "status", "moves", "log"].map(
  (id) => document.getElementById(id),
);
let state, you, asked = 0;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function draw() {
  const diagram = game.diagram(state);
  if (diagram) return board.replaceChildren(element("pre", diagram));
  const fields = Object.entries(game.observe(state, you)).filter(([name]) => name !== "player");
  board.replaceChildren(...fields.map(([name, value]) => element("div", `${name}: `, shown(value))));
}

/** A table for rows of cells, or for a list that makes a square. */
function shown(value) {
  const isCell = (cell) => !(cell instanceof Object);
  const side = Math.sqrt(value?.length);
  if (Array.isArray(value) && side > 2 && Number.isInteger(side) && value.every(isCell)) {
    value = Array.from({ length: side }, (_, row) => value.slice(row * side, (row + 1) * side));
  }
  if (Array.isArray(value) && value.length > 2 && value.every((row) => Array.isArray(row) && row.every(isCell))) {
    return element("table", ...value.map((row) => element("tr", ...row.map((cell) => element("td", `${cell ?? ""}`)))));
  }
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `0x${part.toString(16)}` : part));
}

/** The engine's move. An answer that comes after New game is dropped. */
function think() {
  const number = ++asked;
  const options = level.value ? { level: Number(level.value) } : { time: 0.5 };
  status.textContent = "Thinking";
  moves.replaceChildren();
  worker.postMessage({ number, state, options });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => {
      if (data.number !== asked) return;
      if (data.error) status.textContent = data.error;
      else resolve(data.result.move);
    };
  });
}

function choose() {
  status.textContent = "Your move";
  return new Promise((resolve) => {
    const button = (move) => Object.assign(element("button", game.formatMove(state, move, you)), { onclick: () => resolve(move) });
    moves.replaceChildren(...game.moves(state, you).map(button));
  });
}

async function play() {
  [state, you] = [game.start(), Number(seat.value)];
  asked++;
  log.textContent = "";
  while (game.outcome(state) === null) {
    draw();
    let move;
    if (state.player === SIMULTANEOUS) {
      const yours = await choose();
      move = (await think()).with(you, yours);
      note(move.map((each, player) => game.formatMove(state, each, player)).join("/"));
    } else {
      move = state.player === CHANCE ? (await game.search(state)).move : await (state.player === you ? choose() : think());
      note(game.formatMove(state, move));
    }
    state = game.after(state, move);
  }
  draw();
  moves.replaceChildren();
  const outcome = game.outcome(state);
  const scores = Array.isArray(outcome) ? outcome : [outcome, -outcome];
  const lead = scores[you] - Math.max(...scores.filter((_, player) => player !== you));
  status.textContent = game.players.length === 1 ? `Your score is ${scores[0]}` : lead > 0 ? "You win" : lead < 0 ? "You lose" : "A draw";
}

/** A move may be a secret. */
function note(text) {
  if (!game.isHidden) log.append(`${text} `);
}

document.title = document.querySelector("h1").textContent = game.name;
document.getElementById("rules").textContent = game.rules.join("\n\n");
seat.append(...game.players.map((name, player) => new Option(name, player)));
level.append(...Array.from({ length: 10 }, (_, index) => new Option(index + 1)));
const start = () => play().catch((error) => (status.textContent = error.message));
document.getElementById("new").onclick = start;
start();
