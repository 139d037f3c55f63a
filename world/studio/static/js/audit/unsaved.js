// QA's marks on their way to the server. The browser keeps each until the server has it.

import { keptInBrowser } from "../kept.js";
import { faultsOf, notify } from "../widgets.js";

const PATIENCE_SECONDS = 5;
const RETRY_MS = 2000;
const ofWorlds = new Map();

/** It has the event `change` when a mark is made, is stored or has failed, and `stored` with the new history. */
export class UnsavedMarks extends EventTarget {
  #isSending = false;
  hasFailed = false;

  /** One for each world, which goes on sending whatever page is open. */
  static of(world) {
    if (!ofWorlds.has(world.id))
      ofWorlds.set(
        world.id,
        Object.assign(new UnsavedMarks(), { world, kept: keptInBrowser(world, "marks") }),
      );
    ofWorlds.get(world.id).#send();
    return ofWorlds.get(world.id);
  }

  /** By row: the `audit` that it was made in, and whether it is `right`. */
  get marks() {
    return this.kept.get() ?? {};
  }

  add(audit, row, right) {
    this.kept.set({ ...this.marks, [row]: { audit, right } });
    this.dispatchEvent(new Event("change"));
    this.#send();
  }

  async #send() {
    if (this.#isSending) return;
    this.#isSending = true;
    while (Object.keys(this.marks).length) {
      await this.#sendSome();
      this.dispatchEvent(new Event("change"));
      if (this.hasFailed) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#isSending = false;
  }

  async #sendSome() {
    const [[audit, sent]] = Map.groupBy(Object.entries(this.marks), ([, mark]) => mark.audit);
    const marks = sent.map(([row, { right }]) => ({ row, right }));
    try {
      const api = this.world.api.at("audits", audit, "marks");
      const { items } = await api.call("POST", { body: { marks }, seconds: PATIENCE_SECONDS });
      this.dispatchEvent(new CustomEvent("stored", { detail: { marks, periods: items } }));
    } catch (error) {
      // Only an audit that is gone, or that has no such row, will never take them.
      this.hasFailed = ![404, 422].includes(error.status);
      if (this.hasFailed) return;
      notify(faultsOf(error), { isFault: true });
    }
    this.hasFailed = false;
    const isSent = ([row, { right }]) => marks.some((mark) => mark.row === row && mark.right === right);
    this.kept.set(Object.fromEntries(Object.entries(this.marks).filter((each) => !isSent(each))));
  }
}
