// What the diary and the stories share: whose they are, and for which player.

import { el } from "../dom.js";
import { select } from "../widgets.js";
import { t } from "../words.js";
import { labelled } from "../world.js";

/** The players of whom the NPC has an opinion. */
export async function playersOf(api) {
  const { items } = await api.at("bonds").all();
  return items.filter((bond) => bond.type === "player").map(({ toward, name }) => ({ id: toward, name }));
}

/** `first` is an option to put before the players. */
export function playerPicker(label, players, chosen, onchoose, first = null) {
  const options = [first, ...labelled(players)].filter(Boolean);
  const picker = select(options, chosen ?? "", { onchange: (event) => onchoose(event.target.value) });
  return el("label.check", label, picker);
}

export function backTo(world, npc) {
  return el("a.aside.grows", { href: world.link("npc", npc.id) }, t("companion.back", { name: npc.name }));
}
