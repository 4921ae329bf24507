// The panel that says what to search: a typed tree, a generated one, or a position in a game.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { EXAMPLES } from "./lab-examples.js";

const TYPING_PAUSE = 350;
const CONTEXT = 13;

const whole = (id) => (byId(id).value === "" ? null : Number(byId(id).value));
let ofGame = false;
let typing = 0;
let pending = null;

/** Search at once what was typed, if that is still waiting for a pause. */
export const flushSource = () => pending?.();

/** Call `onChange(subject)` whenever the reader asks for another search. */
export function watchSource(onChange) {
  const change = (game = ofGame) => {
    clearTimeout(typing);
    pending = null;
    ofGame = game;
    const algorithm = byId("algorithm").value;
    onChange(
      game
        ? { game: byId("game").value, position: byId("position").value, depth: whole("depth"), algorithm }
        : { tree: byId("tree").value, first: byId("first").value, algorithm },
    );
  };
  const use = (tree) => {
    byId("tree").value = tree;
    change(false);
  };
  const generate = () => {
    const [branching, depth, seed] = ["branching", "levels", "seed"].map(whole);
    const wanted = { branching, depth, seed, order: byId("order").value };
    call("/api/lab/generate", wanted).then(({ tree }) => use(tree), showProblem);
  };

  byId("example").append(...Object.entries(EXAMPLES).map(([name, tree]) => new Option(name, tree)));
  byId("example").onchange = ({ target }) => {
    byId("algorithm").value = "auto";
    byId("first").value = "";
    if (target.value) use(target.value);
  };
  byId("tree").oninput = () => {
    clearTimeout(typing);
    pending = () => change(false);
    typing = setTimeout(pending, TYPING_PAUSE);
  };
  byId("position").oninput = byId("depth").oninput = () => (pending = () => change(true));
  byId("algorithm").onchange = byId("first").onchange = () => change();
  byId("order").onchange = generate;
  byId("another").onclick = () => {
    byId("seed").value = whole("seed") + 1;
    generate();
  };
  byId("game").onchange = () => {
    byId("position").value = "";
    change(true);
  };
  for (const [id, action] of Object.entries({ generated: generate, played: () => change(true) })) {
    byId(id).onsubmit = (event) => {
      event.preventDefault();
      action();
    };
  }
  for (const tab of document.getElementsByName("source")) {
    tab.onchange = () => {
      showTab(tab.value);
      if ((tab.value === "played") !== ofGame) change(!ofGame);
    };
  }
}

export async function listGames() {
  const { games, first } = await call("/api/games");
  byId("game").append(...games.map(({ name, title }) => new Option(title, name)));
  byId("game").value = first;
}

/** Make the panel show a subject that came from elsewhere: the address, or an edit. */
export function showSubject(subject) {
  clearTimeout(typing);
  pending = null;
  ofGame = "game" in subject;
  byId("tree").value ||= Object.values(EXAMPLES)[0];
  for (const [name, value] of Object.entries(subject)) {
    if (byId(name).value !== String(value ?? "")) byId(name).value = value ?? "";
  }
  byId("example").value = Object.values(EXAMPLES).includes(subject.tree) ? subject.tree : "";
  if (ofGame || !byId("played").hidden) showTab(ofGame ? "played" : "typed");
}

function showTab(name) {
  for (const tab of document.getElementsByName("source")) {
    tab.checked = tab.value === name;
    byId(tab.value).hidden = !tab.checked;
  }
  byId("first").disabled = name === "played";
}

/** Show an error, or with null hide it. One in a typed tree points at its character. */
export function showProblem(error, tree) {
  const offset = tree === undefined ? undefined : error?.data?.offset;
  byId("problem").hidden = !error;
  byId("problem").textContent = error?.message ?? "";
  byId("tree").setAttribute("aria-invalid", offset !== undefined);
  if (offset === undefined) return;
  const characters = [...tree]; // the server counts code points
  const lines = characters.slice(0, offset).join("").split("\n");
  const before = [...lines.at(-1)];
  const [culprit = " ", ...after] = characters.slice(offset, offset + CONTEXT).join("").split("\n")[0];
  const [excerpt, mark] = ["code", "mark"].map((tag) => document.createElement(tag));
  mark.textContent = culprit;
  excerpt.append(before.slice(-CONTEXT).join(""), mark, after.join(""));
  byId("problem").prepend(`Line ${lines.length}, column ${before.length + 1}: `);
  byId("problem").append(excerpt);
}
