// Making a character from little.

import { el } from "../dom.js";
import { idFor, playerCalled, suggesting } from "../people.js";
import { ask, field, notify } from "../widgets.js";
import { t, wordsIn } from "../words.js";
import { labelled } from "../world.js";

/** A first side story, in the world's language, for the designer to rewrite. */
export async function firstOutline(world) {
  const words = await wordsIn(world.language, "outline");
  const chapters = ["first", "second", "third"].map((each) => ({
    title: words[each],
    text: words[`${each}_text`],
  }));
  return { title: words.title, chapters };
}

export async function sketchNpc(world) {
  const { items: players } = await world.api.at("players").all();
  const [player, names] = suggesting(
    labelled(players).map(([, label]) => label),
    { name: "player", required: true },
  );
  const input = (name, required = false) => el("input", { name, required });
  const inputs = {
    name: input("name", true),
    player,
    address: input("address"),
    line: input("line", true),
    chat: el("textarea", { name: "chat", rows: 5 }),
    speaker: input("speaker"),
    player_speaker: input("player_speaker"),
  };
  const fields = Object.entries(inputs).map(([name, control]) => field(t(`sketch.${name}`), control));
  // A second try after a lost answer must not make a second character.
  const ids = new Map();
  return ask(t("sketch.title"), [fields, names], t("common.create"), async () => {
    const given = Object.entries(inputs).filter(([, control]) => control.value.trim());
    const body = Object.fromEntries(given.map(([name, control]) => [name, control.value]));
    body.player = await playerCalled(world, player.value);
    body.companion = { diary: true, keepsake: true, stories: { walk: await firstOutline(world) } };
    if (!ids.has(body.name)) ids.set(body.name, await idFor(world, inputs.name.value));
    const { npc, notes } = await world.api.at("npcs", ids.get(body.name), "sketch").put(body);
    if (notes.length) notify(t("sketch.left_out"));
    location.hash = world.link("chat", npc.id, { as: body.player });
  });
}
