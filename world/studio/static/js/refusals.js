// A refusal of the server's, in the studio's language and in the words of its forms.

import { t } from "./words.js";

const PATTERNS = Object.entries(await (await fetch("words/refusals.json")).json()).map(([key, source]) => [
  key,
  new RegExp(source),
]);
const BY_STATUS = {
  0: "unreachable",
  403: "role",
  404: "gone",
  409: "conflict",
  412: "outdated",
  422: "invalid",
  429: "busy",
};

export class Refusal extends Error {
  /** Each of `faults` has the `field` that it is about, its `text`, and the server's words if those say more. */
  constructor(status, { detail = "", errors = [] } = {}) {
    const given = errors.length ? errors : [{ field: null, message: detail }];
    const faults = given.map(({ field, message }) => ({ field, ...worded(status, message) }));
    super(faults[0].text);
    Object.assign(this, { status, faults });
  }

  /** Whether the same request may yet succeed. */
  get isPassing() {
    return this.status === 0 || this.status === 429 || this.status > 500;
  }
}

function worded(status, message) {
  for (const [key, pattern] of PATTERNS) {
    const found = pattern.exec(message);
    if (found) return { text: t(`refusal.${key}`, found.groups) };
  }
  return { text: t(`refusal.${BY_STATUS[status] ?? "failed"}`), original: message };
}
