// An NPC and its things while they are edited. The tab keeps a draft until it is saved.

import { keptInTab } from "../kept.js";
import { idFor } from "../people.js";
import { Refusal } from "../refusals.js";
import { t } from "../words.js";
import { Part } from "./controls.js";

export const OUTDATED = 412;

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Without what the server adds when it shows an NPC. */
export function definitionOf({ id, alive, retired, warnings, ...definition }) {
  return definition;
}

export class Draft extends EventTarget {
  static async open(world, id) {
    const draft = Object.assign(new Draft(), { world, id, api: world.api.at("npcs", id) });
    draft.kept = keptInTab(world, "draft", id);
    const fresh = await draft.#stored();
    draft.#start(draft.kept.get() ?? fresh);
    return draft;
  }

  async #stored() {
    const [{ value, revision }, { items }] = await Promise.all([
      this.api.read(),
      this.world.api.at("entities").all(),
    ]);
    const mine = [this.id, value.faction, value.place];
    const isKnown = (thing) => !thing.known_to.length || thing.known_to.some((each) => mine.includes(each));
    const things = items.filter(
      (thing) => (thing.description || Object.keys(thing.facts).length) && isKnown(thing),
    );
    const edited = { ...definitionOf(value), things };
    return { edited, saved: structuredClone(edited), revision };
  }

  #start(state) {
    this.state = state;
    this.root = new Part(state.edited, () => this.#keep());
  }

  get isChanged() {
    return !same(this.state.edited, this.state.saved);
  }

  #keep() {
    this.kept.set(this.isChanged ? this.state : null);
    this.dispatchEvent(new Event("change"));
  }

  async discard() {
    this.#start(await this.#stored());
    this.#keep();
  }

  /** Resolves to the server's warnings. With `overrule`, it saves over what others have changed. */
  async save({ overrule = false } = {}) {
    const { edited, saved } = this.state;
    try {
      for (const want of (edited.intent.plans ?? []).map((plan) => plan.want)) {
        const { wants = [], hidden_wants: hidden = [], turning_points: points = [] } = edited.intent;
        if (want && ![...wants, ...hidden, ...points.map((each) => each.then)].includes(want))
          edited.intent.wants = [...wants, want];
      }
      const { things, ...definition } = structuredClone(edited);
      // Ties are set elsewhere, and one that has been removed there must not come back.
      const today = await this.api.read();
      const { value, revision } = await this.api.revise(
        { ...definition, ties: today.value.ties },
        overrule ? today.revision : this.state.revision,
      );
      this.state.revision = revision;
      this.state.saved = { ...structuredClone(edited), ...definition, things: saved.things };
      await this.#saveThings(overrule);
      return value.warnings ?? [];
    } finally {
      this.#keep();
    }
  }

  async #saveThings(overrule) {
    const { edited, saved } = this.state;
    for (const [place, thing] of edited.things.entries()) {
      if (!thing.name) throw refusalAt(`things[${place}].name`);
      thing.id ??= await idFor(this.world, thing.name);
      const before = saved.things.find((each) => each.id === thing.id);
      const sent = structuredClone(thing);
      if (same(sent, before)) continue;
      await this.#saveThing(sent, before, overrule).catch((error) => {
        for (const fault of error.faults ?? []) fault.field = `things[${place}].${fault.field}`;
        throw error;
      });
      saved.things = [...saved.things.filter((each) => each !== before), sent];
    }
    // An entity may be in someone's memories, so only what is known of it goes.
    for (const gone of saved.things.filter(({ id }) => !edited.things.some((each) => each.id === id)))
      await this.#saveThing({ id: gone.id, name: gone.name }, gone, overrule);
    saved.things = edited.things.map(({ id }) => saved.things.find((each) => each.id === id));
  }

  async #saveThing(thing, before, overrule) {
    const api = this.world.api.at("entities", thing.id);
    const parts = ({ name, description = null, facts = {}, known_to = [] }) => ({
      name,
      description,
      facts,
      known_to,
    });
    const today = await api.read().catch((error) => (error.status === 404 ? null : Promise.reject(error)));
    const isTheirs = today && ![before, thing].some((each) => each && same(parts(each), parts(today.value)));
    if (isTheirs && !overrule) throw new Refusal(OUTDATED);
    await api.revise(parts(thing), today?.revision);
  }
}

function refusalAt(field) {
  const refusal = new Refusal(422);
  refusal.faults = [{ field, text: t("refusal.required") }];
  return refusal;
}
