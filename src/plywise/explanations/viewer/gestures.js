// Mouse and touch on the picture: drag to pan, pinch or wheel to zoom, tap to choose a node.

const TAP_SLACK = 6;

function watchGestures(surface, camera, onTap) {
  const pointers = new Map();
  let travelled = 0;

  const place = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const zoom = (factor, { x, y }) => {
    camera.zoomChosen = true;
    camera.zoomBy(factor, x, y);
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, place(event));
    surface.setPointerCapture(event.pointerId);
  });

  surface.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = place(event);
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    travelled += distance(from, to);
    if (other) zoom(distance(to, other) / Math.max(1, distance(from, other)), other);
    else if (travelled > TAP_SLACK) camera.pan(to.x - from.x, to.y - from.y);
  });

  for (const ending of ["pointerup", "pointercancel"]) {
    surface.addEventListener(ending, (event) => pointers.delete(event.pointerId));
  }
  surface.addEventListener("click", (event) => travelled <= TAP_SLACK && onTap(place(event)));

  surface.addEventListener(
    "wheel",
    (event) => {
      const pixels = event.deltaMode ? 30 : 1;
      const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
      // With all of the tree in view, a reader who scrolls down wants the rest of the page.
      if (!sideways && !event.ctrlKey && camera.fitted && event.deltaY > 0) return;
      event.preventDefault();
      if (sideways) camera.pan(-event.deltaX * pixels, 0);
      else zoom(Math.exp(-clamp(event.deltaY * pixels, -40, 40) / 150), place(event));
    },
    { passive: false },
  );
}
