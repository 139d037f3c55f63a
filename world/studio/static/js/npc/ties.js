// Whom an NPC is close to, and the form that changes it.

import { el } from "../dom.js";
import { reopen } from "../links.js";
import { ask, button, card, empty, field, meter } from "../widgets.js";
import { t } from "../words.js";
import { labelled } from "../world.js";

const CLOSEST_SHOWN = 12;

export async function tiesCard(world, api, npc) {
  const ties = Object.entries(npc.ties).sort(([, one], [, other]) => other.closeness - one.closeness);
  const rows = ties
    .slice(0, CLOSEST_SHOWN)
    .map(async ([to, { closeness, label }]) =>
      meter([await world.person(to), label && el("span.aside", ` ${label}`)], closeness),
    );
  const rest = ties.length - CLOSEST_SHOWN;
  return card(
    t("graph.ties"),
    [
      ties.length ? el("div.meters.wide", await Promise.all(rows)) : empty(t("graph.no_ties")),
      rest > 0 &&
        el("a.aside", { href: world.link("graph", null, { who: npc.id }) }, t("ties.more", { count: rest })),
    ],
    button(t("ties.set"), () => setTie(world, api, npc), "quiet"),
  );
}

async function setTie(world, api, npc) {
  const others = (await world.api.at("npcs").all()).items.filter((other) => other.id !== npc.id);
  const closeness = el("input", { type: "number", min: 0, max: 1, step: "any", required: true, value: 0.5 });
  const label = el("input");
  function showPresent() {
    if (!Object.hasOwn(npc.ties, to.value)) return;
    closeness.value = npc.ties[to.value].closeness;
    label.value = npc.ties[to.value].label ?? "";
  }
  const options = labelled(others).map(([value, name]) => el("option", { value }, name));
  const to = el("select", { required: true, onchange: showPresent }, options);
  showPresent();
  const fields = [
    field(t("ties.to"), to),
    field(t("ties.closeness"), closeness),
    field(t("ties.label"), label),
  ];
  await ask(t("ties.set"), fields, t("common.save"), async () => {
    await api
      .at("ties", to.value)
      .put({ closeness: closeness.valueAsNumber, label: label.value.trim() || null });
    reopen();
  });
}
