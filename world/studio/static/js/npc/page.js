// One NPC's page.

import { lifeTag } from "../cast.js";
import { companionCard } from "../companion/card.js";
import { el, fill } from "../dom.js";
import { may } from "../key.js";
import { bondsCard } from "./bonds.js";
import { intentCard } from "./intent.js";
import { factsCard, promisesCard } from "./ledgers.js";
import { memoriesCard } from "./memories.js";
import { moodCard } from "./mood.js";
import { tiesCard } from "./ties.js";
import { timelineCard } from "./timeline.js";
import { t } from "../words.js";

export async function npcPage({ world, id, query }) {
  const api = world.api.at("npcs", id);
  const [npc, mind, known] = await Promise.all([api.get(), api.at("mind").get(), api.at("bonds").all()]);
  for (const bond of known.items) world.know(bond.toward, bond.name, bond.type);
  world.know(id, npc.name, "npc");

  // These two show what a change to a memory alters.
  const [timeline, facts] = [el("div"), el("div")];
  async function showDerived() {
    fill(timeline, await timelineCard(world, api));
    fill(facts, await factsCard(world, api));
  }

  const [bonds, memories, promises, ties, companion] = await Promise.all([
    bondsCard(world, api, known.items, query.with),
    memoriesCard(world, api, showDerived),
    promisesCard(world, api),
    tiesCard(world, api, npc),
    companionCard(api, npc, query.with),
    showDerived(),
  ]);
  const particulars = [npc.faction, mind.place, mind.activity].filter(Boolean).join(" · ");
  return el(
    "div.sheet",
    el(
      "header.heading",
      el("div", el("h1", npc.name, " ", lifeTag(npc)), el("p.aside", particulars)),
      el("a.button", { href: world.link("graph", null, { who: id }) }, t("npc.in_graph")),
      npc.companion.diary && el("a.button", { href: world.link("diary", id) }, t("companion.diary")),
      Object.keys(npc.companion.stories).length > 0 &&
        el("a.button", { href: world.link("stories", id) }, t("companion.stories")),
      may("designer") && el("a.button", { href: world.link("edit", id) }, t("npc.edit")),
      el("a.button.primary", { href: world.link("chat", id) }, t("npc.talk")),
    ),
    el(
      "div.columns",
      el("div.stack", intentCard(npc, mind), companion, moodCard(npc, mind), ties, promises, facts),
      el("div.stack", bonds, memories, timeline),
    ),
  );
}
