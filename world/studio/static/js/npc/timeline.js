// What has mattered in an NPC's life, and what led to it.

import { el } from "../dom.js";
import { card, paged } from "../widgets.js";
import { day, hour, t } from "../words.js";
import { causesOf, sourceOf } from "./memory.js";

const NOTABLE = 0.25;

export async function timelineCard(world, api) {
  async function entry(memory) {
    const causes = memory.cause ? (await api.at("memories", memory.id).get()).causes : [];
    return el(
      "li",
      { style: { "--importance": memory.importance } },
      el("time", day(memory.at), el("span.aside", hour(memory.at))),
      el("div", el("p", memory.text), el("p.aside", await sourceOf(world, memory)), causesOf(causes)),
    );
  }
  const query = { order: "newest", min_importance: NOTABLE };
  return card(
    t("npc.timeline"),
    await paged("ol.timeline", api.at("memories"), query, entry, t("npc.no_timeline")),
  );
}
