// Buttons for the moves that clicks on the board do not settle.

import { button, element, picture } from "./dom.js";

const MOST_AT_ONCE = 12; // More are chosen a part at a time, where they have parts.
const MOST_BUTTONS = 200;

export class Choices {
  #offer = { moves: [] };
  #chosen = []; // The parts chosen so far.

  constructor(holder, play) {
    Object.assign(this, { holder, play });
  }

  /** `fixed` labels keep their places even when not legal. With a `spot`, they appear on it. */
  show(offer) {
    [this.#offer, this.#chosen] = [offer, []];
    this.#draw();
  }

  #draw() {
    const { moves, fixed = [], spot } = this.#offer;
    const fitting = moves.filter(({ parts }) => this.#chosen.every((part, at) => parts[at] === part));
    const keepsPlaces = !spot && fitting.every(({ shown }) => fixed.includes(shown));
    const buttons = keepsPlaces
      ? fixed.map((shown) => this.#move(fitting.find((move) => move.shown === shown) ?? { shown }))
      : this.#narrowing(fitting);
    if (this.#chosen.length) {
      buttons.unshift(button(() => this.#narrow([]), { title: "Start again" }, `‹ ${this.#chosen.join(", ")}`));
    }
    this.holder.replaceChildren(...buttons.slice(0, MOST_BUTTONS));
    this.holder.classList.toggle("on-square", Boolean(spot));
    if (spot) this.#place(spot);
  }

  #narrowing(moves) {
    const groups = Map.groupBy(moves, ({ parts }) => parts?.[this.#chosen.length]);
    const isMany = moves.length > MOST_AT_ONCE && !groups.has(undefined) && groups.size < moves.length;
    if (!isMany) return moves.map((move) => this.#move(move));
    return [...groups].map(([part, group]) => {
      if (group.length === 1) return this.#move(group[0]);
      const className = group.includes(this.#offer.hint) ? "primary hinted" : "primary";
      return button(() => this.#narrow([...this.#chosen, part]), { className }, `${part} …`);
    });
  }

  #narrow(parts) {
    this.#chosen = parts;
    this.#draw();
    this.holder.querySelector(".primary")?.focus({ preventScroll: true });
  }

  #move(move) {
    const { moves, hint } = this.#offer;
    const className = move === hint ? "primary hinted" : "primary";
    const made = button(() => move.text !== undefined && this.play(move.text), { className });
    made.ariaDisabled = move.text === undefined;
    if (move.piece && new Set(moves.map(({ piece }) => piece)).size === moves.length) {
      made.className += " pictured";
      made.append(picture(move.piece), element("span", { className: "visually-hidden" }, move.shown));
    } else {
      made.append(this.#chosen.length ? move.parts.slice(this.#chosen.length).join(", ") : move.shown);
    }
    return made;
  }

  /** In a column from the square, towards the middle of the board. */
  #place(spot) {
    const [square, table] = [spot, this.holder.offsetParent].map((each) => each.getBoundingClientRect());
    const { style } = this.holder;
    style.setProperty("--square", `${Math.max(square.width, 44)}px`);
    const { offsetWidth: width, offsetHeight: height } = this.holder;
    const isLow = square.top + square.height / 2 > table.top + table.height / 2;
    const top = (isLow ? square.bottom - height : square.top) - table.top;
    const left = square.left + (square.width - width) / 2 - table.left;
    style.left = `${Math.max(0, Math.min(left, table.width - width))}px`;
    style.top = `${Math.max(0, top)}px`;
  }
}
