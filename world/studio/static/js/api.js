// Calling the server that served this page.

import { el } from "./dom.js";
import { askForKey, secret } from "./key.js";
import { Refusal } from "./refusals.js";

const LARGEST_PAGE = 1000;

/** It has the event `written` after each request that may have changed something. */
export const server = new EventTarget();

async function send(method, parts, { body, query = {}, headers = {}, seconds } = {}) {
  const url = new URL(`../v1/${parts.map(encodeURIComponent).join("/")}`, document.baseURI);
  for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, value);
  for (;;) {
    const key = secret();
    const response = await fetch(url, {
      method,
      headers: {
        "Content-Type": "application/json",
        ...(key && { Authorization: `Bearer ${key}` }),
        ...headers,
      },
      body: JSON.stringify(body),
      signal: seconds && AbortSignal.timeout(1000 * seconds),
    }).catch(() => Promise.reject(new Refusal(0)));
    if (method !== "GET") server.dispatchEvent(new Event("written"));
    if (response.ok) return response;
    if (response.status !== 401) {
      const problem = await response.json().catch(() => null);
      throw problem ? new Refusal(response.status, problem) : new Refusal(0);
    }
    await askForKey(Boolean(key));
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
    return response.status === 204 ? null : response.json().catch(() => Promise.reject(new Refusal(0)));
  }

  get = (query) => this.call("GET", { query });
  put = (body = {}) => this.call("PUT", { body });
  post = (body = {}) => this.call("POST", { body });
  patch = (body) => this.call("PATCH", { body });
  delete = () => this.call("DELETE");

  /** A definition, with the `revision` to hand to `revise`. */
  read = () => this.#revised("GET");
  /** It is refused if the definition is no longer at that revision. With null, there must be none yet. */
  revise = (body, revision) =>
    this.#revised("PUT", { body, headers: revision ? { "If-Match": revision } : { "If-None-Match": "*" } });

  async #revised(method, options) {
    const response = await send(method, this.parts, options);
    return { value: await response.json(), revision: response.headers.get("ETag") };
  }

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
export const ownKey = new Resource(["key"]);

export function newId() {
  return `studio-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
}
