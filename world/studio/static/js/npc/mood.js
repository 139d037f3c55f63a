// How an NPC feels, beside its temperament.

import { el, set } from "../dom.js";
import { card, meter, reasons, tag } from "../widgets.js";
import { fraction, t } from "../words.js";

const REASONS_SHOWN = 3;
const MARKED_SPIRITS = 0.15;

export function moodCard(npc, mind) {
  const meters = Object.entries(mind.feelings).map(([feeling, value]) => {
    const share = (level) => (feeling === "valence" ? (level + 1) / 2 : level);
    const row = meter(t(`mood.${feeling}`), share(value), fraction(value), "var(--devoted)");
    return set(row, { class: "meter usual", style: { "--usual": share(npc.temperament[feeling]) } });
  });
  const spirits = mind.spirits > MARKED_SPIRITS ? "good" : mind.spirits < -MARKED_SPIRITS ? "bad" : "plain";
  return card(
    t("mood.title"),
    [
      el("div.meters", meters),
      el("p.aside", t("mood.key")),
      reasons(mind.reasons.slice(-REASONS_SHOWN).reverse()),
    ],
    tag(t(`mood.${spirits}`), spirits),
  );
}
