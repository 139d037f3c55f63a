// An NPC's bond with one person over time, with the reason for each change.

import { chart } from "../chart.js";
import { el, fill, latest } from "../dom.js";
import { may } from "../key.js";
import { remember } from "../links.js";
import { ask, button, card, cells, empty, field, reasons, select, table } from "../widgets.js";
import { moment, t, wallClock, whole } from "../words.js";
import { labelled } from "../world.js";

const MEASURES = {
  trust: "var(--devoted)",
  affection: "var(--accent)",
  familiarity: "var(--neutral)",
};
const CHANGES_SHOWN = 200;
const MAIN_REASONS = 3;
/** By the default rules. It only ranks the first change. */
const STRANGER = { trust: 30, affection: 20 };

export async function bondsCard(world, api, bonds, wanted) {
  if (!bonds.length) return card(t("bond.title"), empty(t("bond.none")));
  const rank = (bond) => (bond.type === "player" ? 1000 : 0) + bond.trust + bond.affection + bond.familiarity;
  const people = bonds
    .toSorted((one, other) => rank(other) - rank(one))
    .map(({ toward, name }) => ({ id: toward, name }));
  const body = el("div.stack");
  const show = latest(
    (who) => bondWithChanges(api.at("bonds", who)),
    ([bond, changes]) => fill(body, bondView(world, bond, changes.items)),
  );
  const onchange = () => (remember({ with: toward.value }), show(toward.value));
  const toward = select(labelled(people), wanted, { "aria-label": t("bond.toward"), onchange });
  await show(toward.value);
  const set = async () => (await setBond(api.at("bonds", toward.value))) && show(toward.value);
  return card(t("bond.title"), body, [may("game") && button(t("bond.set"), set, "quiet"), toward]);
}

export function bondFigures(bond) {
  const figure = ([measure, colour]) =>
    el(
      "div.figure",
      { style: { "--colour": colour } },
      el("strong", whole(bond[measure])),
      t(`bond.${measure}`),
    );
  return el("div.figures", Object.entries(MEASURES).map(figure));
}

/** What has moved trust and affection most. `changes` are newest first. */
export function mainReasons(changes) {
  const moves = changes.map(({ reason, trust, affection }, place) => {
    const before = changes[place + 1] ?? STRANGER;
    return { reason, size: Math.abs(trust - before.trust) + Math.abs(affection - before.affection) };
  });
  const known = changes.length < CHANGES_SHOWN ? moves : moves.slice(0, -1);
  const moved = known.filter(({ reason, size }) => size > 0 && reason.code !== "contact");
  const main = moved.toSorted((one, other) => other.size - one.size).slice(0, MAIN_REASONS);
  return (
    main.length > 0 &&
    el("div.main-reasons", el("h3", t("bond.mainly")), reasons(main.map((each) => each.reason)))
  );
}

export function bondWithChanges(api) {
  return Promise.all([api.get(), api.at("history").get({ order: "newest", limit: CHANGES_SHOWN })]);
}

function bondView(world, bond, changes) {
  if (!changes.length) return [bondFigures(bond), empty(t("bond.unchanged"))];
  const series = Object.entries(MEASURES).map(([measure, colour]) => {
    const points = changes.toReversed().map((change, place, all) => ({
      at: wallClock(change.at),
      value: change[measure],
      note: measure !== "familiarity" && change[measure] !== all[place - 1]?.[measure] && change.reason.text,
    }));
    return {
      label: t(`bond.${measure}`),
      colour,
      points: [...points, { at: wallClock(world.now), value: bond[measure] }],
    };
  });
  const rows = changes.map(({ at, reason, trust, affection }) =>
    el("tr", cells(el("time", moment(at)), reason.text, whole(trust), whole(affection))),
  );
  return [
    bondFigures(bond),
    mainReasons(changes),
    chart({ title: t("bond.title"), series, top: 100, steps: true }),
    el(
      "div.scrolls.short",
      table([t("common.when"), t("common.why"), t("bond.trust"), t("bond.affection")], rows),
    ),
  ];
}

export async function setBond(api) {
  const bond = await api.get();
  const inputs = Object.keys(MEASURES).map((measure) => [
    measure,
    el("input", {
      name: measure,
      type: "number",
      min: 0,
      max: 100,
      step: "any",
      required: true,
      value: bond[measure],
    }),
  ]);
  const fields = el(
    "div.row",
    inputs.map(([measure, input]) => field(t(`bond.${measure}`), input)),
  );
  return ask(t("bond.set"), fields, t("common.save"), () =>
    api.put(Object.fromEntries(inputs.map(([measure, input]) => [measure, input.valueAsNumber]))),
  );
}
