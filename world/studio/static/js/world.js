// The world that is open: its routes, its clock and its people's names.

import { server, worlds } from "./api.js";
import { el } from "./dom.js";
import { link } from "./links.js";

const PEOPLE = ["npcs", "players", "entities"];
const CLOCK_MS = 2000;
const CLOCK_PATIENCE = 10;

export class World extends EventTarget {
  #people = new Map();
  #readings = 0;

  static async open(id) {
    const world = new World();
    world.api = worlds.at(id);
    const { language, now } = await world.api.get();
    return Object.assign(world, { id, language, now });
  }

  async readClock() {
    const call = ++this.#readings;
    const clock = await this.api.at("clock").call("GET", { seconds: CLOCK_PATIENCE });
    if (call === this.#readings && clock.now !== this.now) {
      this.now = clock.now;
      this.dispatchEvent(new Event("clock"));
    }
    return clock;
  }

  /** The clock may run, or be moved by the game, by another tab or by any request of this one. */
  async followClock(signal) {
    const read = () => this.readClock().catch(() => {});
    server.addEventListener("written", read, { signal });
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, CLOCK_MS));
      if (!signal.aborted && !document.hidden) await read();
    }
  }

  link(page, id = null, query = {}) {
    return link([this.id, page, id].filter(Boolean), query);
  }

  /** Saves looking up those whom a page has been sent already. */
  know(id, name, type) {
    this.#people.set(id, Promise.resolve({ name, isNpc: type === "npc" }));
  }

  /** An element with the name, which is a link for an NPC. */
  async person(id) {
    const { name, isNpc } = await this.#lookUp(id);
    return isNpc ? el("a", { href: this.link("npc", id) }, name) : el("span", name);
  }

  async name(id) {
    return (await this.#lookUp(id)).name;
  }

  #lookUp(id) {
    if (!this.#people.has(id)) this.#people.set(id, this.#search(id));
    return this.#people.get(id);
  }

  async #search(id) {
    for (const sort of PEOPLE) {
      const found = await this.api.at(sort, id).find();
      if (found) return { name: found.name, isNpc: sort === "npcs" };
    }
    return { name: id, isNpc: false };
  }
}

/** Pairs of an id and a label, for a picker. Namesakes show their ids. */
export function labelled(people) {
  const namesakes = Map.groupBy(people, (person) => person.name);
  return people.map(({ id, name }) => [id, namesakes.get(name).length > 1 ? `${name} (${id})` : name]);
}
