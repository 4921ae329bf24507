// Calls to the server. A refusal becomes an Error with the server's message, `status` and `data`.

export async function request(path, body, options = {}) {
  const post = body === undefined ? {} : {
    method: "POST",
    headers: { "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(path, { ...post, ...options });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Is plywise serve still running?");
  }
  if (response.ok) return response;
  const data = await response.json().catch(() => ({}));
  const message = data.error ?? `The server answered with status ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status, data });
}

/** GET, or with a body POST, and give the JSON answer. */
export async function call(path, body, options) {
  return (await request(path, body, options)).json();
}

/** Each JSON line of an answer, as it arrives. */
export async function* stream(path, body, options) {
  const response = await request(path, body, options);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unread + part.value).split("\n");
    unread = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}
