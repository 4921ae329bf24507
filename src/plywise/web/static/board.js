// Turns clicks, drags and keys on the server's picture into one of the server's legal moves.

import { Choices } from "./choices.js";
import { picture, shape } from "./dom.js";
import { arrow, dot, frame, middle } from "./marks.js";
import { animate, Lifted, piecesOf } from "./motion.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PIXELS_TO_DRAG = 5;

export const direction = (key) => key.replace("Arrow", "").toLowerCase();

export class Board {
  #view = { moves: [] };
  #path = []; // The spots chosen so far.
  #spots = new Map();
  #cursor = null; // The spot that Tab reaches.
  #hint = null;
  #best = [];
  #press = null; // A pointer that is down on a spot.
  #wasDragged = false;

  constructor(holder, tray, play) {
    Object.assign(this, { holder, tray, play, choices: new Choices(tray, play) });
    holder.addEventListener("pointerdown", (event) => this.#grab(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.#letGo());
    // A screen reader clicks with no pointer.
    holder.addEventListener("click", ({ target, detail }) => detail || this.#choose(target.dataset.spot));
    // A spot that the mouse has used leaves the arrow keys to step through the game.
    holder.addEventListener("mousedown", (event) => event.preventDefault());
    holder.addEventListener("keydown", (event) => this.#key(event));
    tray.addEventListener("keydown", ({ key }) => key === "Escape" && this.#cancel());
  }

  show(view) {
    const focused = document.activeElement;
    const hadFocus = this.holder.contains(focused) || this.tray.contains(focused);
    const isSameBoard = ["serial", "is_flipped"].every((name) => view[name] === this.#view[name]);
    const before = isSameBoard && !this.#wasDragged && piecesOf(this.svg);
    this.#letGo();
    const svg = (this.svg = picture(view.board));
    svg.setAttribute("role", "group");
    svg.append((this.marks = shape("g", { class: "marks" })));
    this.holder.replaceChildren(svg);
    if (before) animate(before, piecesOf(svg));
    this.#spots = new Map([...svg.querySelectorAll("[data-spot]")].map((s) => [s.dataset.spot, s]));
    const { moves, buttons } = view;
    const table = this.holder.parentElement;
    table.style.setProperty("--ratio", svg.viewBox.baseVal.width / svg.viewBox.baseVal.height);
    // The room for buttons stays, once a game has needed it, so that the board keeps still.
    const hadButtons = view.game === this.#view.game && table.classList.contains("with-buttons");
    const hasButtons = buttons.length > 0 || moves.some((move) => !move.spots.length);
    table.classList.toggle("with-buttons", hadButtons || hasButtons);
    this.holder.classList.toggle("draggable", moves.some((move) => move.spots.length > 1));
    [this.#view, this.#path, this.#hint, this.#best, this.#wasDragged] = [view, [], null, [], false];
    if (!this.#spots.has(this.#cursor)) {
      this.#cursor = moves.find((move) => move.spots.length)?.spots[0] ?? [...this.#spots.keys()][0];
    }
    this.#decorate();
    if (hadFocus) this.#keepFocus(focused);
  }

  hint(text) {
    this.#hint = this.#view.moves.find((move) => move.text === text);
    this.#path = [];
    this.#decorate();
  }

  pointAt(spots) {
    this.#best = spots;
    this.#mark();
  }

  /** Whether the spots are just the four directions, as in 2048. The arrow keys then play them. */
  get hasArrows() {
    return this.#spots.size === 4 && Object.keys(ARROWS).every((key) => this.#spots.has(direction(key)));
  }

  #keepFocus(focused) {
    const buttons = [...this.tray.children];
    const same = buttons.find((button) => button.textContent === focused?.textContent);
    const spot = !focused || focused.dataset.spot || this.#byKeys ? this.#spots.get(this.#cursor) : null;
    this.holder.tabIndex = -1;
    (same ?? spot ?? (this.#byKeys ? buttons[0] : null) ?? this.holder).focus({ preventScroll: true });
  }

  get #byKeys() {
    return document.body.dataset.input === "keys";
  }

  #starting(path) {
    return this.#view.moves.filter((move) => path.every((spot, step) => move.spots[step] === spot));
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
    if (complete && fitting.length > 1) this.tray.querySelector("button").focus({ preventScroll: true });
  }

  #cancel() {
    this.#path = [];
    this.#decorate();
    this.#keepFocus();
  }

  #grab({ target, button, clientX, clientY }) {
    if (button || target.dataset.spot === undefined) return;
    this.#letGo();
    document.activeElement.blur();
    this.#press = { spot: target.dataset.spot, clientX, clientY };
  }

  #drag(event) {
    const press = this.#press;
    if (!press) return;
    const isFar = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > PIXELS_TO_DRAG;
    const path = press.spot === this.#path.at(-1) ? this.#path : [press.spot];
    if (isFar && !press.lifted && this.#starting(path).some(({ spots }) => spots.length > path.length)) {
      this.#path = path;
      this.#decorate();
      press.lifted = new Lifted(this.svg, this.#spots.get(press.spot).getBBox());
    }
    press.lifted?.follow(event);
  }

  #release({ clientX, clientY }) {
    const press = this.#press;
    if (!press) return;
    this.#letGo();
    const { spot } = document.elementFromPoint(clientX, clientY)?.dataset ?? {};
    if (!press.lifted) return spot === press.spot && this.#choose(spot);
    if (spot === press.spot) return;
    // A piece that jumps several times may be dropped where it ends.
    const ending = this.#starting(this.#path).filter(({ spots }) => spots.at(-1) === spot);
    if (this.#starting([...this.#path, spot]).length) this.#choose(spot);
    else if (ending.length === 1) this.play(ending[0].text);
    else this.#choose(press.spot);
    this.#wasDragged = ending.length > 0;
  }

  #letGo() {
    this.#press?.lifted?.drop();
    this.#press = null;
  }

  #key(event) {
    const spot = event.target.dataset.spot;
    if (spot === undefined || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === "Enter" || event.key === " ") this.#choose(spot);
    else if (event.key === "Escape") this.#cancel();
    else if (event.key in ARROWS && !this.hasArrows) this.#step(spot, ARROWS[event.key]);
    else return;
    event.preventDefault();
  }

  /** Go to the nearest spot in a direction, counting a sideways gap as further. */
  #step(from, [dx, dy]) {
    const origin = middle(this.#spots.get(from).getBBox());
    let least = Infinity;
    for (const [name, spot] of this.#spots) {
      const { x, y } = middle(spot.getBBox());
      const ahead = (x - origin.x) * dx + (y - origin.y) * dy;
      const distance = ahead + 3 * Math.abs((x - origin.x) * dy + (y - origin.y) * dx);
      if (ahead > 1 && distance < least) [least, this.#cursor] = [distance, name];
    }
    this.#spots.get(from).tabIndex = -1;
    this.#spots.get(this.#cursor).tabIndex = 0;
    this.#spots.get(this.#cursor).focus();
  }

  #next() {
    return new Set(this.#starting(this.#path).map((move) => move.spots[this.#path.length]));
  }

  #decorate() {
    const [path, next] = [this.#path, this.#next()];
    const first = new Set(this.#view.moves.map((move) => move.spots[0]));
    for (const [name, spot] of this.#spots) {
      const usable = next.has(name) || first.has(name);
      spot.tabIndex = name === this.#cursor ? 0 : -1;
      spot.setAttribute("role", "button");
      spot.setAttribute("aria-disabled", !usable);
      spot.setAttribute("aria-pressed", path.includes(name));
      spot.classList.toggle("usable", usable);
      spot.classList.toggle("selected", path.includes(name));
    }
    this.#mark();
    const moves = this.#starting(path).filter((move) => move.spots.length === path.length);
    const isSettled = moves.length > 1 && moves.length <= 8 && next.size === 1;
    const spot = isSettled ? this.#spots.get(path.at(-1)) : null;
    this.choices.show({ moves, spot, hint: this.#hint, fixed: this.#view.buttons });
  }

  #mark() {
    const boxes = (names) => names.flatMap((name) => this.#spots.get(name)?.getBBox() ?? []);
    const best = boxes(this.#best);
    this.marks.replaceChildren(
      ...(best.length ? [arrow(best)] : []),
      ...boxes(this.#path.length ? [...this.#next()] : []).map(dot),
      ...boxes(this.#hint?.spots ?? []).flatMap((box) => [frame(box, "halo"), frame(box, "hinted")]),
    );
  }
}
