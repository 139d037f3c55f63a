// The graph's side panel for one person.

import { el } from "../dom.js";
import { colourOf } from "../feeling.js";
import { bar, button, empty } from "../widgets.js";
import { fraction, t, whole } from "../words.js";

export function personPanel(world, node, choose) {
  const isNpc = node.type === "npc";
  const ties = (isNpc ? node.held : node.heldBy).toSorted((one, other) => other.closeness - one.closeness);
  const rows = ties.map((tie) => {
    const other = isNpc ? tie.to : tie.from;
    const felt = t("graph.felt", { trust: whole(tie.trust), affection: whole(tie.affection) });
    return el(
      "li.tie",
      { style: { "--colour": colourOf(tie.feeling) } },
      button(other.name, () => choose(other), "quiet"),
      tie.closeness > 0 && [
        bar(tie.closeness, colourOf(tie.feeling)),
        el("span.number", fraction(tie.closeness)),
      ],
      el("span.aside", [tie.label, felt].filter(Boolean).join(" · ")),
    );
  });
  const links = [
    el("a.button.primary", { href: world.link("npc", node.id) }, t("graph.open")),
    el("a.button", { href: world.link("chat", node.id) }, t("npc.talk")),
  ];
  return [
    el("h2", node.name),
    el("p.aside", [node.faction, node.place].filter(Boolean).join(" · ")),
    isNpc && el("div.row", links),
    el("h3", t(isNpc ? "graph.ties" : "graph.known_by")),
    rows.length ? el("ul.plain", rows) : empty(t("graph.no_ties")),
  ];
}
