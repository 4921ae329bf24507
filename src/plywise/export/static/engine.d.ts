// Written by `plywise export`.

/** The value of `state.player` when a die or a deck moves next. */
export const CHANCE: -1;
/** The value of `state.player` when all the players choose at once. */
export const SIMULTANEOUS: -2;

export function load(): Promise<Game>;

/** A state is a plain object with the position's fields. No method changes one. */
export interface Game {
  name: string;
  /** Paragraphs from the docstrings. */
  rules: string[];
  /** Their names. */
  players: string[];
  isHidden: boolean;
  /** The start, with any of its fields replaced. */
  start(fields?: Partial<State>): State;
  /** None once the game is over. Where all move at once, those of one player. */
  moves(state: State, player?: number): Move[];
  /** Each outcome and its probability, when chance is to move. */
  chances(state: State): Array<[Move, number]>;
  /** Throws unless the move is legal. Where all move at once, it takes one for each player. */
  after(state: State, move: Move | Move[]): State;
  /** Null while the game goes on. Then player 0's utility, or one for each player. */
  outcome(state: State): number | number[] | null;
  /** What a player knows. */
  observe(state: State, player: number): View | State;
  formatMove(state: State, move: Move, player?: number): string;
  /** The game's own `__str__`, if it compiles and shows no secret. */
  diagram(state: State): string | null;
  /** It holds its thread until it ends, so a page calls it in a worker. */
  search(state: State, options?: Options): Promise<Result>;
}

export interface Options {
  /** Seconds; 1 if there is no other limit. */
  time?: number;
  depth?: number;
  nodes?: number;
  /** From 1 to 10. */
  level?: number;
  seed?: number;
  /** Whose move is wanted, where all move at once. Without it, `move` has one for each player. */
  player?: number;
}

export interface Result {
  /** Null once the game is over. When chance is to move, a random outcome. */
  move: Move;
  /** For the player to move. */
  value: number;
  values: number[];
  proven: boolean;
  depth: number;
  nodes: number;
  seconds: number;
  algorithm: string;
}
