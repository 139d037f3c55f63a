// The lines between an NPC and one player.

import { el, fill, latest } from "../dom.js";
import { empty } from "../widgets.js";
import { moment, t } from "../words.js";

const LINES_SHOWN = 200;

export class Transcript {
  node = el("div.transcript", { role: "log" });
  #shown = null;

  /** `onchoose` is given a line of the NPC's, and the player's line before it. Either may be null. */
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
      this.#bubble(line, lines[place - 1]),
    ]);
    fill(this.node, el("div", lines.length ? bubbles : empty(t("chat.nothing_said"))));
    const last = [...this.node.querySelectorAll("button.reply")].at(-1);
    if (last) last.click();
    else this.onchoose(null, null);
  }

  #bubble(line, before) {
    const choice = (kind, reply, said) => {
      const onclick = (event) => {
        for (const bubble of this.node.querySelectorAll("button"))
          bubble.ariaPressed = bubble === event.currentTarget;
        this.onchoose(reply, said);
      };
      return el(`button.bubble.${kind}`, { type: "button", onclick }, line.text);
    };
    if (line.is_reply) return choice("reply", line, before && !before.is_reply ? before : null);
    return line.who === this.npc.id ? el("p.bubble", line.text) : choice("mine", null, line);
  }
}
