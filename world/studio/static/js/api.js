// Calling the server that served this page.

import { el } from "./dom.js";
import { t } from "./words.js";
import { ask } from "./widgets.js";

const KEY = "townsfolk.key";
const LARGEST_PAGE = 1000;
let asking = null;

class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

async function askForKey(refused) {
  const input = el("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    "aria-label": t("key.title"),
  });
  const note = el("p", t(refused ? "key.refused" : "key.needed"));
  if (!(await ask(t("key.title"), [note, input], t("key.use")))) throw new Refusal(401, t("key.needed"));
  sessionStorage.setItem(KEY, input.value.trim());
}

async function send(method, parts, { body, query = {} } = {}) {
  const url = new URL(`../v1/${parts.map(encodeURIComponent).join("/")}`, document.baseURI);
  for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, value);
  for (;;) {
    const key = sessionStorage.getItem(KEY);
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) }).catch(() => {
      throw new Refusal(0, t("common.unreachable"));
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const problem = await response.json().catch(() => ({ detail: t("common.unreachable") }));
      throw new Refusal(response.status, problem.detail);
    }
    await (asking ??= askForKey(Boolean(key)).finally(() => (asking = null)));
  }
}

/** A path of the API, such as `worlds.at("village", "npcs", "bram")`. */
class Resource {
  constructor(parts) {
    this.parts = parts;
  }

  at(...parts) {
    return new Resource([...this.parts, ...parts]);
  }

  async call(method, options) {
    const response = await send(method, this.parts, options);
    return response.status === 204 ? null : response.json();
  }

  get = (query) => this.call("GET", { query });
  put = (body = {}) => this.call("PUT", { body });
  post = (body = {}) => this.call("POST", { body });
  patch = (body) => this.call("PATCH", { body });
  delete = () => this.call("DELETE");

  /** Null if there is no such thing. */
  find(query) {
    return this.get(query).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  }

  /** Every page of a list, as one. */
  async all(query) {
    const first = await this.get({ ...query, limit: LARGEST_PAGE });
    for (let page = first; page.next;) {
      page = await this.get({ ...query, limit: LARGEST_PAGE, after: page.next });
      first.items.push(...page.items);
    }
    return first;
  }

  async download(name, query) {
    const href = URL.createObjectURL(await (await send("GET", this.parts, { query })).blob());
    el("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  }
}

export const worlds = new Resource(["worlds"]);

export function newId() {
  return `studio-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
}
