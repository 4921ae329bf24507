// Making elements. Text is only ever added as text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A picture from the server, which has escaped whatever the game wrote. */
export const picture = (markup) => new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;

export const button = (onclick, properties, ...children) =>
  element("button", { type: "button", onclick, ...properties }, ...children);

/** Show a message, or with none hide its place. */
export function tell(id, message = "") {
  if (byId(id).textContent !== message) byId(id).textContent = message;
  byId(id).hidden = !message;
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function allow(id, allowed) {
  byId(id).setAttribute("aria-disabled", !allowed);
}

export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** A control that is not allowed does nothing, not even what it would by itself. */
export function onClick(id, action) {
  byId(id).addEventListener("click", (event) => {
    if (byId(id).getAttribute("aria-disabled") === "true") event.preventDefault();
    else action?.();
  });
}
