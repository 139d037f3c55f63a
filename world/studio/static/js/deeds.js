// The kinds of event that one person can do to another.

import { term } from "./words.js";

const NO_DEEDS = ["say", "observe", "find_loss", "suspect_thief"];

/** Pairs of a kind and its label, from the rules' `kinds`. */
export function deedsAmong(kinds) {
  const deeds = Object.keys(kinds).filter((kind) => !NO_DEEDS.includes(kind) && !kind.startsWith("promise_"));
  return deeds.map((kind) => [kind, term("kind", kind)]);
}
