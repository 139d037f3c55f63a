// The lines of players who may be in danger.

import { el } from "./dom.js";
import { card, paged, tag } from "./widgets.js";
import { fullMoment, t } from "./words.js";

export async function carePage({ world }) {
  async function row({ at, level, player, npc, text }) {
    const talk =
      npc &&
      el(
        "a",
        { href: world.link("chat", npc, { as: player }) },
        t("care.talk", { name: await world.name(npc) }),
      );
    return el(
      "li",
      el(
        "div.row",
        tag(t(`care.${level}`), level === "sure" ? "bad" : "notable"),
        el("strong", await world.name(player)),
        el("time.grows", fullMoment(at)),
        talk,
      ),
      text ? el("q", text) : el("p.aside", t("care.no_line")),
    );
  }

  const items = await paged("ul.plain.roomy", world.api.at("care"), {}, row, t("care.none"));
  return el(
    "div.sheet.narrow",
    el("header.heading", el("h1", t("nav.care"))),
    card(t("care.title"), [el("p.aside", t("care.intro")), items]),
  );
}
