// The panel that says what to search: a typed tree, a generated one, or a position in a game.

import { call } from "./api.js";
import { EXAMPLES } from "./lab-examples.js";

const TYPING_PAUSE = 350;
const CONTEXT = 13;

const $ = (id) => document.getElementById(id);
const whole = (id) => ($(id).value === "" ? null : Number($(id).value));
let ofGame = false;
let typing = 0;

/** Call `onChange(subject)` whenever the reader asks for another search. */
export function watchSource(onChange) {
  const change = (game = ofGame) => {
    clearTimeout(typing);
    ofGame = game;
    const algorithm = $("algorithm").value;
    onChange(
      game
        ? { game: $("game").value, position: $("position").value, depth: whole("depth"), algorithm }
        : { tree: $("tree").value, first: $("first").value, algorithm },
    );
  };
  const use = (tree) => {
    $("tree").value = tree;
    change(false);
  };
  const generate = () => {
    const [branching, depth, seed] = ["branching", "levels", "seed"].map(whole);
    const wanted = { branching, depth, seed, order: $("order").value };
    call("/api/lab/generate", wanted).then(({ tree }) => use(tree), showProblem);
  };

  $("example").append(...Object.entries(EXAMPLES).map(([name, tree]) => new Option(name, tree)));
  $("example").onchange = ({ target }) => {
    $("algorithm").value = "auto";
    $("first").value = "";
    if (target.value) use(target.value);
  };
  $("tree").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => change(false), TYPING_PAUSE);
  };
  $("algorithm").onchange = $("first").onchange = () => change();
  $("order").onchange = generate;
  $("another").onclick = () => {
    $("seed").value = whole("seed") + 1;
    generate();
  };
  $("game").onchange = () => {
    $("position").value = "";
    change(true);
  };
  for (const [id, action] of Object.entries({ generated: generate, played: () => change(true) })) {
    $(id).onsubmit = (event) => {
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
  $("game").append(...games.map(({ name, title }) => new Option(title, name)));
  $("game").value = first;
}

/** Make the panel show a subject that came from elsewhere: the address, or an edit. */
export function showSubject(subject) {
  clearTimeout(typing);
  ofGame = "game" in subject;
  $("tree").value ||= Object.values(EXAMPLES)[0];
  for (const [name, value] of Object.entries(subject)) {
    if ($(name).value !== String(value ?? "")) $(name).value = value ?? "";
  }
  $("example").value = Object.values(EXAMPLES).includes(subject.tree) ? subject.tree : "";
  if (ofGame || !$("played").hidden) showTab(ofGame ? "played" : "typed");
}

function showTab(name) {
  for (const tab of document.getElementsByName("source")) {
    tab.checked = tab.value === name;
    $(tab.value).hidden = !tab.checked;
  }
  $("first").disabled = name === "played";
}

/** Show an error, or with null hide it. One in a typed tree points at its character. */
export function showProblem(error, tree) {
  const offset = tree === undefined ? undefined : error?.data?.offset;
  $("problem").hidden = !error;
  $("problem").textContent = error?.message ?? "";
  $("tree").setAttribute("aria-invalid", offset !== undefined);
  if (offset === undefined) return;
  const characters = [...tree]; // the server counts code points
  const lines = characters.slice(0, offset).join("").split("\n");
  const before = [...lines.at(-1)];
  const [culprit = " ", ...after] = characters.slice(offset, offset + CONTEXT).join("").split("\n")[0];
  const [excerpt, mark] = ["code", "mark"].map((tag) => document.createElement(tag));
  mark.textContent = culprit;
  excerpt.append(before.slice(-CONTEXT).join(""), mark, after.join(""));
  $("problem").prepend(`Line ${lines.length}, column ${before.length + 1}: `);
  $("problem").append(excerpt);
}
