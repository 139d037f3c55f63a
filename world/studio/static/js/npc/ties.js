// Whom an NPC is close to, and the form that changes it.

import { el, fill } from "../dom.js";
import { may } from "../key.js";
import { reopen } from "../links.js";
import { personPicker } from "../people.js";
import { ask, button, card, empty, field, meter, notify } from "../widgets.js";
import { t } from "../words.js";

const CLOSEST_SHOWN = 12;
const USUAL_CLOSENESS = 0.5;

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
    may("game") && button(t("ties.set"), () => setTie(world, api, npc), "quiet"),
  );
}

async function setTie(world, api, npc) {
  const npcs = (await world.api.at("npcs").all()).items;
  const { ties } = npcs.find((each) => each.id === npc.id);
  const unlisted = Object.keys(ties).filter((id) => !npcs.some((each) => each.id === id));
  const others = [
    ...npcs.filter((other) => other.id !== npc.id),
    ...(await Promise.all(unlisted.map(async (id) => ({ id, name: await world.name(id) })))),
  ];
  if (!others.length) return notify(t("ties.alone"));
  const closeness = el("input", {
    name: "closeness",
    type: "number",
    min: 0,
    max: 1,
    step: "any",
    required: true,
  });
  const label = el("input", { name: "label" });
  const [note, returned, back] = [el("p.aside"), el("input", { type: "checkbox" }), el("span")];
  const offer = el("label.check.wraps", returned, back);
  const to = personPicker(others, null, { required: true, onchange: showPresent });
  const remove = button(t("ties.remove"), () => api.at("ties", to.value).delete().then(close), "danger");

  function showPresent() {
    const other = others.find((each) => each.id === to.value);
    const tie = Object.hasOwn(ties, other.id) ? ties[other.id] : null;
    const names = { name: npc.name, other: other.name };
    [closeness.value, label.value] = [tie?.closeness ?? USUAL_CLOSENESS, tie?.label ?? ""];
    [remove.hidden, returned.checked] = [!tie, false];
    offer.hidden = !other.ties || Object.hasOwn(other.ties, npc.id);
    fill(note, t("ties.one_way", names));
    fill(back, t("ties.return", names));
  }

  function close() {
    to.closest("dialog").close();
    reopen();
  }

  showPresent();
  const fields = [
    field(t("ties.to"), to),
    note,
    field(t("ties.closeness"), closeness),
    field(t("ties.label"), label),
    offer,
    el("div.row", remove),
  ];
  await ask(t("ties.set"), fields, t("common.save"), async () => {
    const tie = { closeness: closeness.valueAsNumber };
    await api.at("ties", to.value).put({ ...tie, label: label.value.trim() || null });
    if (returned.checked) await world.api.at("npcs", to.value, "ties", npc.id).put(tie);
    reopen();
  });
}
