// This tab's one search: starting it, following its news and stopping it.

import { showActivity } from "./analysis.js";
import { call, stream } from "./api.js";
import { tell } from "./dom.js";
import { strength } from "./setup.js";

const MILLISECONDS_TO_START = 1500; // Any longer, and it is not just loading.
const COMPILING = "Compiling the engine for this game. That is done once, and can take a minute.";

let current = null;

export const runningTask = () => current?.task;

/** Passes on each piece of news. Gives the last, with any new `view`, or nothing if it was abandoned. */
export async function think(task, view, hear, fields = {}) {
  abandon();
  const search = { task, table: view.table, connection: new AbortController() };
  current = search;
  showActivity("Starting the engine…", true);
  search.slow = setTimeout(() => showActivity(COMPILING, true), MILLISECONDS_TO_START);
  const doing = { move: "Thinking…", hint: "Looking for a hint…", analyse: "Analysing…", review: "Reviewing…" }[task];
  const body = { task, strength: strength(), revision: view.revision, ...fields };
  const options = { signal: search.connection.signal };
  try {
    for await (const news of stream(`/api/tables/${view.table}/think`, body, options)) {
      if (current !== search) return null;
      if (news.error) throw new Error(news.error);
      if (news.stage === "preparing") {
        search.hasBegun = true;
        if (search.mustStop) stop();
      } else if (news.stage === "thinking") {
        clearTimeout(search.slow);
        showActivity(doing, true);
      }
      if (news.warning) tell("warning", news.warning);
      hear(news);
      if (news.done) return news;
    }
    throw new Error("The connection to the server was lost.");
  } catch (error) {
    if (current !== search) return null;
    throw error;
  } finally {
    clearTimeout(search.slow);
    if (current === search) current = null;
  }
}

/** Ask for the best result so far. Until the server has the search, there is nothing to stop. */
export function stop() {
  if (!current) return;
  current.mustStop = true;
  if (current.hasBegun) call(`/api/tables/${current.table}/stop`, {}).catch(abandon);
}

/** Drop the connection, which ends the search. */
export function abandon() {
  clearTimeout(current?.slow);
  current?.connection.abort();
  current = null;
}
