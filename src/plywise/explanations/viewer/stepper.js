// The stepper: the picture, its controls and its keys.

const STEP_MILLISECONDS = 1200;
const SPEEDS = [0.5, 1, 2, 4, 16, 64];
const FOLLOW_ZOOM = 0.9;

/**
 * Mount a stepper on an element. The options:
 *   position  how many steps are already taken
 *   replaces  a stepper to remove, whose view and settings carry over
 *   looks     stands in for the replay in an exercise, which hides the steps and the results
 *   editor    given a node, returns an element to show beside it, or null. If the element has a
 *             `leave` method, that is called when the reader turns to something else.
 *   onStep    is called whenever the step changes
 */
function stepper(element, trace, options = {}) {
  return new Stepper(element, trace, options);
}

class Stepper {
  constructor(element, trace, { position = 0, replaces, looks, editor, onStep }) {
    Object.assign(this, { trace, editor, onStep, exercise: Boolean(looks), timer: 0, frame: 0 });
    this.replay = new Replay(trace);
    this.looks = looks ?? this.replay;
    this.camera = new Camera(trace, () => this.redraw());
    this.scene = new Scene(trace, this.camera, this.looks);
    element.replaceChildren(this.build());
    this.seek(position);
    if (replaces) this.takeOver(replaces);
    watchGestures(this.scene.element, this.camera, (point) => this.open(this.scene.nodeAt(point)));
    const measure = () => this.camera.resize(this.stage.clientWidth, this.stage.clientHeight);
    this.observer = new ResizeObserver(measure);
    this.observer.observe(this.stage);
    measure();
    this.draw();
  }

  build() {
    this.popover = html("div", { class: "pw-popover", hidden: "" });
    this.sentence = html("p", { class: "pw-sentence", "aria-live": "polite" });
    this.following = html("input", { type: "checkbox", checked: "" });
    this.stage = html(
      "div",
      {
        class: "pw-stage",
        tabindex: 0,
        role: "application",
        "aria-label": `${this.trace.title}. ${KEYS}`,
        keydown: (event) => this.press(event),
      },
      this.scene.element,
      html(
        "div",
        { class: "pw-zoom" },
        iconButton("out", "Zoom out", () => this.zoom(1 / 1.6)),
        iconButton("in", "Zoom in", () => this.zoom(1.6)),
        iconButton("fit", "Fit the whole tree", () => this.zoom(0)),
      ),
      this.popover,
    );
    this.stage.style.setProperty("--pw-tree-height", `${this.trace.height}px`);
    const transport = this.buildTransport();
    return html(
      "div",
      { class: "pw" },
      this.stage,
      !this.exercise && transport,
      this.sentence,
      !this.exercise && (this.results = results(this.trace)),
      legend(this.trace, this.exercise),
      html("p", { class: "pw-keys" }, KEYS),
    );
  }

  buildTransport() {
    this.playButton = iconButton("play", "Play", () => this.toggle());
    this.counter = html("span", { class: "pw-counter" });
    this.slider = html("input", {
      type: "range",
      max: this.trace.steps.length,
      "aria-label": "Step",
      input: () => this.go(Number(this.slider.value)),
    });
    const speeds = SPEEDS.map((value) => html("option", { value }, `${value}×`));
    this.speed = html("select", { "aria-label": "Speed" }, ...speeds);
    this.speed.value = 1;
    return html(
      "div",
      { class: "pw-transport" },
      html(
        "div",
        { class: "pw-buttons" },
        iconButton("start", "First step", () => this.go(0)),
        iconButton("back", "Step back", () => this.go(this.position - 1)),
        this.playButton,
        iconButton("next", "Step forward", () => this.go(this.position + 1)),
        iconButton("end", "Last step", () => this.go(Infinity)),
      ),
      html("div", { class: "pw-progress" }, this.slider, this.counter),
      this.speed,
      html("label", { title: "Keep the current node in view" }, this.following, "Follow"),
    );
  }

  takeOver(old) {
    old.remove();
    this.speed.value = old.speed.value;
    this.following.checked = old.following.checked;
    const { x, y, zoom, fitted, zoomChosen } = old.camera;
    Object.assign(this.camera, { x, y, zoom, fitted, zoomChosen });
  }

  remove() {
    this.pause();
    this.camera.land();
    this.observer.disconnect();
    this.stage.parentElement.remove();
  }

  get position() {
    return this.replay.position;
  }

  /** A step that the reader asks for. */
  go(position) {
    this.pause();
    this.seek(position);
    this.follow();
  }

  seek(position) {
    const { replay, trace } = this;
    replay.seek(position);
    this.select(null);
    this.results?.classList.toggle("pw-early", !replay.finished);
    this.slider.value = replay.position;
    this.counter.textContent = `${count(replay.position)} / ${count(trace.steps.length)}`;
    this.onStep?.();
  }

  follow() {
    const { step, finished } = this.replay;
    if (!this.following.checked) return;
    if (step && !finished) this.reveal(step.node, !this.camera.zoomChosen);
    else if (!this.camera.zoomChosen) this.overview();
    else this.reveal(0, false);
  }

  reveal(id, enlarge = true) {
    const { camera, trace } = this;
    const node = trace.nodes[id];
    if (enlarge && !this.scene.readable(node)) {
      const { x, y } = camera.toScreen(node);
      camera.zoomBy(FOLLOW_ZOOM / camera.zoom, x, y);
    }
    camera.reveal(node, foot(node, trace) + 16);
  }

  /** Show the whole tree, and leave the zoom to following again. */
  overview() {
    this.camera.zoomChosen = false;
    this.camera.zoomBy(0);
  }

  zoom(factor) {
    const node = this.trace.nodes[this.scene.selected ?? this.looks.step?.node];
    const at = node && this.camera.toScreen(node);
    const seen = at && at.x > 0 && at.x < this.camera.width;
    this.camera.zoomChosen = true;
    this.camera.zoomBy(factor, ...(seen ? [at.x, at.y] : []));
  }

  toggle() {
    if (this.timer) return this.pause();
    if (this.replay.finished) this.seek(0);
    relabel(this.playButton, "pause", "Pause");
    const advance = () => {
      // A screen reader cannot keep up with faster steps.
      this.sentence.setAttribute("aria-live", this.speed.value > 1 ? "off" : "polite");
      this.timer = setTimeout(advance, STEP_MILLISECONDS / this.speed.value);
      this.seek(this.position + 1);
      this.follow();
      if (this.replay.finished) this.pause();
    };
    advance();
  }

  pause() {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = 0;
    this.sentence.setAttribute("aria-live", "polite");
    relabel(this.playButton, "play", "Play");
  }

  /** Single out a node and describe it; with null, go back to the step's own sentence. */
  select(id) {
    const { looks, trace } = this;
    this.leaveEditor();
    this.scene.selected = id;
    const opening = this.exercise
      ? "Choose a node to give it a value, or to mark it as pruned."
      : "Nothing is searched yet. Play, or step forward.";
    this.sentence.textContent =
      id === null
        ? (looks.step?.sentence ?? opening)
        : describe(trace.nodes[id], looks, trace.players);
    this.sentence.dataset.kind = (id === null && looks.step?.kind) || "";
    this.redraw();
  }

  leaveEditor() {
    if (this.popover.hidden) return;
    this.popover.hidden = true;
    this.popover.firstElementChild.leave?.();
  }

  /** Select a node, and show its editor if it has one. */
  open(id) {
    this.pause();
    this.select(id);
    if (id === null) return;
    this.reveal(id);
    const editor = this.editor?.(this.trace.nodes[id]);
    if (!editor) return;
    this.popover.replaceChildren(editor);
    this.popover.hidden = false;
    this.draw();
    const first = editor.querySelector("input:enabled, button:enabled");
    first?.focus({ preventScroll: true });
    first?.select?.();
  }

  /** Put the editor away, and give the keys back to the picture. */
  close(id = this.scene.selected) {
    this.select(id);
    this.stage.focus({ preventScroll: true });
  }

  walk(key) {
    const node = this.trace.nodes[this.scene.selected];
    const row = node && this.scene.rowOf(node).nodes;
    const id = node
      ? {
          ArrowUp: node.parent,
          ArrowDown: node.children[0],
          ArrowLeft: row[row.indexOf(node) - 1]?.id,
          ArrowRight: row[row.indexOf(node) + 1]?.id,
        }[key]
      : (this.looks.step?.node ?? 0);
    this.pause();
    this.select(id ?? node.id);
    this.reveal(this.scene.selected);
  }

  press(event) {
    const { key } = event;
    if (key === "Escape") {
      const wasEditing = !this.popover.hidden;
      this.popover.hidden = true; // What was typed is meant to be dropped.
      return this.close(wasEditing ? undefined : null);
    }
    if (event.target !== this.stage || event.ctrlKey || event.metaKey || event.altKey) return;
    const steps = {
      ArrowLeft: () => this.go(this.position - 1),
      ArrowRight: () => this.go(this.position + 1),
      Home: () => this.go(0),
      End: () => this.go(Infinity),
      " ": () => this.toggle(),
    };
    const others = {
      "+": () => this.zoom(1.6),
      "=": () => this.zoom(1.6),
      "-": () => this.zoom(1 / 1.6),
      0: () => this.zoom(0),
      Enter: () => this.open(this.scene.selected ?? this.looks.step?.node ?? 0),
    };
    const action =
      (!this.exercise && !event.shiftKey && steps[key]) ||
      (key.startsWith("Arrow") ? () => this.walk(key) : others[key]);
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** However much changes within a frame, it is drawn once. */
  redraw() {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.scene.draw();
    if (this.popover.hidden) return;
    const { camera, popover } = this;
    const { x, y } = camera.toScreen(this.trace.nodes[this.scene.selected]);
    const { offsetWidth: width, offsetHeight: height } = popover;
    const gap = 28 * Math.max(1, camera.zoom);
    // Above the node or beside it if there is room, since its children are what matters to it.
    const places = [
      [x - width / 2, y - gap - height, y - gap - height > 0],
      [x - gap - width, y - height / 2, x - gap - width > 0],
      [x + 2 * gap, y - height / 2, x + 2 * gap + width < camera.width],
      [x - width / 2, y + gap, true],
    ];
    const [left, top] = places.find(([, , fits]) => fits);
    popover.style.left = `${clamp(left, 6, camera.width - width - 6)}px`;
    popover.style.top = `${clamp(top, 6, camera.height - height - 6)}px`;
  }
}
