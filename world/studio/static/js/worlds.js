// The first page: choosing a world, or founding one.

import { worlds } from "./api.js";
import { el } from "./dom.js";
import { link } from "./links.js";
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
    el("header.heading", el("h1", t("worlds.title")), button(t("worlds.new"), foundWorld, "primary")),
    tiles.length ? el("div.tiles", tiles) : empty(t("worlds.none")),
  );
}

function foundWorld() {
  const id = el("input", { required: true });
  const spoken = select(Object.entries(LANGUAGES), language);
  const zone = el("input", { required: true, value: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const fields = [
    field(t("common.id"), id),
    field(t("worlds.language"), spoken),
    field(t("worlds.zone"), zone),
  ];
  return ask(t("worlds.new"), fields, t("common.create"), async () => {
    const world = worlds.at(id.value);
    if (await world.find()) throw new Error(t("common.taken"));
    await world.put({ language: spoken.value, timezone: zone.value });
    location.hash = link([id.value, "cast"]);
  });
}
