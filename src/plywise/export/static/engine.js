// Written by `plywise export`. The rules and the search are in engine.wasm; this only calls them.

import { read, readMove, textOf, write } from "./layout.js";

export const CHANCE = -1;
export const SIMULTANEOUS = -2;

const PAGE = 65536;
const [ARENA_TOP, ARENA_END, CALL_DEPTH, EXCHANGE] = [0, 1, 2, 6]; // Words of the context.
const [DEPTH, NODES, PROVEN, COUNT] = [0, 1, 2, 3]; // The facts of an answer.
const LIMITS = ["level", "depth", "nodes", "time"]; // The first that is given chooses the search.

export async function load() {
  const [code, packed] = await Promise.all([
    bytesAt(new URL("./engine.wasm", import.meta.url)),
    bytesAt(new URL("./engine.data", import.meta.url)),
  ]);
  const unzipped = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [module, buffer] = await Promise.all([WebAssembly.compile(code), new Response(unzipped).arrayBuffer()]);
  const data = new Uint8Array(buffer);
  const end = data.indexOf(10);
  const manifest = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  const machine = new Machine(manifest, module, data.subarray(end + 1));
  await machine.instantiate();
  return gameOf(manifest, machine);
}

async function bytesAt(url) {
  if (url.protocol === "file:") {
    const files = "node:fs/promises"; // Named apart, so that bundlers leave it alone.
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot load ${url}: ${response.status}.`);
  return response.arrayBuffer();
}

class Machine {
  constructor(manifest, module, contents) {
    Object.assign(this, manifest, { module, contents, places: manifest.contents });
  }

  async instantiate() {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(this.memory.size / PAGE) });
    this.bytes = new Uint8Array(memory.buffer);
    this.view = new DataView(memory.buffer);
    this.stack = new WebAssembly.Global({ value: "i32", mutable: true }, this.memory.stack);
    const env = {
      ...Object.fromEntries(
        Object.getOwnPropertyNames(Math).flatMap((name) => [[name, Math[name]], [`plywise_math_numpy_${name}_1`, Math[name]]]),
      ),
      __linear_memory: memory,
      __stack_pointer: this.stack,
      __indirect_function_table: new WebAssembly.Table({ initial: 0, element: "anyfunc" }),
      __multi3: wideProduct,
      fmod: (a, b) => a % b,
      plywise_now: () => performance.now() / 1000,
      plywise_math_hypot_2: Math.hypot,
      plywise_math_cbrt_1: Math.cbrt,
      plywise_math_atanh_1: Math.atanh,
      plywise_math_exp2_1: (power) => 2 ** power,
      plywise_math_round_2: rounded,
    };
    this.entries = (await WebAssembly.instantiate(this.module, { env })).exports;
    let from = 0;
    for (const [address, size] of this.places) this.bytes.set(this.contents.subarray(from, (from += size)), address);
    this.contents = null;
  }

  call(owner, name, ...numbers) {
    const { context, arena, stack } = this.memory;
    this.stack.value = stack;
    for (const [word, value] of [[ARENA_TOP, arena[0]], [ARENA_END, arena[1]], [CALL_DEPTH, 0]]) {
      this.view.setBigInt64(context + 8 * word, BigInt(value), true);
    }
    numbers.forEach((number, i) => this.view.setFloat64(context + 8 * (EXCHANGE + i), number, true));
    const guard = this.entries[`entry.${owner}.${name}`](context, this.owners[owner]);
    if (guard) throw new Error(`${this.reasons[this.guards[guard - 1]]}.`);
    return this.number("facts", COUNT);
  }

  number(array, index) {
    return this.view.getFloat64(this.addresses[array] + 8 * index, true) + 0; // Never -0.
  }

  text(name, ...numbers) {
    const length = this.call(0, name, ...numbers);
    return String.fromCodePoint(...new Int32Array(this.bytes.buffer, this.addresses.text, length));
  }
}

function gameOf(manifest, machine) {
  const { schemas, addresses, extras, players, isSequenced } = manifest;
  const seats = players.map((_, seat) => seat);
  const values = () => seats.map((seat) => machine.number("values", seat));
  let lastSearcher = null;

  /** Where all move at once the engine has them choose in turn, `first` first. */
  function put(state, first = 0) {
    const player = state?.player === SIMULTANEOUS ? first : state?.player;
    const turns = { position: state, chosen: [], first: state?.player === SIMULTANEOUS ? first : 0, player };
    write(machine.view, schemas.position, addresses.positions, isSequenced ? turns : state, "state");
  }

  function get() {
    const state = read(machine.view, schemas.position, addresses.positions);
    return isSequenced ? state.position : state;
  }

  function listed() {
    const move = (_, place) => readMove(machine.view, schemas.move, addresses.moves + place * schemas.move.size);
    return Array.from({ length: machine.call(0, "list_moves") }, move);
  }

  function placeOf(move) {
    const moves = listed().map(textOf);
    if (moves.includes(textOf(move))) return moves.indexOf(textOf(move));
    const why = moves.length ? `The legal moves are ${moves.join(", ").slice(0, 300)}` : "The game is over";
    throw new Error(`${textOf(move)} is not a legal move. ${why}.`);
  }

  function seat(player) {
    if (!seats.includes(player)) throw new RangeError(`player must be from 0 to ${seats.length - 1}, not ${player}.`);
    return player;
  }

  const game = {
    name: manifest.name,
    rules: manifest.rules,
    players,
    isHidden: manifest.isHidden,

    start(fields) {
      machine.bytes.set(manifest.start, addresses.positions);
      if (fields) {
        put({ ...get(), ...fields });
        if (extras.includes("complete")) machine.call(0, "complete");
      }
      return get();
    },

    moves(state, player) {
      if (state?.player !== SIMULTANEOUS || player !== undefined) {
        put(state, seat(player ?? 0));
        return listed();
      }
      const choices = seats.map((each) => game.moves(state, each));
      return choices.reduce((joint, own) => joint.flatMap((start) => own.map((move) => [...start, move])), [[]]);
    },

    chances(state) {
      if (state?.player !== CHANCE) return [];
      return game.moves(state).map((move, place) => [move, machine.number("odds", place)]);
    },

    after(state, move) {
      put(state);
      const choices = state.player === SIMULTANEOUS ? move : [move];
      if (state.player === SIMULTANEOUS && move?.length !== seats.length) {
        throw new Error("All move at once, so give an array with one move a player.");
      }
      for (const choice of choices) machine.call(0, "play", placeOf(choice));
      return get();
    },

    outcome(state) {
      put(state);
      if (machine.call(0, "list_moves")) return null;
      return manifest.hasOneUtility ? values()[0] : values();
    },

    observe(state, player) {
      if (!manifest.isHidden) return state;
      if (!extras.includes("observe")) throw new Error(`${game.name}.observe() could not be exported.`);
      put(state);
      machine.call(0, "observe", seat(player));
      return read(machine.view, schemas.view, addresses.views);
    },

    formatMove(state, move, player) {
      if (!extras.includes("format_move")) {
        return Object.hasOwn(manifest.labels, textOf(move)) ? manifest.labels[textOf(move)] : textOf(move).replaceAll('"', "");
      }
      put(state, seat(player ?? 0));
      return machine.text("format_move", placeOf(move));
    },

    diagram(state) {
      put(state);
      return extras.includes("diagram") ? machine.text("diagram") : null;
    },

    async search(state, options = {}) {
      const began = performance.now();
      const { depth, nodes, level, seed, player, time } = checked(options);
      const request = LIMITS.find((limit) => options[limit] != null) ?? "time";
      const searcher = manifest.requests[request];
      if (!searcher) throw new Error(`This engine takes no ${request}.`);
      const answer = { move: null, values: seats.map(() => 0), proven: false, depth: 0, nodes: 0 };
      put(state, seat(player ?? 0));
      if (!machine.call(0, "list_moves")) {
        Object.assign(answer, { values: values(), proven: true });
      } else if (state.player === CHANCE) {
        answer.move = drawn(game.chances(state));
      } else if (state.player === SIMULTANEOUS && player == null) {
        const each = { ...options, time: request === "time" ? (time ?? 1) / seats.length : time };
        const results = [];
        for (const one of seats) results.push(await game.search(state, { ...each, player: one }));
        return { ...results[0], move: results.map(({ move }) => move) };
      } else {
        // Only a search against the clock goes by earlier ones, so that any other repeats.
        const isFresh = request !== "time" || lastSearcher !== searcher || seed != null;
        const seconds = time ?? (request === "time" ? 1 : Infinity);
        const dice = seed ?? Math.floor(Math.random() * 2 ** 32);
        lastSearcher = null;
        machine.call(searcher, "search", depth ?? Infinity, nodes ?? Infinity, seconds, level ?? 0, dice, +isFresh);
        lastSearcher = searcher;
        Object.assign(answer, {
          move: readMove(machine.view, schemas.move, addresses.move),
          values: values(),
          proven: machine.number("facts", PROVEN) > 0,
          depth: machine.number("facts", DEPTH),
          nodes: machine.number("facts", NODES),
        });
      }
      const mover = state.player === SIMULTANEOUS ? (player ?? 0) : state.player;
      const value = answer.values[mover] ?? answer.values[0];
      return { ...answer, value, algorithm: manifest.algorithms[searcher], seconds: (performance.now() - began) / 1000 };
    },
  };
  return game;
}

function checked(options) {
  const whole = (least, most) => (value) => Number.isInteger(value) && value >= least && value <= most;
  const rules = {
    time: [(value) => Number.isFinite(value) && value >= 0, "a number of seconds"],
    depth: [whole(1, Infinity), "a whole number from 1"],
    nodes: [whole(1, Infinity), "a whole number from 1"],
    level: [whole(1, 10), "a whole number from 1 to 10"],
    seed: [Number.isSafeInteger, "a whole number"],
    player: [Number.isInteger, "a whole number"],
  };
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) throw new TypeError(`There is no option ${name}. They are: ${Object.keys(rules).join(", ")}.`);
    if (value != null && !rules[name][0](value)) throw new RangeError(`${name} must be ${rules[name][1]}, not ${value}.`);
  }
  return options;
}

function drawn(chances) {
  let left = Math.random();
  return (chances.find(([, chance]) => (left -= chance) < 0) ?? chances[0])[0];
}

/** Python's round(): a tie goes to the even digit. */
function rounded(number, digits) {
  if (digits < 0) return rounded(number / 10 ** -digits, 0) * 10 ** -digits;
  const text = number.toFixed(Math.min(digits, 100));
  const isTie = Math.abs(number * 2 ** (digits + 1)) % 2 === 1;
  const odd = isTie && Number(text.at(-1)) % 2;
  return Number(odd ? text.slice(0, -1) + (text.at(-1) - 1) : text);
}

/** LLVM calls this for the few products of 128 bits that it makes itself. */
function wideProduct(aLow, aHigh, bLow, bHigh) {
  const whole = (low, high) => (high << 64n) | BigInt.asUintN(64, low);
  const product = whole(aLow, aHigh) * whole(bLow, bHigh);
  return [product, product >> 64n];
}
