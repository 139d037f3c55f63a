// What an NPC wants, fears and hides.

import { el } from "../dom.js";
import { card, meter, tag } from "../widgets.js";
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
    part(
      "editor.biography",
      npc.biography.map((fact) => el("li", fact)),
    ),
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
