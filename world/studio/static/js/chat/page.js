// Talking to an NPC as a player, with the clock at hand and the NPC's reasons beside it.

import { newId } from "../api.js";
import { deedsAmong } from "../deeds.js";
import { el, fill, latest } from "../dom.js";
import { keptInBrowser } from "../kept.js";
import { may } from "../key.js";
import { link } from "../links.js";
import { bondFigures, bondWithChanges, mainReasons, setBond } from "../npc/bonds.js";
import { playerCalled } from "../people.js";
import { ask, button, empty, field, notify, select } from "../widgets.js";
import { moment, t } from "../words.js";
import { labelled } from "../world.js";
import { clockControls } from "./clock.js";
import { composer } from "./composer.js";
import { Insight, PATIENCE_SECONDS } from "./insight.js";
import { Transcript } from "./transcript.js";

export async function chatPage({ world, id, query, signal }) {
  const [{ items: npcs }, { items: players }] = await Promise.all([
    world.api.at("npcs").all(),
    world.api.at("players").all(),
  ]);
  if (!npcs.length) return el("div.sheet", empty(t("cast.none")));
  const npc = id ? await world.api.at("npcs", id).get() : npcs[0];
  const chosen = keptInBrowser(world, "player");
  const withId = (wanted) => players.find((each) => each.id === wanted);
  const player = withId(query.as) ?? withId(chosen.get()) ?? players[0];
  if (player) chosen.set(player.id);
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
    may("game") &&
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
  const insight = new Insight(world, npc, player);
  const transcript = new Transcript(api, npc, player, (line, said) => insight.explain(line, said));
  const [figures, why, due] = [el("div"), el("div"), el("p.note", { role: "note" })];
  const showBond = latest(
    () => bondWithChanges(api.at("bonds", player.id)),
    ([bond, changes]) => (fill(figures, bondFigures(bond)), fill(why, mainReasons(changes.items))),
  );
  const showDue = latest(
    () => api.at("mind").get({ player: player.id }),
    ({ reply_due: at }) => fill(due, at && t("chat.later", { name: npc.name, at: moment(at) })),
  );
  const refresh = () => Promise.all([transcript.refresh(), showBond(), showDue()]);

  async function say(line) {
    await insight.foresee(line);
    return api.at("talk").call("POST", { body: line, seconds: PATIENCE_SECONDS });
  }

  async function then(reply, line) {
    await refresh();
    if (reply.status === "silent") transcript.note(t("chat.silent", { name: npc.name }));
    if (reply.status !== "now") insight.showUnspoken(reply, line);
  }

  const act = async () => (await doDeed(world, npc, player)) && refresh();
  const set = async () => (await setBond(api.at("bonds", player.id))) && refresh();
  const toFile = () => api.at("scenario").download(`${npc.name}-${player.name}.yaml`, { player: player.id });
  world.addEventListener("clock", () => refresh().catch(() => {}), { signal });
  const [clock] = await Promise.all([may("game") && clockControls(world), refresh()]);
  if (may("designer")) clock.append(button(t("chat.to_scenario"), toFile, "quiet"));
  const controls = button(t("chat.deed"), act);
  const typing = may("game")
    ? composer({ world, npc, player, say, then, controls })
    : empty(t("chat.read_only"));
  const standing = el("div.row.apart", figures, may("game") && button(t("bond.set"), set, "quiet"));
  return el(
    "div.chat",
    el("section.talk", heading, transcript.node, due, typing, clock),
    el("aside.side", standing, why, insight.node),
  );
}

function addPlayer(world, then) {
  const name = el("input", { name: "name", required: true });
  const fields = field(t("common.name"), name, t("chat.same_player"));
  return ask(t("chat.new_player"), fields, t("common.create"), async () =>
    then(await playerCalled(world, name.value)),
  );
}

async function doDeed(world, npc, player) {
  const { kinds } = await world.api.at("rules").get();
  const kind = select(deedsAmong(kinds), "gift");
  const [id, object] = [newId(), el("input")];
  const title = t("chat.deed_title", { player: player.name, name: npc.name });
  return ask(
    title,
    [field(t("chat.kind"), kind), field(t("chat.object"), object)],
    t("chat.do"),
    async () => {
      const event = {
        id,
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
