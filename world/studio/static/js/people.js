// People by their names. Ids are for the game, and the studio makes them up.

import { el } from "./dom.js";
import { select } from "./widgets.js";
import { t } from "./words.js";
import { labelled } from "./world.js";

const SORTS = ["npcs", "players", "entities"];
const LONGEST_STEM = 40;

const plain = (name) => name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

export async function everyone(world) {
  return (await Promise.all(SORTS.map((sort) => world.api.at(sort).all()))).flatMap((page) => page.items);
}

/** One that nobody has. */
export async function idFor(world, name) {
  if (!name.trim()) throw new Error(t("common.needs_name"));
  const stem = [...plain(name).replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, LONGEST_STEM).join("");
  for (let number = 1; ; number++) {
    const id = number > 1 ? `${stem}-${number}` : stem;
    if (!(await Promise.all(SORTS.map((sort) => world.api.at(sort, id).find()))).some(Boolean)) return id;
  }
}

/** The id of the player with this name, label or id, who is created only if there is none. */
export async function playerCalled(world, name) {
  const { items } = await world.api.at("players").all();
  const called = [
    ...labelled(items),
    ...items.flatMap(({ id, name }) => [
      [id, name],
      [id, id],
    ]),
  ];
  const [known] = called.find(([, label]) => plain(label) === plain(name)) ?? [];
  return known ?? (await world.api.at("players", await idFor(world, name)).put({ name: name.trim() })).id;
}

/** An input that offers these texts, and takes any other. */
export function suggesting(texts, attributes = {}) {
  const list = `list-${Math.random().toString(36).slice(2)}`;
  const input = el("input", { ...attributes, list });
  return [
    input,
    el(
      "datalist",
      { id: list },
      texts.map((value) => el("option", { value })),
    ),
  ];
}

/** `blank` is the label for nobody, if that may be chosen. */
export function personPicker(people, chosen, attributes = {}, blank = null) {
  const isListed = !chosen || people.some((each) => each.id === chosen);
  const options = [blank && ["", blank], !isListed && [chosen, chosen], ...labelled(people)];
  return select(options.filter(Boolean), chosen ?? "", attributes);
}
