// Talking to an NPC as a player, with the clock at hand and the NPC's reasons beside it.

import { newId } from "../api.js";
import { el, fill, latest } from "../dom.js";
import { link } from "../links.js";
import { bondFigures, setBond } from "../npc/bonds.js";
import { ask, button, empty, field, form, notify, select } from "../widgets.js";
import { moment, t, term } from "../words.js";
import { labelled } from "../world.js";
import { clockControls } from "./clock.js";
import { Insight } from "./insight.js";
import { Transcript } from "./transcript.js";

export async function chatPage({ world, id, query, signal }) {
  const [{ items: npcs }, { items: players }] = await Promise.all([
    world.api.at("npcs").all(),
    world.api.at("players").all(),
  ]);
  if (!npcs.length) return el("div.sheet", empty(t("cast.none")));
  const npc = id ? await world.api.at("npcs", id).get() : npcs[0];
  const player = players.find((each) => each.id === query.as) ?? players[0];
  const open = (other, as) => (location.hash = link([world.id, "chat", other], { as }));
  const heading = el(
    "header.row",
    select(labelled(npcs), npc.id, {
      class: "title",
      "aria-label": "NPC",
      onchange: (event) => open(event.target.value, player?.id),
    }),
    el("a.aside.grows", { href: world.link("npc", npc.id, { with: player?.id }) }, t("graph.open")),
    player &&
      el(
        "label.check",
        t("chat.as"),
        select(labelled(players), player.id, { onchange: (event) => open(npc.id, event.target.value) }),
      ),
    button(
      t("chat.new_player"),
      () => addPlayer(world, (added) => open(npc.id, added)),
      player ? "quiet" : "primary",
    ),
  );
  if (!player) return el("div.chat", el("section.talk", heading, empty(t("chat.no_player"))));
  return conversation(world, npc, player, heading, signal);
}

async function conversation(world, npc, player, heading, signal) {
  const api = world.api.at("npcs", npc.id);
  const insight = new Insight(api, player);
  const transcript = new Transcript(api, npc, player, (line, said) => insight.explain(line, said));
  const figures = el("div");
  const showBond = latest(api.at("bonds", player.id).get, (bond) => fill(figures, bondFigures(bond)));
  const refresh = () => Promise.all([transcript.refresh(), showBond()]);
  const input = el("input", {
    required: true,
    autofocus: true,
    placeholder: t("chat.say", { name: npc.name }),
  });

  async function say() {
    const line = { id: newId(), player: player.id, text: input.value };
    await insight.foresee(line);
    const reply = await api.at("talk").post(line);
    if (input.value === line.text) input.value = "";
    await Promise.all([refresh(), world.readClock()]);
    if (reply.status === "now") return;
    transcript.note(
      reply.due
        ? t("chat.later", { name: npc.name, at: moment(reply.due) })
        : t("chat.silent", { name: npc.name }),
    );
    insight.showUnspoken(reply, line);
  }

  const act = async () => (await doDeed(world, npc, player)) && refresh();
  const set = async () => (await setBond(api.at("bonds", player.id))) && refresh();
  const [clock] = await Promise.all([clockControls(world, refresh, signal), refresh()]);
  const composer = form(
    "form.row",
    say,
    input,
    el("button.primary", t("chat.send")),
    button(t("chat.deed"), act),
  );
  return el(
    "div.chat",
    el("section.talk", heading, transcript.node, composer, clock),
    el("aside.side", el("div.row.apart", figures, button(t("bond.set"), set, "quiet")), insight.node),
  );
}

function addPlayer(world, then) {
  const [id, name] = [el("input", { required: true }), el("input", { required: true })];
  return ask(
    t("chat.new_player"),
    [field(t("common.id"), id), field(t("common.name"), name)],
    t("common.create"),
    async () => {
      const player = world.api.at("players", id.value);
      if (await player.find()) throw new Error(t("common.taken"));
      await player.put({ name: name.value });
      then(id.value);
    },
  );
}

async function doDeed(world, npc, player) {
  const { kinds } = await world.api.at("rules").get();
  const deeds = Object.keys(kinds).filter(
    (kind) => kind !== "say" && !kind.startsWith("promise_") && kind !== "observe",
  );
  const kind = select(
    deeds.map((each) => [each, term("kind", each)]),
    "gift",
  );
  const object = el("input");
  const title = t("chat.deed_title", { player: player.name, name: npc.name });
  return ask(
    title,
    [field(t("chat.kind"), kind), field(t("chat.object"), object)],
    t("chat.do"),
    async () => {
      const event = {
        id: newId(),
        kind: kind.value,
        actor: player.id,
        target: npc.id,
        object: object.value.trim() || null,
      };
      await world.api.at("events").post({ events: [event] });
      notify(
        (await world.api.at("events").get({ order: "newest", kind: event.kind, limit: 1 })).items[0].text,
      );
    },
  );
}
