// The relation graph.

import { legend } from "../chart.js";
import { el, fill, set } from "../dom.js";
import { FEELINGS, colourOf } from "../feeling.js";
import { remember, reopen } from "../links.js";
import { button, empty, notify, tabs } from "../widgets.js";
import { t, whole } from "../words.js";
import { layOut } from "./layout.js";
import { NetworkMap } from "./map.js";
import { networkOf } from "./network.js";
import { personPanel } from "./person.js";
import { rumourPanel } from "./rumour.js";

const ZOOM_STEP = 1.5;

export async function graphPage({ world, query, signal }) {
  const showsPlayers = query.players !== "no";
  const network = networkOf(await world.api.at("graph").get({ players: showsPlayers }));
  if (!network.nodes.length) {
    return el(
      "div.sheet",
      empty(t("cast.none")),
      el("a.button.primary", { href: world.link("cast") }, t("nav.cast")),
    );
  }
  for (const node of network.nodes) world.know(node.id, node.name, node.type);
  const progress = el("progress", { value: 0, "aria-label": t("graph.placing") });
  const page = el("div.graph", el("div.waiting", t("graph.placing"), progress));
  layOut(network.nodes, network.ties, (share) => (progress.value = share)).then(async () => {
    if (!signal.aborted) await showNetwork(page, world, network, { ...query, showsPlayers }, signal);
  });
  return page;
}

async function showNetwork(page, world, network, { who, event, showsPlayers }, signal) {
  const map = new NetworkMap(network, choose, signal);
  const panels = { news: el("div"), person: el("div.stack", empty(t("graph.choose"))) };
  const sides = tabs(
    Object.keys(panels).map((name) => [name, t(`graph.${name}`)]),
    (chosen) => Object.entries(panels).forEach(([name, panel]) => (panel.hidden = name !== chosen)),
  );

  function choose(node) {
    map.choose(node);
    remember({ who: node?.id });
    fill(panels.person, node ? personPanel(world, node, choose) : empty(t("graph.choose")));
    sides.choose(node ? "person" : "news");
  }

  const counts = {
    people: whole(network.nodes.length),
    ties: whole(network.ties.filter((tie) => tie.closeness).length),
  };
  const key = el(
    "div.key",
    legend(FEELINGS.map((feeling) => ({ label: t(`feeling.${feeling}`), colour: colourOf(feeling) }))),
    el(
      "p.aside",
      t("graph.key", counts),
      network.leftOut > 0 && t("graph.left_out", { count: whole(network.leftOut) }),
    ),
  );
  const stage = el("div.stage", toolbar(network, map, choose, showsPlayers), el("div.canvas", map.node), key);
  fill(page, stage, el("aside.side", sides, Object.values(panels)));
  choose(network.byId.get(who) ?? null);
  fill(panels.news, await rumourPanel(world, map, event, signal));
}

function toolbar(network, map, choose, showsPlayers) {
  function find(event) {
    const wanted = event.target.value.trim().toLowerCase();
    const tests = [(text) => text === wanted, (text) => text.includes(wanted)];
    const matches = tests.map((test) =>
      network.nodes.find(({ id, name }) => test(name.toLowerCase()) || test(id.toLowerCase())),
    );
    const found = wanted ? matches.find(Boolean) : null;
    if (found === undefined) notify(t("common.no_match"));
    else choose(found);
  }

  function togglePlayers() {
    remember({ players: showsPlayers ? "no" : null });
    reopen();
  }

  const control = (sign, name, work) => set(button(sign, work), { "aria-label": t(name), title: t(name) });
  return el(
    "div.toolbar",
    el("input", { type: "search", list: "people", placeholder: t("graph.find"), onchange: find }),
    el(
      "datalist",
      { id: "people" },
      network.nodes.map((node) => el("option", { value: node.name })),
    ),
    el(
      "label.check",
      el("input", { type: "checkbox", checked: showsPlayers, onchange: togglePlayers }),
      t("graph.players"),
    ),
    control("+", "graph.nearer", () => map.zoom(ZOOM_STEP)),
    control("−", "graph.further", () => map.zoom(1 / ZOOM_STEP)),
    button(t("graph.fit"), () => map.fit()),
  );
}
