// Making elements. Text is only ever added as text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Show a message, or with none hide its place. */
export function tell(id, message = "") {
  if (byId(id).textContent !== message) byId(id).textContent = message;
  byId(id).hidden = !message;
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function allow(id, allowed) {
  byId(id).setAttribute("aria-disabled", !allowed);
}

/** A control that is not allowed does nothing, not even what it would by itself. */
export function onClick(id, action) {
  byId(id).addEventListener("click", (event) => {
    if (byId(id).getAttribute("aria-disabled") === "true") event.preventDefault();
    else action?.();
  });
}
