// Who is who, the running score, and the rules.

import { signed } from "./analysis.js";
import { byId, element, picture } from "./dom.js";

export function showSeats({ players, pieces, credits, people, mover, winnings }) {
  const seats = players.map((name, seat) => {
    const who = credits[seat] ?? (!people.includes(seat) ? "engine" : people.length === 1 ? "you" : "");
    const piece = pieces[seat] ? [picture(pieces[seat])] : [];
    const item = element("li", {}, ...piece, element("b", {}, name), ` ${who}`);
    if (seat === mover) item.ariaCurrent = true;
    return item;
  });
  const hands = winnings && `${winnings.hands} ${winnings.hands === 1 ? "hand" : "hands"}`;
  const score = winnings ? [element("li", { id: "winnings" }, `Your score: ${signed(winnings.total)} in ${hands}`)] : [];
  byId("seats").replaceChildren(...(players.length > 1 ? seats : []), ...score);
}

export function showRules({ rules }) {
  const texts = rules.length ? rules : ["This game has no docstring to say what its rules are."];
  if (byId("rules").textContent === texts.join("")) return; // It may have been scrolled.
  byId("rules").replaceChildren(...texts.map((text) => element("p", {}, text)));
}
