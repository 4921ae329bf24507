// Turns clicks and keys on the server's picture into one of the server's legal moves.

import { element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MOST_BUTTONS = 200;

export class Board {
  #moves = [];
  #path = []; // The spots chosen so far.
  #spots = new Map();
  #cursor = null; // The spot that Tab reaches.
  #hint = null;

  constructor(holder, choices, play) {
    Object.assign(this, { holder, choices, play });
    holder.addEventListener("click", ({ target }) => this.#choose(target.dataset.spot));
    holder.addEventListener("keydown", (event) => this.#press(event));
    choices.addEventListener("keydown", ({ key }) => key === "Escape" && this.#cancel());
  }

  show(picture, moves) {
    const focused = document.activeElement;
    const hadFocus = this.holder.contains(focused) || this.choices.contains(focused);
    const svg = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
    svg.setAttribute("role", "group");
    this.marks = shape("g", { class: "marks" });
    svg.append(this.marks);
    this.holder.replaceChildren(svg);
    this.#spots = new Map([...svg.querySelectorAll("[data-spot]")].map((s) => [s.dataset.spot, s]));
    [this.#moves, this.#path, this.#hint] = [moves, [], null];
    if (moves.length) {
      this.holder.classList.toggle("with-buttons", moves.some((move) => !move.spots.length));
    }
    if (!this.#spots.has(this.#cursor)) {
      this.#cursor = moves.find((move) => move.spots.length)?.spots[0] ?? [...this.#spots.keys()][0];
    }
    this.#decorate();
    if (hadFocus) this.#keepFocus(focused.textContent);
  }

  hint(text) {
    this.#hint = this.#moves.find((move) => move.text === text);
    this.#path = [];
    this.#decorate();
  }

  #keepFocus(label) {
    const buttons = [...this.choices.children];
    const same = buttons.find((button) => button.textContent === label);
    this.holder.tabIndex = -1;
    (same ?? this.#spots.get(this.#cursor) ?? buttons[0] ?? this.holder).focus({ preventScroll: true });
  }

  #starting(path) {
    return this.#moves.filter((move) => path.every((spot, step) => move.spots[step] === spot));
  }

  #choose(spot) {
    if (spot === undefined) return;
    this.#cursor = spot;
    const afresh = spot === this.#path.at(-1) ? [] : [[spot]];
    const paths = [[...this.#path, spot], ...afresh];
    this.#path = paths.find((path) => this.#starting(path).length) ?? [];
    const fitting = this.#starting(this.#path);
    const complete = this.#path.length && fitting.every((m) => m.spots.length === this.#path.length);
    if (complete && fitting.length === 1) {
      this.#path = [];
      this.play(fitting[0].text);
    }
    this.#decorate();
    if (complete && fitting.length > 1) this.choices.querySelector("button").focus();
  }

  #cancel() {
    this.#path = [];
    this.#decorate();
    this.#keepFocus();
  }

  #press(event) {
    const spot = event.target.dataset.spot;
    if (spot === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") this.#choose(spot);
    else if (event.key === "Escape") this.#cancel();
    else if (event.key in ARROWS && this.#hasArrows()) this.#choose(direction(event.key));
    else if (event.key in ARROWS) this.#step(spot, ARROWS[event.key]);
    else return;
    event.preventDefault();
  }

  /** Whether the spots are just the four directions, as in 2048. The arrow keys then play them. */
  #hasArrows() {
    return this.#spots.size === 4 && Object.keys(ARROWS).every((key) => this.#spots.has(direction(key)));
  }

  /** Go to the nearest spot in a direction, counting a sideways gap as further. */
  #step(from, [dx, dy]) {
    const origin = centre(this.#spots.get(from));
    let least = Infinity;
    for (const [name, spot] of this.#spots) {
      const { x, y } = centre(spot);
      const ahead = (x - origin.x) * dx + (y - origin.y) * dy;
      const distance = ahead + 3 * Math.abs((x - origin.x) * dy + (y - origin.y) * dx);
      if (ahead > 1 && distance < least) [least, this.#cursor] = [distance, name];
    }
    this.#spots.get(from).tabIndex = -1;
    this.#spots.get(this.#cursor).tabIndex = 0;
    this.#spots.get(this.#cursor).focus();
  }

  #decorate() {
    const path = this.#path;
    const fitting = this.#starting(path);
    const next = new Set(fitting.map((move) => move.spots[path.length]));
    const first = new Set(this.#moves.map((move) => move.spots[0]));
    for (const [name, spot] of this.#spots) {
      const usable = next.has(name) || first.has(name);
      spot.tabIndex = name === this.#cursor ? 0 : -1;
      spot.setAttribute("role", "button");
      spot.setAttribute("aria-disabled", !usable);
      spot.setAttribute("aria-pressed", path.includes(name));
      spot.classList.toggle("usable", usable);
      spot.classList.toggle("selected", path.includes(name));
    }
    const boxes = (names) => names.flatMap((name) => this.#spots.get(name)?.getBBox() ?? []);
    this.marks.replaceChildren(
      ...boxes(path.length ? [...next] : []).map(dot),
      ...boxes(this.#hint?.spots ?? []).flatMap((box) => [frame(box, "halo"), frame(box, "hinted")]),
    );
    const ready = fitting.filter((move) => move.spots.length === path.length);
    this.choices.replaceChildren(...ready.slice(0, MOST_BUTTONS).map((move) => this.#button(move)));
  }

  #button(move) {
    const className = move === this.#hint ? "primary hinted" : "primary";
    const onclick = () => this.play(move.text);
    return element("button", { type: "button", className, onclick }, move.shown);
  }
}

const direction = (key) => key.replace("Arrow", "").toLowerCase();

function centre(spot) {
  const { x, y, width, height } = spot.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function shape(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function dot({ x, y, width, height }) {
  const r = Math.min(width, height) / 7;
  return shape("circle", { class: "target", cx: x + width / 2, cy: y + height / 2, r });
}

function frame({ x, y, width, height }, kind) {
  const gap = Math.min(width, height) / 16;
  const size = { width: width - 2 * gap, height: height - 2 * gap };
  return shape("rect", { class: kind, x: x + gap, y: y + gap, ...size, rx: 2 * gap });
}
