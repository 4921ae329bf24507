// The tree laboratory: asks the server for a trace, and mounts the stepper on it.

import { call, request } from "./api.js";
import { byId } from "./dom.js";
import { addressOf, readAddress } from "./lab-address.js";
import { nodeAt, treeEditor } from "./lab-editor.js";
import { Exercise } from "./lab-practice.js";
import { flushSource, listGames, showProblem, showSubject, watchSource } from "./lab-source.js";

const [watchMode, practiseMode] = document.getElementsByName("mode");

let shown = null; // the subject in the picture, and its trace
let stepper = null;
let exercise = null;
let asking = null;
let [showing, editing] = [null, null];

/** Search a subject and show it. The last good picture stays, dimmed, if that fails. */
function show(...what) {
  return (showing = search(...what));
}

async function search(subject, { step, edited = false, remembered = false } = {}) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  showSubject(subject);
  byId("view").ariaBusy = true;
  const [trace, error] = await call("/api/lab/trace", subject, { signal }).then(
    (trace) => [trace, null],
    (error) => [null, error],
  );
  if (signal.aborted) return;
  byId("view").ariaBusy = false;
  byId("view").classList.toggle("stale", Boolean(error));
  byId("stepper").inert = byId("keep").inert = Boolean(error);
  forgetLink();
  showProblem(error, subject.tree);
  if (error) return;
  // A reader who was looking at a result wants the new result, as does one who opens a position.
  const toEnd = edited || "game" in subject || stepper?.replay.finished;
  shown = { subject, trace };
  exercise = null;
  mount(step ?? (toEnd ? Infinity : 0), edited);
  if (!remembered) remember();
}

function mount(position, keepView) {
  const { subject, trace } = shown;
  const practising = practiseMode.checked;
  const editable = !practising && "tree" in subject;
  const options = { position, replaces: stepper, onStep: forgetLink };
  if (editable) options.editor = (node) => treeEditor(trace.nodes, node, (...how) => (editing = edit(...how)));
  if (practising) {
    exercise ??= new Exercise(subject, trace.nodes, {
      onChange: (id) => stepper.close(id),
      onChoose: (id) => {
        byId("stepper").scrollIntoView({ block: "nearest" });
        stepper.open(id);
      },
    });
    Object.assign(options, { looks: exercise, editor: (node) => exercise.editor(node) });
  }
  stepper = Plywise.stepper(byId("stepper"), trace, options);
  if (!keepView) stepper.overview();
  byId("title").textContent = trace.title;
  byId("hint").textContent = editable ? "Choose a node to edit or move it." : "";
  byId("practice").hidden = !practising;
}

/** A link is to one tree and one step. */
function forgetLink() {
  byId("shared").textContent = "";
  byId("link").hidden = true;
}

/** Each change is an entry in the browser's history, so Back undoes it. */
function remember() {
  const address = addressOf(shown.subject, practiseMode.checked);
  if (address !== location.href) history.pushState(null, "", address);
}

async function edit(change, path) {
  const { tree } = await call("/api/lab/edit", { ...shown.subject, ...change });
  await show({ ...shown.subject, tree }, { edited: true });
  if (path) stepper.close(nodeAt(shown.trace.nodes, path));
}

/** What was typed a moment ago belongs in a link or a download. Says whether it could be searched. */
async function settle() {
  stepper.leaveEditor();
  await editing?.catch(() => {});
  flushSource();
  await showing;
  return !byId("keep").inert;
}

async function share() {
  if (!(await settle())) return;
  const practising = practiseMode.checked;
  const link = addressOf(shown.subject, practising, practising ? "" : stepper.position);
  Object.assign(byId("link"), { value: link, hidden: false }).select();
  try {
    await navigator.clipboard.writeText(link);
    byId("shared").textContent = "Copied.";
  } catch {
    byId("shared").textContent = "Copy the link from the box.";
  }
}

async function download(format) {
  if (!(await settle())) return;
  const practising = practiseMode.checked;
  const response = await request("/api/lab/download", { ...shown.subject, format, practising, step: stepper.position });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `${practising ? "exercise" : "search"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function check() {
  const checked = exercise;
  const result = await checked.check();
  if (checked !== exercise) return;
  exercise.report(result);
  stepper.select(null);
}

async function clearMarks() {
  exercise.clear();
  stepper.select(null);
}

async function changeMode() {
  stepper.leaveEditor();
  mount(stepper.position, true);
  remember();
}

function openAddress() {
  const { subject, practising, step } = readAddress();
  (practising ? practiseMode : watchMode).checked = true;
  return show(subject, { step, remembered: true });
}

const ifShown = (action) => () => shown && action().catch(showProblem);

watchSource(show);
watchMode.onchange = practiseMode.onchange = ifShown(changeMode);
byId("share").onclick = ifShown(share);
byId("check").onclick = ifShown(check);
byId("clear").onclick = ifShown(clearMarks);
for (const button of document.querySelectorAll("[data-format]")) {
  button.onclick = ifShown(() => download(button.dataset.format));
}
addEventListener("popstate", openAddress);
listGames().then(openAddress, showProblem);
