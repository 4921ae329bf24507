// Keys that work anywhere on the page, except where a control has its own use for them.

import { direction } from "./board.js";

const STEPS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };

export function watchKeys(board, { step, slide, flip }) {
  addEventListener("pointerdown", () => (document.body.dataset.input = "pointer"), true);
  addEventListener("keydown", () => (document.body.dataset.input = "keys"), true);
  // A menu that kept the focus after a click would take the arrow keys, and change the game.
  addEventListener("change", ({ target }) => {
    if (target.matches("select") && document.body.dataset.input !== "keys") target.blur();
  });
  addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    const slides = board.hasArrows && key.startsWith("Arrow") && !shiftKey;
    if (isTaken || target.matches(slides ? "input, textarea" : "input, textarea, select")) return;
    if (slides) slide(direction(key));
    else if (key in STEPS) step(STEPS[key]);
    else if (key === "f") flip();
    else return;
    event.preventDefault();
  });
}
