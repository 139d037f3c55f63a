// The list of a world's NPCs.

import { sketchNpc } from "./companion/sketch.js";
import { el, fill } from "./dom.js";
import { may } from "./key.js";
import { idFor } from "./people.js";
import { ask, button, empty, field, tag } from "./widgets.js";
import { listed, t, whole } from "./words.js";
import { labelled } from "./world.js";
import { deleteWorld } from "./worlds.js";

const MOST_SHOWN = 120;

export async function castPage({ world }) {
  const { items } = await world.api.at("npcs").all();
  const tieCount = (npc) => Object.keys(npc.ties).length;
  items.sort((one, other) => tieCount(other) - tieCount(one) || one.name.localeCompare(other.name));
  const labels = new Map(labelled(items));
  const list = el("div");
  const search = el("input", {
    type: "search",
    placeholder: t("cast.search"),
    autofocus: true,
    oninput: show,
  });

  function show() {
    const wanted = search.value.trim().toLowerCase();
    const found = items.filter((npc) =>
      [npc.id, npc.name, npc.faction, npc.place].some((text) => text?.toLowerCase().includes(wanted)),
    );
    fill(
      list,
      el("div.tiles", found.slice(0, MOST_SHOWN).map(tile)),
      !found.length && empty(t(items.length ? "common.no_match" : "cast.none")),
      found.length > MOST_SHOWN && empty(t("cast.more", { count: whole(found.length - MOST_SHOWN) })),
    );
  }

  function tile(npc) {
    const particulars = [npc.faction, npc.place, t("cast.ties", { count: tieCount(npc) })].filter(Boolean);
    return el(
      "a.card.tile",
      { href: world.link("npc", npc.id) },
      el("h2", labels.get(npc.id), " ", lifeTag(npc)),
      (npc.persona || npc.intent.wants.length > 0) &&
        el("p.clipped", npc.persona ?? listed(npc.intent.wants)),
      el("p.aside", particulars.join(" · ")),
    );
  }

  show();
  const heading = el("h1", t("nav.cast"), " ", el("small", whole(items.length)));
  const add = may("designer") && button(t("cast.new"), () => addNpc(world), "primary");
  const sketch = may("game") && button(t("sketch.title"), () => sketchNpc(world));
  const end =
    may("designer") &&
    el(
      "footer.row.end",
      button(t("worlds.delete"), () => deleteWorld(world), "danger"),
    );
  return el("div.sheet", el("header.heading", heading, search, sketch, add), list, end);
}

export function lifeTag(npc) {
  return npc.retired ? tag(t("cast.retired")) : !npc.alive && tag(t("cast.dead"), "bad");
}

function addNpc(world) {
  const [name, id] = [el("input", { name: "name", required: true }), el("input", { name: "id" })];
  const fields = [field(t("common.name"), name), field(t("common.own_id"), id, t("common.own_id_hint"))];
  return ask(t("cast.new"), fields, t("common.create"), async () => {
    const chosen = id.value.trim() || (await idFor(world, name.value));
    await world.api
      .at("npcs", chosen)
      .revise({ name: name.value.trim() }, null)
      .catch((error) => Promise.reject(error.status === 412 ? new Error(t("common.taken")) : error));
    location.hash = world.link("edit", chosen);
  });
}
