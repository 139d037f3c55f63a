// An NPC's promises, and the facts that it holds.

import { el } from "../dom.js";
import { card, paged, tag } from "../widgets.js";
import { day, moment, t, term } from "../words.js";

const STATUS_LOOKS = { open: "notable", kept: "good", broken: "bad" };

export function statusTag(status) {
  return tag(term("status", status), STATUS_LOOKS[status]);
}

export async function promisesCard(world, api) {
  const row = (promise) =>
    el(
      "li",
      statusTag(promise.status),
      " ",
      promise.text,
      promise.due && el("p.aside", t("npc.due", { at: moment(promise.due) })),
    );
  return card(t("npc.promises"), await paged("ul.plain", api.at("promises"), {}, row, t("npc.no_promises")));
}

export async function factsCard(world, api) {
  const shown = (value) => (typeof value === "boolean" ? t(`common.${value}`) : String(value));
  const row = async (fact) =>
    el(
      "li",
      await world.person(fact.about),
      ` · ${term("fact", fact.key)} · `,
      el("strong", shown(fact.value)),
      el("p.aside", `${day(fact.at)} · ${term("how", fact.source.how)}`),
    );
  return card(t("npc.facts"), await paged("ul.plain", api.at("facts"), {}, row, t("npc.no_facts")));
}
