// What an NPC wants, fears and hides, and the form that changes it.

import { el } from "../dom.js";
import { reopen } from "../links.js";
import { ask, card, field, meter, tag } from "../widgets.js";
import { day, t } from "../words.js";

const TRAITS = ["talkativeness", "discretion"];

export function intentCard(npc, mind) {
  const { fears, secrets, honesty } = npc.intent;
  const part = (title, items) => items.length > 0 && [el("h3", t(title)), el("ul.plain", items)];
  const turn = (change) =>
    el(
      "li",
      tag(t(`intent.${change.outcome}`)),
      " ",
      change.want,
      el("p.aside", `${day(change.at)} · ${change.reason.text}`),
    );
  const secret = ({ about, truth, cover }) =>
    el("li", el("strong", about), el("p", truth), cover && el("p.aside", t("intent.cover", { cover })));
  return card(t("intent.title"), [
    npc.persona && el("p.persona", npc.persona),
    part("intent.wants", [...mind.wants.map((want) => el("li", want)), ...mind.want_changes.map(turn)]),
    part(
      "intent.fears",
      fears.map((fear) => el("li", fear)),
    ),
    part("intent.secrets", secrets.map(secret)),
    el(
      "div.meters",
      meter(t("intent.honesty"), honesty),
      TRAITS.map((trait) => meter(t(`intent.${trait}`), npc.traits[trait])),
    ),
  ]);
}

export async function editDefinition(api) {
  const { id, alive, retired, ...definition } = await api.get();
  const { intent, traits } = definition;
  const share = (value) =>
    el("input", { type: "number", min: 0, max: 1, step: "any", required: true, value });
  const inputs = {
    name: el("input", { required: true, value: definition.name }),
    persona: el("textarea", { rows: 3 }, definition.persona),
    wants: el("textarea", { rows: 2 }, intent.wants.join("\n")),
    fears: el("textarea", { rows: 2 }, intent.fears.join("\n")),
    honesty: share(intent.honesty),
    ...Object.fromEntries(TRAITS.map((trait) => [trait, share(traits[trait])])),
  };
  const lines = (input) =>
    input.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const fields = [
    field(t("common.name"), inputs.name),
    field(t("intent.persona"), inputs.persona),
    ["wants", "fears"].map((name) =>
      field(t("intent.one_a_line", { what: t(`intent.${name}`) }), inputs[name]),
    ),
    el(
      "div.row",
      ["honesty", ...TRAITS].map((name) => field(t(`intent.${name}`), inputs[name])),
    ),
  ];
  await ask(t("npc.edit"), fields, t("common.save"), async () => {
    await api.put({
      ...definition,
      name: inputs.name.value,
      persona: inputs.persona.value.trim() || null,
      intent: {
        ...intent,
        wants: lines(inputs.wants),
        fears: lines(inputs.fears),
        honesty: inputs.honesty.valueAsNumber,
      },
      traits: {
        ...traits,
        ...Object.fromEntries(TRAITS.map((trait) => [trait, inputs[trait].valueAsNumber])),
      },
    });
    reopen();
  });
}
