// Making a character from little.

import { el } from "../dom.js";
import { ask, field, notify } from "../widgets.js";
import { t } from "../words.js";

export function sketchNpc(world) {
  const required = () => el("input", { required: true });
  const inputs = { name: required(), player: required(), address: el("input"), line: required() };
  Object.assign(inputs, {
    chat: el("textarea", { rows: 6 }),
    speaker: el("input"),
    player_speaker: el("input"),
  });
  const id = required();
  const fields = Object.entries(inputs).map(([name, input]) => field(t(`sketch.${name}`), input));
  return ask(t("sketch.title"), [field(t("common.id"), id), fields], t("common.create"), async () => {
    const given = Object.entries(inputs).filter(([, input]) => input.value.trim());
    const body = Object.fromEntries(given.map(([name, input]) => [name, input.value]));
    const { notes } = await world.api.at("npcs", id.value, "sketch").put(body);
    if (notes.length) notify(notes.join(" "));
    location.hash = world.link("chat", id.value, { as: body.player });
  });
}
