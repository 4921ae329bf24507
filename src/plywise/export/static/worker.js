// The engine thinks here, so that the page stays alive.

import { load } from "./engine.js";

const loading = load();

onmessage = async ({ data: { number, state, options } }) => {
  try {
    postMessage({ number, result: await (await loading).search(state, options) });
  } catch (error) {
    postMessage({ number, error: error.message });
  }
};
