// The page that plays games. The server has the rules; this shows its view and sends it actions.

import { showActivity, showEstimate, showReport } from "./analysis.js";
import { call } from "./api.js";
import { Board } from "./board.js";
import { allow, byId, onClick, onSubmit, tell } from "./dom.js";
import { showFiles, watchFiles } from "./files.js";
import { watchKeys } from "./keys.js";
import { showLog } from "./log.js";
import { notePoint, showReview, unjudged } from "./review.js";
import { showRules, showSeats } from "./seats.js";
import { chosenPeople, isFile, offer, showSetup } from "./setup.js";
import { abandon, runningTask, stop, think } from "./thinking.js";

const MILLISECONDS_BETWEEN_MOVES = 350; // So that a person can follow the engine's.
const MILLISECONDS_BETWEEN_LOOKS = 700;
const STEPS = ["first", "previous", "next", "last"];

const board = new Board(byId("board"), byId("choices"), (move) => actHere("move", { move }));
let view = null;
let [isPaused, isAnalysing, isReviewing] = [false, false, false];
let nextMove = 0;
let actions = Promise.resolve();

const send = (action, body = {}) => call(`/api/tables/${view.table}/${action}`, body);
const isEnginesTurn = () => view.is_playable && !view.people.includes(view.mover);
const isMoving = () => isEnginesTurn() && !isPaused;
const canAnalyse = () => view.mover !== null && (!view.is_hidden || view.moves.length > 0);
const notify = (text) => (byId("notice").textContent = text);

/** The engine waits wherever a person may want to look first. */
function pausesAfter(action, { people, steps, node, is_set_up }) {
  if (["move", "seat"].includes(action)) return false;
  if (action === "flip") return isPaused;
  return action === "line" || (action === "undo" && !people.length) || is_set_up || steps.next !== node;
}

/** Actions go one at a time. A `body` that is a function is asked for when its turn comes. */
function act(action, body = {}, errorPlace = "error") {
  actions = actions.then(async () => {
    const fields = typeof body === "function" ? body() : body;
    if (!fields || !(view || action === "start")) return null;
    try {
      const answer = await (action === "start" ? start(fields) : send(action, fields));
      if (answer.game !== view?.game) tell("warning");
      isPaused = pausesAfter(action, answer);
      for (const place of ["error", "position-error", "open-error", "file-error"]) tell(place);
      show(answer);
      return answer;
    } catch (error) {
      if (error.status === 409) await refresh();
      else tell(errorPlace, error.message);
      if (view) showSetup(view);
      return null;
    }
  });
  return actions;
}

/** A move is only for the position that showed when it was made. */
const actHere = (action, body) => view && act(action, { ...body, revision: view.revision });
const go = (node) => act("go", { node });
const step = (name) => act("go", () => view && view.steps[name] !== view.node && { node: view.steps[name] });
const flip = () => view?.can_flip && act("flip");
const restart = (more, errorPlace) =>
  act("start", { game: byId("game").value, people: view?.people, ...more }, errorPlace);

function slide(direction) {
  const named = () => view.moves.find(({ spots }) => spots[0] === direction);
  act("move", () => named() && { move: named().text });
}

function follow(moves) {
  if (moves.length === 1 && view.moves.length) actHere("move", { move: moves[0] });
  else actHere("line", { moves });
}

async function start(body) {
  try {
    if (view) return await send("start", body);
  } catch (error) {
    if (error.status !== 404) throw error;
  }
  return call("/api/tables", { ...body, resume: sessionStorage.table });
}

function show(next, report = null) {
  abandon();
  isReviewing &&= next.serial === view.serial;
  view = next;
  sessionStorage.table = view.table;
  history.replaceState(null, "", `/?${new URLSearchParams({ game: view.game })}`);
  notify("");
  for (const part of [showSetup, showSeats, showRules, showEstimate]) part(view);
  showReport(report, view);
  board.show(view);
  showRecord();
  showFiles(view, (serial) => act("reopen", { serial }));
  showActivity(report ? `What the engine saw when it played ${report.shown}.` : idleText());
  byId("legal").replaceChildren(...view.moves.map(({ shown, text }) => new Option(shown.includes(" ") ? text : shown)));
  const place = new URLSearchParams({ game: view.game, position: view.position });
  byId("laboratory").href = view.is_hidden ? "/lab" : `/lab?${place}`;
  byId("laboratory").hidden = view.is_hidden;
  const lost = view.set_aside === 1 ? "1 move" : `${view.set_aside} moves`;
  const aside = `The edited rules do not allow ${lost} of this game. They are kept, and return if an edit allows them.`;
  tell("set-aside", view.set_aside ? aside : "");
  carryOn(report || view.is_hidden ? MILLISECONDS_BETWEEN_MOVES : 0);
}

function showRecord() {
  showReview(view, go);
  showLog(view, go);
}

function idleText() {
  if (view.mover === null) return "The game is over.";
  if (view.is_hidden) return "The engine keeps its thoughts to itself. Advice uses only what you know.";
  return "The engine’s thoughts appear here.";
}

/** A tab has one search at a time: the engine's move, or else a review, or else the analysis. */
function carryOn(delay = 0) {
  clearTimeout(nextMove);
  isReviewing &&= unjudged(view).length > 0;
  if (isMoving()) nextMove = setTimeout(() => search("move"), delay);
  else if (isReviewing) search("review", { nodes: unjudged(view) });
  else if (isAnalysing && canAnalyse()) search("analyse");
  showControls();
}

function statusText() {
  const [name, isAlone] = [view.players[view.mover], view.players.length === 1];
  if (view.ending) return view.ending;
  if (isMoving()) return `${isAlone ? "The engine" : name} is thinking…`;
  if (isEnginesTurn()) return `${name} to move: the engine is paused`;
  if (view.people.length !== 1 || !view.is_playable) return `${name} to move`;
  return isAlone ? "Your move" : `Your move, as ${name}`;
}

function showControls() {
  const isBusy = Boolean(runningTask() || isMoving() || isAnalysing);
  tell("status", statusText());
  tell("reason", view.reason ?? "");
  byId("analyse").textContent = isBusy ? "Stop" : "Analyse";
  byId("analyse").classList.toggle("primary", isBusy);
  byId("resume").hidden = !(isEnginesTurn() && isPaused);
  byId("promote").hidden = !view.is_in_variation || view.is_hidden;
  byId("flip").hidden = !view.can_flip;
  byId("resign").hidden = view.players.length < 2;
  allow("analyse", isBusy || canAnalyse());
  allow("review", !isReviewing && unjudged(view).length > 0);
  allow("undo", view.can_undo);
  allow("resign", view.can_resign);
  allow("laboratory", view.mover !== null);
  for (const id of ["hint", "play"]) allow(id, view.moves.length > 0);
  for (const id of STEPS) allow(id, view.steps[id] !== view.node);
  allow("copy", view.position !== null);
  allow("save", view.is_finished || !view.is_hidden);
}

function hear(task, { report, point }) {
  if (report) showReport(report, view, task === "move" ? null : follow);
  if (report && task === "analyse") board.pointAt(report.spots);
  if (point) {
    notePoint(point);
    showRecord();
  }
}

async function search(task, fields) {
  const thinking = think(task, view, (news) => hear(task, news), fields);
  showControls();
  try {
    const news = await thinking;
    if (!news) return;
    if (news.view) return show(news.view, news.report);
    isPaused ||= task === "move";
    if (task === "review") showActivity(idleText());
    else showActivity(news.report ? "For the position on the board." : "Stopped before it had a move.");
    if (news.report && task === "hint") {
      board.hint(news.report.move);
      const isMixed = news.report.candidates[0].share < 0.995;
      notify(`Hint: ${news.report.shown}${isMixed ? ", drawn from the strategy’s mix" : ""}`);
    }
    if (task === "review" || task === "hint") return carryOn();
  } catch (error) {
    isPaused = true;
    showActivity(idleText());
    if (error.status === 409) await refresh();
    else {
      isAnalysing = isReviewing = false;
      tell("error", error.message);
    }
  }
  showControls();
}

function analyseOrStop() {
  if (!(runningTask() || isMoving() || isAnalysing)) {
    isAnalysing = true;
    return carryOn();
  }
  // With nobody playing, or between two moves, stopping can only mean a pause.
  if (isMoving()) isPaused = !runningTask() || !view.people.length;
  else isAnalysing = isReviewing = false;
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
    // An engine that played on from a game that was cut short would bury the rest of it.
    isPaused = (isPaused && !answer.people.length) || answer.set_aside > 0 || pausesAfter("refresh", answer);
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

async function playTyped() {
  const move = byId("move").value;
  if (move.trim() && (await actHere("move", { move })) && byId("move").value === move) byId("move").value = "";
}

watchKeys(board, { step, slide, flip });
watchFiles({ act, send, notify, load: (position) => restart({ position }, "position-error") });
byId("game").addEventListener("change", () => restart({ people: null }));
byId("side").addEventListener("change", () => act("seat", { people: chosenPeople() }));
onSubmit("typing", playTyped);
onClick("new", restart);
for (const id of ["undo", "resign", "promote", "flip"]) onClick(id, () => act(id));
for (const id of STEPS) onClick(id, () => step(id));
onClick("hint", () => search("hint"));
onClick("play");
onClick("laboratory");
onClick("analyse", analyseOrStop);
onClick("review", () => {
  isReviewing = true;
  if (isMoving()) showControls();
  else carryOn();
});
onClick("resume", () => {
  isPaused = false;
  tell("error");
  carryOn();
  byId("analyse").focus();
});
addEventListener("pagehide", () => {
  abandon();
  if (view) navigator.sendBeacon(`/api/tables/${view.table}/leave`);
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

async function begin() {
  for (const id of ["undo", "hint", "play", "analyse", "review", "resign", "save", "copy", ...STEPS]) allow(id, false);
  const query = new URLSearchParams(location.search);
  const [game, position] = [query.get("game"), query.get("position")];
  const opening = call("/api/tables", { game, position, resume: sessionStorage.table });
  const [listing] = await Promise.allSettled([call("/api/games"), opening]);
  if (listing.reason) throw listing.reason;
  const { games, first } = listing.value;
  offer(games);
  byId("game").value = games.some(({ name }) => name === game) ? game : first;
  try {
    const answer = await opening;
    isPaused = Boolean(answer.file_error) || answer.set_aside > 0 || pausesAfter("open", answer);
    show(answer);
    tell("file-error", answer.file_error);
  } catch (error) {
    tell("status", "Choose a game, or press New game");
    tell(isFile(byId("game").value) ? "file-error" : "error", error.message);
  }
  watchFile();
}

begin().catch((error) => tell("error", error.message));
