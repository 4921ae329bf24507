// The laboratory's state as a URL. It goes after the #, where a long tree meets no server's limit;
// a query, as in the play page's link, is read too.

import { EXAMPLES } from "./lab-examples.js";

/** The subject (what is searched, and how), the mode, and the step if one is named. */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1) || location.search);
  const algorithm = fields.get("algorithm") ?? "auto";
  const subject = fields.has("game")
    ? {
        game: fields.get("game"),
        position: fields.get("position") ?? "",
        depth: fields.get("depth") ? Number(fields.get("depth")) : null,
        algorithm,
      }
    : {
        tree: fields.get("tree") ?? Object.values(EXAMPLES)[0],
        first: fields.get("first") ?? "",
        algorithm,
      };
  return {
    subject,
    practising: fields.get("mode") === "practise",
    step: fields.has("step") ? Number.parseInt(fields.get("step")) || 0 : undefined,
  };
}

export function addressOf(subject, practising, step = "") {
  const fields = Object.entries({ ...subject, mode: practising ? "practise" : "", step });
  const given = fields.filter(([, value]) => value !== "" && value !== null);
  return `${location.origin}/lab#${new URLSearchParams(given)}`;
}
