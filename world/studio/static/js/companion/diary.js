// An NPC's diary, as a notebook with one day on a page.

import { el, fill } from "../dom.js";
import { remember } from "../links.js";
import { button, select } from "../widgets.js";
import { day, longDay, t } from "../words.js";
import { backTo, playerPicker, playersOf } from "./reader.js";

export async function diaryPage({ world, id, query, signal }) {
  const api = world.api.at("npcs", id);
  const [npc, players, diary] = await Promise.all([
    api.get(),
    playersOf(api),
    api.at("diary").all({ player: query.as }),
  ]);
  const entries = diary.items;
  const leaf = el("article.leaf", { lang: world.language });
  const days = select(
    entries.map((entry) => [entry.date, day(entry.date)]),
    null,
    { "aria-label": t("diary.day"), onchange: (event) => open(event.target.selectedIndex) },
  );
  const earlier = button(t("diary.earlier"), () => open(days.selectedIndex - 1));
  const later = button(t("diary.later"), () => open(days.selectedIndex + 1));

  function open(place) {
    const entry = entries[place];
    if (!entry) return;
    days.selectedIndex = place;
    [earlier.disabled, later.disabled] = [place === 0, place === entries.length - 1];
    remember({ day: entry.date });
    fill(
      leaf,
      el("h2", longDay(entry.date, world.language)),
      el("p", entry.opening),
      entry.passages.map((passage) => el("p", passage.text)),
      entry.note && el("p.margin-note", entry.note),
      el("footer", `${place + 1} / ${entries.length}`),
    );
  }

  function turn(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !event.target.matches("select") && !event.altKey) open(days.selectedIndex + step);
  }

  fill(leaf, el("p.margin-note", t(npc.companion.diary ? "diary.empty" : "diary.off")));
  const chosen = entries.findIndex((entry) => entry.date === query.day);
  open(chosen < 0 ? entries.length - 1 : chosen);
  addEventListener("keydown", turn, { signal });
  const readAs = (player) => (location.hash = world.link("diary", id, { as: player, day: days.value }));
  return el(
    "div.sheet.narrow",
    el(
      "header.heading",
      backTo(world, npc),
      playerPicker(t("diary.as"), players, query.as, readAs, ["", t("diary.everything")]),
    ),
    el(`div.notebook.${diary.paper}`, el("h1", { lang: world.language }, diary.title), leaf),
    entries.length > 0 && el("div.row.turning", earlier, days, later),
  );
}
