// On an NPC's page: its arcs and hidden beliefs toward one player, and their keepsake.

import { el, fill, latest } from "../dom.js";
import { may } from "../key.js";
import { ask, button, card, empty, meter, reasons, tag } from "../widgets.js";
import { t, term, whole } from "../words.js";
import { playerPicker, playersOf } from "./reader.js";

const REASONS_SHOWN = 3;

/** Null for an NPC that has none of these. */
export async function companionCard(api, npc, chosen) {
  const { arcs, beliefs, farewell, keepsake } = npc.companion;
  if (!(farewell || keepsake || Object.keys({ ...arcs, ...beliefs }).length)) return null;
  const players = await playersOf(api);
  if (!players.length) return card(t("companion.title"), empty(t("companion.nobody")));
  const content = el("div.stack");

  async function load(player) {
    const beliefs = may("designer") ? api.at("beliefs", player).get() : { items: [] };
    return Promise.all([api.at("arcs", player).get(), beliefs]);
  }

  const show = latest(load, ([arcs, beliefs], player) =>
    fill(
      content,
      arcs.items.map((arc) => arcRow(api.at("arcs", player, arc.id), arc, () => show(player))),
      beliefs.items.length > 0 && el("h3", t("companion.beliefs")),
      beliefs.items.map((belief) => [
        el("div.meters", meter(belief.id, belief.value / 100, whole(belief.value))),
        reasons(belief.reasons.slice(-REASONS_SHOWN)),
      ]),
      keepsake && keepsakeRow(api.at("keepsakes", player)),
    ),
  );

  const first = (players.find((each) => each.id === chosen) ?? players[0]).id;
  await show(first);
  return card(t("companion.title"), content, playerPicker(t("companion.player"), players, first, show));
}

function arcRow(api, arc, refresh) {
  const set = (stage, confirm) => api.put({ stage, confirm }).then(refresh);
  const named = (id) => (arc.id === "farewell" ? term("farewell", id) : id);
  const warning = el("p", t("companion.one_way", { stage: named(arc.pending) }));
  return el(
    "div",
    el("h3", named(arc.id)),
    el(
      "p",
      arc.stages.map((stage) =>
        tag(named(stage), stage === arc.stage ? "current" : stage === arc.pending ? "notable" : "plain"),
      ),
    ),
    arc.pending &&
      el(
        "p.row",
        el("span.aside", t("companion.pending", { stage: named(arc.pending) })),
        may("game") &&
          button(
            t("companion.confirm"),
            () => ask(named(arc.id), warning, t("companion.confirm"), () => set(arc.pending, true)),
            "quiet",
          ),
        may("game") && button(t("companion.decline"), () => set(arc.stage, false), "quiet"),
      ),
  );
}

function keepsakeRow(api) {
  return el(
    "div.row",
    button(t("companion.keepsake"), () => api.download("keepsake.html", { format: "html" })),
    button(t("companion.transcript"), () => api.download("transcript.txt", { format: "text" })),
  );
}
