// The menus of games, sides and strengths.

import { byId, element } from "./dom.js";

let games = [];

const group = (label, options) => element("optgroup", { label }, ...options);

export function offer(served) {
  games = served;
  const options = (files) =>
    games.filter((game) => game.is_file === files).map((game) => new Option(game.title, game.name));
  const [own, builtIn] = [options(true), options(false)];
  byId("game").append(...(own.length ? [group("Your files", own), group("Built in", builtIn)] : builtIn));

  const levels = Array.from({ length: 10 }, (_, n) => new Option(`Level ${n + 1}`, `level-${n + 1}`));
  const times = [1, 5, 30].map((seconds) => new Option(`${seconds} s a move`, `${seconds}s`));
  byId("strength").append(group("Beatable, from weakest", levels), group("Full strength", times));
  byId("strength").value = sessionStorage.strength ?? "1s";
  byId("strength").addEventListener("change", () => (sessionStorage.strength = strength()));
}

export const strength = () => byId("strength").value;
export const chosenPeople = () => JSON.parse(byId("side").value);
export const isFile = (name) => games.some((game) => game.name === name && game.is_file);

export const titleOf = (game) => games.find(({ name }) => name === game)?.title ?? game;

export function showSetup({ game, players, people, is_hidden }) {
  if (!games.some(({ name }) => name === game)) {
    games.push({ name: game, title: game, summary: "" }); // A file brought its own size of board.
    byId("game").append(new Option(game));
  }
  const { title, summary } = games.find(({ name }) => name === game);
  document.title = `${title} · Plywise`;
  byId("game").value = game;
  byId("summary").textContent = summary;

  const sides = players.map((name, seat) => [name, [seat]]);
  if (!is_hidden) {
    const everyone = players.length === 2 ? "Both sides" : "All sides";
    if (players.length > 1) sides.push([everyone, [...players.keys()]]);
    sides.push(["Nobody: watch", []]);
  }
  // Filling it again would close the menu under someone who is choosing.
  if (byId("side").dataset.sides !== JSON.stringify(sides)) {
    byId("side").dataset.sides = JSON.stringify(sides);
    byId("side").replaceChildren(...sides.map(([name, seats]) => new Option(name, JSON.stringify(seats))));
  }
  byId("side").value = JSON.stringify(people);
}
