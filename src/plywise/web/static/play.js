// The page that plays games. The server has the rules; this shows its view and sends it actions.

import { showActivity, showEstimate, showReport } from "./analysis.js";
import { call } from "./api.js";
import { Board } from "./board.js";
import { allow, byId, element, onClick, tell } from "./dom.js";
import { showLog } from "./log.js";
import { chosenPeople, isFile, offer, showSetup } from "./setup.js";
import { abandon, runningTask, stop, think } from "./thinking.js";

const MILLISECONDS_BETWEEN_MOVES = 350; // So that a person can follow the engine's.
const MILLISECONDS_BETWEEN_LOOKS = 700;

const board = new Board(byId("board"), byId("choices"), (move) => act("move", { move }));
let view = null;
let isPaused = false;
let nextMove = 0;
let actions = Promise.resolve();

const send = (action, body = {}) => call(`/api/tables/${view.table}/${action}`, body);
const isEnginesTurn = () => view.mover !== null && !view.people.includes(view.mover);
const notify = (text) => (byId("notice").textContent = text);

/** Actions go one at a time. A move is only for the position that showed when it was made. */
function act(action, body = {}, errorPlace = "error") {
  const revision = action === "move" ? view.revision : null;
  actions = actions.then(async () => {
    try {
      const answer = await (action === "start" ? start(body) : send(action, { ...body, revision }));
      if (answer.game !== view?.game) tell("warning");
      isPaused = action === "undo" && !answer.people.length;
      for (const place of ["error", "position-error", "file-error"]) tell(place);
      byId("move").value = "";
      show(answer);
    } catch (error) {
      if (error.status === 409) return refresh();
      tell(errorPlace, error.message);
      if (view) showSetup(view);
    }
  });
  return actions;
}

async function start(body) {
  try {
    if (view) return await send("start", body);
  } catch (error) {
    if (error.status !== 404) throw error;
  }
  return call("/api/tables", body);
}

function show(next, report = null) {
  abandon();
  view = next;
  sessionStorage.table = view.table;
  history.replaceState(null, "", `/?${new URLSearchParams({ game: view.game })}`);
  notify("");
  showSetup(view);
  board.show(view.board, view.moves);
  showLog(view);
  showEstimate(view);
  showReport(report, view);
  showActivity(report ? `What the engine saw when it played ${report.shown}.` : idleText());
  byId("legal").replaceChildren(...view.moves.map((move) => new Option(move.shown)));
  byId("position").value = view.position ?? "";
  byId("position").placeholder = view.position === null ? "Hidden" : "";
  byId("save").textContent = view.format === "txt" ? "Save" : `Save ${view.format.toUpperCase()}`;
  const place = new URLSearchParams({ game: view.game, position: view.position });
  byId("laboratory").href = view.is_hidden ? "/lab" : `/lab?${place}`;
  byId("laboratory").hidden = view.is_hidden;
  carryOn(report || view.is_hidden ? MILLISECONDS_BETWEEN_MOVES : 0);
}

function idleText() {
  if (view.mover === null) return "The game is over.";
  if (view.is_hidden) return "The engine keeps its thoughts to itself. Advice uses only what you know.";
  return "The engine’s thoughts appear here.";
}

function carryOn(delay) {
  clearTimeout(nextMove);
  if (isEnginesTurn() && !isPaused) nextMove = setTimeout(() => search("move"), delay);
  showControls();
}

function showControls() {
  const [name, isLive] = [view.players[view.mover], view.mover !== null];
  const isMoving = isEnginesTurn() && !isPaused;
  let status = view.ending ?? `${name} to move`;
  if (isMoving) status = `${view.players.length > 1 ? name : "The engine"} is thinking…`;
  else if (isEnginesTurn()) status += ": the engine is paused";
  else if (isLive && view.people.length === 1) {
    status = view.players.length > 1 ? `Your move, as ${name}` : "Your move";
  }
  tell("status", status);
  byId("analyse").textContent = runningTask() || isMoving ? "Stop" : "Analyse";
  byId("analyse").classList.toggle("primary", Boolean(runningTask() || isMoving));
  byId("resume").hidden = !(isEnginesTurn() && isPaused);
  allow("analyse", isLive);
  allow("undo", view.can_undo);
  allow("laboratory", isLive);
  for (const id of ["hint", "play"]) allow(id, view.moves.length > 0);
  allow("copy", view.position !== null);
  allow("save", !(view.is_hidden && isLive));
}

async function search(task) {
  const thinking = think(task, view);
  showControls();
  try {
    const news = await thinking;
    if (!news) return;
    if (news.view) return show(news.view, news.report);
    isPaused = task === "move" || isPaused;
    showActivity(news.report ? "For the position on the board." : "Stopped before it had a move.");
    if (news.report && task === "hint") {
      board.hint(news.report.move);
      const isMixed = news.report.candidates[0].share < 0.995;
      notify(`Hint: ${news.report.shown}${isMixed ? ", drawn from the strategy’s mix" : ""}`);
    }
  } catch (error) {
    isPaused = true;
    showActivity(idleText());
    if (error.status === 409) await refresh();
    else tell("error", error.message);
  }
  showControls();
}

function analyseOrStop() {
  if (!runningTask() && (isPaused || !isEnginesTurn())) return search("analyse");
  // With nobody playing, or between two moves, stopping can only mean a pause.
  isPaused ||= !runningTask() || (runningTask() === "move" && !view.people.length);
  stop();
  clearTimeout(nextMove);
  showControls();
}

/** Catch up with the server, which may have found the game's file edited. */
async function refresh() {
  const { table, game, revision } = view;
  try {
    const answer = await send("refresh", { revision });
    tell("file-error");
    const isNews = answer.table === view.table && answer.revision > view.revision;
    // The engine's own move is on its way, with its analysis.
    if (!isNews || (runningTask() === "move" && !answer.reloaded)) return;
    isPaused &&= !answer.people.length;
    for (const place of ["error", "warning"]) tell(place);
    show(answer);
    if (answer.reloaded) notify("The file changed, and its new rules are in play.");
  } catch (error) {
    if (table === view.table && game === view.game) tell("file-error", error.message);
  }
}

async function watchFile() {
  if (isFile(byId("game").value) && !document.hidden) {
    if (view) await refresh();
    else await restart({}, "file-error"); // It was broken when the page opened.
  }
  setTimeout(watchFile, MILLISECONDS_BETWEEN_LOOKS);
}

async function save() {
  try {
    const { name, text } = await send("save");
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    tell("error", error.message);
  }
}

async function copy() {
  byId("position").value = view.position;
  try {
    await navigator.clipboard.writeText(view.position);
    notify("The position is copied.");
  } catch {
    byId("position").select(); // Browsers keep the clipboard from pages that are not local.
    notify("The position is selected, ready to copy.");
  }
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    if (view) action();
  });
}

const restart = (more, errorPlace) =>
  act("start", { game: byId("game").value, people: view?.people, ...more }, errorPlace);

byId("game").addEventListener("change", () => restart({ people: null }));
byId("side").addEventListener("change", () => act("seat", { people: chosenPeople() }));
onSubmit("typing", () => byId("move").value.trim() && act("move", { move: byId("move").value }));
onSubmit("loading", () => restart({ position: byId("position").value }, "position-error"));
onClick("new", restart);
onClick("undo", () => act("undo"));
onClick("hint", () => search("hint"));
onClick("play");
onClick("laboratory");
onClick("analyse", analyseOrStop);
onClick("save", save);
onClick("copy", copy);
onClick("resume", () => {
  isPaused = false;
  tell("error");
  carryOn(0);
  byId("analyse").focus();
});
addEventListener("pagehide", () => {
  abandon();
  if (view) navigator.sendBeacon(`/api/tables/${view.table}/leave`);
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

async function begin() {
  for (const id of ["undo", "hint", "play", "analyse", "save", "copy"]) allow(id, false);
  const query = new URLSearchParams(location.search);
  const [game, position] = [query.get("game"), query.get("position")];
  const opening = call("/api/tables", { game, position, resume: position ? null : sessionStorage.table });
  const [listing] = await Promise.allSettled([call("/api/games"), opening]);
  if (listing.reason) throw listing.reason;
  const { games, first } = listing.value;
  offer(games);
  byId("game").value = games.some(({ name }) => name === game) ? game : first;
  try {
    show(await opening);
  } catch (error) {
    tell("status", "Choose a game, or press New game");
    tell(isFile(byId("game").value) ? "file-error" : "error", error.message);
  }
  watchFile();
}

begin().catch((error) => tell("error", error.message));
