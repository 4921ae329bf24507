// Written by `plywise export`. It reads and writes values in the engine's memory.

const NUMBERS = {
  "?": "Uint8", b: "Int8", B: "Uint8", h: "Int16", H: "Uint16", i: "Int32", I: "Uint32",
  q: "BigInt64", Q: "BigUint64", f: "Float32", d: "Float64",
};
const ASCII = 128;

class Misfit extends Error {}

/** Equal values have equal text, whatever the order of an object's keys. */
export function textOf(value) {
  return JSON.stringify(value, (_, part) => {
    if (typeof part === "bigint") return asJson(part);
    if (part?.constructor !== Object) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function asJson(integer) {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
}

/** `big` says what becomes of a bitboard. */
export function read(view, schema, at, big = (bits) => bits) {
  const part = (inner, start = at + (inner.at ?? 0)) => read(view, inner, start, big);
  switch (schema.kind) {
    case "number": {
      const number = view[`get${NUMBERS[schema.code]}`](at, true);
      if (typeof number !== "bigint") return schema.code === "?" ? number !== 0 : number;
      return Number.isSafeInteger(Number(number)) ? Number(number) : big(number);
    }
    case "bits":
      return big(view.getBigUint64(at, true));
    case "long":
      return big((view.getBigInt64(at, true) << 64n) | view.getBigUint64(at + 8, true));
    case "choice": {
      const index = view[`get${NUMBERS[schema.code]}`](at, true);
      if (!schema.ascii) return schema.choices[index];
      return index < ASCII ? String.fromCharCode(index) : schema.choices[index - ASCII];
    }
    case "constant":
      return structuredClone(schema.value);
    case "list": {
      const length = schema.length ? part(schema.length) : schema.capacity;
      return Array.from({ length }, (_, index) => part(schema.item, at + index * schema.item.size));
    }
    case "union":
      return part(schema.options[view.getUint8(at + schema.tag)]);
    case "tuple":
      return schema.parts.map((inner) => part(inner));
    case "record": {
      const record = Object.fromEntries(schema.names.map((name, i) => [name, part(schema.parts[i])]));
      return schema.class ? { class: schema.class, ...record } : record;
    }
    case "text":
      return part(schema.characters).join("");
    case "grid":
      return schema.sides.slice(1).reduceRight(inRows, part(schema.cells));
    case "set":
      return structuredClone(schema.keys.filter((_, i) => view.getUint8(at + (i >> 3)) >> (i & 7) & 1));
    case "sparseSet":
      return part(schema.named);
    case "dict":
    case "sparseDict": {
      const keys = schema.keys ?? part(schema.named);
      const held = part(schema.held);
      return part(schema.order).map((index) => [structuredClone(keys[index]), held[index]]);
    }
  }
}

export const readMove = (view, schema, at) => read(view, schema, at, asJson);

function inRows(cells, width) {
  return Array.from({ length: cells.length / width }, (_, row) => cells.slice(row * width, (row + 1) * width));
}

export function write(view, schema, at, value, path) {
  zero(view, at, schema.size);
  try {
    put(view, schema, at, value, path);
  } catch (error) {
    throw error instanceof Misfit ? new TypeError(error.message) : error;
  }
}

function zero(view, at, size) {
  new Uint8Array(view.buffer, at, size).fill(0);
}

function put(view, schema, at, value, path) {
  const need = (isSo) => {
    if (!isSo) throw new Misfit(`${path} cannot be ${textOf(value)?.slice(0, 80)}.`);
    return isSo;
  };
  const part = (inner, item, name = path) => put(view, inner, at + (inner.at ?? 0), item, name);
  const placeOf = (key) => {
    schema.places ??= new Map(schema.keys.map((each, place) => [textOf(each), place]));
    need(schema.places.has(textOf(key)));
    return schema.places.get(textOf(key));
  };
  const distinct = (keys) => need(new Set(keys.map(textOf)).size === keys.length);
  switch (schema.kind) {
    case "number":
    case "bits": {
      const type = NUMBERS[schema.code];
      const isWhole = typeof value === "bigint" || Number.isSafeInteger(value);
      need(schema.code === "?" ? typeof value === "boolean" : "fd".includes(schema.code) ? typeof value === "number" : isWhole);
      const number = type.startsWith("Big") ? BigInt(value) : Number(value);
      view[`set${type}`](at, number, true);
      return need(type.startsWith("Float") || view[`get${type}`](at, true) === number);
    }
    case "long":
      need((typeof value === "bigint" || Number.isSafeInteger(value)) && BigInt.asIntN(128, BigInt(value)) === BigInt(value));
      view.setBigInt64(at, BigInt(value) >> 64n, true);
      return view.setBigUint64(at + 8, BigInt(value), true);
    case "choice": {
      let index = schema.choices.indexOf(value);
      if (schema.ascii && index >= 0) index += ASCII;
      if (schema.ascii && typeof value === "string" && /^[\0-\x7f]$/.test(value)) index = value.charCodeAt(0);
      need(index >= 0);
      return view[`set${NUMBERS[schema.code]}`](at, index, true);
    }
    case "constant":
      return need(textOf(value) === textOf(schema.value));
    case "list":
      need(Array.isArray(value) && (schema.length ? value.length <= schema.capacity : value.length === schema.capacity));
      for (const [i, item] of value.entries()) put(view, schema.item, at + i * schema.item.size, item, `${path}[${i}]`);
      return schema.length && part(schema.length, value.length);
    case "union":
      // JavaScript cannot tell 1 from 1.0, so a whole number is taken for an integer.
      for (const option of schema.options.toSorted((a, b) => (a.code === "d") - (b.code === "d"))) {
        try {
          part(option, value);
          return view.setUint8(at + schema.tag, schema.options.indexOf(option));
        } catch (error) {
          if (!(error instanceof Misfit)) throw error;
          zero(view, at, schema.size);
        }
      }
      return need(false);
    case "tuple":
      need(Array.isArray(value) && value.length === schema.parts.length);
      return schema.parts.forEach((inner, i) => part(inner, value[i], `${path}[${i}]`));
    case "record":
      need(value instanceof Object && (!schema.class || value.class === schema.class));
      for (const name of Object.keys(value)) {
        if (name !== "class" && !schema.names.includes(name)) throw new Misfit(`${path} has no field ${name}.`);
      }
      return schema.names.forEach((name, i) => part(schema.parts[i], value[name], `${path}.${name}`));
    case "text":
      need(typeof value === "string");
      return part(schema.characters, [...value]);
    case "grid":
      need(Array.isArray(value) && value.length === schema.sides[0]);
      return part(schema.cells, value.flat(2));
    case "set":
      need(Array.isArray(value));
      for (const place of value.map(placeOf)) {
        view.setUint8(at + (place >> 3), view.getUint8(at + (place >> 3)) | (1 << (place & 7)));
      }
      return;
    case "sparseSet":
      need(Array.isArray(value) && distinct(value));
      return part(schema.named, value.toSorted(byCoordinates));
    case "dict": {
      need(Array.isArray(value) && value.every(Array.isArray) && distinct(value.map(([key]) => key)));
      const { item, at: start } = schema.held;
      for (const [key, held] of value) put(view, item, at + start + placeOf(key) * item.size, held, `${path}[${textOf(key)}]`);
      return part(schema.order, value.map(([key]) => placeOf(key)));
    }
    case "sparseDict": {
      need(Array.isArray(value) && value.every(Array.isArray) && distinct(value.map(([key]) => key)));
      const sorted = value.toSorted(([a], [b]) => byCoordinates(a, b));
      part(schema.named, sorted.map(([key]) => key));
      part(schema.held, sorted.map(([, held]) => held));
      return part(schema.order, value.map((pair) => sorted.indexOf(pair)));
    }
    default:
      need(false);
  }
}

function byCoordinates(one, other) {
  const [a, b] = [one, other].map((key) => (key instanceof Object ? Object.values(key) : [key]));
  return a.reduce((order, number, i) => order || number - b[i], 0);
}
