// The lines between an NPC and one player.

import { el, fill, latest } from "../dom.js";
import { empty } from "../widgets.js";
import { moment, t } from "../words.js";

const LINES_SHOWN = 200;

export class Transcript {
  node = el("div.transcript", { role: "log" });
  #shown = null;

  /** `onchoose` is given a line of the NPC's, and the player's line before it. Both are null if there is none. */
  constructor(api, npc, player, onchoose) {
    const query = { player: player.id, order: "newest", limit: LINES_SHOWN };
    this.npc = npc;
    this.onchoose = onchoose;
    this.refresh = latest(
      () => api.at("transcript").get(query),
      ({ items }) => this.#show(items.toReversed()),
    );
  }

  note(text) {
    this.node.firstChild.append(el("p.note", text));
  }

  #show(lines) {
    const ids = JSON.stringify(lines.map((line) => line.id));
    if (ids === this.#shown) return;
    this.#shown = ids;
    const bubbles = lines.map((line, place) => [
      line.at.slice(0, 16) !== lines[place - 1]?.at.slice(0, 16) && el("time.note", moment(line.at)),
      line.is_reply
        ? this.#reply(line, lines[place - 1])
        : el(line.who === this.npc.id ? "p.bubble" : "p.bubble.mine", line.text),
    ]);
    fill(this.node, el("div", lines.length ? bubbles : empty(t("chat.nothing_said"))));
    const last = [...this.node.querySelectorAll("button")].at(-1);
    if (last) last.click();
    else this.onchoose(null, null);
  }

  #reply(line, before) {
    const onclick = (event) => {
      for (const bubble of this.node.querySelectorAll("button"))
        bubble.ariaPressed = bubble === event.currentTarget;
      this.onchoose(line, before && !before.is_reply ? before : null);
    };
    return el("button.bubble", { type: "button", onclick }, line.text);
  }
}
