// Games and positions on their way in and out: files, earlier games, and the position's text.

import { button, byId, element, onClick, onSubmit, tell } from "./dom.js";
import { titleOf } from "./setup.js";

const MOST_BYTES = 256 * 1024;

let shown = null;
let file = null;

/** What someone has typed outlasts any move, and a reload, until it is loaded or discarded. */
function showPosition() {
  const draft = sessionStorage.getItem("draft");
  const text = draft ?? shown?.position ?? "";
  if (byId("position").value !== text) byId("position").value = text;
  byId("discard").hidden = draft === null;
}

function discard() {
  sessionStorage.removeItem("draft");
  tell("position-error");
  showPosition();
}

export function showFiles(view, reopen) {
  shown = view;
  showPosition();
  byId("position").placeholder = view.position === null ? "Hidden" : "";
  byId("save").textContent = view.format === "txt" ? "Save" : `Save ${view.format.toUpperCase()}`;
  const items = view.earlier.map(({ serial, game, moves }) => {
    const label = `Back to ${titleOf(game)}, ${moves} ${moves === 1 ? "move" : "moves"}`;
    return element("li", {}, button(() => reopen(serial), { className: "move" }, label));
  });
  byId("earlier").replaceChildren(...items);
}

/** `act` gives the server's answer, or nothing if it refused. */
export function watchFiles({ act, send, load, notify }) {
  async function open(chosen, number = 1) {
    if (!chosen) return;
    if (chosen.size > MOST_BYTES) {
      return tell("open-error", `${chosen.name} is over 256 KB. Copy the games that you want to a smaller file.`);
    }
    const answer = await act(`open?${new URLSearchParams({ name: chosen.name, number })}`, chosen, "open-error");
    if (!answer) return;
    file = chosen;
    byId("titles").replaceChildren(...answer.titles.map((title, at) => new Option(title, at + 1)));
    Object.assign(byId("titles"), { value: number, hidden: answer.titles.length < 2 });
    tell("open-error", answer.remark);
  }

  async function save() {
    try {
      const { name, text } = await send("save");
      const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
      element("a", { href, download: name }).click();
      URL.revokeObjectURL(href);
    } catch (error) {
      tell("open-error", error.message);
    }
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(shown.position);
      notify("The position is copied.");
    } catch {
      byId("position").select(); // Browsers keep the clipboard from pages that are not local.
      notify("The text is selected, ready to copy.");
    }
  }

  byId("position").addEventListener("input", ({ target }) => {
    sessionStorage.draft = target.value;
    showPosition();
  });
  onSubmit("loading", async () => (await load(byId("position").value)) && discard());
  onClick("discard", discard);
  onClick("copy", copy);
  onClick("save", save);
  onClick("open", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => open(target.files[0]).then(() => (target.value = "")));
  byId("titles").addEventListener("change", ({ target }) => open(file, target.value));
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
}
