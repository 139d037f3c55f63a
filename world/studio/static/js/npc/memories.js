// An NPC's memories, by tier or by search.

import { el, fill, latest } from "../dom.js";
import { card, empty, form, paged, tabs } from "../widgets.js";
import { t } from "../words.js";
import { memoryRow } from "./memory.js";

// Summaries have a tab of their own, or they would bury the rest of long-term memory.
const TIERS = ["long_term", "summaries", "recent", "session", "working"];
const filterFor = (tier) => (tier === "summaries" ? { summaries: "only" } : { tier, summaries: "no" });
const HITS = 20;

export async function memoriesCard(world, api, onchange) {
  const list = el("div");
  const row = (memory) => memoryRow(world, api, memory, onchange);
  const search = el("input", {
    type: "search",
    placeholder: t("memory.search"),
    "aria-label": t("memory.search"),
  });

  async function listOf(tier) {
    if (tier)
      return paged(
        "div.memories",
        api.at("memories"),
        { ...filterFor(tier), order: "newest" },
        row,
        t("memory.none"),
      );
    const { items } = await api
      .at("recall")
      .post({ query: search.value, all: true, mode: "verbatim", k: HITS, only_matches: true });
    return items.length ? el("div.scrolls", el("div.memories", items.map(row))) : empty(t("common.no_match"));
  }

  const show = latest(listOf, (content) => fill(list, content));
  const tiers = tabs(
    TIERS.map((tier) => [tier, t(`tier.${tier}`)]),
    show,
  );
  function find() {
    if (!search.value.trim()) return tiers.choose(TIERS[0]);
    tiers.choose(null);
    return show(null);
  }

  // The first tier that holds anything.
  const firsts = await Promise.all(
    TIERS.map((tier) => api.at("memories").get({ ...filterFor(tier), limit: 1 })),
  );
  await tiers.choose(TIERS.find((_, place) => firsts[place].items.length) ?? TIERS[0]);
  return card(t("memory.title"), [tiers, list], form("form", find, search));
}
