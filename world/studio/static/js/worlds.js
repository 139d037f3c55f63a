// The first page: choosing a world, or founding one.

import { worlds } from "./api.js";
import { el } from "./dom.js";
import { dropKept } from "./kept.js";
import { may } from "./key.js";
import { link } from "./links.js";
import { suggesting } from "./people.js";
import { ask, button, empty, field, select } from "./widgets.js";
import { LANGUAGES, fullMoment, language, t } from "./words.js";

export async function worldsPage() {
  const { items } = await worlds.all();
  const tiles = items.map((world) =>
    el(
      "a.card.tile",
      { href: link([world.id, "graph"]) },
      el("h2", world.id),
      el("p", fullMoment(world.now)),
      el("p.aside", `${LANGUAGES[world.language]} · ${world.timezone}`),
    ),
  );
  return el(
    "div.sheet",
    el(
      "header.heading",
      el("h1", t("worlds.title")),
      may("game") && button(t("worlds.new"), foundWorld, "primary"),
    ),
    tiles.length ? el("div.tiles", tiles) : empty(t("worlds.none")),
  );
}

function foundWorld() {
  const id = el("input", { name: "id", required: true });
  const spoken = select(Object.entries(LANGUAGES), language);
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [zone, zones] = suggesting(Intl.supportedValuesOf("timeZone"), {
    name: "timezone",
    required: true,
    value: here,
  });
  const fields = [
    field(t("common.name"), id),
    field(t("worlds.language"), spoken),
    field(t("worlds.zone"), [zone, zones]),
  ];
  return ask(t("worlds.new"), fields, t("common.create"), async () => {
    id.value = id.value.trim();
    const world = worlds.at(id.value);
    if (await world.find()) throw new Error(t("common.taken"));
    await world.put({ language: spoken.value, timezone: zone.value });
    location.hash = link([id.value, "cast"]);
  });
}

export function deleteWorld(world) {
  const typed = el("input", { required: true });
  const content = [
    el("p", t("worlds.delete_warning")),
    field(t("worlds.type_name", { name: world.id }), typed),
  ];
  return ask(t("worlds.delete"), content, t("common.delete"), async () => {
    if (typed.value.trim() !== world.id) throw new Error(t("worlds.other_name"));
    await world.api.delete();
    dropKept(world);
    location.hash = "#/";
  });
}
